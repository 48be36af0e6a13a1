"""What each release stored opens whole, and the mail that it sent can be answered. `released/make.py` made them."""

import re
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from tests.support.club import Club, Mail, compose

ARCHIVES = sorted(Path(__file__).with_name("released").glob("*.zip"))


@pytest.fixture(params=ARCHIVES, ids=lambda file: file.stem)
def upgraded(request, tmp_path):
    """The service on the old database, and the old mails by kind."""
    with zipfile.ZipFile(request.param) as archive:
        mails = {name[:-4]: Mail(archive.read(name)) for name in archive.namelist() if name.endswith(".eml")}
        stored = archive.read("database")
    if request.param.stem.endswith("sqlite"):
        url = "sqlite:///ketchup.db"
        (tmp_path / "ketchup.db").write_bytes(stored)
    else:
        url = request.getfixturevalue("postgres").new_database()
        with pytest.importorskip("psycopg").connect(url) as connection:
            connection.execute(re.sub(rb"(?m)^\\.*$", b"", stored))  # Those lines are for psql.
    with closing(Club(tmp_path, url)) as club:
        club.wait("9d")
        yield club, mails


def statuses(club):
    return [game["status"] for game in club.json("games")]


def test_the_tables_are_as_the_code_expects_and_nothing_is_lost(upgraded):
    club, _ = upgraded
    with club.office.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
    assert statuses(club) == ["paused", "finished", "playing", "inviting"]
    assert club.show(3)["moves"] == 6 and club.run("log", 3).count("said: “Good luck”") == 4
    assert [(row["name"], row["games"]) for row in club.json("ratings")] == [("Eve", 1), ("Fay", 1)]


def test_a_game_is_finished_by_answering_its_old_mail(upgraded):
    club, old = upgraded
    ann, bob = club.person("ann"), club.person("bob")
    assert ann.reply(old["turn"].text, to=old["turn"]).kind == "refusal", "an unmarked quote of it plays nothing"
    ann.reply(old["turn"].moves[0], to=old["turn"])
    club.play_out(ann, bob)
    assert club.show(3)["status"] == "finished"


def test_old_buttons_and_questions_work(upgraded):
    club, old = upgraded
    club.person("ann").tap(old["turn"].moves[0], on=old["turn"])
    club.person("cy").tap("yes", on=old["invitation"])
    assert club.person("fay").tap("yes", on=old["question"]).game == "5"
    assert club.person("fay").reply("say Sorry", to=old["result"]).kind == "receipt"
    assert club.show(3)["moves"] == 7


def test_every_clock_goes_on(upgraded):
    club, _ = upgraded
    club.tick("1d")
    assert club.person("ann").kinds() == ["reminder"]
    club.tick("2d")
    assert statuses(club) == ["paused", "finished", "playing", "cancelled"] and club.show(3)["moves"] == 7
    club.tick("27d")
    assert statuses(club)[0] == "cancelled"


def test_old_mail_unsubscribes_after_a_restore(upgraded):
    club, old = upgraded
    club.run("restore", "--in-place", "--yes")
    mail = old["status"]
    club.deliver(compose(mail.to, mail.reply_to, f"unsubscribe {mail.token}", "", club.now))
    assert [player["name"] for player in club.json("players") if player["stopped"]] == ["Bob"]
