"""Away, back, resign and stop."""

import pytest

from ketchup_pbem import tokens
from tests.support.club import compose

HANDS = ["3 3 5", "4 6 7", "5 5 5"]


@pytest.mark.both_databases
def test_away_stops_the_clocks_in_all_games_and_tells_the_others(club):
    ann, bob = club.start("ann", "bob")
    _, cy = club.start("ann", "cy")
    assert "away until Saturday 6 March, 13:00" in ann.reply("away 5d").text
    assert bob.kinds() == cy.kinds() == ["notice"] and "Ann is away until" in bob.last.text
    for _ in range(4):
        club.tick("1d")
    assert ann.kinds() == []
    club.tick("1d")
    assert ann.kinds() == ["turn", "turn"] and "by Tuesday 9 March" in ann.last.text
    assert club.moves == 0


def test_back_ends_an_absence(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away until 20 March")
    answer = ann.reply("back").text
    assert "Move by" in answer and "You are away" not in answer
    club.tick("1d")
    assert ann.kinds() == ["reminder"]


def test_a_bot_plays_meanwhile_if_they_choose(club):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    ann.reply("away 2d bot")
    bob.reply("4")
    assert (club.moves, bob.last.kind) == (3, "turn")
    club.tick("2d")
    bob.reply("6")
    assert (club.moves, ann.last.kind) == (4, "turn")


def test_a_stand_in_does_not_play_out_a_game_against_bots(club):
    ann = club.start("ann", "bot")
    ann.reply("away 2d bot")
    assert (club.moves, club.show()["status"]) == (0, "playing")


def test_an_absence_has_a_limit_that_asking_again_does_not_stretch(club):
    club.configure(games={"max_away": "10d"})
    ann, _ = club.start("ann", "bob")
    assert "10 days at most" in ann.reply("away 11d").text
    ann.reply("away 8d")
    club.wait("7d")
    assert ann.reply("away 8d").kind == "refusal"


def test_an_ambiguous_date_gets_a_question(club):
    ann, bob = club.start("ann", "bob")
    club.configure(games={"max_away": "90d"})
    question = ann.reply("away until 04/05/2027")
    assert "Which did you mean?" in question.text and bob.unread() == []
    assert {"away until 2027-04-05", "away until 2027-05-04"} <= set(question.buttons)
    assert "away until Monday 5 April, 23:59 Vienna time" in ann.tap("away until 2027-04-05").text


def test_the_host_can_set_an_absence(club):
    ann, bob = club.start("ann", "bob")
    club.run("players", "away", "Ann", "2w")
    assert ann.kinds() == bob.kinds() == ["notice"]
    club.tick("13d")
    assert ann.kinds() == []
    club.run("players", "back", ann.address)
    assert ann.kinds() == ["turn"]


def test_a_resigned_seat_is_played_out_and_cannot_win(club):
    ann, bob, cy = club.start("ann", "bob", "cy", options=["--seed", 1])
    ann.reply("resign")
    assert "Ann resigned" in bob.last.text and bob.last.kind == "turn"
    assert "you have resigned" in ann.reply("3").text
    club.play_out(bob, cy)
    shown = club.show()
    assert shown["seats"][0]["score"] == max(seat["score"] for seat in shown["seats"])
    assert shown["winners"] and 1 not in shown["winners"]
    assert ann.kinds() == ["result"]


def test_with_one_player_left_the_game_ends(club):
    ann, bob = club.start("ann", "bob")
    assert bob.reply("resign").kind == "result"
    assert "You won" in ann.last.text and club.show()["winners"] == [1]


def test_stop_ends_all_mail_until_another_command(club):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    assert "no more mail" in ann.reply("stop").text
    bob.reply("4")
    assert ann.reply("thank you") is None
    assert (club.moves, ann.kinds()) == (3, [])
    assert "no more mail" in club.error("new", ann.address, "bot")
    assert ann.reply("status")
    bob.reply("6")
    assert ann.last.kind == "turn"


def test_list_unsubscribe_is_obeyed_even_when_marked_as_automatic(club):
    ann, bob = club.start("ann", "bob")
    link = ann.last.message["List-Unsubscribe"]
    assert link == f"<mailto:{ann.last.reply_to}?subject=unsubscribe%20{tokens.find(link)[0]}>"
    request = compose(
        ann.address, ann.last.reply_to, f"unsubscribe {ann.last.token}", "", Auto_Submitted="auto-replied"
    )
    assert ann.send(request) is None
    assert club.json("players")[0]["stopped"] and bob.last.kind == "turn"
