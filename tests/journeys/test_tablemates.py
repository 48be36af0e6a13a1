"""No player can act for, silence, flood or stall another."""

import re

import pytest

from tests.support.club import SERVICE, compose
from tests.support.moody import bounce, moody_relay
from tests.support.shortcuts import said

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]
FAILED = {"Authentication_Results": "mx.game.test; spf=fail; dmarc=fail (p=NONE) header.from=players.test"}
LIMIT = ("5.4.5", "550 5.4.5 Daily user sending limit exceeded")
FILTERED = "550 5.7.1 Message rejected as spam"
ABOUT_OUR_ACCOUNT = [
    "554 5.2.2 mailbox full; STOREDRV.Submission.Exception",
    "552 5.2.2 Mailbox full",
    "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException; Actual verdict is RefuseQuota, ShowTierUpgrade.",
    "550 5.7.1 Account blocked for sending spam",
]


@pytest.fixture
def club(small_club):
    return small_club


def test_talk_with_a_link_that_the_relay_refuses_is_left_out_and_the_talker_is_told(club):
    with moody_relay(club) as relay:
        ann, bob, cy, dee = club.start("ann", "bob", "cy", "dee", hands=[*HANDS, "5 5 5", "6 6 6"])
        cy.reply("say Have fun")
        relay.banned = "listed.example"
        club.deliver(ann.last.answer("3\nsay see http://listed.example/x"))
        assert (sorted(ann.kinds()), bob.kinds(), dee.kinds()) == (["notice", "status"], ["turn"], ["status"])
        assert any("Links are the usual cause" in said(mail) for mail in ann.mails)
        assert "Ann played a 3" in bob.last.text and "Have fun" in bob.last.text
        assert bob.reply("history").kind == "history"
        club.tick("1d")
        assert bob.kinds() == ["reminder"], "the clock runs from the new letter"


def test_other_talk_goes_too_if_the_letter_is_still_refused(club):
    with moody_relay(club) as relay:
        ann, bob = club.start("ann", "bob", hands=HANDS)
        relay.banned = "cheap pills"
        club.deliver(ann.last.answer("3\nsay cheap pills"))
        assert bob.kinds() == ["turn"] and "could not be sent" in bob.last.text


def test_a_refusal_that_quotes_a_banned_link_holds_back_no_turn_mail(club):
    with moody_relay(club) as relay:
        ann, bob = club.start("ann", "bob", hands=HANDS)
        relay.banned = "listed.example"
        assert "write to us again" in said(bob.reply("look at listed.example"))
        ann.reply("3")
        assert bob.kinds() == ["turn"]


@pytest.mark.parametrize("refusal", ABOUT_OUR_ACCOUNT)
def test_talk_is_kept_when_the_relay_refuses_our_account(club, refusal):
    with moody_relay(club) as relay:
        ann, bob = club.start("ann", "bob", hands=HANDS)
        relay.to_data["*"] = refusal
        ann.reply("3\nsay see http://fine.example")
        relay.to_data.clear()
        club.run("outbox", "retry")
        assert bob.kinds() == ["turn"] and "fine.example" in bob.last.text


@pytest.mark.parametrize("refusal", [*ABOUT_OUR_ACCOUNT, FILTERED])
def test_a_bounce_costs_a_letter_its_link_only_if_it_may_be_about_the_text(club, refusal):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    ann.reply("3\nsay see http://fine.example")
    bob.kinds()
    club.receive(bounce(bob.last, refusal.split()[1], refusal))
    club.run("outbox", "retry")
    assert bob.kinds() == ["turn"] and ("fine.example" in bob.last.text) == (refusal != FILTERED)


def test_one_player_causes_another_only_a_few_mails_a_day(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    for typed in ["away 2d", "away 3d", "back"] * 4 + ["stop", "back"]:
        club.wait("1m")
        ann.reply(typed)
    assert bob.kinds()[:3] == ["notice"] * 3 and not any(mail.kind == "notice" for mail in bob.mails[4:])


def test_news_past_that_cap_comes_with_the_next_mail(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    for days in (2, 3, 4, 9):
        ann.reply(f"away {days}d")
    ann.reply("3")
    assert bob.kinds() == ["notice"] * 3 + ["turn"] and "Ann is away until Wednesday 10 March" in said(bob.last)


def test_changing_ones_mind_about_an_invitation_floods_nobody(club):
    ann = club.start("ann", "bot")
    ann.reply("new bob@players.test cy@players.test")
    bob = club.person("bob")
    invitation = bob.last
    for typed in ["no", "yes"] * 6:
        bob.reply(typed, to=invitation)
    assert len(ann.unread()) == 3


def test_mail_without_a_token_uses_up_none_of_the_players_answers(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    answers = [ann.write(typed) for typed in [*(f"blah {letter}" for letter in "abcdefghijk"), *["status"] * 25]]
    assert sum(answer is not None for answer in answers) == 10 and "only replies" in said(ann.last)
    assert ann.reply("7").kind == ann.reply("what now").kind == "refusal"


@pytest.mark.parametrize(
    "typed", ["game 2: resign", "game 2: next 4", "game 2: auto safe", "auto safe all", "away 5d bot"]
)
def test_a_mail_older_than_a_game_only_asks_about_it(club, typed):
    bob = club.start("bob", "bot")
    old = bob.last
    club.wait("1m")
    ann, _ = club.start("ann", "bob", hands=HANDS)
    question = bob.reply(typed, to=old)
    assert question.kind == "refusal" and f"Did you send “{typed}”?" in said(question)
    with club.office.look() as look:
        seat = look.peek(2).seats[1]
        assert (seat.resigned, seat.queued, seat.order) == (False, None, None)
    club.deliver(question.answer("yes", date=club.now, **FAILED))
    if "resign" not in typed:
        ann.reply("3")
    assert club.show(2)["status"] == "finished" or club.show(2)["moves"] == 2


def test_a_mail_that_fails_dmarc_is_asked_about_as_a_whole(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    question = ann.reply("3\nsay Hello", **FAILED)
    assert "Did you send “3” and “say Hello”?" in said(question) and club.moves == 0
    ann.reply("yes")
    assert club.moves == 1 and "Hello" in bob.last.text
    bob.reply("4")
    assert ann.reply("3", **FAILED).kind == "refusal", "her yes passed, so her own mail has not proved to fail"


def test_a_player_whose_own_mail_fails_dmarc_is_asked_once(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    ann.reply("3", **FAILED)
    ann.reply("yes", **FAILED)
    bob.reply("4")
    ann.reply("3", **FAILED)
    assert club.moves == 3


def test_a_forger_cannot_answer_the_question_and_a_no_ends_it(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    forwarded = ann.last
    question = ann.reply("resign", **FAILED)
    ann.reply("yes", to=forwarded, **FAILED)
    ann.reply("no", to=question, **FAILED)
    ann.reply("yes", to=question)
    ann.reply("3", to=forwarded, **FAILED)
    assert (club.show()["status"], club.moves) == ("playing", 0)


def test_a_yes_does_not_play_a_marked_move_in_a_later_turn(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    first = ann.last
    ann.reply("3")
    bob.reply("4")
    ann.reply("5", to=first, **FAILED)
    assert "earlier turn" in said(ann.reply("yes")) and club.moves == 2


def test_an_unsubscribe_request_that_fails_dmarc_is_asked_about(club):
    ann, _ = club.start("ann", "bob")
    headers = FAILED | {"Auto_Submitted": "auto-generated"}
    ann.send(compose(ann.address, ann.last.reply_to, f"unsubscribe {ann.last.token}", "", club.now, **headers))
    assert not club.json("players")[0]["stopped"]
    ann.reply("yes")
    assert club.json("players")[0]["stopped"]


def test_a_failure_that_is_only_mentioned_in_a_comment_does_not_count(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    ann.reply("3", Authentication_Results="mx.game.test; arc=pass (i=1 dmarc=fail); dmarc=pass")
    assert club.moves == 1


def test_one_readers_limit_bounces_and_made_up_ones_pause_nothing(club):
    eve, mal = club.start("eve", "mal")
    ann, bob = club.start("ann", "bob", hands=HANDS)
    for _ in range(3):
        club.deliver(bounce(eve.last, *LIMIT))
    club.deliver(compose(mal.address, mal.last.reply_to, "x", LIMIT[1], X_Failed_Recipients=mal.address))
    ann.reply("3")
    assert bob.kinds() == ["turn"]


def test_an_absence_that_quotes_nothing_is_asked_about(club):
    ann, _ = club.start("ann", "bob")
    question = ann.send(compose(ann.address, ann.last.reply_to, "Re: Ketch Up", "Away until Friday", club.now))
    assert question.kind == "refusal" and not club.json("players")[0]["away_until"]
    ann.reply("yes")
    assert club.json("players")[0]["away_until"]


def test_an_absence_never_ends_a_stop(club):
    ann, _ = club.start("ann", "bob")
    receipt = ann.reply("stop")
    assert ann.reply("Away until Friday") is None
    assert ann.send(compose(ann.address, receipt.reply_to, "Re: Ketch Up", "Away until Friday\nHelp")) is None
    assert club.json("players")[0]["stopped"]


def test_until_they_accept_nobody_learns_whose_an_address_is(club):
    eve, bob, cy = club.start("eve", "bot"), club.person("b77"), club.person("cy")
    club.run("players", "add", f"Robert Secret <{bob.address}>")
    eve.reply(f"new {bob.address} {cy.address} bot")
    eve.reply("games")
    bob.reply("no")
    cy.reply("yes")
    eve.reply("history")
    assert "B said no" in eve.last.text
    assert not any("Secret" in mail.text + mail.message["Subject"] for mail in eve.mails + cy.mails)


@pytest.mark.parametrize("bots", [0, 3])
@pytest.mark.parametrize("has_stopped", [False, True])
def test_a_right_guess_at_an_address_gets_the_same_answer_as_a_wrong_one(club, bots, has_stopped):
    club.run("new", "eve@players.test", "Dee <d99@players.test>", "Fay <f99@players.test>")
    eve, fay = club.person("eve"), club.person("f99")
    turn = eve.last
    if has_stopped:
        fay.reply("stop")
    answers = {
        re.sub(r"\S+@\S+|ku1\w+|game \d", "", eve.reply(f"new Dee {guess}@players.test" + " bot" * bots, to=turn).text)
        for guess in ("d99", "f99", "x99")
    }
    assert len(answers) == 1


def test_letters_that_wait_leave_without_someone_who_has_been_forgotten(club):
    with moody_relay(club) as relay:
        club.run("new", "Zélie Quux <zq@players.test>", "bob@players.test", "--seed", 1)
        zelie, bob = club.person("zq"), club.person("bob")
        zelie.reply("list me")
        cy = club.start("cy", "bot")
        relay.to_sender = "451 4.3.0 later"
        zelie.reply(f"{zelie.mails[0].moves[0]}\nsay ring 0555 123", to=zelie.mails[0])
        club.deliver(compose(cy.address, SERVICE, "Ketch Up", "players"))
        club.run("players", "forget", "Zélie Quux", "--yes")
        relay.to_sender = None
        bob.unread()
        club.run("outbox", "retry")
    assert bob.kinds() == ["turn"] and "Former player played" in bob.last.text and len(cy.unread()) == 1
    stored = b"".join(file.read_bytes() for file in club.folder.glob("ketchup.db*")).decode("latin-1")
    assert not re.search("Quux|zq@|0555 123", bob.last.text + cy.last.text + stored)


def test_forgetting_leaves_the_waiting_letters_of_strangers_alone(club):
    with moody_relay(club) as relay:
        club.start("will", "bot")
        ann = club.start("ann", "bot")
        relay.to_sender = "451 4.3.0 later"
        ann.reply("new bob@players.test")
        club.run("players", "forget", "Will", "--yes")
        assert [letter["state"] for letter in club.json("outbox")][-2:] == ["waiting", "waiting"]


def test_a_yes_beside_another_command_does_both(club):
    ann, _ = club.start("ann", "bob", hands=["3 3 5", "4 6 7"])
    ann.reply("paly 5")
    ann.reply("yes\nname Annie")
    assert (club.moves, club.json("players")[0]["name"]) == (1, "Annie")


def test_saying_yes_i_sent_it_does_not_settle_a_move_in_doubt(club):
    ann, _ = club.start("ann", "bob", hands=["3 3 5", "4 6 7"])
    ann.reply("paly 5", **FAILED)
    assert club.moves == 0 and "Play 5?" in ann.last.text
