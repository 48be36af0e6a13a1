"""The only functions that change a game's status."""

from datetime import timedelta
from typing import Literal

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import Status
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core import clocks
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import advice, ratings, undo

DESERTED_FOR = timedelta(days=30)


def begin(work: Work, match: Match) -> None:
    """The cards have been dealt."""
    game = match.game
    game.status, game.dealt, game.lapses_at, game.waiting_since = Status.PLAYING, True, None, work.now
    work.owe_everyone(match, Why.MOVE)


def pause(work: Work, match: Match) -> None:
    """For the host. Only the host can resume the game."""
    game = match.game
    clocks.reset(game)
    game.status, game.deserted, game.abandon_at = Status.PAUSED, False, None
    work.announce(match, Happened.PAUSED)


def desert(work: Work, match: Match) -> None:
    """Pause because nobody is playing, until someone comes back."""
    game = match.game
    game.status, game.deserted, game.abandon_at = Status.PAUSED, True, work.now + DESERTED_FOR
    work.announce(match, Happened.DESERTED)


def resume(work: Work, match: Match) -> None:
    game = match.game
    game.status, game.deserted, game.abandon_at = Status.PLAYING, False, None
    work.announce(match, Happened.RESUMED)


def resign(work: Work, match: Match, *seats: Seat) -> None:
    """Give up seats in a running game. A bot plays out their cards, unless only one player is left, or none."""
    for seat in seats:
        seat.resigned, seat.queued, seat.order = True, None, None
        work.announce(match, Happened.RESIGNED, seat)
    match.note_who_can_win()
    finish_if_over(work, match)


def finish_if_over(work: Work, match: Match) -> None:
    if match.position.over:
        _end(work, match, Status.FINISHED)
        ratings.rate(work, match)
        advice.note_what_was_given_away(work, match)


def cancel(work: Work, match: Match, by_host: bool) -> None:
    for seat in match.seats:
        if seat.accepted is None:  # They have an invitation that no longer holds.
            work.owe(match, seat)
    _end(work, match, Status.CANCELLED)
    work.announce(match, Happened.CANCELLED, by_host=by_host)


def _end(work: Work, match: Match, status: Literal[Status.FINISHED, Status.CANCELLED]) -> None:
    game = match.game
    clocks.reset(game)
    game.status, game.ended_at, game.deserted, game.lapses_at, game.abandon_at = status, work.now, False, None, None
    work.owe_everyone(match, Why.END)
    undo.lapse(work, match)
