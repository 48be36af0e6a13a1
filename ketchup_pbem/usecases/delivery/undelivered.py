"""Letters that were refused or came back. Unless the address is dead, they wait and are tried again.

Each `reason` that is passed in has been through `blame.harmless`.
"""

from collections.abc import Sequence
from datetime import timedelta

from sqlmodel import col, delete, func, select, update

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import RUNNING, Delivery
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import Letter, Memo, Player
from ketchup_pbem.usecases.core import caps, clocks
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import alerts, blame, rewriting
from ketchup_pbem.usecases.delivery.blame import Blame
from ketchup_pbem.usecases.delivery.outbox import PAUSE
from ketchup_pbem.usecases.games import invitations

GIVE_UP_AFTER = timedelta(days=7)
_LONGEST_WAIT_FOR_RELAY = timedelta(minutes=15)
_LONGEST_WAIT_FOR_LIMIT = timedelta(hours=1)  # After a bounce, since each try then costs a letter of the quota
_LONGEST_WAIT = timedelta(hours=2)
_LONGEST_WAIT_AFTER_BOUNCE = timedelta(hours=6)


def refused(work: Work, letter_id: int, reason: str) -> str:
    """The address is dead. Its reader's clock runs, so their tables are told. Returns a line for the host."""
    letter = work.session.get_one(Letter, letter_id)
    player = work.session.get_one(Player, letter.player_id)
    for match, seat in work.seats_of(player) if letter.address == player.address else ():
        if not match.game.dealt:
            invitations.give_up_on(work, match, seat)
        elif not seat.unreachable:
            seat.unreachable = True
            work.record(match, Happened.UNREACHABLE, seat)
            work.tell_table(match, but=seat)
    letter.done_at, letter.left_at = work.now, letter.left_at or work.now
    return _mark_dead(work, letter, player, Delivery.REFUSED, reason)


def bounced(work: Work, found: Sequence[str], diagnosis: str, status: str, may_be_the_providers: bool) -> Letter | None:
    """Act on a bounce. Returns the letter that its tokens name, if any."""
    named = (
        work.session.exec(select(Letter).where(Letter.token == token).with_for_update()).first() for token in found
    )
    letter = next((each for each in named if each and each.address), None)
    if letter is None or letter.state in (Delivery.REFUSED, Delivery.BOUNCED):
        return letter
    player = work.session.get_one(Player, letter.player_id)
    verdict, reason = blame.judge(diagnosis, status, in_a_bounce=True), blame.harmless(diagnosis)
    may_be_the_text = blame.may_be_the_text(diagnosis, status, in_a_bounce=True)
    names_our_account = verdict in (Blame.LIMIT, Blame.ACCOUNT) and may_be_the_providers and not player.blocked
    is_ours = names_our_account and _has_hit_another(work, letter)
    letter.left_at = None if is_ours else letter.left_at or work.now
    if is_ours:
        _pause(work, _back_off(work, letter.attempts, _LONGEST_WAIT_FOR_LIMIT), reason)
        text = f"the account has reached a limit ({reason}), so mail and clocks wait; a lower send.daily_cap avoids it"
        alerts.note_fault(work, "limit", text, at_once=True)
    elif verdict is not Blame.ADDRESS:
        _give_more_time(work, letter, player)
    if verdict is Blame.ADDRESS:
        letter.attempts, letter.done_at = letter.attempts + 1, letter.done_at or work.now
        _mark_dead(work, letter, player, Delivery.BOUNCED, reason)
    elif not _is_still_owed(work, letter, player):
        letter.attempts, letter.done_at = letter.attempts + 1, letter.done_at or work.now
        letter.state, letter.error = Delivery.DROPPED, reason
    elif not (may_be_the_text and rewriting.without_talk(work, letter, only_links=True)):
        letter.state, letter.done_at = Delivery.WAITING, None
        if is_ours:
            _put_off(work, letter, reason, _LONGEST_WAIT_FOR_LIMIT)
        else:
            longest = _LONGEST_WAIT_FOR_LIMIT if verdict is Blame.LIMIT else _LONGEST_WAIT_AFTER_BOUNCE
            deferred(work, letter.id, reason, True, longest)
    return letter


def _give_more_time(work: Work, letter: Letter, reader: Player) -> None:
    for match, seat in work.seats_of(reader, RUNNING):
        if clocks.bounced(work, match.game, letter.token):
            work.record(match, Happened.BOUNCED, seat)
            work.tell_table(match, but=seat)


def _has_hit_another(work: Work, letter: Letter) -> bool:
    """Note that this letter has bounced at our account's limit. True if another reader's lately did too.

    Anyone can make up a bounce of their own mail, so one reader's are never enough to pause all sending.
    """
    readers = caps.key("limit bounces")
    if caps.allow(work, caps.key("limit bounces for", letter.address), 1, _LONGEST_WAIT_FOR_LIMIT):
        caps.spend(work, readers, _LONGEST_WAIT_FOR_LIMIT)
    return caps.used(work, readers) > 1


def deferred(work: Work, letter_id: int, reason: str, needs_host: bool, longest: timedelta = _LONGEST_WAIT) -> str:
    """This one letter is tried again for a week, and then left to the host. Returns a line for the host."""
    letter = work.session.get_one(Letter, letter_id)
    _put_off(work, letter, reason, longest)
    age = work.now - letter.created_at
    text = f"mail to {letter.address} waits in the outbox{'' if letter.left_at else ', as do their clocks'}: {reason}"
    if letter.state is Delivery.WAITING and letter.attempts > 10 and age > GIVE_UP_AFTER:
        letter.state, letter.done_at = Delivery.FAILED, work.now
        text = f"letter {letter.id}, to {letter.address}, was not taken for a week ({reason}); see `ketchup outbox`"
        alerts.note_fault(work, f"failed letters of {letter.player_id}", text, at_once=True)
    elif needs_host or (letter.attempts > 2 and age >= alerts.LASTING):
        alerts.note_fault(work, f"letters of {letter.player_id}", text, at_once=True)
    return text


def relay_failed(work: Work, reason: str, needs_host: bool, pause: bool, culprit: int | None = None) -> str:
    """The relay takes nothing, which is no letter's fault. Returns a line for the host.

    With `pause`, letters that are written meanwhile wait too. The `culprit` is the letter that met the refusal. It
    waits longer each time, so that it cannot block the others for good if the trouble is its own after all.
    """
    wait, since = _wait_for_relay(work)
    _pause(work, wait if pause else timedelta(), reason, since=since, waited=wait.total_seconds())
    # A reader's first letter holds their others back, and rewriting thousands of rows would be slow.
    firsts = select(func.min(Letter.id)).filter_by(state=Delivery.WAITING, left_at=None).group_by(col(Letter.player_id))
    due = update(Letter).where(col(Letter.id).in_(firsts), func.coalesce(Letter.retry_at, work.now) <= work.now)
    work.session.exec(due.values(retry_at=work.now + wait, error=reason).execution_options(synchronize_session=False))
    if culprit:
        _put_off(work, work.session.get_one(Letter, culprit), reason, _LONGEST_WAIT_FOR_LIMIT)
    text = f"mail waits in the outbox: {reason}"
    alerts.note_fault(work, "relay", text, needs_host)
    return text


def relay_works(work: Work) -> None:
    """Forget its failures. A pause that a bounce has just begun stays."""
    alerts.clear_fault(work, "relay")
    work.session.connection().execute(delete(Memo).where(col(Memo.key) == PAUSE, col(Memo.at) <= work.now))


def _mark_dead(work: Work, letter: Letter, player: Player, state: Delivery, reason: str) -> str:
    letter.state, letter.error = state, reason
    how = "is refused" if state is Delivery.REFUSED else "bounces"
    text = f"{letter.address} {how} ({reason}); `ketchup players address` changes it"
    if letter.address == player.address:
        if not player.mail_problem:
            work.tell_host(text)
        player.mail_problem = f"{state}: {reason}"
    return text


def _is_still_owed(work: Work, letter: Letter, player: Player) -> bool:
    """A status that keeps bouncing is given up once a newer letter tells of the same game."""
    can_reach_them = player.gets_mail and letter.address == player.address
    if letter.raw is None or letter.state is Delivery.DROPPED or not can_reach_them:
        return False
    if not letter.routine or letter.attempts < 2:
        return True
    newer = select(Letter.id).where(Letter.id > letter.id, Letter.game_id == letter.game_id)
    return work.session.exec(newer.where(Letter.player_id == player.id).limit(1)).first() is None


def _put_off(work: Work, letter: Letter, reason: str, longest: timedelta) -> None:
    letter.retry_at = work.now + _back_off(work, letter.attempts, longest)
    letter.attempts, letter.error = letter.attempts + 1, reason


def _pause(work: Work, wait: timedelta, reason: str, **outage: float) -> None:
    until = max(work.now + wait, memos.recall(work.session, PAUSE) or work.now)
    memos.remember(work.session, PAUSE, until, reason=reason, **outage)


def _wait_for_relay(work: Work) -> tuple[timedelta, float]:
    """The next wait, and when the outage began. It at most doubles, and letters that fail together count as one."""
    first, now = work.config.send.retry_after, work.now.timestamp()
    memo = work.session.get(Memo, PAUSE)
    if not memo or "waited" not in memo.details or work.now - memo.at > 2 * _LONGEST_WAIT_FOR_RELAY:
        return first, now
    since = memo.details["since"]
    by_outage, doubled = first + timedelta(seconds=now - since), timedelta(seconds=2 * memo.details["waited"])
    return max(first, min(by_outage, doubled, _LONGEST_WAIT_FOR_RELAY)), since


def _back_off(work: Work, attempts: int, longest: timedelta) -> timedelta:
    first = work.config.send.retry_after
    return timedelta(seconds=min(first.total_seconds() * 2 ** min(attempts, 20), max(first, longest).total_seconds()))
