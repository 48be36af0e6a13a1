"""Bringing a player's games in step with their zone, quiet hours and daily mail."""

from datetime import timedelta

from sqlmodel import col, select

from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import clock, people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

LONGEST_WAIT = timedelta(hours=25)  # For a daily mail, on the day that the clocks go back


def waits_for_daily(match: Match, seat: Seat, player: Player) -> bool:
    """Whether it is this player's turn, and their clock will start with their daily mail."""
    return player.daily_at is not None and not match.game.had_daily and awaits(match, seat, player)


def awaits(match: Match, seat: Seat, player: Player) -> bool:
    """Whether the player is expected to move now."""
    return match.is_to_move(seat) and not player.away_until


def in_daily(work: Work, player: Player) -> list[tuple[Match, Seat]]:
    """The player's places that their next daily mail is to tell of, locked. A game that has ended may be one."""
    noted = select(Seat.game_id).where(Seat.player_id == player.id, col(Seat.daily_due).is_not(None))
    matches = [work.match(game_id) for game_id in sorted(work.session.exec(noted))]
    return [(match, seat) for match in matches if (seat := match.seat_of(player)) and seat.daily_due]


def adjust(work: Work, player: Player) -> None:
    """Call after any of the three settings has changed."""
    due = people.next_daily(work, player)
    for match, seat in work.seats_of(player, RUNNING):
        if awaits(match, seat, player) and match.game.turn_letter:
            _adjust_running_clock(work, match, seat, player)
            seat.daily_due = seat.daily_due or due
    for match, seat in in_daily(work, player):
        if due is None:
            _release(match, seat, player)
        elif waits_for_daily(match, seat, player) and due > match.game.waiting_since + LONGEST_WAIT:
            seat.daily_due = min(due, seat.daily_due or due)  # Else new times could hold the table up for ever.
        else:
            seat.daily_due = due


def _adjust_running_clock(work: Work, match: Match, seat: Seat, player: Player) -> None:
    if waits_for_daily(match, seat, player):
        clock.stop(work, match.game)
        return
    if player.daily_at:
        clock.skip_reminders(match.game)
    elif seat.daily_due:
        match.game.warned = False  # The daily mail was to stand in for the last warning.
    if clock.retime(work, match.game, player):
        match.owe(seat, Note("deadline_sooner"))


def _release(match: Match, seat: Seat, player: Player) -> None:
    """Send now what was kept for the daily mail."""
    seat.daily_due = None
    if awaits(match, seat, player) and not match.game.turn_letter:
        match.game.had_daily = True
        match.ask_for_move()
    elif seat.told < match.game.events:
        match.owed.notified.add(seat.number)
