"""A turn's clock: when its reminder, last warning and deadline fall.

They count from the moments at which the relay took the letters, so that our own delays cost a player nothing.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlmodel import select

from ketchup_pbem.store.states import Delivery
from ketchup_pbem.store.tables import Game, Letter
from ketchup_pbem.usecases.core.work import Work

TIME_TO_ANSWER = timedelta(hours=1)  # After we have asked what a mail meant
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
    wait = timedelta(seconds=game.remind)
    if game.deadline is None:
        return Schedule(start, start + wait, None, None)
    allowed = timedelta(seconds=game.time_left or game.deadline)
    tenth = allowed / 10
    wait = min(wait, allowed - tenth)
    deadline = max(start + allowed, reminded + allowed - wait)  # A late reminder pushes it back by as much.
    return Schedule(start, start + wait, deadline - tenth if allowed - wait > 2 * tenth else None, deadline)


def schedule(work: Work, game: Game) -> Schedule:
    """The earliest that things can fall due: a letter that has not left yet counts as leaving now."""
    times = _before_any_doubt(work, game)
    if times.deadline and game.doubt_letter:
        return replace(times, deadline=max(times.deadline, _left_at(work, game.doubt_letter) + TIME_TO_ANSWER))
    return times


def start(work: Work, game: Game, turn_letter: str) -> Schedule:
    """Start the clock with the letter that has this token."""
    times = plan(game, work.now, work.now)
    game.turn_letter, game.reminder_letter, game.warned, game.wake_at = turn_letter, None, False, times.reminder
    return times


def stop(work: Work, game: Game) -> None:
    """Stop the clock. When it starts again, the player has the time that was left."""
    if game.turn_letter and (deadline := schedule(work, game).deadline):
        game.time_left = min(game.time_left or game.deadline or 0, max(1, int((deadline - work.now).total_seconds())))
    game.turn_letter = game.wake_at = None


def reset(game: Game) -> None:
    """Stop the clock. When it starts again, the player has the whole time. No player can cause this in their turn."""
    game.turn_letter = game.doubt_letter = game.time_left = game.wake_at = None


def allow_for_doubt(work: Work, game: Game, letter: str) -> None:
    """Give the player time to answer this letter, unless an earlier one has put the deadline off already."""
    if not game.doubt_letter or schedule(work, game) == _before_any_doubt(work, game):
        game.doubt_letter = letter


def is_lost(work: Work, token: str | None) -> bool:
    """Whether this letter will never leave."""
    state = work.session.exec(select(Letter.state).where(Letter.token == token)).first() if token else None
    return state in (Delivery.DROPPED, Delivery.FAILED)


def _before_any_doubt(work: Work, game: Game) -> Schedule:
    return plan(game, _left_at(work, game.turn_letter), _left_at(work, game.reminder_letter))


def _left_at(work: Work, token: str | None) -> datetime:
    row = (
        work.session.exec(select(Letter.state, Letter.done_at).where(Letter.token == token)).first() if token else None
    )
    return row[1] if row and row[1] and row[0] in _HAS_LEFT else work.now
