"""Mail that says what is so, and no more than its reader needs."""

import re

HANDS = ["3 3 3", "4 6 7"]


def test_a_refusal_after_the_end_does_not_announce_the_winner_again(small_club):
    ann, bob = small_club.start("ann", "bob", hands=HANDS, options=["--first-to", 3])
    assert "3 3 3 → collects 3 points, wins the game!" in ann.last.text
    ann.reply("3 3 3")
    assert "The winner is Ann" in bob.last.text and "say" in bob.last.buttons
    refusal = bob.reply("4")
    assert "This game is over" in refusal.text and not re.search("winner|How it went", refusal.text + refusal.html)


def test_a_status_offers_less_mail_and_a_refusal_out_of_turn_only_says_whose_turn_it_is(small_club):
    _, bob = small_club.start("ann", "bob", hands=HANDS)
    assert "We will write to you" in bob.last.text and "mail turns" in bob.last.buttons
    refusal = bob.reply("4")
    assert "It is Ann’s turn" in refusal.text and "We will write to you" not in refusal.text


def test_two_seats_on_one_mailbox_are_told_whose_cards_a_mail_shows(small_club):
    small_club.run("new", "Mum <home@players.test>", "Kid <home@players.test>", "bob@players.test")
    mums, kids = small_club.person("home").mails
    assert {re.search(r"cards are for (\w+) alone", mail.text)[1] for mail in (mums, kids)} == {"Mum", "Kid"}
    assert "alone" not in small_club.person("bob").last.text


def test_a_provisional_rating_is_left_out_and_a_rematch_explains_nothing_again(small_club):
    ann, bob = small_club.start("ann", "bob")
    small_club.play_out(ann, bob)
    assert "rating" not in ann.last.text
    bob.unread()
    ann.tap("rematch")
    invitation = bob.last
    first = bob.reply("yes")
    assert (invitation.kind, first.game) == ("invitation", "2") and first.hand
    assert "How the game goes" not in invitation.text + first.text


def test_games_has_one_form_and_a_way_to_move_in_each_game_that_waits(small_club):
    ann, _ = small_club.start("ann", "bob", hands=HANDS)
    waiting = small_club.start("bob", "ann")[1].last
    for answer in (ann.write("games"), ann.reply("games", to=waiting)):
        assert "Game 1 with Bob: your turn, until Thursday 4 March" in answer.text
        assert "Game 2 with Bob: waiting for Bob, until Thursday 4 March" in answer.text
        assert "Points: You 0, Bob 0" in answer.text and "game 1: 3 3 3 → collects 3 points" in answer.text
    ann.tap("3 3 3")
    assert small_club.show(1)["moves"] == 1


def test_history_numbers_the_moves(small_club):
    ann, bob = small_club.start("ann", "bob", hands=HANDS)
    ann.reply("3\nsay Your go")
    bob.reply("4 6")
    assert re.findall(r"(?m)^• (\d+\. .*)", ann.reply("history").text) == [
        "1. You played a 3",
        "2. Bob played a 4 and a 6",
    ]


def test_a_hint_is_offered_only_when_every_move_is_a_risk(small_club):
    ann, _ = small_club.start("ann", "bob", hands=["3 3 3", "3 3 4"])
    assert "hint" not in ann.last.buttons
    cy, dee = small_club.start("cy", "dee", hands=["3 3 4", "4 4 4"])
    cy.reply("3 3")
    assert "hint" in dee.last.buttons


def test_the_routine_order_is_offered_after_several_dull_turns(small_club):
    ann, bob = small_club.start("ann", "bob", hands=["7 6 5 7 6 5", "7 6 4 7 6 5"])
    for card, answer in ("77", "66", "54"):
        assert "auto routine" not in ann.last.buttons
        ann.reply(card)
        bob.reply(answer)
    assert "We make the routine moves" in ann.tap("auto routine").text and small_club.moves == 7
