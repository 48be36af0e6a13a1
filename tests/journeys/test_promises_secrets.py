"""Nobody is shown a card that they could not see at the table."""

import pytest

from ketchup_pbem.usecases.core.showing import board


def test_the_board_for_spectators_and_the_site_holds_no_hand(club):
    """No built-in template would print it, but a host's might, and the count of unseen cards goes by it."""
    club.start("ann", "bob", hands=["3 4 4", "5 6 7"])
    with club.office.look() as look:
        match = look.peek(1)
        assert [board(look, match, seat).view.hand for seat in (*match.seats, None)] == [(3, 4, 4), (5, 6, 7), ()]


@pytest.mark.parametrize("typed", ["status", "hint", "3", "game 1: 3"])
def test_a_spectators_reply_can_neither_see_nor_play_a_seats_cards(club, typed):
    ann, _ = club.start("ann", "bob", hands=["3 4 4", "5 6 7"])
    cy, _ = club.start("cy", "ann", hands=["5 5 5", "6 6 6"])
    watching = cy.reply("watch 1")
    assert (watching.kind, watching.game) == ("watch", "1")
    ann.unread()
    assert "3 4 4" not in cy.reply(typed, to=watching).text
    assert club.json("log", 1)[-1]["kind"] == "watching" and ann.unread() == []


def test_talk_stays_at_its_own_table(club):
    ann, bob = club.start("ann", "bob")
    cy, _ = club.start("cy", "dee")
    ann.reply("say Rhubarb")
    assert "Rhubarb" in bob.reply("history").text and "Rhubarb" not in cy.reply("history").text
