"""Which of a player's games their next daily mail is to tell of, and when."""

from sqlmodel import col, select

from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work


def in_daily(work: Work, player: Player) -> list[tuple[Match, Seat]]:
    """The player's places that their next daily mail is to tell of, locked. A game that has ended may be one."""
    noted = select(Seat.game_id).where(Seat.player_id == player.id, col(Seat.daily_due).is_not(None))
    matches = [work.match(game_id) for game_id in sorted(work.session.exec(noted))]
    return [(match, seat) for match in matches if (seat := match.seat_of(player)) and seat.daily_due]


def adjust(work: Work, player: Player) -> None:
    """Call when the time of the daily mail may have changed, or the player wants none any more."""
    due = people.next_daily(work, player)
    for match, seat in in_daily(work, player):
        if seat.daily_due and match.expects(seat) and match.game.clock is None:
            seat.daily_due = min(due or seat.daily_due, seat.daily_due)  # A turn that waits for it waits no longer.
        else:
            seat.daily_due = due
        if due is None and seat.told < match.game.events:
            match.owed.notified.add(seat.number)
