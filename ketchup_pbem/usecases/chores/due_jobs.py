"""What happens when time passes: reminders, deadlines, and the ends of absences and invitations."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from sqlmodel import col, or_, select

from ketchup_pbem.errors import trace
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import Status
from ketchup_pbem.model.turn_clock import Duty
from ketchup_pbem.store.database import PASSING_FAULTS, lock_people
from ketchup_pbem.store.tables import HAS_AN_ABSENCE, PARKED, Alias, Arrival, Game, Player, Seat, Token
from ketchup_pbem.usecases.chores import system_time
from ketchup_pbem.usecases.club import seeking
from ketchup_pbem.usecases.core import clocks, history, links
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import alerts, outbox
from ketchup_pbem.usecases.games import daily_schedule, invitations, presence, status, turns
from ketchup_pbem.usecases.letters import daily, reminders
from ketchup_pbem.usecases.office import Office

log = logging.getLogger(__name__)


class _Job(NamedTuple):
    """Something that may be due. `run` checks again under the lock, and says what it did."""

    about: str
    run: Callable[[Work], str | None]
    due_at: datetime | None = None


class Postponed:
    """Remembers what was due but could not be done yet, so that `serve` does not load each such game every second."""

    def __init__(self) -> None:
        self.jobs: set[tuple[str, datetime | None]] = set()
        self._heard_until: datetime | None = None

    def forget_if_stale(self, heard_until: datetime | None) -> None:
        """Try the jobs again every half minute, but not while mail cannot be fetched: no deadline is judged then."""
        if heard_until is None:
            self._heard_until = None
        elif self._heard_until is None or abs(heard_until - self._heard_until) >= timedelta(seconds=30):
            self.jobs, self._heard_until = set(), heard_until


def keep(office: Office, heard_until: datetime | None, trusted: datetime, postponed: Postponed | None = None) -> None:
    """Do what is due, each thing in a transaction of its own.

    We have every reply up to `heard_until`, and no later deadline is judged. Nothing that cannot be undone is done
    unless it was due by `trusted`, the latest moment that has surely passed.
    """
    postponed, heard_until = postponed or Postponed(), heard_until and min(heard_until, trusted)
    postponed.forget_if_stale(heard_until)
    with office.look() as look:
        jobs = _due(look, office, heard_until, trusted)
    for job in (job for job in jobs if (job.about, job.due_at) not in postponed.jobs):
        done = None
        try:
            with office.work() as work:
                lock_people(work.session)  # A reminder locks several games, so two processes take turns.
                done = job.run(work)
                alerts.clear_fault(work, f"{alerts.CLOCK}{job.about}")
        except PASSING_FAULTS:
            raise
        except Exception as error:  # One broken game must not stop the others' clocks.
            for line in trace(error):
                log.error("the clock of %s failed; the others go on: %s", job.about, line)
            with office.edit() as work:
                text = f"the clock of {job.about} has failed ({type(error).__name__}), and waits for an upgrade"
                alerts.note_fault(work, f"{alerts.CLOCK}{job.about}", text, at_once=True)
        if done:
            log.info("%s", done)
        elif job.due_at and (heard_until is None or job.due_at <= heard_until):
            postponed.jobs.add((job.about, job.due_at))


def foresee(office: Office, heard_until: datetime | None) -> list[str]:
    """What `keep` would do now."""
    with office.rehearse() as work:
        trusted = system_time.check(work)
        jobs = _due(work, office, heard_until and min(heard_until, trusted), trusted) if trusted else []
        return [line for job in jobs if (line := job.run(work))]


def _due(work: Work, office: Office, heard_until: datetime | None, trusted: datetime) -> list[_Job]:
    passed = min(work.now, trusted)
    behind = [
        one.id for one in work.session.exec(select(Player).where(HAS_AN_ABSENCE)) if presence.is_behind(one, passed)
    ]
    jobs = [_Job(f"player {each}", partial(_catch_up, player_id=each, passed=passed)) for each in behind]
    jobs += [_Job(f"player {each}", partial(seeking.lapse, player_id=each)) for each in seeking.lapsing(work, passed)]
    jobs += [_Job(f"player {each}", partial(seeking.seat_late, player_id=each)) for each in seeking.overlooked(work)]
    overdrawn = set(work.session.exec(select(Seat.game_id).where(col(Seat.bot_from) <= passed)))
    jobs += [_Job(f"game {each}", partial(_wait_no_longer, game_id=each, passed=passed)) for each in overdrawn]
    by_game: list[tuple[datetime | None, datetime | None, Callable[..., str | None]]] = [
        (Game.wake_at, work.now, partial(_wake_turn, office)),
        (Game.lapses_at, heard_until, _lapse),
        (Game.abandon_at, heard_until, _abandon),
    ]
    for moment, until, run in by_game:
        if until and work.config.send.reaches_players:
            games = work.session.exec(select(Game.id, moment).where(col(moment) <= until).order_by(col(moment)))
            jobs += [
                _Job(f"game {each}", partial(run, game_id=each, heard_until=heard_until), at) for each, at in games
            ]
    # These come last, so that they tell of the deadlines that have just passed.
    longest = work.now + (work.config.web.mail_after if work.config.web else timedelta())
    # A wait for the web table that is longer than any can be was set by a system clock gone wrong.
    is_due = (col(Seat.mail_due) <= work.now) | ((col(Seat.mail_due) > longest) & col(Player.daily_at).is_(None))
    readers = set(work.session.exec(select(Player.id).join(Seat).where(col(Seat.mail_due).is_not(None), is_due)))
    return jobs + [_Job(f"player {each}", partial(_write_what_was_put_off, office, player_id=each)) for each in readers]


def _write_what_was_put_off(office: Office, work: Work, player_id: int) -> str | None:
    player = work.session.get_one(Player, player_id, with_for_update={"key_share": True})
    if player.daily_at:
        return daily.send(work, office.renderer, player)
    due = [
        (match, seat)
        for match, _ in daily_schedule.put_off(work, player)
        for seat, one in match.people()  # The whole table at once, so that a result comes before its rematch.
        if seat.mail_due and not one.daily_at and not links.is_still_to_come(work, seat.mail_due)
    ]
    for match, seat in due:
        seat.mail_due = None
        untold = {event.kind for event in history.events(work, match, seat.told + 1)}
        if match.game.ended_at and untold == {Happened.TALK}:  # They have had the result.
            work.tell_seat(match, seat)
        elif seat.accepted is not False:
            work.owe(match, seat)
    return f"mail goes to {player.name}, who has left the web table" if due else None


def _wait_no_longer(work: Work, game_id: int, passed: datetime) -> str | None:
    match = work.match(game_id)
    due = [seat for seat in match.seats if seat.bot_from and seat.bot_from <= passed]
    for seat in due:
        turns.use_up_allowance(work, match, seat)
    return f"game {game_id}: an allowance for absence is used up, and a bot plays" if due else None


def _catch_up(work: Work, player_id: int, passed: datetime) -> str | None:
    player = work.session.get_one(Player, player_id, with_for_update={"key_share": True})
    if not presence.is_behind(player, passed):
        return None
    presence.catch_up(work, player, passed)
    return f"{player.name}'s absence begins" if player.away else f"{player.name} is back"


def _lapse(work: Work, game_id: int, heard_until: datetime | None) -> str | None:
    match = work.match(game_id)
    if not _all_silent_until(work, match, match.game.lapses_at, heard_until):
        return None
    if (expiry := invitations.expiry(work, match)) > work.now:
        match.game.lapses_at = expiry
        return None
    invitations.lapse(work, match)
    return f"game {game_id}: the invitation lapses"


def _abandon(work: Work, game_id: int, heard_until: datetime | None) -> str | None:
    match = work.match(game_id)
    if not _all_silent_until(work, match, match.game.abandon_at, heard_until):
        return None
    status.cancel(work, match, by_host=False)
    return f"game {game_id}: cancelled, as nobody came back"


def _wake_turn(office: Office, work: Work, game_id: int, heard_until: datetime | None) -> str | None:
    match = work.match(game_id)
    game, seat = match.game, match.awaited
    player = match.player(seat) if seat and game.status is Status.PLAYING else None
    if not seat or not player or game.wake_at is None or game.wake_at > work.now:  # Another process was here first.
        return None
    if presence.is_behind(player, work.now):  # Their absence will change what is due.
        return None
    clocks.forget_lost_letters(work, game)
    if game.clock is None:
        return f"game {game.id}: {player.name}'s turn mail never left, and is written again"
    if (due := clocks.due_now(work, game)) is None:
        return None
    duty, since = due
    if duty is not Duty.PLAY:
        return reminders.remind(work, office.renderer, match, seat, player)
    if not heard_until or heard_until < since or _unread(work, player) or outbox.pause(work):
        return None
    turns.miss_turn(work, match, seat)
    return f"game {game.id}: time is up, and a bot moves for {player.name}"


def _all_silent_until(work: Work, match: Match, moment: datetime | None, heard_until: datetime | None) -> bool:
    """Whether `moment` has passed, and we know that we have handled every mail that came before it."""
    if not moment or not heard_until or heard_until < moment:
        return False
    return not any(_unread(work, player) for _, player in match.people())


def _unread(work: Work, player: Player) -> bool:
    """Whether we hold mail of this player's that we have not handled. It may name any of their games."""
    aliases = select(Alias.address).where(Alias.player_id == player.id)
    query = (
        select(Arrival.id)
        .outerjoin(Token, col(Token.value) == Arrival.token)
        .where(PARKED)
        .where(or_(Token.player_id == player.id, Arrival.sender == player.address, col(Arrival.sender).in_(aliases)))
    )
    return work.session.exec(query).first() is not None
