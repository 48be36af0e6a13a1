"""A link shows a hand only to its owner, and plays a card only in the position that it was mailed for."""

import re

import pytest

from tests.support.web import links_in, visit


def test_an_undo_ends_the_links_that_were_mailed_before_it(site, pair):
    ann, bob = pair
    ann.reply("3")
    anns, bobs = visit(ann, ann.reply("status")), visit(bob)
    assert (anns.hand, bobs.hand) == ("4 4 7", "5 6 7")
    ann.reply("undo")
    bob.tap("yes")
    assert site.moves == 0 and anns.again().hand == bobs.again().hand == ""
    assert (visit(ann).hand, visit(bob).hand) == ("3 4 4", "5 6 7")


def test_the_tables_question_about_resigning_ends_with_a_move_at_the_deadline(site):
    ann = site.start("ann", "bot", options=["--deadline", "2h"])
    asked = visit(ann).press("me").press("resign")
    for wait in ("110m", "1h"):
        site.tick(wait)
    assert site.moves == 2 and "had moved on" in asked.press("yes").text and site.show()["status"] == "playing"


def reminded(club, ann, bob):
    club.tick("1d")


def moved_on_the_web(club, ann, bob):
    visit(ann).play("3")


def asked_to_undo(club, ann, bob):
    ann.reply("3")
    ann.reply("undo")


def listed(club, ann, bob):
    club.start("ann", "cy")
    ann.reply("games")


def listed_in_a_fresh_mail(club, ann, bob):
    club.start("ann", "cy")
    ann.write("games")


def listed_below_an_invitation(club, ann, bob):
    club.run("cancel", 1)
    club.start("bob", "cy", options=["--invite"])
    club.start("cy", "bob")
    bob.write("games")


def daily(club, ann, bob):
    cy, _ = club.start("cy", "bob")
    bob.reply("mail daily")
    for one in (ann, cy):
        one.reply(one.last.moves[0])
    club.tick("20h")
    assert bob.last.kind == "daily"


def answered(club, ann, bob):
    turn = ann.last
    for typed in ("status", "help", "rules", "history", "settings", "hint", "name Annie", "7", "paly 3", "3"):
        ann.reply(typed, to=turn)


@pytest.mark.parametrize("part", ["text", "html"])
@pytest.mark.parametrize(
    "story",
    [
        answered,
        reminded,
        moved_on_the_web,
        asked_to_undo,
        listed,
        listed_in_a_fresh_mail,
        listed_below_an_invitation,
        daily,
    ],
)
def test_every_mail_with_a_link_to_a_seat_warns_against_forwarding(site, pair, story, part):
    ann, bob = pair
    story(site, ann, bob)
    linked = [mail for mail in ann.mails + bob.mails if links_in(mail)]
    assert linked and [mail for mail in linked if "forward" not in re.sub(r"<[^>]*>", "", getattr(mail, part))] == []
