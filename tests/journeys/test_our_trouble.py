"""Trouble with the host's own account costs no player a mail or a turn, and the host hears of it."""

import threading

import pytest

from ketchup_pbem import tokens
from ketchup_pbem.service import ticking
from tests.support.club import SERVICE, compose
from tests.support.machine import eventually
from tests.support.moody import bounce, moody_relay

HANDS = ["3 3 5 7 7", "4 6 7 4 4", "5 5 5 6 6"]
FIVE = ("ann", "bob", "cy", "dee", "eve")
GMAIL_LIMIT = ("5.0.0", "You have reached a limit for sending mail. Your message was not sent.")
MICROSOFT_LIMIT = ("5.1.90", "550 5.1.90 RESOLVER.ADR.RecipientLimit; your message can't be sent")
BLOCKED = ("5.7.1", "550 5.7.1 Message rejected due to local policy")


@pytest.fixture
def relay(club):
    with moody_relay(club) as relay:
        yield relay


def tick(club, after):
    club.wait(after)
    return club.invoke("tick").stderr


def problems(club):
    return [player["mail_problem"] for player in club.json("players") if player["mail_problem"]]


@pytest.mark.both_databases
@pytest.mark.parametrize(
    "refusal",
    [
        "550 SMTP AUTH is required for message submission on port 587",
        "550 User ketchup@game.test has exceeded its 24-hour sending limit.",
        "554 Transaction failed",
        BLOCKED[1],
    ],
)
def test_an_unclear_refusal_holds_the_mail_and_the_clock_and_is_told(club, relay, refusal):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    relay.to_recipient["*"] = refusal
    club.receive(ann.last.answer("3"))
    assert refusal[4:20] in tick(club, "1m")
    for _ in range(5):
        club.tick("1d")
    assert (club.moves, problems(club)) == (1, [])
    relay.to_recipient.clear()
    club.run("outbox", "retry")
    assert (ann.kinds(), bob.kinds()) == (["status"], ["turn"])


@pytest.mark.parametrize("report", [GMAIL_LIMIT, MICROSOFT_LIMIT, BLOCKED], ids=["gmail", "microsoft", "policy"])
def test_bounces_give_a_turn_its_length_again_once_and_the_table_is_told(club, relay, report):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    first, said = ann.last, ""
    for _ in range(5):
        club.receive(bounce(first, *report))
        said += tick(club, "1d")
    assert (club.moves, problems(club)) == (0, []) and report[1] in said
    assert [mail.id for mail in ann.unread()].count(first.id) == 5
    (told,) = bob.unread()
    assert "Ann" in told.text and "more time" in told.text
    club.receive(bounce(first, *report))
    club.tick("1d")
    assert club.moves == 1


def test_two_readers_bounces_for_a_limit_pause_everyones_mail_and_one_for_policy_does_not(club, relay):
    ann, bob, cy = club.start("ann", "bob", "cy", hands=HANDS)
    club.receive(bounce(bob.last, *BLOCKED))
    assert ann.reply("status")
    club.receive(bounce(cy.last, *GMAIL_LIMIT))
    assert ann.reply("status")
    club.receive(bounce(bob.last, *GMAIL_LIMIT))
    assert ann.reply("status") is None and "sending is paused" in club.invoke("doctor", "--wait", 0).stdout
    club.tick("2m")
    assert [len(one.unread()) for one in (ann, bob, cy)] == [1, 1, 1]


def test_a_bounce_for_a_dead_address_lets_the_clock_run_and_is_told_once(club, relay):
    ann, _ = club.start("ann", "bob", hands=HANDS[:2])
    club.receive(bounce(ann.last, "5.1.1", "550 5.1.1 User unknown"))
    assert "User unknown" in tick(club, "1d") and len(problems(club)) == 1
    club.receive(bounce(ann.last, "5.1.1", "550 5.1.1 User unknown"))
    assert (tick(club, "2d"), club.moves) == ("", 1)


@pytest.mark.parametrize(("report", "state"), [(("5.1.1", "550 No such user"), "bounced"), (BLOCKED, "waiting")])
def test_a_bounce_that_overtakes_its_batch_is_not_overwritten(club, relay, report, state):
    relay.on_mail = lambda mail: mail.kind == "turn" and club.receive(bounce(mail, *report))
    club.start("ann", "bob")
    assert [letter["state"] for letter in club.json("outbox")][:2] == [state, "sent"]


@pytest.mark.parametrize(
    "quote", ["Your hand: 3 5 7", "Deine Hand: 3 5 7", "Votre main\xa0: 3 5 7", "You hold 3, 5, 7"]
)
def test_no_hand_reaches_the_host_through_another_servers_words(club, relay, quote):
    ann, bob = club.start("ann", "bob")
    club.receive(bounce(ann.last, "5.1.1", f"550 5.1.1 No such user; {quote}"))
    relay.to_data["bob"] = f"554 5.7.1 Spam: {quote} {bob.last.token}".encode("ascii", "replace").decode()
    club.receive(bob.last.answer("status"))
    shown = "".join(club.invoke(*words).output for words in (["tick", "-v"], ["outbox"], ["players"], ["inbox"]))
    assert "No such user" in shown and "Spam" in shown
    assert "5 7" not in shown and "5, 7" not in shown and not tokens.find(shown)


@pytest.mark.parametrize(
    "refusal", ["421 4.7.0 Try again later, closing connection", "550 5.4.5 Daily user sending limit exceeded"]
)
def test_a_limit_on_the_account_pauses_all_sending(club, relay, refusal):
    relay.to_data["*"] = refusal
    people = club.start(*FIVE)
    fay = club.person("fay")
    club.receive(first_mail_of(club, fay))
    for _ in range(5):
        club.tick("10s")
    assert relay.connections == 1
    relay.to_data.clear()
    club.tick("10s")
    assert [len(one.unread()) for one in (*people, fay)] == [1] * 6


def first_mail_of(club, stranger):
    club.configure(service={"signup": "open"})
    return compose(stranger.address, SERVICE, "Ketch Up", "new bot")


def test_a_refusal_that_everyone_gets_is_not_tried_on_everyone(club, relay):
    relay.to_data["*"], relay.pipelines = "451 4.3.0 Queue file write error", False
    club.start(*FIVE)
    assert (relay.tries, relay.connections) == (3, 1)


def test_what_looks_like_a_limit_but_meets_one_reader_only_holds_the_others_once(club, relay):
    relay.to_recipient["ann"] = "421 4.7.0 Try again later"
    ann, bob = club.start("ann", "bob")
    club.tick("1m")
    assert (ann.kinds(), bob.kinds()) == ([], ["status"])


@pytest.mark.both_databases
@pytest.mark.parametrize("step", ["RCPT", "dot"])
def test_a_recipient_on_whom_the_relay_hangs_holds_nobody_else(club, relay, monkeypatch, step):
    monkeypatch.setattr("ketchup_pbem.transports.courier.PATIENCE", 0.1, raising=False)
    ann, bob, cy = club.start("ann", "bob", "cy", hands=HANDS)
    relay.hangs_on["ann"] = step
    club.receive(ann.last.answer("3"))
    sender = threading.Thread(target=ticking.send, args=(club.office, True))
    sender.start()
    try:
        eventually(lambda: bob.last.kind == "turn", 10)
        club.receive(bob.last.answer("4"))
        eventually(lambda: cy.last.kind == "turn", 10)
        assert len(ann.mails) == (2 if step == "dot" else 1)
    finally:
        relay.hangs_on.clear()
        sender.join()
    club.tick("1h")
    assert len(ann.mails) == len({mail.id for mail in ann.mails}) == 3


@pytest.mark.both_databases
def test_the_answer_to_the_final_dot_is_awaited_far_longer_than_any_other(club, relay, monkeypatch):
    ann, _ = club.start("ann", "bob")
    monkeypatch.setattr("ketchup_pbem.transports.accounts.TIMEOUT", 0.5)
    relay.hangs_on["ann"] = "dot"
    threading.Timer(1.5, relay.hangs_on.clear).start()
    ann.reply("status")
    club.tick("1h")
    assert ann.unread() == [] and {letter["state"] for letter in club.json("outbox")} == {"sent"}


def test_retry_also_sends_what_was_refused_for_good_and_clears_the_mark(club, relay):
    relay.to_recipient["ann"] = "550 5.1.1 no such user"
    ann, _ = club.start("ann", "bob")
    relay.to_recipient.clear()
    club.run("outbox", "retry")
    assert (ann.kinds(), problems(club)) == (["turn"], [])
