"""Several letters over one connection, with and without PIPELINING."""

import re
import socket

import pytest

from tests.support.machine import eventually
from tests.support.moody import moody_relay
from tests.support.postfix import Postfix

NAMES = ("ann", "bob", "cy", "dee")


def states(club):
    return {letter["address"].partition("@")[0]: letter["state"] for letter in club.json("outbox")}


@pytest.fixture
def writes(monkeypatch):
    """All that is written to any socket by `sendall`. After each, an answer is waited for."""
    written, real = [], socket.socket.sendall
    monkeypatch.setattr(socket.socket, "sendall", lambda self, data: (written.append(data), real(self, data))[1])
    return written


@pytest.mark.parametrize(("pipelines", "trips"), [(True, 5), (False, 16)])
def test_four_letters_take_five_round_trips_where_the_relay_allows_it(club, writes, pipelines, trips):
    with moody_relay(club) as relay:
        relay.pipelines = pipelines
        people = club.start(*NAMES)
    assert len([data for data in writes if re.match(b"MAIL|RCPT|DATA|To: ", data)]) == trips
    assert [[mail.to for mail in one.mails] for one in people] == [[one.address] for one in people]


@pytest.mark.parametrize("pipelines", [True, False])
@pytest.mark.parametrize("step", ["to_recipient", "to_data"])
@pytest.mark.parametrize("name", ["ann", "bob", "dee"])
def test_a_refusal_costs_only_its_own_letter_and_no_new_login(club, pipelines, step, name):
    with moody_relay(club) as relay:
        relay.pipelines, getattr(relay, step)[name] = pipelines, "450 4.2.1 Try again later"
        people = club.start(*NAMES)
    assert states(club) == dict.fromkeys(NAMES, "sent") | {name: "waiting"} and relay.connections == 1
    assert all([mail.to for mail in one.mails] == [one.address] for one in people if not one.address.startswith(name))


def test_an_envelope_sent_ahead_is_taken_back_when_its_letter_must_wait(club):
    with moody_relay(club) as relay:
        ann, bob = club.start("ann", "bob")
        relay.to_data["ann"] = "451 4.3.0 Try again later"
        for typed in ("rules", "history"):
            club.receive(ann.last.answer(typed))
        club.receive(bob.last.answer("rules"))
        club.tick()
    assert (ann.unread(), [mail.to for mail in bob.unread()]) == ([], [bob.address])


def test_a_relay_that_is_always_slow_costs_no_new_connection_for_each_letter(club, monkeypatch):
    monkeypatch.setattr("ketchup_pbem.transports.courier.PATIENCE", 0.1)
    readers = [f"reader{number}@players.test" for number in range(12)]
    club.run("players", "add", *readers)
    (club.folder / "news").write_text("Club night is on Friday.")
    with moody_relay(club) as relay:
        relay.dawdles = 0.3
        club.run("announce", "--all", club.folder / "news")
    assert all(club.person(each).kinds() == ["announcement"] for each in readers) and relay.connections <= 5


def test_postfix_takes_each_pipelined_letter_for_its_own_reader(live_club, dovecot, writes):
    known = [f"{name}@players.test" for name in NAMES if name != "bob"]
    with Postfix(dovecot, virtual_mailbox_maps=f"inline:{{ {' '.join(f'{one}=yes' for one in known)} }}") as postfix:
        live_club.configure(send=postfix.relay())
        live_club.start(*NAMES)
        eventually(lambda: all(map(dovecot.letters, known)))
        assert "improper command pipelining" not in postfix.log
    assert [{mail.to for mail in dovecot.letters(one)} for one in known] == [{one} for one in known]
    assert states(live_club) == dict.fromkeys(NAMES, "sent") | {"bob": "refused"}
    assert sum(b"\r\n.\r\nMAIL FROM" in data for data in writes) >= 2
