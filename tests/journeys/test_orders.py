"""Queued moves, standing orders and less mail."""

import re

import pytest

from tests.support.seasons import members
from tests.support.shortcuts import answer_later, played_for_reader

HANDS = ["3 3 5 7 7", "3 6 7 4 4"]


@pytest.mark.both_databases
def test_a_queued_move_is_played_and_only_its_owner_knows_how(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert "You have queued 6" in bob.reply("next 6").text
    assert ann.unread() == []
    answer = ann.reply("5")
    assert club.moves == 2 and "Bob played a 6" in answer.text
    assert "queue" not in answer.text + club.run("log", 1) + club.run("log", 1, "--json") + club.run("inbox")
    assert "We played a 6 for you" in bob.last.text
    ann.reply("7")
    assert bob.last.kind == "turn", "it served for one turn"


def test_the_player_is_asked_if_another_move_would_now_collect_more(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    bob.reply("next 6\nauto take")
    ann.reply("3 3")
    assert (club.moves, bob.last.kind) == (1, "turn") and "another move now collects more" in bob.last.text
    club.tick("1d")
    assert club.moves == 1


def test_a_queued_move_lapses_with_the_turn_that_it_was_meant_for(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    old = bob.last
    ann.reply("5")
    bob.reply("7")
    assert "has passed" in bob.reply("next 6", to=old).text
    ann.reply("7")
    assert club.moves == 3


@pytest.mark.both_databases
def test_a_queued_move_that_crosses_the_turn_mail_is_played_at_once(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    old = bob.last
    ann.reply("5")
    assert bob.reply("next 6", to=old).kind == "status"
    assert club.moves == 2


def test_with_a_move_next_means_the_turn_after(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert "not carried out either" in ann.reply("6\nnext 3").text and club.moves == 0
    ann.reply("5\nnext 3")
    bob.reply("6")
    assert club.moves == 3


def test_next_needs_the_cards_and_can_be_taken_back(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert bob.reply("next 5").kind == "refusal"
    bob.reply("next 6")
    bob.reply("next off")
    ann.reply("5")
    assert club.moves == 1


def test_auto_take_collects_and_otherwise_asks(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    bob.reply("auto take")
    answer = ann.reply("3 3")
    assert "Bob collected 3 points with a 3" in answer.text and "We played" not in answer.text
    assert "We played a 3 for you and collected 3" in bob.last.text and "Reply “auto off”" in bob.last.text
    ann.reply("5")
    assert bob.last.kind == "turn"
    assert "always ask you" in bob.tap("auto off").text


def test_every_move_of_an_order_is_reported_even_with_less_mail(club):
    ann = club.start("ann", "bot", options=["--seed", 3])
    ann.reply("auto safe\nmail turns")
    club.play_out(ann)
    asked = len(ann.mails) - 2
    reported = sum(map(played_for_reader, ann.mails))
    assert asked < 20 and asked + reported == (club.moves + 1) // 2


def test_mail_turns_drops_statuses_and_the_turn_mail_tells_what_was_missed(club):
    ann, bob, cy = club.start("ann", "bob", "cy", hands=[*HANDS, "5 5 5"])
    ann.reply("mail turns")
    assert ann.reply("5") is None
    bob.reply("6\nsay hurry up")
    assert ann.unread() == []
    cy.reply("5 5")
    assert ann.kinds() == ["turn"]
    assert re.findall(r"(?m)^• (.*(?:played|said).*)", ann.last.text) == [
        "Bob said: “hurry up”",
        "You played a 5",
        "Bob played a 6",
        "Cy played two 5s",
    ]
    ann.reply("mail all")
    assert ann.reply("3").kind == "status"


def test_with_turns_as_the_default_everyone_still_gets_the_first_mail(club):
    club.configure(games={"mail": "turns"})
    ann, _, cy = club.start("ann", "bob", "cy", hands=[*HANDS, "5 5 5"])
    ann.reply("5")
    assert [mail.kind for mail in cy.mails] == ["status"] and "How the game goes" in cy.last.text


def test_a_queued_move_comes_before_a_stand_in(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    bob.reply("next 3 6 7\naway 5d bot")
    assert "Bob played a 3, a 6 and a 7" in ann.reply("5").text


def test_a_muddled_mail_lets_no_order_move(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    assert ann.reply("next 3\nnext 5").kind == ann.reply("6\nauto safe").kind == "refusal"
    assert club.moves == 0


def test_ending_all_orders_reaches_an_invitation_that_is_declined_and_then_accepted(club):
    ann, bob, cy = members(club, 3)
    ann.reply("auto safe all")
    club.start("ann", "bob", "cy", options=["--invite"])
    invitation = ann.last
    answer_later(club, invitation, "no")
    answer_later(club, ann.last, "auto off all")
    for mail in (invitation, bob.last, cy.last):
        answer_later(club, mail, "yes")
    with club.office.look() as look:
        assert look.peek(1).game.dealt and [seat.order for seat in look.peek(1).seats] == [None] * 3
