"""What a restore must not mix up with the things that happened after the backup."""

import sqlite3
from contextlib import closing

import pytest

from ketchup_pbem.transports.courier import Courier
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.host import announcing
from tests.support.club import Club, compose
from tests.support.moody import moody_relay

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]


@pytest.fixture
def club(small_club):
    return small_club


def back_up(club):
    club.run("backup", club.folder / "copy.db")


def restore(club):
    return club.run("restore", club.folder / "copy.db", "--yes")


def send_but_fail_to_record(courier, monkeypatch):
    def full():
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch, pytest.raises(sqlite3.OperationalError):
        patch.setattr(courier.office, "work", full)
        courier.deliver()


@pytest.mark.parametrize("options", [[], ["--seed", 1]])
def test_an_invitation_is_not_dealt_again_from_the_deck_that_was_seen(club, options):
    def dealt():
        ann.reply("yes")
        bob.reply("yes")
        with club.office.look() as look:
            assert look.peek(1).game.dealt
            return set(look.peek(1).position.piles)

    ann, bob = club.start("ann", "bob", options=["--invite", *options])
    back_up(club)
    seen = dealt()
    restore(club)
    assert seen.isdisjoint(dealt())


def test_what_was_sent_before_does_not_tick_off_the_restores_own_letters(club, monkeypatch):
    with moody_relay(club) as relay, closing(Courier(club.office, patient=True)) as courier:
        ann, _ = club.start("ann", "bob", hands=HANDS)
        back_up(club)
        club.receive(ann.last.answer("3"))
        send_but_fail_to_record(courier, monkeypatch)
        ann.unread()
        relay.to_sender = "451 4.3.0 later"
        restore(club)
        relay.to_sender = None
        club.wait("20m")
        courier.deliver()
    assert ann.kinds() == ["turn"]


def test_a_refusal_of_a_letter_that_the_backup_lacks_does_not_stop_all_sending(club, monkeypatch):
    with moody_relay(club) as relay, closing(Courier(club.office, patient=True)) as courier:
        club.run("players", "add", "ann@players.test")
        back_up(club)
        relay.to_recipient["ann"] = "450 4.2.0 greylisted"
        with club.office.work() as work:
            announcing.announce(work, [people.lookup(work, "Ann")], ["Hello"])
        send_but_fail_to_record(courier, monkeypatch)
        restore(club)
        courier.deliver()
        assert not courier.is_busy


def test_it_works_when_the_damage_is_in_the_first_table_that_is_read(club):
    club.start("ann", "bob")
    back_up(club)
    club.close()
    file = club.folder / "ketchup.db"
    with closing(sqlite3.connect(file)) as plain:
        plain.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = plain.execute("SELECT rootpage FROM sqlite_master WHERE name = 'memo'").fetchone()
        (size,) = plain.execute("PRAGMA page_size").fetchone()
    with file.open("r+b") as stream:
        stream.seek((page - 1) * size)
        stream.write(bytes(size))
    assert "ketchup restore" in club.error("games")
    restore(club)
    assert club.show(1)["status"] == "playing"


def test_later_mail_can_unsubscribe_after_a_restore_onto_a_fresh_install(club, tmp_path):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    back_up(club)
    ann.reply("3")
    (tmp_path / "new").mkdir()
    with closing(Club(tmp_path / "new")) as fresh:
        fresh.run("restore", club.folder / "copy.db", "--yes")
        fresh.configure()
        fresh.deliver(compose(bob.address, bob.last.reply_to, f"unsubscribe {bob.last.token}", "", fresh.now))
        assert [one["name"] for one in fresh.json("players") if one["stopped"]] == ["Bob"]


def test_the_host_is_told_whose_games_are_gone(club):
    club.start("ann", "bob")
    back_up(club)
    club.start("cy", "ann")
    assert "tell their players: ann@players.test, cy@players.test." in restore(club)
