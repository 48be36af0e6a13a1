"""A mail can hold several commands. Its answer tells how things stand after all of them."""

import re

import pytest

from ketchup_pbem.model.commands import Name, New, Resign, Say
from ketchup_pbem.usecases.core.answers import Refused
from ketchup_pbem.usecases.player import acting, moves, new_games, talk
from tests.support.seasons import mail_about, open_season
from tests.support.shortcuts import answer_later

HANDS = ["3 3 5", "4 6 7"]


@pytest.mark.both_databases
def test_talk_under_a_resignation_is_in_the_result(club):
    ann, bob = club.start("ann", "bob")
    assert ann.reply("I resign\nsay Good game!").kind == "result"
    assert bob.kinds() == ["result"] and "Good game!" in bob.last.text


def test_a_result_stays_a_result_beside_a_refusal(club):
    ann, _ = club.start("ann", "bob")
    answer = ann.reply("resign\nnext 3")
    assert answer.kind == "result" and "“next 3”" in answer.text


def test_a_new_request_takes_the_place_of_the_one_to_be_confirmed(club):
    club.configure(service={"signup": "open"})
    ann = club.person("ann")
    question = ann.write("new bob@players.test")
    answer = ann.reply("new dee@players.test")
    assert answer.game == "1" and "bob@" not in answer.text and club.person("dee").kinds() == ["invitation"]
    ann.reply("yes")
    assert ann.reply("yes", to=question).kind == "refusal"
    assert len(club.json("games")) == 1 and club.person("bob").mails == []


def test_an_open_question_outlasts_the_help_in_its_own_mail(club):
    club.run("players", "add", "ann@players.test")
    ann = club.person("ann")
    question = ann.write("new bot")
    assert "yes" not in ann.reply("help").buttons
    assert ann.reply("yes", to=question).game == "1"


def test_a_list_of_games_shows_them_after_the_stand_in_has_moved(club):
    ann, _ = club.start("ann", "bob")
    club.start("ann", "cy")
    club.deliver(ann.last.answer("away 2d bot\ngames"))
    (listed,) = [mail.text for mail in ann.unread() if "Game 1" in mail.text]
    assert listed.count("waiting for Bob") == listed.count("waiting for Cy") == 1 and "waiting for you" not in listed


@pytest.mark.parametrize(("typed", "games"), [("No.\n\nrematch", 2), ("no\nrematch", 2), ("stop\nrematch", 1)])
def test_no_rematch_is_made_without_the_player_who_asks_for_it(club, typed, games):
    ann, bob, cy = club.start("ann", "bob", "cy")
    bob.reply("resign")
    cy.reply("resign")
    result = ann.last
    ann.reply("stop")
    if "yes" in ann.reply(typed, to=result).buttons:
        ann.tap("yes")
    assert [len(game["seats"]) for game in club.json("games")] == [3] * games


def test_yes_and_no_in_one_mail_is_neither(club):
    ann = club.start("ann", "bot", options=["--invite"])
    assert ann.reply("yes\nno").kind == "refusal" and club.show()["status"] == "inviting"
    assert ann.reply("yes").kind == "turn"


def test_a_name_is_refused_if_someone_at_that_mailbox_has_it(club):
    club.run("new", "Ann <home@players.test>", "Ben <home@players.test>")
    home = club.person("home")
    answer = home.reply("name ben", to=home.mails[0])
    assert answer.kind == "refusal" and "called ben already" in answer.text
    assert [seat["name"] for seat in club.show(1)["seats"]] == ["Ann", "Ben"]


def test_table_talk_is_capped_by_the_hour(club):
    ann, _ = club.start("ann", "bob")
    for first in range(0, talk.LINES_AN_HOUR, 10):
        assert ann.reply("\n".join(f"say line {number}" for number in range(first, first + 10))).kind != "refusal"
    assert ann.reply("say one too many").kind == "refusal"
    club.wait("61m")
    ann.reply("say later")
    said = [event["text"] for event in club.json("log", 1)]
    assert said == [*(f"line {number}" for number in range(talk.LINES_AN_HOUR)), "later"]


def test_the_table_can_talk_for_a_week_after_the_end(club):
    ann, bob = club.start("ann", "bob")
    ann.reply("resign")
    bob.unread()
    club.wait("6d")
    assert ann.reply("say Well played").kind == "receipt"
    assert bob.kinds() == ["notice"] and "Well played" in bob.last.text
    club.wait("2d")
    assert ann.reply("say Hello again").kind == "refusal" and bob.unread() == []


def test_talk_that_runs_into_the_quoted_hand_is_refused(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert "none of them were passed on" in ann.reply("3\nsay good luck In any words: 3 3 5").text
    assert "good luck" not in bob.last.text and "3 3 5" not in bob.last.text


def test_a_refused_command_leaves_nothing_behind(club, monkeypatch):
    def think_again(work, request, command):
        request.player.name = "Changed"
        talk.say(work, request, Say("lost"))
        moves.resign(work, request, Resign())
        new_games.new(work, request, New(("cy@players.test",)))
        raise Refused("bad_name", typed=command.typed)

    monkeypatch.setitem(acting.USE_CASES, Name, think_again)
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert ann.reply("3\nsay before\nname Jo\nsay after").kind == "status"
    assert [event.get("text", event["kind"]) for event in club.json("log", 1)] == ["move", "before", "after"]
    assert [player["name"] for player in club.json("players")] == ["Ann", "Bob"]
    assert [game["status"] for game in club.json("games")] == ["playing"] and bob.kinds() == ["turn"]


def test_a_player_in_many_games_is_told_what_was_left_out(small_club):
    for number in range(35):
        small_club.start(*(("ann", "bob") if number == 34 else ("bob", "ann")))
    ann = small_club.person("ann")
    listed = ann.write("games")
    assert listed.moves, "the one game that waits for her is the newest, and is not cut"
    shown = len(re.findall(r"(?m)^== Game \d+ with", listed.text))
    assert f"You have {35 - shown} more games" in listed.text
    small_club.deliver(listed.answer("status"))
    sent = ann.unread()
    assert sorted(mail.kind for mail in sent) == ["status"] * 9 + ["turn"] and "10 of your 35 games" in sent[0].text
    assert ann.reply("status 20").game == "20"


def test_the_standings_are_those_after_the_whole_mail(club):
    ann, _ = open_season(club, 2, "--games", 2, "--at-once", 1)
    club.run("tournament", "start", "Winter")
    answer_later(club, mail_about(ann, 1), "resign\nstandings")
    (table,) = [mail for mail in ann.unread() if mail.kind == "standings"]
    assert "1. Bob · 1 · 1 · 0" in table.text


def test_a_player_in_many_tournaments_is_told_what_was_left_out(small_club):
    for number in range(7):
        ann, _ = open_season(small_club, 2, name=f"Cup {number}")
    assert "2 more tables did not fit" in ann.reply("standings").text
