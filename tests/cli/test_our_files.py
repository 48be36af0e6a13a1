"""We touch only the files that this very service has made and named, and name each one that we delete."""

import mailbox
import shutil
from contextlib import closing

from ketchup_pbem.service import ticking
from tests.support.club import Club, Mail, compose


def test_keep_deletes_no_backup_of_another_service_nor_one_that_the_host_named(small_club, tmp_path):
    club, folder = small_club, tmp_path / "backups"
    for name in ("neighbour", "clone"):
        (tmp_path / name).mkdir()
    shutil.copy(tmp_path / "ketchup.db", tmp_path / "clone")
    for name in ("neighbour", "clone"):
        with closing(Club(tmp_path / name)) as other:
            other.run("backup", f"{folder}/")
    for name in ("ketchup-2020-06-01-before-update.db", "ketchup-2020-06-01-120000-000000-12345678.db"):
        club.run("backup", folder / name)
    others = set(folder.iterdir())
    club.run("backup", folder)
    (oldest,) = set(folder.iterdir()) - others
    assert "Deleted" not in club.run("backup", folder, "--keep", 2)
    assert club.run("backup", folder, "--keep", 2).splitlines()[1:] == [f"Deleted {oldest}."]
    assert others < set(folder.iterdir()) and len(list(folder.iterdir())) == 6


def test_forget_rewrites_no_copy_that_the_host_or_another_service_made(small_club, tmp_path):
    small_club.start("ann", "bob")
    small_club.run("backup", tmp_path / "ketchup-before-upgrade.db")
    (tmp_path / "neighbour").mkdir()
    with closing(Club(tmp_path / "neighbour")) as other:
        other.start("ann", "bob")
        other.run("backup", tmp_path / "ketchup-before-20270101-120000-000000.db")
    before = {file: file.read_bytes() for file in tmp_path.glob("ketchup-before-*")}
    small_club.run("players", "forget", "Ann", "--yes")
    assert len(before) == 2 and all(file.read_bytes() == held for file, held in before.items())


def test_forget_takes_our_letters_about_them_out_of_the_maildir(small_club, monkeypatch):
    club = small_club
    monkeypatch.setattr(club, "collect", lambda: None)
    club.run("new", "bob@players.test", "Zebedee <z77@players.test>")
    club.run("new", "cy@players.test", "bot")
    ticking.send(club.office, patient=True)
    folder = mailbox.Maildir(club.folder / "Maildir")
    theirs = folder.add(compose("aunt@elsewhere.test", "hal@game.test", "Zebedee", "Is z77@players.test coming?"))
    said = club.run("players", "forget", "Zebedee", "--yes")
    assert said.count("Deleted") == 2 and "log" in said and "ketchup site" in " ".join(said.split())
    ours = [Mail(folder.get_bytes(key)) for key in folder.iterkeys() if key != theirs]
    assert sorted((mail.to, mail.kind) for mail in ours) == [("bob@players.test", "turn"), ("cy@players.test", "turn")]
    assert theirs in folder and not any("Zebedee" in mail.text for mail in ours)
