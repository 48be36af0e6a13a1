"""The news of a game as a story, its result, and playing again."""

import re


def news(mail):
    return re.findall(r"(?m)^[•★] .*", mail.text.partition("  3s ")[0])


def win_at_once(club, *names):
    people = club.start(*names, hands=["3 3 3", *["4 5 6"] * (len(names) - 1)], options=["--first-to", 3])
    people[0].reply("3 3 3")
    return people


def test_talk_comes_first_then_the_sets_and_the_lead_and_dull_moves_share_a_line(small_club):
    hands = ["7 6 5 7 6 4", "3 3 3 4 5 6", "7 6 5 7 4 4"]
    ann, bob, cy = small_club.start("ann", "bob", "cy", hands=hands)
    ann.reply("next 6\n7\nmail turns")
    bob.reply("say Here I come\n3 3 3")
    for mover, move in ((cy, "7"), (bob, "4"), (cy, "5")):
        mover.reply(move)
    assert news(ann.last) == [
        "• Bob said: “Here I come”",
        "★ Bob collected 3 points with three 3s: a new leader!",
        "• 4 moves collected nothing.",
        "• We played a 6 for you",
    ]


def test_changes_of_absence_that_cancel_out_are_not_told(small_club):
    ann, bob, cy = small_club.start("ann", "bob", "cy", hands=["7 6 5", "7 6 5", "7 6 5"])
    for line in ("away 3d", "back") * 6:
        small_club.wait("1m")
        cy.reply(line)
    ann.reply("7")
    assert [line for line in news(bob.last) if line != "• Cy is back"] == ["• Ann played a 7"]
    assert len(news(bob.last)) <= 2


def test_the_result_celebrates_and_keeps_the_tally_of_these_same_people(small_club):
    ann, bob = win_at_once(small_club, "ann", "bob")
    assert "Congratulations!" in ann.last.text and "Congratulations" not in bob.last.text
    assert ann.last.message["Subject"].startswith("You won, Ann! |") and "Games won" not in ann.last.text
    win_at_once(small_club, "ann", "bob", "cy")
    win_at_once(small_club, "bob", "ann")
    win_at_once(small_club, "ann", "bob")
    assert "Games won at this table: Ann 2, Bob 1" in bob.last.text


def test_a_rematch_takes_the_options_of_new(small_club):
    ann, bob = win_at_once(small_club, "ann", "bob")
    ann.reply("rematch quick first to 20")
    bob.reply("yes")
    assert small_club.show(2)["quick"] and small_club.show(2)["first_to"] == 20


def test_when_one_declines_a_rematch_the_rest_are_offered_a_new_one(small_club):
    ann, bob, cy = win_at_once(small_club, "ann", "bob", "cy")
    ann.tap("rematch")
    bob.tap("yes")
    cy.tap("no")
    assert small_club.show(2)["status"] == "cancelled" and "the rest of you" in bob.last.text
    cy.unread()
    bob.tap("rematch", on=next(mail for mail in bob.mails if mail.kind == "result"))
    ann.tap("rematch", on=next(mail for mail in ann.mails if "the rest of you" in mail.text))
    assert small_club.show(3)["status"] == "playing"
    assert {seat["name"] for seat in small_club.show(3)["seats"]} == {"Ann", "Bob"} and cy.unread() == []


def test_the_rules_come_in_a_first_game_only_and_the_unseen_cards_on_request(small_club):
    ann, _ = small_club.start("ann", "bob")
    assert "Three 3s make a set" in ann.last.text and "unseen" not in ann.last.text
    ann, cy = small_club.start("ann", "cy")
    assert "Welcome" not in ann.last.text and "make a set" not in ann.last.text and "Welcome" in cy.last.text
    assert "Still unseen" in ann.reply("status").text
