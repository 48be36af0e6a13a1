"""A turn's clock: when its reminder, last warning and deadline fall.

They count from the moments at which the relay took the letters, so that our own delays cost a player nothing.
None falls in the player's quiet hours. The clock keeps its own copy of those, so that changing them cannot stall it.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlmodel import select

from ketchup_pbem.model.quiet_hours import QuietHours
from ketchup_pbem.model.states import Delivery
from ketchup_pbem.store.tables import Game, Letter, Player
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.work import Work

TIME_TO_ANSWER = timedelta(hours=1)  # After we have asked what a mail meant
FAIR_FOR_DAILY = timedelta(days=1)  # The least time after a daily mail, whose reader looks once a day
_DAILY_SLACK = timedelta(days=2)  # What the wait for a daily mail, and the day after it, can add to a turn
_HAS_LEFT = (Delivery.SENT, Delivery.REFUSED, Delivery.BOUNCED)


@dataclass(frozen=True)
class Schedule:
    start: datetime
    reminder: datetime
    warning: datetime | None  # None if it would follow the reminder too closely.
    deadline: datetime | None

    def next_for(self, game: Game) -> datetime | None:
        """The first of the three that has not happened yet."""
        if not game.reminder_letter:
            return self.reminder
        return self.warning if self.warning and not game.warned else self.deadline


def plan(game: Game, start: datetime, reminded: datetime) -> Schedule:
    """The schedule if the turn mail left at `start` and the reminder at `reminded`."""
    wait, quiet = timedelta(seconds=game.remind), QuietHours.parse(game.quiet)
    if game.deadline is None:
        return Schedule(start, quiet.put_off(start + wait), None, None)
    allowed = timedelta(seconds=game.time_left or game.deadline)
    tenth = allowed / 10
    wait = min(wait, allowed - tenth)
    reminder, margin = quiet.put_off(start + wait), min(tenth, TIME_TO_ANSWER)
    lateness = max(timedelta(0), quiet.put_off(reminded) - reminder)  # It pushes the deadline back by as much.
    deadline = quiet.put_off(max(start + allowed, reminder + margin) + lateness)
    warning = quiet.put_off(deadline - tenth)
    if warning > deadline - margin:  # The morning would be too late for it.
        warning = quiet.latest(deadline - tenth)[0] - margin
    return Schedule(start, reminder, warning if warning - reminder > tenth else None, deadline)


def schedule(work: Work, game: Game) -> Schedule:
    """The earliest that things can fall due: a letter that has not left yet counts as leaving now."""
    times, quiet = _with_any_doubt(work, game), QuietHours.parse(game.quiet)

    def outside_quiet(moment: datetime) -> datetime:
        """What we are late for waits out any quiet hours that have begun since."""
        return max(moment, quiet.latest(work.now)[1]) if game.quiet and moment <= work.now else moment

    return Schedule(
        times.start,
        outside_quiet(times.reminder),
        times.warning and outside_quiet(times.warning),
        times.deadline and outside_quiet(times.deadline),
    )


def start(work: Work, game: Game, player: Player, turn_letter: str) -> Schedule:
    """Start the clock with the letter that has this token."""
    game.turn_letter, game.reminder_letter, game.warned = turn_letter, None, False
    if not _is_drawn_out(work, game):
        game.quiet = people.quiet_hours_of(work, player).stored
    if player.daily_at:
        skip_reminders(game)
    times = plan(game, work.now, work.now)
    game.wake_at = times.next_for(game)
    return times


def start_daily(work: Work, game: Game, player: Player, daily_letter: str) -> None:
    """As `start`, for a turn that has waited for the player's daily mail."""
    game.had_daily, game.time_left, game.quiet = (
        True,
        _time_after_daily(game),
        people.quiet_hours_of(work, player).stored,
    )
    start(work, game, player, daily_letter)


def deadline_after_daily(work: Work, game: Game, player: Player, daily_due: datetime) -> datetime | None:
    """The earliest deadline of a turn that still waits for the daily mail."""
    left = _time_after_daily(game)
    return people.quiet_hours_of(work, player).put_off(daily_due + timedelta(seconds=left)) if left else None


def skip_reminders(game: Game) -> None:
    """For a reader of the daily mail, which is reminder enough."""
    game.reminder_letter, game.warned = game.reminder_letter or game.turn_letter, True


def retime(work: Work, game: Game, player: Player) -> bool:
    """Have a running clock keep the player's new quiet hours. True if that brings the deadline forward.

    The clock keeps the old ones if the new would leave no time to move, or would stretch a turn whose own time is up.
    """
    kept, before = game.quiet, schedule(work, game)
    game.quiet = people.quiet_hours_of(work, player).stored
    old, new, sooner = before.deadline, schedule(work, game).deadline, False
    if old and new:
        allowed = timedelta(seconds=game.time_left or game.deadline or 0)
        leaves_time = new >= work.now + min(allowed / 10, TIME_TO_ANSWER)
        is_up = work.now >= before.start + allowed or _is_drawn_out(work, game)
        sooner = new < old and leaves_time
        if not sooner and (new < old or is_up):
            game.quiet = kept
    game.wake_at = schedule(work, game).next_for(game)
    return sooner


def after_absence(work: Work, game: Game, player: Player, absence: timedelta) -> None:
    """After a day or more, the stopped clock follows the player's settings afresh. A shorter absence buys no time."""
    if absence >= timedelta(days=1):
        game.had_daily, game.quiet = False, people.quiet_hours_of(work, player).stored
    elif player.daily_at and work.now > game.waiting_since + timedelta(days=1):  # The absence has made it miss one.
        game.had_daily = True


def stop(work: Work, game: Game) -> None:
    """Stop the clock. When it starts again, the player has the time that was left."""
    if game.turn_letter and (deadline := schedule(work, game).deadline):
        # Quiet hours put a deadline off, but no more than an hour of that can be saved up.
        deadline = min(deadline, max(_ignoring_quiet(work, game) or deadline, work.now + TIME_TO_ANSWER))
        if not _has_had_the_hour(work, game):
            game.doubt_letter = None
        game.time_left = min(game.time_left or game.deadline or 0, max(1, int((deadline - work.now).total_seconds())))
    game.turn_letter = game.wake_at = None


def reset(game: Game) -> None:
    """Stop the clock, to start again with the whole time. Never let the awaited player alone cause this."""
    game.turn_letter = game.doubt_letter = game.time_left = game.wake_at = game.quiet = None
    game.had_daily = False


def allow_for_doubt(work: Work, game: Game, letter: str) -> None:
    """Give the player time to answer this letter, unless an earlier one has put the deadline off already."""
    if not _has_had_the_hour(work, game):
        game.doubt_letter = letter


def is_lost(work: Work, token: str | None) -> bool:
    """Whether this letter will never leave."""
    state = work.session.exec(select(Letter.state).where(Letter.token == token)).first() if token else None
    return state in (Delivery.DROPPED, Delivery.FAILED)


def _has_had_the_hour(work: Work, game: Game) -> bool:
    """Whether a question has put this turn's deadline off. Only such a one is kept when the clock is stopped."""
    if not game.doubt_letter:
        return False
    times = _before_any_doubt(work, game)
    return _with_any_doubt(work, game) != times or _left_at(work, game.doubt_letter) < times.start


def _ignoring_quiet(work: Work, game: Game) -> datetime | None:
    """The deadline, were there no quiet hours."""
    return _with_any_doubt(work, Game.model_validate(game, update={"quiet": None})).deadline


def _is_drawn_out(work: Work, game: Game) -> bool:
    """Whether stopping the clock has kept this turn open past its own time."""
    if game.time_left is None or game.deadline is None:
        return False
    return work.now > game.waiting_since + timedelta(seconds=game.deadline) + _DAILY_SLACK * game.had_daily


def _time_after_daily(game: Game) -> int | None:
    return game.deadline and max(game.time_left or game.deadline, int(FAIR_FOR_DAILY.total_seconds()))


def _with_any_doubt(work: Work, game: Game) -> Schedule:
    times = _before_any_doubt(work, game)
    if times.deadline and game.doubt_letter:
        answered = QuietHours.parse(game.quiet).put_off(_left_at(work, game.doubt_letter) + TIME_TO_ANSWER)
        return replace(times, deadline=max(times.deadline, answered))
    return times


def _before_any_doubt(work: Work, game: Game) -> Schedule:
    return plan(game, _left_at(work, game.turn_letter), _left_at(work, game.reminder_letter))


def _left_at(work: Work, token: str | None) -> datetime:
    row = (
        work.session.exec(select(Letter.state, Letter.done_at).where(Letter.token == token)).first() if token else None
    )
    return row[1] if row and row[1] and row[0] in _HAS_LEFT else work.now
