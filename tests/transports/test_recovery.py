"""A full disk, backups and restores, with `serve` running."""

import resource
import sqlite3
import subprocess
import threading
from contextlib import closing

import pytest

from ketchup_pbem.store import backups
from tests.support.club import Club
from tests.support.machine import eventually
from tests.support.serving import Serve, in_real_time, next_mail

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]


def damage(club, offset):
    """Overwrite a page of the database. In another process: closing the file here would drop SQLite's locks."""
    club.office.database.empty_log()
    club.close()
    target = f"of={club.folder / 'ketchup.db'}"
    dd = ["dd", target, "bs=4096", f"seek={offset}", "count=1", "conv=notrunc"]
    subprocess.run(dd, input=b"?" * 4096, check=True, capture_output=True)


def page_of(club, table):
    with closing(sqlite3.connect(club.folder / "ketchup.db")) as connection:
        return connection.execute("SELECT rootpage - 1 FROM sqlite_master WHERE name = ?", [table]).fetchone()[0]


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="use Linux for this test")
def test_a_full_disk_gives_451_damages_nothing_and_heals(live_club):
    ann, bob = live_club.start("ann", "bob", hands=HANDS)
    move, log = ann.last.answer("3"), live_club.folder / "ketchup.db-wal"
    with Serve(live_club) as serve:
        # Each time the disk fills up a little further into the work.
        codes, (_, most) = [], resource.getrlimit(resource.RLIMIT_FSIZE)
        for room in range(0, 60_000, 10_000):
            live_club.office.database.empty_log()
            resource.prlimit(serve.process.pid, resource.RLIMIT_FSIZE, (log.stat().st_size + room, most))
            codes.append(serve.post(move))
        resource.prlimit(serve.process.pid, resource.RLIMIT_FSIZE, (most, most))
        assert codes[0] == 451 and set(codes) <= {250, 451}
        assert serve.post(move) == 250
        assert (next_mail(bob).kind, serve.stop()) == ("turn", 0)
    assert live_club.moves == 1 and backups.is_sound(live_club.folder / "ketchup.db")


def test_backup_and_restore_while_serving(live_club):
    club, copy = live_club, live_club.folder / "copies/monday.db"
    ann, bob = club.start("ann", "bob", hands=HANDS)
    with Serve(club) as serve:
        serve.post(ann.last.answer("3"))
        before = next_mail(bob)
        club.run("backup", copy)
        serve.post(before.answer("4"))
        next_mail(bob)
        club.run("restore", copy, "--yes")
        after = next_mail(bob)
        serve.post(before.answer("6"))
        assert (after.kind, club.moves) == ("turn", 1)
        serve.post(after.answer(after.moves[0]))
        assert club.moves == 2
    assert (copy.stat().st_mode & 0o777, list(copy.parent.iterdir())) == (0o600, [copy])
    assert copy.read_bytes()[18] == 1  # Not in WAL mode, which could not be read from a read-only folder.
    (kept,) = club.folder.glob("ketchup-before-*.db")
    assert backups.is_sound(kept)


def test_a_restore_waits_for_letters_on_their_way(live_club, relay):
    """Else their sender would tick off the restored database's letters of the same numbers."""
    club = live_club
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.run("backup", club.folder / "copy.db")
    club.configure(send=relay.settings)
    relay.stalled = True
    with Serve(club) as serve:
        serve.post(ann.last.answer("3"))
        eventually(lambda: relay.mails)
        threading.Timer(1, setattr, (relay, "stalled", False)).start()
        club.run("restore", club.folder / "copy.db", "--yes")
        serve.stop()
    assert sorted(mail.kind for mail in relay.mails) == ["status", "status", "turn", "turn"]


def test_restore_over_a_database_that_cannot_even_be_opened(live_club):
    club = live_club
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.run("backup", club.folder / "copy.db")
    damage(club, 0)
    assert "damaged" in club.error("backup", club.folder / "other.db")
    assert "start it again" in club.run("restore", club.folder / "copy.db", "--yes")
    assert ann.reply(ann.last.moves[0]).kind == "status"
    (kept,) = club.folder.glob("ketchup-before-*.db")
    assert kept.read_bytes().startswith(b"???")


def test_serve_carries_on_with_the_database_that_replaces_a_damaged_one(live_club):
    club = live_club
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.run("backup", club.folder / "copy.db")
    with Serve(club) as serve:
        serve.post(ann.last.answer("status"))
        eventually(lambda: ": sent" in serve.log)
        next_mail(ann)
        damage(club, page_of(club, "token"))
        assert not backups.is_sound(club.folder / "ketchup.db")
        club.run("restore", club.folder / "copy.db", "--yes")
        turn = next_mail(ann)
        assert serve.post(turn.answer(turn.moves[0])) == 250
        assert club.moves == 1


def test_no_file_is_overwritten_by_a_backup_or_by_a_bad_restore(live_club):
    live_club.start("ann", "bob")
    assert "exists already" in live_club.error("backup", live_club.config_file)
    assert "nothing was changed" in live_club.error("restore", live_club.config_file, "--yes")
    assert "give a backup file" in live_club.error("restore")
    assert live_club.show()["status"] == "playing"


def test_postgresql_is_restored_with_its_own_tools(tmp_path, postgres):
    url, dump = postgres.new_database(), tmp_path / "ketchup.dump"
    with closing(in_real_time(Club(tmp_path, url))) as club:
        ann, bob = club.start("ann", "bob", hands=HANDS)
        assert "pg_dump" in club.error("backup", dump)
        subprocess.run([postgres.bin / "pg_dump", "--format=custom", f"--file={dump}", url], check=True)
        ann.reply("3")
        options = ["--clean", "--if-exists", "--no-owner", "--single-transaction", f"--dbname={url}"]
        subprocess.run([postgres.bin / "pg_restore", *options, dump], check=True)
        club.run("restore", "--in-place", "--yes")
        position = ann.last
        ann.reply("3", to=ann.mails[0])
        assert club.moves == 0
        ann.reply(position.moves[0], to=position)
        assert (club.moves, bob.last.kind) == (1, "turn")
