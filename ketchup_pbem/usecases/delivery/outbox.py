"""Which letters leave next, and the host's say in that."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection
from sqlalchemy.orm import aliased
from sqlmodel import UTCDateTime, bindparam, case, col, exists, func, select, update

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import UNSENT, Delivery, Priority
from ketchup_pbem.store.tables import Letter, Memo, Player
from ketchup_pbem.usecases.core.work import Work

BATCH = 20  # The most letters sent between two commits, and so the most that a crash can repeat.
_NEWS_IN_A_BATCH = 5  # A turn mail that is written meanwhile waits for these.
PAUSE = "sending paused"  # The key of a memo. Nothing is sent before its time.
_WORTH_A_RETRY_FOR = timedelta(days=7)


class Parcel(NamedTuple):
    id: int
    player_id: int
    address: str
    kind: str
    attempts: int
    raw: bytes
    token: str


_other = aliased(Letter)
# A letter that the relay has put off keeps its reader's later ones back, so that they stay in order.
_put_off = select(_other.player_id).where(
    _other.state == Delivery.WAITING,
    col(_other.retry_at) > bindparam("now"),
    col(_other.left_at).is_(None),
    _other.priority != Priority.ANNOUNCEMENT,
)
# A reader's letters stay in order, so each is as urgent as the most urgent after it. Only announcements are overtaken.
_most_urgent_after = func.min(Letter.priority).over(partition_by=col(Letter.player_id), order_by=col(Letter.id).desc())
_rank = case((col(Letter.priority) == Priority.ANNOUNCEMENT, Letter.priority), else_=_most_urgent_after).label("rank")
_may_leave = (
    select(Letter.id, _rank)
    .where(~exists().where(col(Memo.key) == PAUSE, col(Memo.at) > bindparam("now")))
    .where(Letter.state == Delivery.WAITING, col(Letter.done_at).is_(None))  # The index has both.
    .where(func.coalesce(Letter.retry_at, bindparam("now")) <= bindparam("now"), col(Letter.player_id).not_in(_put_off))
    .order_by(_rank, col(Letter.id))
    .limit(BATCH)
)


def _parcels(chosen: Any) -> Any:
    """Their text is fetched only once they are chosen, so that it is not sorted with the others'."""
    first = chosen.subquery()
    query = select(first.c.rank, *(getattr(Letter, name) for name in Parcel._fields)).where(first.c.id == Letter.id)
    return query.order_by(first.c.rank, col(Letter.id))


_DUE = _parcels(_may_leave)
# A letter is known by token and address. While it travels, a restore may reuse its id, or the host readdress it.
_SAME = (col(Letter.token) == bindparam("ref"), col(Letter.address) == bindparam("to"))
# If a letter has bounced before we record it as sent, its count of attempts has risen, and it is left as it is.
_SENT = (
    update(Letter)
    .where(*_SAME, col(Letter.attempts) <= bindparam("seen"))
    .values(state=Delivery.SENT, error=None, done_at=bindparam("now"))
    .values(left_at=func.coalesce(Letter.left_at, bindparam("left", type_=UTCDateTime)))
)


def next_batch(connection: Connection, now: datetime, cap: int | None, busy: Collection[int] = ()) -> list[Parcel]:
    """Letters that may leave now, turn mails and answers first. Those for players in `busy` wait for one on its way."""
    left = cap - _sent_today(connection, now) - len(busy) if cap else BATCH
    if left <= 0:
        return []
    batch: list[Parcel] = []
    room = left - (cap or 0) // 10  # The last tenth is kept for turns.
    query = _parcels(_may_leave.where(col(Letter.player_id).not_in(busy))) if busy else _DUE
    for rank, *fields in connection.execute(query, {"now": now}):
        if rank > Priority.ANSWER:
            room = min(room, len(batch) + _NEWS_IN_A_BATCH)
        if len(batch) < (left if rank == Priority.TURN else room):
            batch.append(Parcel(*fields))
    return batch


def _sent_today(connection: Connection, now: datetime) -> int:
    recent = col(Letter.done_at) > now - timedelta(days=1)
    has_left = col(Letter.state).in_((Delivery.SENT, Delivery.BOUNCED))
    return connection.execute(select(func.count()).where(has_left, recent)).scalar_one()


def is_capped(work: Work) -> bool:
    """Whether so much of the daily cap is spent that only turn mails may leave."""
    cap = work.config.send.daily_cap
    return cap is not None and _sent_today(work.session.connection(), work.now) >= cap - cap // 10


def waiting(work: Work) -> int:
    return work.session.exec(select(func.count()).where(Letter.state == Delivery.WAITING)).one()


def pause(work: Work) -> tuple[datetime, str] | None:
    """Until when all sending is paused, and why; None if it is not."""
    memo = work.session.get(Memo, PAUSE)
    return (memo.at, memo.details["reason"]) if memo and memo.at > work.now else None


def mark_sent(work: Work, parcels: Sequence[Parcel]) -> None:
    times = {"now": work.now, "left": work.now if work.config.send.reaches_players else None}
    rows = [{"ref": each.token, "to": each.address, "seen": each.attempts, **times} for each in parcels]
    work.session.connection().execute(_SENT, rows)


def is_unchanged(work: Work, parcel: Parcel) -> bool:
    """Whether what the relay said of `parcel` is still about a letter of ours."""
    query = select(Letter.id).where(*_SAME)
    return work.session.exec(query, params={"ref": parcel.token, "to": parcel.address}).first() is not None


def hurry(work: Work) -> None:
    """End every back-off and any pause, since the host is there and may have mended something."""
    backing_off = update(Letter).where(col(Letter.state) == Delivery.WAITING, col(Letter.retry_at) > work.now)
    work.session.exec(backing_off.values(retry_at=None).execution_options(synchronize_session=False))
    work.session.exec(update(Memo).where(col(Memo.key) == PAUSE).values(at=work.now))


def retry(work: Work, ids: Sequence[int]) -> int:
    """Put these letters up for sending, or else all that have not arrived. Returns how many."""
    if not ids:
        already = waiting(work)
        return already + sum(_send_again(work, letter) for letter in _given_up(work))
    for letter_id in ids:
        if not _send_again(work, _letter(work, letter_id)):
            raise HostError(f"letter {letter_id} cannot be sent again; `ketchup resend GAME` writes a new one")
    return len(ids)


def drop(work: Work, ids: Sequence[int]) -> None:
    for letter_id in ids:
        letter = _letter(work, letter_id)
        if letter.state not in UNSENT:
            raise HostError(f"letter {letter.id} is {letter.state} already, so nothing was dropped")
        letter.state, letter.done_at, letter.error = Delivery.DROPPED, work.now, "dropped by the host"


def _given_up(work: Work) -> Sequence[Letter]:
    """Letters that have failed, and recent ones to an address that still counts as dead."""
    undeliverable = (
        col(Letter.state).in_((Delivery.REFUSED, Delivery.BOUNCED))
        & (col(Letter.done_at) > work.now - _WORTH_A_RETRY_FOR)
        & col(Letter.player_id).in_(select(Player.id).where(col(Player.mail_problem).is_not(None)))
    )
    return work.session.exec(select(Letter).where((col(Letter.state) == Delivery.FAILED) | undeliverable)).all()


def _send_again(work: Work, letter: Letter) -> bool:
    player = work.session.get_one(Player, letter.player_id)
    if letter.raw is None or letter.state is Delivery.SENT or not player.gets_mail:
        return False
    if letter.state is not Delivery.WAITING:
        letter.attempts, player.mail_problem = 0, None
    letter.state, letter.address, letter.retry_at, letter.done_at = Delivery.WAITING, player.address, None, None
    return True


def _letter(work: Work, letter_id: int) -> Letter:
    letter = work.session.get(Letter, letter_id)
    if letter is None:
        raise HostError(f"there is no letter {letter_id}; `ketchup outbox` lists them")
    return letter
