"""Nobody is shown a card that they could not see at the table."""

from ketchup_pbem.usecases.core.showing import board


def test_the_board_for_spectators_and_the_site_holds_no_hand(club):
    """No built-in template would print it, but a host's might, and the count of unseen cards goes by it."""
    club.start("ann", "bob", hands=["3 4 4", "5 6 7"])
    with club.office.look() as look:
        match = look.peek(1)
        assert [board(look, match, seat).view.hand for seat in (*match.seats, None)] == [(3, 4, 4), (5, 6, 7), ()]
