"""What a link and a known browser can do, and what ends that."""

import os
import sqlite3
from random import Random
from unittest.mock import Mock
from urllib.parse import urlencode

import pytest

from ketchup_pbem import engine
from ketchup_pbem.usecases.core.match import digits_of
from tests.support.web import Page, fetch, stop_link, visit


@pytest.mark.both_databases
def test_a_mailed_link_shows_the_hand_until_a_card_leaves_it(site, pair):
    ann, bob = pair
    anns, bobs = visit(ann), visit(bob)
    assert (anns.hand, bobs.hand) == ("3 4 4", "5 6 7") and 'data-part="move"' not in bobs.html
    ann.reply("3")
    assert anns.again().hand == "" and "Mail me a new link" in anns.again().text and bobs.again().hand == "5 6 7"
    assert visit(ann).hand == "4 4 7"


@pytest.mark.parametrize("command", ["hint", "undo", "resign", "auto routine", "rematch", "yes", "back"])
def test_a_link_alone_gives_no_other_command(site, pair, command):
    page = visit(pair[0])
    before = page.pulse
    refused = page.post(urlencode({"do": command, "game": 1, "version": 0, "me": "on"}).encode())
    assert 'class="note"' in refused.html and page.pulse == before and refused.buttons == ["me"]


WAYS_IN = {
    "a move": lambda page: page.play("3"),
    "talk": lambda page: page.say("Hello"),
    "saying so": lambda page: page.press("me"),
}


@pytest.mark.both_databases
@pytest.mark.parametrize("way", WAYS_IN)
def test_a_fresh_link_makes_a_browser_known_which_is_announced_once(site, pair, way):
    ann, bob = pair
    first = ann.last
    table = WAYS_IN[way](visit(ann))
    assert ann.kinds() == ["notice"] and "nothing to do" in ann.last.text and "revoke" in ann.last.buttons
    if not site.moves:
        ann.reply("3", to=first)
    bob.reply("5")
    assert table.again().play("7").hand == "4 4 7" and visit(ann, first).hand == ""
    site.start("ann", "bot", hands=["5 5 6", "7 7 7"])
    assert "sign out" in visit(ann, browser=table.browser).buttons
    assert [mail.kind for mail in ann.mails].count("notice") == 1
    assert "knows as yours: 1" in ann.write("settings").text


def test_a_scanner_that_presses_every_button_takes_no_seat(site, pair):
    ann, bob = pair
    ann.reply("3")
    ann.reply("undo")
    page = visit(bob)
    bob.unread()
    for command in page.buttons:
        assert "tick the box" in page.press(command, ticked=False).text
    assert "nothing to pass on" in page.say("").text
    assert bob.unread() == [] and "sign out" not in page.again().buttons
    assert "sign out" in page.press("yes").buttons and site.moves == 0


def test_a_card_played_for_you_hides_the_hand_from_the_link_but_leaves_it_fresh(site, pair):
    ann, bob = pair
    page = visit(bob, bob.reply("auto safe"))
    ann.reply("3")
    assert site.moves == 2 and page.again().hand == "" and "may have changed" in page.again().text
    ann.reply("4")
    for card in b"34567":  # A refusal must not tell which cards he holds.
        assert "cannot do that" in page.post(b"do=play&game=1&version=%d&card=%c" % (site.moves, card)).text
    assert page.again().press("me").hand


def test_without_a_cookie_only_a_move_works_and_each_is_announced(site, pair):
    ann, bob = pair
    page = visit(ann, browser="")
    refused = page.say("Keep this")
    assert "keeps no cookies" in refused.text and 'value="Keep this"' in refused.html
    after = page.play("3")
    assert after.hand == "" and after.buttons == ["mail link"] and sorted(ann.kinds()) == ["notice", "status"]
    assert "was not played twice" in page.play("3").text
    bob.reply("5")
    visit(ann, browser="").play("7")
    assert sorted(ann.kinds()) == ["notice", "status", "turn"]


def test_new_browsers_cannot_flood_a_mailbox(site, pair):
    ann, _ = pair
    pages = [visit(ann, ann.mails[0]).press("me") for _ in range(12)]
    assert "too many new browsers" in pages[-1].text and len(ann.unread()) == 10 and pages[-1].play("3").hand


ENDINGS = {
    "signing out": lambda club, ann, table: table.press("sign out"),
    "two idle weeks": lambda club, ann, table: club.wait("337h"),
    "revoke": lambda club, ann, table: ann.reply("revoke"),
    "stop": lambda club, ann, table: ann.reply("stop") and ann.reply("back"),
    "a block": lambda club, ann, table: [club.run("players", verb, ann.address) for verb in ("block", "unblock")],
    "a restore": lambda club, ann, table: club.run("restore", "--in-place", "--yes"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_what_makes_us_forget_a_browser(site, pair, ending):
    ann, bob = pair
    table = visit(ann).play("3")
    bob.reply("5")
    opened, fresh = table.again(), visit(ann)
    ENDINGS[ending](site, ann, opened)
    moves = site.moves
    assert (table.again().status, table.again().hand) == (200, "")
    assert opened.play("7").hand == "" and site.moves == moves
    assert bool(fresh.again().hand) == ("me" in fresh.again().buttons) == (ending in list(ENDINGS)[:2])


def test_revoke_ends_an_order_from_the_table_and_no_other(site, pair):
    ann, bob = pair
    bob.reply("auto take")
    visit(bob).press("me")
    visit(ann).play("3").press("auto routine").press("yes")
    for person in pair:
        person.reply("revoke")
    with site.office.look() as look:
        assert [seat.order for seat in look.peek(1).seats] == [None, "take"]


def test_a_known_browser_outlasts_a_deadline_an_order_and_an_undo(site):
    ann = site.start("ann", "bot", hands=["7 6 5 7 6 5 7", "7 6 5"], options=["--deadline", "2h"])
    table = visit(ann).play("7")
    assert table.press("undo").hand == "5 6 7" and site.moves == 0 and ann.kinds() == ["notice"]
    for wait in ("3m", "110m", "1h"):
        site.tick(wait)
    assert site.moves == 2 and table.again().hand
    assert "We make the routine moves" in table.again().press("auto routine").press("yes").text and table.again().hand


def test_a_shared_tablet_follows_the_turn_and_covers_the_hand(site):
    ann, bob, cy = site.start("ann", "bob", "cy", hands=["3 4 4 7", "5 6 7 6", "7 7 7 3"])
    tablet = visit(ann).play("3")
    assert "cover" not in tablet.html
    bobs = visit(bob, browser=tablet.browser).play("5")
    assert bobs.hand == "4 4 7" and "Ann, tap to see" in bobs.text
    cy.reply("7")
    anns_turn = tablet.again()
    assert anns_turn.play("7").hand == "6 6 7" and "Bob, tap to see" in tablet.again().text
    assert "was not played twice" in anns_turn.play("7").text and site.moves == 4
    handed_over = tablet.again("?as=1&version=4")
    assert "answer the mail" in handed_over.press("resign").text and "Bob, tap" in tablet.again("?as=1&version=3").text
    handed_over.press("undo")
    asked = tablet.again()
    assert "For Bob: Ann played 7" in asked.text and "need a yes from Cy" in asked.press("yes").text
    assert "had been done already" in asked.press("yes").text
    bob.reply("revoke")
    assert "cover" not in tablet.again().html and bobs.again().hand == ""


@pytest.mark.parametrize(
    ("cause", "reason", "buttons"),
    [
        (lambda club, ann: ann.reply("3"), "not known as Ann’s", ["mail link"]),
        (lambda club, ann: ann.reply("stop"), "reply to any of our mails with “back”", []),
        (lambda club, ann: ann.reply("resign"), "You have resigned", []),
        (lambda club, ann: club.run("players", "block", "Ann"), "only the host", []),
        (lambda club, ann: club.run("replace", 1, 1, "bot"), "given your seat to someone else", []),
    ],
)
def test_a_page_without_a_hand_says_why_and_offers_only_what_works(site, cause, reason, buttons):
    ann, *_ = site.start("ann", "bob", "cy", hands=["3 4 4", "5 6 7", "5 6 7"])
    page = visit(ann)
    cause(site, ann)
    page = page.again()
    assert page.hand == "" and reason in page.text and [each for each in page.buttons if each != "me"] == buttons


def test_a_line_is_said_once_however_often_its_form_comes(site, pair):
    page = visit(pair[0])
    for _ in range(3):
        latest = page.say("Ha  ha")
    latest.say("Ha ha")
    assert [event["kind"] for event in site.json("log", 1)] == ["talk"] * 2


def test_live_talk_meets_no_limit_of_mail_and_after_the_end_comes_in_one_mail(site):
    ann, bob = site.start("ann", "bob", hands=["3 3 3", "4 5 6"], options=["--first-to", 3])
    page = visit(ann).play("3 3 3")
    bob.unread()
    for number in range(35):
        page = page.say(f"Line {number}")
    assert "Line 34" in page.text and bob.unread() == []
    site.tick("2m")
    assert bob.kinds() == ["notice"] and "Line 34" in bob.last.text and "result" in ann.kinds()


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
    visit(ann).play("3")
    ann.unread(), bob.unread()
    pages = [mailed.again()]
    for _ in range(5):
        pages.append([pages[-1].press("mail link") for _ in range(2)][-1])
    del pages[0]
    assert "on its way" in pages[0].text and "several times today" in pages[-1].text and not pages[0].hand
    assert mailed.again().buttons == []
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
    opened = anns.again()
    ann.unread()
    asked = [opened.press("resign") for _ in range(2)][-1]
    assert "answer the mail" in asked.text and not {"yes", "resign"} & {*asked.buttons} and len(ann.unread()) == 1
    assert site.show()["status"] == "playing"
    ann.tap("yes")
    end = bobs.again().text
    assert "the last one playing" in end and "because Ann has resigned" in end and "A win with" not in end
    assert "We are waiting for Ann" in bobs.again().press("rematch").text
    invited = anns.again()
    before = invited.pulse
    assert bobs.again().say("One more?") and invited.pulse != before
    assert "game 2" in invited.press("yes").text
    assert all(page.again().hand and "game 2" in page.again().text for page in (anns, bobs))
    assert invited.say("Typed in game 1").url == invited.url and "Typed in game 1" in site.run("log", 2)
    site.tick("3m")
    assert [(mail.kind, mail.game) for mail in bob.mails[-2:]] == [("result", "1"), ("turn", "2")]


def test_whoever_waits_for_a_rematch_can_withdraw_and_reads_who_declined(site):
    ann, bob, cy = site.start("ann", "bob", "cy", hands=["3 3 3", "4 5 6", "4 5 6"], options=["--first-to", 3])
    bobs = visit(bob).press("me")
    anns = visit(ann).play("3 3 3")
    assert "goal of 3 points" in anns.text and "Sets: 3" in anns.text
    anns.press("rematch")
    bobs.again().press("yes")
    cy.reply("no")
    assert "no yes from Cy" in anns.again().text and "no yes from Cy" in bobs.again().text
    assert "rematch" in anns.again().press("rematch").press("no").buttons and "no yes from Ann" in bobs.again().text


def test_the_end_says_why_there_is_no_rematch(site):
    ann, bob = site.start("ann", "bob", hands=["3 3 3", "4 5 6"], options=["--first-to", 3])
    bobs, anns = visit(bob), visit(ann).play("3 3 3")
    bob.reply("stop")
    assert "with “back”" in bobs.again().text and "nobody whom we could invite" in anns.again().text


def test_a_cancelled_game_ranks_nobody(site, pair):
    table = visit(pair[0]).play("3")
    site.run("cancel", 1)
    assert "no winner" in table.again().text and "1. Ann" not in table.again().text + pair[1].last.text


def test_against_bots_alone_the_table_itself_asks_before_resigning(site):
    ann = site.start("ann", "bot")
    asked = visit(ann).press("me").press("resign")
    assert 'data-part="talk"' not in asked.html and site.show()["status"] == "playing"
    assert "The winner is Bot" in asked.press("yes").text


def test_only_its_owner_answers_a_question(site, pair):
    ann, bob = pair
    anns = visit(ann).play("3")
    bobs = visit(bob).play("5")
    anns.again().press("auto routine")
    for form in (b"do=yes&game=1&question=1", b"do=yes&game=1&question=1&as=1"):
        assert "sign out" in bobs.post(form).buttons and site.moves == 2
    assert "yes" in anns.again().buttons


@pytest.mark.parametrize("seed", range(4))
def test_reshuffling_what_a_viewer_may_not_see_changes_no_byte(site, seed):
    rng = Random(seed)
    ann, bob, cy = site.start("ann", "bob", "cy", options=["--seed", seed])
    spent = visit(ann)
    table = visit(ann).play(rng.choice(ann.last.moves))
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


def test_a_link_opens_with_whatever_a_mail_program_leaves_on_its_end(site, pair):
    url = visit(pair[0]).url
    assert {Page(site, url + tail).hand for tail in (".", ").", "/", "%3E", "%E2%80%9D", "?utm=x")} == {"3 4 4"}


def test_an_unknown_link_gets_one_friendly_page(site, pair):
    url = visit(pair[0]).url
    stop = stop_link(pair[0].last)
    wrong = [
        url[:-1],
        url + "a",
        url.replace("ku21x", "ku22x"),
        stop.replace("stop", "table"),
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


def test_the_autopilot_says_what_it_will_do_and_asks(site):
    ann, bob = site.start("ann", "bob", hands=["3 4 4 7 7 6 5", "7 6 7 6 5 7 4"])
    table = visit(ann).play("3")
    bob.reply("7")
    asked = table.again().press("auto routine")
    assert site.moves == 2 and "We may move at once" in asked.text
    asked.press("yes")
    assert site.moves == 3


@pytest.mark.parametrize("other", ["talk", "mail", "another question"])
def test_the_tables_question_lapses_when_the_player_does_anything_else(site, pair, other):
    ann, _ = pair
    asked = visit(ann).play("3").press("auto routine")
    if other == "talk":
        asked.say("Hmm")
    elif other == "mail":
        ann.reply("name Annie")
    else:
        asked.press("resign")
    assert "yes" not in asked.again().buttons
    assert "had moved on" in asked.press("yes").text and "auto routine" in asked.again().buttons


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
