"""Which of a player's games their next daily mail is to tell of, and when."""

from sqlmodel import col, select

from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work


def put_off(work: Work, player: Player) -> list[tuple[Match, Seat]]:
    """The player's places about which a letter has been put off, locked. A game that has ended may be one."""
    noted = select(Seat.game_id).where(Seat.player_id == player.id, col(Seat.mail_due).is_not(None))
    matches = [work.match(game_id) for game_id in sorted(work.session.exec(noted))]
    return [(match, seat) for match in matches if (seat := match.seat_of(player)) and seat.mail_due]


def adjust(work: Work, player: Player) -> None:
    """Call when the time of the daily mail may have changed, or the player wants none any more."""
    due = people.next_daily(work, player)
    for match, seat in put_off(work, player):
        if seat.mail_due and match.expects(seat) and match.game.clock is None:
            seat.mail_due = min(due or seat.mail_due, seat.mail_due)  # A turn that waits for it waits no longer.
        else:
            seat.mail_due = due
        if due is None and seat.told < match.game.events:
            work.tell_seat(match, seat)
