"""Taking a move back."""

import re
from random import Random

import pytest

from tests.support.shortcuts import said, start_cup, update_game

HANDS = ["3 3 5 7 7", "3 6 7 4 4", "5 5 5"]


@pytest.fixture
def asked(club):
    """Ann has played 5 and asked to take it back."""
    ann, bob, cy = club.start("ann", "bob", "cy", hands=HANDS)
    ann.reply("5")
    assert "need a yes from Bob and Cy" in said(ann.reply("undo"))
    return ann, bob, cy


@pytest.mark.both_databases
def test_the_last_yes_takes_the_move_back(club, asked):
    ann, bob, cy = asked
    for other in (bob, cy):
        assert "Ann played 5, and asks to take that move back" in said(other.last)
        assert {"yes", "no"} <= set(other.last.buttons)
    assert "need a yes from Cy" in said(bob.tap("yes")) and club.moves == 1
    cy.tap("yes")
    assert (club.moves, ann.last.kind, ann.last.hand) == (0, "turn", "3 3 5")
    assert "Ann took back 5" in bob.last.text and not bob.last.moves
    ann.reply("3")
    assert club.show()["table"] == {"3": 1, "4": 0, "5": 0, "6": 0, "7": 0}


def test_one_no_ends_it_and_the_same_move_cannot_be_asked_about_again(club, asked):
    ann, bob, cy = asked
    question = bob.last
    assert "need a yes from Bob and Cy" in said(ann.reply("undo")) and bob.last is question
    cy.tap("no")
    assert "Cy said no" in ann.last.text
    assert bob.tap("yes").kind == "refusal" and club.moves == 1
    assert "asked once" in said(ann.reply("undo"))


@pytest.mark.both_databases
@pytest.mark.parametrize("how", ["move", "yes and a move", "deadline", "resign", "replace", "cancel", "restore"])
def test_the_request_ends_when_the_game_goes_on(club, asked, how):
    ann, bob, cy = asked
    question = cy.last
    if how == "yes and a move":
        assert "no question" not in said(bob.reply("yes\n6"))
    else:
        bob.tap("yes")
    {
        "move": lambda: bob.reply("6"),
        "deadline": lambda: [club.tick("1d") for _ in range(3)],
        "resign": lambda: ann.reply("resign"),
        "replace": lambda: club.run("replace", 1, 1, "dee@players.test"),
        "cancel": lambda: club.run("cancel", 1),
        "restore": lambda: club.run("restore", "--in-place", "--yes"),
    }.get(how, list)()
    before = club.moves
    assert cy.tap("yes", on=question).kind == "refusal" and club.moves == before >= 1
    assert ("has lapsed" in club.run("log", 1)) == (how != "restore")


@pytest.mark.parametrize("typed", ["6", "next 6", "game 1: 6", "undo", "yes"])
def test_mail_from_before_the_undo_does_nothing_but_is_answered(club, typed):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    ann.reply("5")
    doubt = bob.reply("paly 6")
    ann.reply("undo")
    bob.tap("yes")
    ann.reply("3")
    answer = bob.reply(typed, to=doubt)
    assert (answer.kind, club.moves) == ("refusal", 1)
    bob.reply("7", to=answer)
    assert club.moves == 2


def test_an_older_mail_about_something_else_cannot_queue_either(club):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    club.start("ann", "bob")
    other_game = bob.last
    ann.reply("5", to=ann.mails[0])
    ann.reply("undo")
    club.wait("1m")
    bob.tap("yes")
    assert "before a move was taken back" in said(bob.reply("game 1: next 6", to=other_game))


def test_a_queued_move_dies_with_the_undo(club, asked):
    ann, bob, cy = asked
    cy.reply("next 5\nyes")
    bob.tap("yes")
    ann.reply("3")
    bob.reply("6")
    assert (club.moves, cy.last.kind) == (2, "turn")


@pytest.mark.parametrize("bobs", ["6", "next 3", "auto take"])
def test_it_is_too_late_once_the_next_person_has_moved_in_any_way(club, bobs):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    assert "none to take back" in said(ann.reply("undo"))
    for one, typed in [(ann, "3 3"), (bob, bobs)][:: 1 if bobs == "6" else -1]:
        one.reply(typed)
    assert club.moves == 2 and "too late" in said(ann.reply("undo"))


def test_in_a_quick_game_the_automatic_moves_that_followed_go_too_and_the_player_is_asked_again(club):
    ann, bob = club.start("ann", "bob", hands=["3 3 5 7 7", "3 3 3 7 7 7"], options=["--quick", "--invite"])
    update_game(club, is_rematch=True)
    ann.reply("yes\nauto off")
    bob.reply("yes")
    bob.reply("auto safe")
    ann.reply("5\nauto safe")
    assert club.moves > 2
    ann.reply("undo")
    assert f"The {club.moves - 1} moves after it" in said(bob.last)
    bob.tap("yes")
    assert (club.moves, ann.last.kind) == (0, "turn")


@pytest.mark.both_databases
def test_against_bots_it_is_done_at_once_and_gains_no_time(club):
    ann = club.start("ann", "bot", hands=HANDS[:2])
    due = re.search(r"Move by .*", ann.reply("5").text)[0]
    twice = ann.last
    club.wait("20h")
    assert due in ann.reply("undo").text and (club.moves, ann.last.kind) == (0, "turn")
    ann.reply("3")
    assert ann.reply("undo", to=twice).kind == "refusal" and club.moves == 2


def test_a_move_beside_undo_is_not_played(club):
    ann = club.start("ann", "bot", hands=HANDS[:2])
    ann.reply("5")
    assert "mail of its own" in said(ann.reply("undo\n3"))
    assert club.run("log", 1).count("Ann played") == 1


def test_someone_away_is_asked_someone_resigned_is_not_and_someone_gone_cannot_be(club):
    ann, bob, cy = club.start("ann", "bob", "cy", hands=HANDS)
    ann.reply("5")
    cy.reply("stop")
    assert "cannot ask Cy" in said(ann.reply("undo"))
    cy.reply("resign", to=cy.mails[0])
    bob.reply("away 5d bot")
    assert "need a yes from Bob." in said(ann.reply("undo")) and club.moves == 3
    bob.tap("yes")
    assert club.moves == 0


def test_not_in_a_tournament_nor_after_the_end(club):
    ann, _ = club.start("ann", "bob", hands=["3 3 3", "4 5 6"], options=["--first-to", 3])
    assert "game is over" in said(ann.reply("3 3 3") and ann.reply("undo"))
    first = start_cup(club, "cy", "dee")
    first.tap(first.last.moves[0])
    answer = first.reply("undo")
    assert answer.kind == "refusal" and "in a tournament game" in said(answer) and club.show(2)["moves"] == 1


def test_the_record_stays_true_and_the_game_is_unrated(small_club):
    club = small_club
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    update_game(club, host_deck=False)
    ann.reply("5")
    ann.reply("undo")
    bob.tap("yes")
    ann.reply("3")
    assert re.findall(r"(?m)^• (.*(?:played|back).*)", bob.reply("history").text)[:4] == [
        "Ann played a 5",
        "Ann asked to take a move back",
        "Ann took back 5",
        "1. Ann played a 3",
    ]
    assert [event.get("undone") for event in club.json("log", 1) if event["kind"] == "move"] == [True, None]
    assert re.search(r"(?s)undone .* Ann played a 5.*\n *1 .* Ann played a 3", club.run("log", 1))
    bob.reply("resign")
    assert "unrated, because a move was taken back" in said(ann.last) and club.json("ratings") == []


@pytest.mark.parametrize("options", [[], ["--quick"]])
def test_after_any_undos_the_log_tells_exactly_the_moves_that_stand(small_club, options):
    club, rng = small_club, Random(1)
    people = club.start("ann", "bot:hard", "bob", options=["--seed", 4, *options])
    for _ in range(40):
        one = rng.choice(people)
        wishes = ["yes"] * 8 + ["no"] if "yes" in one.last.buttons else [*one.last.moves[:2], "undo", "status"]
        one.reply(rng.choice(wishes), to=rng.choice([one.last] * 5 + one.mails[-3:]))
        club.wait("10m")
    log = club.json("log", 1)
    standing = ["".join(map(str, each["cards"])) for each in log if each["kind"] == "move" and not each.get("undone")]
    with club.office.look() as look:
        assert standing == look.peek(1).game.moves.split()
    assert any(each["kind"] == "undone" for each in log)
    assert {message["state"] for message in club.json("inbox", "--last", 99)} == {"handled"}


@pytest.mark.parametrize("typed", ["away 5d bot", "stop"])
def test_the_request_ends_when_a_bot_takes_the_askers_seat(club, asked, typed):
    ann, bob, cy = asked
    questions = bob.last, cy.last
    ann.reply(typed)
    bob.tap("yes", on=questions[0])
    cy.tap("yes", on=questions[1])
    assert [event["cards"] for event in club.json("log", 1) if "cards" in event] == [[5]]


@pytest.mark.parametrize("change", [("forget", "Cy", "--yes"), ("address", "Cy", "cy@elsewhere.test")])
def test_the_request_ends_when_a_voter_can_no_longer_answer_it(club, asked, change):
    _, bob, _ = asked
    question = bob.last
    club.run("players", *change)
    bob.tap("yes", on=question)
    assert club.moves == 1 and "undo_lapsed" in [event["kind"] for event in club.json("log", 1)]


def test_one_players_request_does_not_use_up_anothers(club):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    ann.reply("5")
    bob.reply("6")
    bob.reply("undo")
    ann.tap("yes")
    assert "need a yes from Bob" in said(ann.reply("undo"))
