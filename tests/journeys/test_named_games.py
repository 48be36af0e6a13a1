"""A line that names its game counts there just as it would in that game's own thread."""

import pytest

from ketchup_pbem.model.commands import Play
from ketchup_pbem.usecases.player import acting
from tests.support.seasons import mail_about
from tests.support.shortcuts import answer_later, pass_hours

HANDS = ["3 3 5 7 7", "3 6 7 4 4"]


def ann_to_move_twice(club):
    for _ in range(2):
        ann, _ = club.start("ann", "bob", hands=HANDS)
    club.wait("1m")
    return ann


@pytest.mark.parametrize(
    "typed",
    [
        "game 1: 3\ngame 1: 5\ngame 1: next 3 3",
        "game 1: 3\ngame 1: 5\ngame 1: auto safe",
        "game 1: paly 5\ngame 1: next 3 3",
        "game 1: 5?\ngame 1: auto safe",
        "game 2: 3?\ngame 1: 5?\ngame 1: next 3 3",
        "game 1: 6\ngame 2: 3\nauto safe all",
        "game 1: 3\ngame 1: 5\ngame 1: next 3 3\ngame 2: 5",
        "5\ngame 1: next 3 3",
    ],
)
def test_nothing_moves_in_place_of_a_muddled_move(small_club, typed):
    ann = ann_to_move_twice(small_club)
    answer_later(small_club, ann.write("games"), typed)
    assert small_club.show(1)["moves"] == 0


@pytest.mark.both_databases
def test_a_move_that_is_refused_in_one_game_does_not_hold_up_an_order_for_another(club):
    ann = ann_to_move_twice(club)
    answer_later(club, ann.write("games"), "game 1: 6\ngame 2: next 3 3")
    assert [club.show(game)["moves"] for game in (1, 2)] == [0, 1]


@pytest.mark.parametrize(
    ("typed", "played"),
    [
        ("yes\ngame 2: 3", [[5]]),
        ("yes\ngame 1: 3", [[3]]),
        ("yes\ngame 1: 3?", []),
        ("yes\ngame 1: 3\ngame 1: 3 3", []),
    ],
)
def test_a_yes_counts_beside_a_move_only_if_that_is_for_another_game(club, typed, played):
    ann = ann_to_move_twice(club)
    question = ann.reply("paly 5", to=mail_about(ann, 1))
    answer_later(club, question, typed)
    assert [event["cards"] for event in club.json("log", 1) if event["kind"] == "move"] == played


def test_a_greeting_beside_the_move_does_not_stall_the_game_of_the_mail(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    ann.reply("say hello")
    club.start("bob", "ann", hands=HANDS)
    answer_later(club, mail_about(ann, 2), "mail daily 18:00")
    answer_later(club, mail_about(bob, 2), "5")
    answer_later(club, mail_about(ann, 2), "Hello dear\ngame 1: 5")
    ann.unread()
    club.tick("6h")
    assert club.show(1)["moves"] == 1 and [(mail.game, mail.kind) for mail in ann.unread()] == [("2", "turn")]


def test_a_greeting_beside_the_move_gets_no_mail_of_its_own(club):
    ann = ann_to_move_twice(club)
    answer_later(club, ann.write("games"), "Hello dear\ngame 1: 5")
    assert ann.kinds() == ["status"]


def test_the_move_forgives_missed_turns(small_club):
    club = small_club
    ann, bob = club.start("ann", "bob", options=["--deadline", "2h"])
    club.start("ann", "cy", options=["--deadline", "none"])
    for turn in range(0, 12, 4):
        while club.show(1)["moves"] == turn:
            club.tick("30m")
        answer_later(club, bob.last, bob.last.moves[0])
        assert mail_about(ann, 1).kind == "turn"
        move = mail_about(ann, 1).moves[0]
        club.wait("1m")
        answer_later(club, ann.write("games"), f"game 1: {move}")
        answer_later(club, bob.last, bob.last.moves[0])


def test_the_move_holds_its_deadline_while_it_is_parked(small_club, monkeypatch):
    ann, _ = small_club.start("ann", "bob", hands=HANDS, options=["--deadline", "2h"])
    small_club.wait("1m")
    small_club.start("bob", "ann")
    with monkeypatch.context() as patch:
        patch.setitem(acting.USE_CASES, Play, lambda *_: 1 / 0)
        answer_later(small_club, mail_about(ann, 2), "game 1: 5")
    pass_hours(small_club, 5)
    assert small_club.json("inbox")[-1]["state"] == "parked" and small_club.show(1)["moves"] == 0
