"""A question changes nothing, and a yes counts only for the position that it was asked in."""

import pytest

HANDS = ["3 4 4 7 7 6 5", "5 6 7 6 5 7 4"]


@pytest.fixture
def pair(club):
    return club.start("ann", "bob", hands=HANDS, options=["--deadline", "2h"])


def test_a_yes_to_resigning_ends_the_game(club, pair):
    ann, _ = pair
    ann.tap("yes", on=ann.reply("I think I should resign"))
    assert club.show()["status"] == "finished"


@pytest.mark.parametrize("how", ["by mail", "queued", "at the deadline"])
def test_a_question_about_resigning_ends_with_the_players_next_move(club, pair, how):
    ann, bob = pair
    turn = ann.last
    if how == "queued":
        bob.reply("next 5")
    asker = bob if how == "queued" else ann
    question = asker.reply("I think I should resign")
    if how == "at the deadline":
        for _ in range(3):
            club.tick("1h")
    else:
        ann.reply("3", to=turn)
    assert club.moves == (2 if how == "queued" else 1)
    assert asker.tap("yes", on=question).kind == "refusal"
    assert club.show()["status"] == "playing"


@pytest.mark.parametrize("wish", ["We're off to Spain for two weeks", "I think I should resign", "please stop it"])
def test_the_table_hears_nothing_of_a_wish_that_was_only_asked_about(club, wish):
    ann, bob, cy = club.start("ann", "bob", "cy")
    question = ann.reply(wish)
    assert bob.unread() == cy.unread() == [] and club.json("log", 1) == []
    ann.tap("yes", on=question)
    assert bob.unread() and cy.unread()
