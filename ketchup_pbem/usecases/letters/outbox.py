"""Which letters leave next, and what became of them."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import Executable
from sqlalchemy.orm import aliased
from sqlmodel import bindparam, col, exists, func, select, update

from ketchup_pbem import leaks
from ketchup_pbem.errors import HostError
from ketchup_pbem.store.states import UNSENT, Delivery
from ketchup_pbem.store.tables import Letter, Player
from ketchup_pbem.usecases.core.events import Happened
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations

BATCH = 20  # Letters sent between two commits, and so the most that a crash can repeat.
GIVE_UP_AFTER = timedelta(days=7)
_LONGEST_WAIT = timedelta(hours=2)
_LONGEST_WAIT_FOR_RELAY = timedelta(minutes=15)


class Parcel(NamedTuple):
    id: int
    player_id: int
    address: str
    kind: str
    raw: bytes


_other = aliased(Letter)
_held = select(_other.player_id).where(_other.state == Delivery.WAITING, col(_other.retry_at) > bindparam("now"))
_DUE = (
    select(*(getattr(Letter, name) for name in Parcel._fields))
    .where(Letter.state == Delivery.WAITING, col(Letter.done_at).is_(None))  # With both, the index is in order already.
    .where(col(Letter.player_id).not_in(_held))
    .order_by(col(Letter.id))
    .limit(bindparam("most"))
)
# A reader's earlier letters go along with their turn mail, to keep the order.
_DUE_FOR_A_TURN = _DUE.where(
    exists()
    .where(col(_other.state) == Delivery.WAITING, col(_other.urgent))
    .where(col(_other.player_id) == Letter.player_id, col(_other.id) >= Letter.id)
)
_SENT = update(Letter).where(col(Letter.id) == bindparam("letter")).values(state=Delivery.SENT, error=None)


def next_batch(work: Work) -> list[Parcel]:
    """Letters that may leave now, oldest first. One that must wait holds back only its own reader's."""

    def take(query: Executable, most: int) -> list[Parcel]:
        rows = work.session.connection().execute(query, {"now": work.now, "most": max(0, min(BATCH, most))})
        return list(map(Parcel._make, rows))

    cap = work.config.send.daily_cap
    if cap is None:
        return take(_DUE, BATCH)
    left = cap - sent_today(work)
    return take(_DUE_FOR_A_TURN, left) or take(_DUE, left - cap // 10)  # The last tenth is kept for turns.


def sent_today(work: Work) -> int:
    recent = col(Letter.done_at) > work.now - timedelta(days=1)
    return work.session.exec(
        select(func.count()).where(col(Letter.state).in_((Delivery.SENT, Delivery.BOUNCED)), recent)
    ).one()


def waiting(work: Work) -> int:
    return work.session.exec(select(func.count()).where(Letter.state == Delivery.WAITING)).one()


def mark_sent(work: Work, ids: Sequence[int]) -> None:
    work.session.connection().execute(_SENT, [{"letter": each, "done_at": work.now} for each in ids])


def mark_refused(work: Work, letter_id: int, reason: str) -> None:
    """The relay will never take mail for this address. Its reader's clock runs, so their tables are told."""
    letter = work.session.get_one(Letter, letter_id)
    player = work.session.get_one(Player, letter.player_id)
    if letter.address == player.address:
        for match, seat in work.seats_of(player):
            if not match.game.dealt:
                invitations.give_up_on(work, match, seat)
            elif not seat.unreachable:
                seat.unreachable = True
                work.record(match, Happened.UNREACHABLE, seat)
                match.notify_all(but=seat)
        player.mail_problem = f"refused: {leaks.without_our_mail(reason)}"
    letter.state, letter.done_at, letter.error = Delivery.REFUSED, work.now, leaks.without_our_mail(reason)


def mark_bounced(work: Work, found: Sequence[str], reason: str) -> Letter | None:
    """Note a bounce on the letter that caused it, if its tokens name one."""
    for token in found:
        letter = work.session.exec(select(Letter).where(Letter.token == token)).first()
        if letter and letter.address:
            letter.state, letter.done_at = Delivery.BOUNCED, letter.done_at or work.now
            letter.error = leaks.without_our_mail(reason) or "no reason given"
            player = work.session.get_one(Player, letter.player_id)
            if player.address == letter.address:
                player.mail_problem = f"bounced: {letter.error}"
            return letter
    return None


def defer(work: Work, letter_id: int, reason: str) -> bool:
    """This one letter was not taken. False if we have tried for long enough, and leave it to the host."""
    letter = work.session.get_one(Letter, letter_id)
    letter.retry_at = work.now + _back_off(work, letter.attempts, _LONGEST_WAIT)
    letter.attempts, letter.error = letter.attempts + 1, leaks.without_our_mail(reason)
    if letter.state == Delivery.WAITING and letter.attempts > 10 and work.now - letter.created_at > GIVE_UP_AFTER:
        letter.state, letter.done_at = Delivery.FAILED, work.now
    return letter.state != Delivery.FAILED


def defer_all(work: Work, first_id: int, reason: str) -> None:
    """The relay takes nothing. That is no letter's fault, so none is ever given up for it."""
    attempts = work.session.get_one(Letter, first_id).attempts
    retry_at = work.now + _back_off(work, attempts, _LONGEST_WAIT_FOR_RELAY)
    due = func.coalesce(Letter.retry_at, Letter.created_at) <= work.now
    work.session.exec(
        update(Letter)
        .where(col(Letter.state) == Delivery.WAITING, due)
        .values(retry_at=retry_at, attempts=Letter.attempts + 1, error=leaks.without_our_mail(reason))
        .execution_options(synchronize_session=False)
    )


def hurry(work: Work) -> None:
    """End every back-off, since the host is there and may have mended something."""
    backing_off = update(Letter).where(col(Letter.state) == Delivery.WAITING, col(Letter.retry_at) > work.now)
    work.session.exec(backing_off.values(retry_at=None).execution_options(synchronize_session=False))


def retry(work: Work, ids: Sequence[int]) -> int:
    """Put these letters, or all that wait or have failed, up for sending now."""
    stuck = select(Letter.id).where(col(Letter.state).in_(UNSENT))
    letters = [_letter(work, letter_id) for letter_id in ids or work.session.exec(stuck).all()]
    for letter in letters:
        player = work.session.get_one(Player, letter.player_id)
        if letter.raw is None or letter.state == Delivery.SENT or not player.gets_mail:
            raise HostError(f"letter {letter.id} cannot be sent again; `ketchup resend GAME` writes a new one")
        letter.state, letter.address, letter.attempts = Delivery.WAITING, player.address, 0
        letter.retry_at = letter.done_at = None
    return len(letters)


def drop(work: Work, ids: Sequence[int]) -> None:
    for letter_id in ids:
        letter = _letter(work, letter_id)
        if letter.state not in UNSENT:
            raise HostError(f"letter {letter.id} is {letter.state} already, so nothing was dropped")
        letter.state, letter.done_at, letter.error = Delivery.DROPPED, work.now, "dropped by the host"


def _letter(work: Work, letter_id: int) -> Letter:
    letter = work.session.get(Letter, letter_id)
    if letter is None:
        raise HostError(f"there is no letter {letter_id}; `ketchup outbox` lists them")
    return letter


def _back_off(work: Work, attempts: int, longest: timedelta) -> timedelta:
    first = work.config.send.retry_after
    return timedelta(seconds=min(first.total_seconds() * 2 ** min(attempts, 20), max(first, longest).total_seconds()))
