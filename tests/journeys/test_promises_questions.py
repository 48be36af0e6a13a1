"""A question changes nothing, and a yes counts only for the position that it was asked in."""

import pytest

from tests.support.shortcuts import last_move

HANDS = ["3 4 4 7 7 6 5", "5 6 7 6 5 7 4"]
FAILS_DMARC = {"Authentication_Results": "mx.game.test; spf=fail; dmarc=fail header.from=players.test"}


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


def test_a_newer_question_about_a_move_takes_the_place_of_the_older(club, pair):
    ann, _ = pair
    turn = ann.last
    older, newer = ann.reply("paly 3", to=turn), ann.reply("paly 4", to=turn)
    assert ann.reply("yes", to=older).kind == "refusal" and club.moves == 0
    ann.reply("yes", to=newer)
    assert last_move(club, "Ann") == "4"


@pytest.mark.parametrize("meanwhile", ["another's move", "another's question", "a move elsewhere"])
def test_a_question_outlasts_what_is_not_the_players_move_in_that_game(club, pair, meanwhile):
    ann, bob = pair
    turn, question = ann.last, bob.reply("I think I should resign")
    if meanwhile == "a move elsewhere":
        club.start("bob", "cy")
        bob.reply(bob.last.moves[0])
        assert club.moves == 1
    else:
        ann.reply("3" if meanwhile == "another's move" else "I think I should resign", to=turn)
    bob.reply("yes", to=question)
    assert club.show(1)["status"] == "finished"


def test_stop_ends_the_players_questions(club, pair):
    _, bob = pair
    first, question = bob.last, bob.reply("I think I should resign")
    bob.reply("stop", to=first)
    club.wait("1m")
    bob.reply("yes", to=question)
    assert club.show()["status"] == "playing"


def test_an_undo_ends_everyones_questions(club, pair):
    ann, bob = pair
    status = ann.reply("3")
    question = bob.reply("I think I should resign")
    ann.reply("undo", to=status)
    bob.tap("yes")
    bob.reply("yes", to=question)
    assert (club.moves, club.show()["status"]) == (0, "playing")


@pytest.mark.parametrize("how", [{"sender": "eve@elsewhere.test"}, FAILS_DMARC], ids=["another address", "forged"])
def test_a_yes_that_may_not_be_the_players_plays_nothing(club, pair, how):
    ann, _ = pair
    ann.reply("yes", to=ann.reply("paly 3"), **how)
    assert club.moves == 0


def test_a_mail_that_may_be_forged_does_not_replace_the_players_own_question(club, pair):
    ann, _ = pair
    turn, own = ann.last, ann.reply("paly 3")
    ann.reply("paly 4", to=turn, **FAILS_DMARC)
    ann.reply("yes", to=own)
    assert club.moves == 1 and last_move(club, "Ann") == "3"


def test_owning_up_to_a_mail_does_not_carry_its_move_into_a_later_turn(club, pair):
    ann, bob = pair
    first = ann.last
    ann.reply("3")
    bob.reply("5")
    ann.tap("yes", on=ann.reply("4", to=first, **FAILS_DMARC))
    assert club.moves == 2
