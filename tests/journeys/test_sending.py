"""The outbox, against a real SMTP relay that can be told to refuse."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlmodel import select

from ketchup_pbem.service import ticking
from ketchup_pbem.store.tables import Arrival, Letter
from ketchup_pbem.transports import courier
from ketchup_pbem.transports.listener import Listener
from ketchup_pbem.usecases.core.people import lookup
from ketchup_pbem.usecases.host import announcing, players
from tests.support.club import Mail
from tests.support.moody import moody_relay
from tests.support.ports import free_port

pytestmark = pytest.mark.both_databases

HANDS = ["3 3 5 7 7", "4 6 7 4 4", "5 5 5 6 6"]


@pytest.fixture
def relay(club):
    with moody_relay(club) as relay:
        yield relay


def test_a_relay_that_is_down_is_tried_with_back_off_and_nothing_is_lost(club, relay, caplog):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    relay.to_sender = "451 4.3.0 later"
    assert "Warning: mail waits in the outbox" in club.invoke("play", 1, 3).stderr
    relay.tries = 0
    assert [club.wait("1m") or club.invoke("tick").output for _ in range(16)] == [""] * 16
    assert relay.tries == 4  # After 1, 3, 7 and 15 minutes
    complaints = [club.wait("30m") or club.invoke("tick").output for _ in range(12)]
    assert sum(map(bool, complaints)) == 1
    club.tick("20d")
    relay.to_sender = None
    club.tick("15m")
    assert (ann.kinds(), bob.kinds(), club.moves) == (["status"], ["turn"], 1)


def test_a_short_outage_means_a_short_wait_however_many_letters_meet_it(club, relay):
    people = club.start("ann", "bob", "cy", "dee", "eve")
    relay.to_sender = "451 later"
    for person in people:
        person.reply("status")
    relay.to_sender = None
    club.tick("1m")
    assert [len(person.unread()) for person in people] == [1] * 5


def test_two_failures_far_apart_only_double_the_wait(club, relay):
    relay.to_sender = "451 later"
    ann = club.start("ann", "bot")
    club.tick("14m")
    relay.to_sender = None
    club.tick("2m")
    assert ann.kinds() == ["turn"]


def test_a_hosts_command_tries_at_once_whatever_the_back_off(club, relay):
    relay.to_sender = "451 later"
    ann, _ = club.start("ann", "bob", hands=HANDS[:2])
    relay.to_sender = None
    club.run("play", 1, 3)
    assert ann.kinds() == ["turn", "status"]


def test_a_deferred_reader_holds_up_nobody_else_and_keeps_their_order(club, relay):
    ann, bob, cy = club.start("ann", "bob", "cy", hands=HANDS)
    relay.to_recipient["cy"] = "452 4.2.2 mailbox full"
    ann.reply("3")
    relay.to_recipient.clear()
    bob.reply("4")
    assert (ann.kinds(), cy.kinds()) == (["status"], [])
    club.tick("1m")
    assert cy.kinds() == ["status", "turn"]


def test_a_refused_recipient_is_marked_the_table_is_told_and_the_clock_runs(club, relay):
    ann, bob = club.start("ann", "bob", hands=HANDS[:2])
    relay.to_recipient["bob"] = "550 5.1.1 no such user"
    assert "bob@players.test is refused" in club.invoke("play", 1, 3).stderr
    assert "Our mail to Bob was refused" in ann.last.text and bob.address not in ann.last.text
    assert "no such user" in club.run("players") and "refused" in club.run("outbox")
    club.tick("1d")
    club.tick("2d")
    assert (club.moves, ann.kinds()) == (2, ["status", "notice", "turn"])


def test_a_letter_is_left_to_the_host_after_a_week_and_can_be_retried_or_dropped(club, relay):
    relay.to_recipient["bob"] = "450 4.2.0 later"
    _, bob = club.start("ann", "bob", options=["--deadline", "none"])
    club.run("resend", 1, "Bob")
    for _ in range(16):
        club.tick("12h")
    first, second = (letter for letter in club.json("outbox") if letter["address"] == bob.address)
    assert first["state"] == "failed"
    relay.to_recipient.clear()
    club.run("outbox", "drop", second["id"])
    club.run("outbox", "retry")
    assert bob.kinds() == ["status"] and "How the game goes" in bob.last.text


def test_a_dropped_turn_mail_costs_no_turn(club, relay):
    relay.to_sender = "451 later"
    ann, _ = club.start("ann", "bob")
    club.run("outbox", "drop", 1)
    relay.to_sender = None
    club.tick("5d")
    assert (ann.kinds(), club.moves) == (["turn"], 0)


def test_under_a_cap_turn_mails_go_first_and_overtaken_statuses_never(club, relay):
    ann, bob, cy = club.start("ann", "bob", "cy", hands=HANDS)
    club.configure(send={"daily_cap": 5})
    club.receive(ann.last.answer("3\nsay hello"))
    with club.office.look() as look:
        turn = Mail(look.session.exec(select(Letter.raw).where(Letter.kind == "turn", Letter.state == "waiting")).one())
    club.deliver(turn.answer("4", sender=bob.address))
    assert (ann.kinds(), bob.kinds(), cy.kinds()) == ([], ["turn"], ["turn"])
    assert "Ann said: “hello”" in cy.last.text
    assert "daily_cap" in club.invoke("outbox", "retry").stderr
    club.tick("25h")
    assert (ann.kinds(), bob.kinds()) == (["status"], ["status"])


def test_senders_that_run_at_once_never_both_take_a_letter(club, relay):
    ann, _ = club.start("ann", "bob")
    for _ in range(15):
        club.receive(ann.last.answer("status"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(ticking.send, [club.office] * 4, [True] * 4))
    assert len(ann.unread()) == len({mail.id for mail in ann.mails}) - 1 == 15


def test_old_text_is_erased_but_never_that_of_an_owed_letter(club, relay):
    def kept():
        with club.office.look() as look:
            return [
                raw is not None for t in (Arrival, Letter) for raw in look.session.exec(select(t.raw).order_by(t.id))
            ]

    ann, _ = club.start("ann", "bob", hands=HANDS[:2], options=["--remind", "99d", "--deadline", "none"])
    relay.to_sender = "451 later"
    ann.reply("3")
    club.tick("29d")
    assert kept() == [True] * 5
    club.tick("2d")
    assert kept() == [False, False, False, True, True]


def test_a_line_that_starts_with_a_dot_arrives_whole(club, relay):
    ann, _ = club.start("ann", "bob")
    dots = "." * 150
    assert f"said: “{dots}x”" in ann.reply(f"say {dots}x").text and b"\r\n." in ann.last.raw


def test_an_invitation_has_its_three_days_from_when_it_left(club, relay):
    relay.to_sender = "451 later"
    club.run("new", "cy@players.test", "bot", "--invite")
    club.tick("4d")
    relay.to_sender = None
    club.tick("1h")
    club.tick("71h")
    assert club.person("cy").reply("yes").hand


def test_whoever_asked_hears_at_once_of_an_address_that_is_refused(club, relay):
    ann = club.start("ann", "bot")
    relay.to_recipient["cy"] = "550 5.1.1 no such user"
    club.deliver(ann.last.answer("new cy@players.test"))
    assert "check the address" in ann.last.text and club.show(2)["status"] == "cancelled"


def test_with_a_slow_relay_a_crash_would_repeat_only_the_letter_on_its_way(club, relay):
    ann, *_ = club.start("ann", "bob", "cy", hands=HANDS)
    unrecorded = []

    def dawdle(mail):
        with club.office.look() as look:
            unrecorded.append(len(look.session.exec(select(Letter.id).where(Letter.state == "waiting")).all()))
        time.sleep(0.06)

    relay.on_mail = dawdle
    club.deliver(ann.last.answer("3"))
    assert unrecorded == [3, 2, 1]


def test_a_corrected_address_is_told_the_rules_and_the_terms(club, relay):
    relay.to_recipient["bbo"] = "550 5.1.1 user unknown"
    club.run("new", "ann@players.test", "Bob <bbo@players.test>", "--quick", "--seed", 1)
    club.run("players", "address", "Bob", "bob@players.test")
    text = club.person("bob").mails[0].text
    assert "quick game" in text and "How the game goes" in text and "three misses" in text


@pytest.mark.parametrize("answer", ["550 5.1.1 user unknown", "250 OK"])
def test_a_late_answer_about_an_old_address_does_not_count_for_the_new_one(club, relay, monkeypatch, answer):
    def change_it_meanwhile():
        if relay.hangs_on:
            with club.office.work() as work:
                players.readdress(work, lookup(work, "Ann"), "anna@players.test")
            relay.hangs_on.clear()
        return False

    monkeypatch.setattr(courier, "PATIENCE", 0.2)
    club.start("ann", "bob")
    with club.office.work() as work:
        announcing.announce(work, [lookup(work, "Ann")], "", ["Hello"])
    relay.hangs_on["ann"], relay.to_recipient["ann"] = "RCPT", answer
    with closing(courier.Courier(club.office, patient=True)) as sender:
        sender.deliver(stopping=change_it_meanwhile)
    assert club.json("players")[0]["mail_problem"] is None and "announcement" in club.person("anna").kinds()


def test_announcements_leave_the_turn_mails_their_reserve(small_club):
    club = small_club
    club.configure(send={"daily_cap": 40})
    club.run("players", "add", *(f"p{number}@players.test" for number in range(50)))
    (club.folder / "news").write_text("Hello")
    club.run("announce", "--all", club.folder / "news")
    for number in range(46, 50):
        club.run("new", f"p{number}@players.test", "bot")
    assert [club.person(f"p{number}").kinds() for number in range(46, 50)] == [["turn"]] * 4


def test_our_own_listener_named_as_the_relay_makes_no_address_dead(small_club):
    club, port = small_club, free_port()
    club.configure(listen={"port": port}, send={"via": "smtp", "host": "127.0.0.1", "port": port, "security": "none"})
    with closing(Listener(club.office.config)) as listener, listener.running(lambda raw, envelope: None):
        club.start("ann", "bob")
        for _ in range(5):
            club.tick("1d")
    assert (club.moves, [one["mail_problem"] for one in club.json("players")]) == (0, [None, None])


def test_turn_mails_and_answers_overtake_an_announcement_that_is_being_sent(club):
    ann, _ = club.start("ann", "bob")
    club.run("players", "add", *(f"reader{number}@players.test" for number in range(30)))
    (club.folder / "news").write_text("Club night is on Friday.")
    move, left = ann.last.answer(ann.last.moves[0]), []

    def on_mail(mail):
        left.append(mail.kind)
        if len(left) == 1:
            club.receive(move)

    with moody_relay(club) as relay:
        relay.on_mail = on_mail
        club.run("announce", "--all", club.folder / "news")
    assert left[5:7] == ["turn", "status"] and left.count("announcement") == 32


def test_an_announcement_that_is_refused_holds_no_turn_mail_up(club):
    with moody_relay(club) as relay:
        ann, bob = club.start("ann", "bob")
        relay.banned = "casino"
        club.invoke("announce", "--all", "-", input="Club night\n\nThe casino is open.")
        ann.tap(ann.last.moves[0])
    assert bob.kinds() == ["turn"]
