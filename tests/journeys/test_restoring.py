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
            announcing.announce(work, [people.lookup(work, "Ann")], "", ["Hello"])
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


def players(club):
    return {one["name"]: one for one in club.json("players")}


def test_the_players_of_a_later_game_are_told_and_its_number_is_never_used_again(club):
    club.start("ann", "bob")
    back_up(club)
    cy, ann = club.start("cy", "ann")
    for _ in range(2):
        restore(club)
    assert cy.kinds() == ["notice"] and "before game 2 began" in cy.last.text
    assert ann.kinds().count("notice") == 1
    assert [club.json("new", "Cy", "bot")["id"] for _ in range(2)] == [3, 4]


def test_what_people_have_decided_since_the_backup_stands(club):
    ida, jo, _, lou, mo = people = [club.start(name, "pat")[0] for name in ("ida", "jo", "kim", "lou", "mo")]
    mo.reply("list me")
    back_up(club)
    ida.reply("stop")
    club.run("players", "forget", "Jo", "--yes")
    club.run("players", "block", "Kim")
    club.run("players", "address", "Lou", "new@players.test")
    mo.reply("unlist me\nname Maureen\nlanguage de")
    decided = players(club)
    for person in people:
        person.unread()
    restore(club)
    assert players(club) == decided
    assert [person.kinds() for person in people] == [[], [], [], [], ["turn"]]
    moved = club.person("new").last
    lou.reply(moved.moves[0], to=moved, sender=lou.address)
    assert moved.kind == "turn" and club.show(4)["moves"] == 0
    assert not any(jo.address.encode() in file.read_bytes() for file in club.folder.glob("ketchup*.db*"))


def test_someone_who_has_come_back_since_plays_on(club):
    ann, bob = club.start("ann", "bob")
    bob.reply("stop")
    back_up(club)
    bob.reply("back")
    restore(club)
    ann.reply(ann.last.moves[0])
    assert bob.last.kind == "turn"


def test_entries_and_substitutes_stand(club):
    ann, bob = club.start("ann", "bob")
    club.run("tournament", "new", "Cup", "Ann", "cy@players.test")
    back_up(club)
    ann.reply("leave Cup")
    bob.reply("join Cup")
    club.run("replace", 1, "Ann", "dee@players.test")
    ann.unread()
    restore(club)
    assert sorted(row["name"] for row in club.json("tournament", "show", "Cup")["standings"]) == ["Bob", "Cy"]
    assert (ann.kinds(), club.person("dee").last.kind) == ([], "turn")


def test_another_services_players_are_not_taken_for_ours(club, tmp_path):
    club.start("ann", "bob")
    back_up(club)
    (tmp_path / "new").mkdir()
    with closing(Club(tmp_path / "new")) as fresh:
        fresh.start("cy", "dee")
        assert "nothing is known" in fresh.run("restore", club.folder / "copy.db", "--yes")
        assert list(players(fresh)) == ["Ann", "Bob"]
    assert "nothing is known" not in restore(club)
    assert "nothing is known" in club.run("restore", "--in-place", "--yes")


def test_the_unplayed_cards_are_dealt_afresh_and_the_table_stays(club):
    def position():
        with club.office.look() as look:
            return look.peek(1).position

    ann, bob, cy = club.start("ann", "bob", "cy")
    for person in (ann, bob, cy, ann):
        person.reply(max(person.last.moves, key=len))
    back_up(club)
    before, shown = position(), club.show()
    restore(club)
    after = position()
    assert club.show() == shown and after.turns == before.turns
    assert set(after.piles).isdisjoint(before.piles) and "dealt afresh" in bob.last.text
    assert ann.reply("undo").kind == "refusal", "the hand that the move came from is lost"


def test_someone_who_is_forgotten_is_erased_in_the_copies_that_restores_kept(club):
    zed, _ = club.start("zebedee", "bob", hands=HANDS)
    zed.reply("3\nsay my secret")
    back_up(club)
    restore(club)
    club.run("players", "forget", "Zebedee", "--yes")
    (kept,) = club.folder.glob("ketchup-before-*")
    assert b"zebedee" not in kept.read_bytes().lower() and b"my secret" not in kept.read_bytes()
    club.run("restore", kept, "--yes")
    assert list(players(club)) == ["Bob"] and club.show(1)["moves"] == 1


def test_a_no_to_an_invitation_stands_and_the_entrants_of_a_lost_tournament_are_told(club):
    _, bob, _ = club.start("ann", "bob", "cy", options=["--invite"])
    back_up(club)
    bob.reply("no")
    club.run("tournament", "new", "Cup", "Bob")
    bob.unread()
    restore(club)
    assert bob.kinds() == ["notice"] and "tournament Cup" in bob.last.text
