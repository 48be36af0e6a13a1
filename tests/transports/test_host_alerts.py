"""Alerts reach the host once, and failures that the database cannot record are not lost."""

import os
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from ketchup_pbem.service import host_alerts, ticking
from tests.support.machine import eventually
from tests.support.moody import moody_relay
from tests.support.ports import free_port
from tests.support.serving import KETCHUP, Serve, in_real_time

HANDS = ["3 3 5 7 7", "4 6 7 4 4"]
NO_MAILBOX = {"host": "127.0.0.1", "username": "hal", "password": "hunter2"}


def with_contact(club):
    club.configure(service={"host_contact": "Hal Lee (hal@home.test)."})
    return club.person("hal@home.test")


def alert(club, text):
    with club.office.work() as work:
        work.tell_host(text)


@pytest.mark.both_databases
def test_a_declined_invitation_is_printed_once_mailed_once_and_shown_by_doctor(club):
    hal = with_contact(club)
    club.run("new", "ann@players.test", "bot", "--invite")
    club.person("ann").reply("no")
    assert ["declined" in club.invoke("tick").stderr for _ in range(2)] == [True, False]
    (mail,) = hal.unread()
    assert mail.kind == "alert" and "Ann declined" in mail.text and "Ann declined" in mail.html
    assert "Ann declined" in club.invoke("doctor").stdout


def test_a_contact_that_is_no_address_gets_no_mail(small_club):
    small_club.configure(service={"host_contact": "Ring Hal on 555 0100"})
    alert(small_club, "something")
    assert "something" in small_club.invoke("tick").stderr and small_club.people == {}
    assert "are only printed" in small_club.invoke("doctor").stdout


def test_an_alerts_text_stays_text(small_club):
    hal = with_contact(small_club)
    alert(small_club, "Zoë <b>\r\nBcc: eve@players.test =?utf-8?q?a=0AX:_1?=")
    small_club.tick()
    assert hal.last.message["Bcc"] is hal.last.message["X"] is None and "Zoë &lt;b&gt;" in hal.last.html


@pytest.mark.both_databases
def test_processes_that_run_at_once_tell_the_host_once(club, caplog):
    hal = with_contact(club)
    alert(club, "first")
    alert(club, "second")
    with ThreadPoolExecutor() as pool:
        list(pool.map(host_alerts.announce, [club.office] * 4))
    club.collect()
    assert caplog.messages == ["first", "second"] and len(hal.mails) == 1 and "second" in hal.last.text


def test_serve_tells_the_host_too(live_club):
    hal = with_contact(live_club)
    with Serve(live_club) as serve:
        alert(live_club, "something")
        eventually(lambda: live_club.collect() or hal.mails)
        serve.stop()
    assert serve.log.count("WARNING something") == 1


@pytest.mark.parametrize(("refusal", "mailed"), [("550 5.4.5 Daily user sending limit exceeded", 1), ("451 Later", 0)])
def test_when_mail_flows_again_the_host_is_mailed_of_a_limit_but_not_of_a_passing_fault(club, refusal, mailed):
    hal = with_contact(club)
    with moody_relay(club) as relay:
        relay.to_sender = refusal
        club.start("ann", "bot")
        said = [club.wait("30m") or club.invoke("tick").stderr for _ in range(4)]
        relay.to_sender = None
        club.tick("1h")
        club.tick("1h")
    assert sum(refusal in each for each in said) == 1 and len(hal.mails) == mailed


def test_a_mailbox_that_fails_for_an_hour_is_mailed_once_and_printed_daily(small_club):
    club, hal = small_club, with_contact(small_club)
    club.configure(imap=NO_MAILBOX | {"port": free_port()})
    club.tick()
    club.tick("30m")
    assert hal.mails == []
    said = [club.wait(after) or club.invoke("tick").stderr for after in ("30m", "12h", "12h")]
    assert list(map(bool, said)) == [True, False, True] and len(hal.mails) == 1
    assert "no mail can be fetched" in hal.last.text


def test_a_tick_that_has_failed_for_an_hour_mails_the_host_once(small_club):
    club, hal = small_club, with_contact(small_club)
    club.close()
    database, mark = club.folder / "ketchup.db", club.folder / "ketchup.db-failing"
    sound = database.read_bytes()

    def fail(minutes_so_far):
        os.utime(mark, (time.time() - 60 * minutes_so_far,) * 2)
        club.error("tick")
        return len(hal.unread())

    for _ in range(2):
        database.write_bytes(b"?" * 4096)
        club.error("tick")
        assert [fail(59), fail(61), fail(600)] == [0, 1, 0] and "not a database" in hal.last.text
        database.write_bytes(sound)
        club.run("tick")


@pytest.mark.parametrize("broken", ["config", "database"])
def test_a_move_that_receive_puts_off_holds_its_deadline(small_club, broken):
    club = in_real_time(small_club)
    ann, _ = club.start("ann", "bob", hands=HANDS)
    move = ann.last.answer("5").as_bytes()
    club.tick("1d")
    club.wait("2d")

    def receive():
        return subprocess.run([*KETCHUP, "--config", club.config_file, "receive"], input=move).returncode

    def rename(old, new):
        with closing(sqlite3.connect(club.folder / "ketchup.db")) as connection:
            connection.execute(f"ALTER TABLE {old} RENAME TO {new}")

    club.config_file.write_text("[broken") if broken == "config" else rename("arrival", "away")
    assert receive() == 75
    club.configure() if broken == "config" else rename("away", "arrival")
    assert "time is up" not in " ".join(ticking.foresee(club.office))
    club.tick()
    club.tick("4300s")
    assert (club.moves, receive()) == (0, 0)
    assert [(event["cards"], event["by"]) for event in club.json("log", 1)] == [([5], "player")]
