"""What a restore must not mix up with the things that happened after the backup."""

import sqlite3
import subprocess
from contextlib import closing

import pytest
from sqlmodel import select

from ketchup_pbem.store.tables import Decision
from ketchup_pbem.transports.courier import Courier
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.host import announcing, carrying_over
from tests.support.club import Club, compose
from tests.support.machine import eventually
from tests.support.moody import moody_relay
from tests.support.serving import KETCHUP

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


def open_season(club, count=4, games=3):
    people = [club.person(name) for name in ("ann", "bob", "cy", "dee")[:count]]
    club.run("tournament", "new", "Cup", *(one.address for one in people), "--table", 2, "--games", games)
    club.run("tournament", "start", "Cup")


def standings(club):
    rows = club.json("tournament", "show", "Cup")["standings"]
    return sorted((row["name"], row["points"], row["dropped"]) for row in rows)


def restore_and_compare(club):
    """All stays as it is, and each player is sent only the position of each running game."""

    def state():
        games = [(game["status"], [seat["name"] for seat in game["seats"]]) for game in club.json("games")]
        return games, standings(club), club.json("ratings"), club.json("tournament", "show", "Cup")["status"]

    before = state()
    for person in club.people.values():
        person.unread()
    restore(club)
    assert state() == before
    running = [str(game["id"]) for game in club.json("games") if game["status"] in ("playing", "paused")]
    mails = [mail for person in club.people.values() for mail in person.unread()]
    assert all(mail.game in running and "restore a backup" in mail.text for mail in mails), mails
    assert len({(mail.to, mail.game) for mail in mails}) == len(mails)


ZOE = "tournament substitute Cup Ann zoe@players.test"


@pytest.mark.parametrize(
    "decided",
    [
        [ZOE],
        [ZOE, "tournament substitute Cup Zoe yan@players.test"],
        [ZOE, "players forget Ann --yes"],
        [ZOE, "players block Zoe"],
        ["tournament cancel Cup"],
        ["pause --all", "resume 2"],
        ["replace 1 1 bot:hard", "replace 1 1 zoe@players.test"],
    ],
    ids=" / ".join,
)
def test_the_hosts_decisions_are_made_again_in_their_order_and_not_told_again(club, decided):
    open_season(club)
    back_up(club)
    for line in decided:
        club.run(*line.split())
    for _ in range(2):
        restore_and_compare(club)


@pytest.mark.parametrize(
    "decided",
    [
        ["tournament annul Cup 1 --reason Oops"],
        ["cancel 1"],
        ["tournament drop Cup Ann"],
        ["tournament drop Cup Ann", "tournament annul Cup 1 --reason Oops"],
        [ZOE, "tournament drop Cup Zoe"],
    ],
    ids=" / ".join,
)
def test_a_game_that_was_ended_since_ends_in_the_same_way(club, decided):
    open_season(club, 2, games=2)
    back_up(club)
    for line in decided:
        club.run(*line.split())
    restore_and_compare(club)


def test_a_finished_game_that_was_annulled_counts_no_more_and_its_reason_is_not_kept(club):
    open_season(club, 2, games=2)
    club.person("ann").reply("game 1: resign")
    back_up(club)
    club.run("tournament", "annul", "Cup", 1, "--reason", "Zebedee peeked")
    restore_and_compare(club)
    assert [points for _, points, _ in standings(club)] == [0, 0]
    with club.office.look() as look:
        assert "Zebedee" not in str(look.session.exec(select(Decision.arguments)).all())


def test_a_season_that_has_begun_since_begins_again_with_its_substitute(club):
    club.run("tournament", "new", "Cup", "ann@players.test", "bob@players.test", "--games", 1)
    back_up(club)
    club.run("tournament", "start", "Cup")
    club.run(*ZOE.split())
    restore(club)
    assert standings(club) == [("Ann", 0, True), ("Bob", 0, False), ("Zoe", 0, False)]
    assert "2" in [mail.game for mail in club.person("zoe").mails]


def test_players_are_told_of_an_end_that_is_new_to_them(club):
    open_season(club, 2, games=2)
    back_up(club)
    club.person("bob").reply("game 1: resign")
    club.run("tournament", "drop", "Cup", "Ann")
    club.person("bob").unread()
    restore(club)
    assert [(mail.kind, mail.game) for mail in club.person("bob").unread()] == [("result", "1")]


def test_a_yes_after_a_no_stands(club):
    ann, bob, cy = club.start("ann", "bob", "cy", options=["--invite"])
    back_up(club)
    bob.reply("no")
    bob.reply("yes", to=bob.mails[0])
    restore(club)
    for person in (ann, cy):
        person.reply("yes")
    assert [seat["name"] for seat in club.show()["seats"]].count("Bob") == 1 and club.show()["status"] == "playing"


def test_a_notice_that_still_waits_is_not_lost_and_one_that_has_left_is_not_repeated(club):
    with moody_relay(club) as relay:
        relay.to_sender = "451 4.3.0 later"
        club.run("tournament", "new", "Cup", "ann@players.test")
        back_up(club)
        relay.to_sender = None
        club.run("outbox", "retry")
        relay.to_sender = "451 4.3.0 later"
        club.run("tournament", "add", "Cup", "bob@players.test")
        restore(club)
        relay.to_sender = None
        club.run("outbox", "retry")
    assert (club.person("ann").kinds(), club.person("bob").kinds()) == (["tournament"], ["tournament"])


def test_a_stop_that_comes_while_the_restore_waits_for_the_sender_stands(club):
    ann, _ = club.start("ann", "bob")
    back_up(club)
    with club.office.database.sole_sender(1):
        command = [*KETCHUP, "--config", club.config_file, "restore", club.folder / "copy.db", "--yes"]
        restoring = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        eventually(lambda: any(each.name.startswith("tmp") for each in club.folder.iterdir()))
        club.receive(ann.last.answer("stop"))
    assert restoring.wait(60) == 0 and players(club)["Ann"]["stopped"]


def test_nobody_can_write_between_the_reading_of_the_decisions_and_the_swap(club, monkeypatch):
    def try_to_write(*arguments):
        with closing(sqlite3.connect(club.folder / "ketchup.db", timeout=0)) as other:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                other.execute("BEGIN IMMEDIATE")
            tries.append(arguments)
        return carry_over(*arguments)

    club.start("ann", "bob")
    back_up(club)
    tries, carry_over = [], carrying_over.carry_over
    monkeypatch.setattr(carrying_over, "carry_over", try_to_write)
    restore(club)
    assert len(tries) == 1


@pytest.mark.parametrize("returns", [False, True])
def test_a_season_begins_again_with_those_who_got_mail_when_it_began(club, returns):
    ann, *_ = people = [club.person(name) for name in ("ann", "bob", "cy", "dee")]
    club.run("tournament", "new", "Cup", *(one.address for one in people), "--table", 2, "--games", 2)
    if returns:
        ann.reply("stop")
    back_up(club)
    ann.reply("back" if returns else "stop")
    club.run("tournament", "start", "Cup")
    before = standings(club)
    restore(club)
    assert standings(club) == before and len(before) == 3 + returns


def test_an_annulled_game_that_the_backup_lacks_is_not_dealt_again(club):
    club.run("tournament", "new", "Cup", "ann@players.test", "bob@players.test", "--games", 2)
    back_up(club)
    club.run("tournament", "start", "Cup")
    club.run("tournament", "annul", "Cup", 1, "--reason", "Oops")
    restore(club)
    assert len(club.json("games")) == 1


def test_the_reason_for_an_annulment_is_not_lost_while_it_waits(club):
    open_season(club, 2, games=2)
    back_up(club)
    with moody_relay(club) as relay:
        relay.to_sender = "451 4.3.0 later"
        club.run("tournament", "annul", "Cup", 1, "--reason", "Oops")
        restore(club)
        relay.to_sender = None
        club.run("outbox", "retry")
    assert ["Oops" in mail.text for mail in club.person("ann").mails if mail.kind == "result"] == [True]


def test_a_game_that_was_dealt_when_its_invitation_lapsed_keeps_its_substitute(club):
    ann, bob, _ = club.start("ann", "bob", "cy", options=["--invite"])
    back_up(club)
    for person in (ann, bob):
        person.reply("yes")
    club.tick("73h")
    club.run("replace", 1, "Ann", "zoe@players.test")
    restore(club)
    assert sorted(seat["name"] for seat in club.show()["seats"]) == ["Bob", "Zoe"]
