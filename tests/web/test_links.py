"""What a link can do, and what ends it."""

import os
import sqlite3
from random import Random
from unittest.mock import Mock
from urllib.parse import urlencode

import pytest

from ketchup_pbem import engine
from ketchup_pbem.usecases.core.match import digits_of
from tests.support.web import Page, fetch, visit


@pytest.mark.both_databases
def test_a_mailed_link_shows_the_hand_until_a_card_leaves_it(site, pair):
    ann, bob = pair
    anns, bobs = visit(ann), visit(bob)
    assert (anns.hand, bobs.hand) == ("3 4 4", "5 6 7") and 'data-part="move"' not in bobs.html
    ann.reply("3")
    assert anns.again().hand == "" and "Mail me my link" in anns.again().text and bobs.again().hand == "5 6 7"
    assert visit(ann).hand == "4 4 7"


@pytest.mark.parametrize("command", ["say", "hint", "undo", "resign", "auto routine", "rematch", "yes"])
def test_a_mailed_link_can_only_play(site, pair, command):
    page = visit(pair[0])
    before = page.pulse
    refused = Page(site, page.url, urlencode({"do": command, "game": 1, "version": 0, "text": "hi"}).encode())
    assert "This link cannot do that" in refused.text and page.pulse == before and site.moves == 0


@pytest.mark.both_databases
def test_playing_gives_a_table_link_which_is_confirmed_at_once_and_one_word_ends_it(site, pair):
    ann, bob = pair
    mailed = visit(ann)
    table = mailed.play("3")
    assert table.url != mailed.url and table.hand == "4 4 7" and mailed.again().hand == ""
    assert ann.kinds() == ["notice"] and "reply “revoke”" in ann.last.text and "play a 3" in ann.last.text
    assert "had been used already" in mailed.play("3").text
    bob.reply("5")
    assert table.again().play("7").url == table.url and ann.unread() == []
    ann.reply("revoke")
    assert table.again().hand == "" and visit(ann, ann.last).hand == "4 4 7"


ENDINGS = {
    "a move by mail": lambda club, ann: ann.reply("4", to=ann.reply("status", to=ann.mails[0])),
    "a move with another link": lambda club, ann: visit(ann, ann.reply("status", to=ann.mails[0])).play("4"),
    "stop": lambda club, ann: ann.reply("stop") and ann.reply("back"),
    "a block": lambda club, ann: [club.run("players", verb, ann.address) for verb in ("block", "unblock")],
    "a replacement": lambda club, ann: [club.run("replace", 1, 1, who) for who in ("bot", ann.address)],
    "a restore": lambda club, ann: club.run("restore", "--in-place", "--yes"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_ends_a_table_link_ends_it_for_good(site, pair, ending):
    ann, bob = pair
    table = visit(ann).play("3")
    bob.reply("5")
    opened = table.again()
    ENDINGS[ending](site, ann)
    moves = site.moves
    assert (table.again().status, table.again().hand) == (200, "")
    assert opened.play("7").hand == "" and site.moves == moves


def test_a_table_link_outlasts_a_deadline_an_order_and_an_undo(site):
    ann = site.start("ann", "bot", hands=["7 6 5 7 6 5 7", "7 6 5"], options=["--deadline", "2h"])
    table = visit(ann).play("7")
    assert table.press("undo").hand == "5 6 7" and site.moves == 0 and ann.kinds() == ["notice"]
    for wait in ("3m", "110m", "1h"):
        site.tick(wait)
    assert site.moves == 2 and table.again().hand
    assert "We make the routine moves" in table.again().press("auto routine").press("yes").text and table.again().hand


def test_a_form_sent_twice_late_or_after_an_undo_plays_nothing_and_the_page_says_why(site, pair):
    ann, bob = pair
    table = visit(ann).play("3")
    bob.reply("5")
    opened = table.again()
    opened.play("4")
    assert "was not played twice" in opened.play("4").text and "had moved on" in opened.play("7").text
    assert "had moved on" in opened.press("auto routine").text
    assert "we still need a yes from Bob" in table.again().press("undo").text
    bob.reply("yes")
    assert "taken back meanwhile" in opened.play("4").text and site.moves == 2
    assert "Tap one, two or three of your cards" in table.again().play("").text and site.moves == 2


def test_a_spent_link_mails_a_new_one_to_its_owner_at_once_within_a_cap(site, pair):
    ann, bob = pair
    mailed = visit(ann)
    mailed.play("3")
    ann.unread(), bob.unread()
    pages = [mailed.again().press("mail link") for _ in range(7)]
    assert "on its way" in pages[0].text and "several times today" in pages[-1].text and not pages[0].hand
    assert len(ann.unread()) == 5 and bob.unread() == [] and visit(ann).hand == "4 4 7"


def test_a_spectator_sees_no_hand_and_no_talk_and_only_while_welcome(site, pair):
    ann, bob = pair
    cy = site.start("cy", "ann")[0]
    page = visit(cy, cy.reply("watch 1"))
    ann.reply("3\nsay Our secret", to=ann.mails[0])
    assert page.again().hand == "" and "Ann played a 3" in page.again().text and "secret" not in page.again().text
    assert "Mail me" not in page.text
    bob.reply("spectators off")
    assert page.again().status == 404


def test_resigning_is_confirmed_and_a_rematch_goes_on_at_the_same_table(site, pair):
    ann, bob = pair
    anns = visit(ann).play("3")
    bobs = visit(bob).play("5")
    asked = anns.again().press("resign")
    assert site.show()["status"] == "playing" and "The winner is Bob" in asked.press("yes").text
    assert "We are waiting for Ann" in bobs.again().press("rematch").text
    invited = anns.again()
    before = invited.pulse
    assert bobs.again().say("One more?") and invited.pulse != before
    assert "game 2" in invited.press("yes").text
    assert all(page.again().hand and "game 2" in page.again().text for page in (anns, bobs))
    site.tick("3m")
    assert [(mail.kind, mail.game) for mail in bob.mails[-2:]] == [("result", "1"), ("turn", "2")]
    bob.reply(bob.last.moves[0])
    assert bobs.again().hand == "" and anns.again().hand


def test_only_its_owner_answers_a_question(site, pair):
    ann, bob = pair
    anns = visit(ann).play("3")
    bobs = visit(bob).play("5")
    anns.again().press("resign")
    Page(site, bobs.url, b"do=yes&game=1&question=1")
    assert site.show()["status"] == "playing" and "resign from this game?" in anns.again().text


@pytest.mark.parametrize("seed", range(4))
def test_reshuffling_what_a_viewer_may_not_see_changes_no_byte(site, seed):
    rng = Random(seed)
    ann, bob, cy = site.start("ann", "bob", "cy", options=["--seed", seed])
    spent = visit(ann)
    table = spent.play(rng.choice(ann.last.moves))
    for one in (bob, cy):
        one.reply(rng.choice(one.last.moves))
    viewers = [spent, table.again().press("hint"), visit(ann, ann.reply("status", to=ann.mails[0]))]
    before = [(page.again().html, page.pulse) for page in viewers]
    with site.office.edit() as work:
        match = work.match(1)
        hands, deck = match.position.hands, list(match.game.deck)
        drawn = [0, *(len(turn.cards) for turn in match.position.turns[1:])]
        hidden = [at for s in range(3) for at in range(s, 106, 3)[: len(match.position.piles[s]) + drawn[s]]]
        while match.position.hands[1:] == hands[1:]:
            for place, card in zip(hidden, rng.sample([deck[at] for at in hidden], len(hidden)), strict=True):
                deck[place] = card
            match.game.deck = digits_of(deck)
            match.replay()
        assert match.position.hands[0] == hands[0] and sorted(map(int, deck)) == sorted(engine.DECK)
    assert [(page.again().html, page.pulse) for page in viewers] == before


def test_an_unknown_link_gets_one_friendly_page(site, pair):
    url = visit(pair[0]).url
    stop = stop_link(pair[0].last)
    wrong = [
        url[:-1],
        url + "a",
        url.replace("ku21x", "ku22x"),
        stop.replace("stop", "table"),
        url + "%C3%A9",
        url[:26],
    ]
    pages = {(answer.status, answer.read()) for answer in map(fetch, wrong)}
    assert len(pages) == 1 and all(status == 404 and b"leads nowhere" in body for status, body in pages)


@pytest.mark.both_databases
def test_no_link_works_from_the_mailbox_of_an_address_that_was_corrected(site, pair):
    ann, _ = pair
    links = [visit(ann).url, visit(ann).play("3").url, stop_link(ann.last)]
    site.run("players", "address", "Ann", "new@players.test")
    assert [Page(site, link).status for link in links] == [404] * 3
    assert Page(site, links[-1], b"List-Unsubscribe=One-Click").status == 404
    assert not site.json("players")[0]["stopped"]
    Page(site, stop_link(site.person("new").last), b"List-Unsubscribe=One-Click")
    assert site.json("players")[0]["stopped"]


def stop_link(mail):
    return mail.message["List-Unsubscribe"].split(">")[0].lstrip("<")


def test_the_autopilot_says_what_it_will_do_and_asks(site):
    ann, bob = site.start("ann", "bob", hands=["3 4 4 7 7 6 5", "7 6 7 6 5 7 4"])
    table = visit(ann).play("3")
    bob.reply("7")
    asked = table.again().press("auto routine")
    assert site.moves == 2 and "we may play a card at once" in asked.text
    asked.press("yes")
    assert site.moves == 3


@pytest.mark.parametrize("other", ["talk", "mail", "another question"])
def test_the_tables_question_lapses_when_the_player_does_anything_else(site, pair, other):
    ann, _ = pair
    asked = visit(ann).play("3").press("resign")
    if other == "talk":
        asked.say("Hmm")
    elif other == "mail":
        ann.reply("name Annie")
    else:
        asked.press("auto routine").press("no")
    assert "resign from this game?" not in asked.again().text
    assert "had moved on" in asked.press("yes").text and site.show()["status"] == "playing"


def test_a_guess_that_was_mailed_is_not_asked_at_the_table(site, pair):
    ann, _ = pair
    table = visit(ann).play("3")
    assert "yes" in ann.reply("I would like to start another game against the computer").buttons
    assert 'value="yes"' not in table.again().html


@pytest.mark.parametrize("fault", [sqlite3.OperationalError("database or disk is full"), KeyError()])
def test_a_move_that_we_turn_away_holds_the_deadline_however_long_the_fault_lasts(site, pair, monkeypatch, fault):
    page = visit(pair[0])
    site.tick("1d")
    with monkeypatch.context() as patch:
        patch.setattr(site.office, "work", Mock(side_effect=fault))
        assert fetch(page.url, b"do=play&game=1&version=0&card=3", Origin=site.office.config.web.origin).status >= 500
    (note,) = site.folder.glob("*put-off")
    os.utime(note, (0, 0))
    site.tick("3d")
    assert site.moves == 0
    site.tick("121m")
    assert site.moves == 1


def test_a_visitors_own_mistake_holds_no_deadline(site, pair):
    url = visit(pair[0]).url
    assert [Page(site, link, b"do=nonsense").status for link in (url, url + "a")] == [400, 404]
    assert not any(site.folder.glob("*put-off"))


def test_whoever_declined_a_rematch_cannot_take_the_table_from_those_who_play_it(site):
    ann, bob, cy = site.start("ann", "bob", "cy")
    table = visit(ann).play(ann.last.moves[0])
    for person in (bob, cy):
        person.reply("resign")
    result = cy.last
    table.again().press("rematch")
    cy.reply("no")
    table.again().press("rematch")
    bob.reply("yes")
    assert "without you" in cy.reply("rematch", to=result).text
    assert table.again().hand and "game 3" in table.again().text and len(site.json("games")) == 3
    bob.reply("resign")
    cy.reply("rematch", to=result)
    assert sorted(seat["name"] for seat in site.show(4)["seats"]) == ["Ann", "Bob", "Cy"]
    assert "You are invited by Cy" in table.again().text
