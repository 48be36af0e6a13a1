"""What each release stored opens whole, and the mail that it sent can be answered. `released/make.py` made them."""

import re
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

from tests.journeys.test_time import due
from tests.support.club import Club, Mail, compose
from tests.support.web import Page, links_in, serving_the_table

ARCHIVES = sorted(Path(__file__).with_name("released").glob("*.zip"))


since_0003 = pytest.mark.parametrize("upgraded", ARCHIVES[4:], ids=lambda file: file.stem, indirect=True)
with_files_of_0003 = pytest.mark.parametrize("upgraded", ARCHIVES[5:6], ids=lambda file: file.stem, indirect=True)
since_0002 = pytest.mark.parametrize("upgraded", ARCHIVES[2:], ids=lambda file: file.stem, indirect=True)


@pytest.fixture(params=ARCHIVES, ids=lambda file: file.stem)
def upgraded(request, tmp_path):
    """The service on the old database, and the old mails by kind."""
    with zipfile.ZipFile(request.param) as archive:
        mails = {name[:-4]: Mail(archive.read(name)) for name in archive.namelist() if name.endswith(".eml")}
        stored = archive.read("database")
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.endswith(".db")])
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
    return [game["status"] for game in club.json("games")][:7]


def test_the_tables_are_as_the_code_expects_and_nothing_is_lost(upgraded):
    club, _ = upgraded
    with club.office.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
    assert statuses(club) == ["paused", "playing", "playing", "finished", "playing", "inviting", "playing"]
    assert club.show(5)["moves"] == 6 and club.run("log", 5).count("said: “Good luck”") == 4
    assert [(row["name"], row["games"]) for row in club.json("ratings")] == [("Eve", 1), ("Fay", 1)]


def test_a_game_is_finished_by_answering_its_old_mail(upgraded):
    club, old = upgraded
    ann, bob = club.person("ann"), club.person("bob")
    assert ann.reply(old["turn"].text, to=old["turn"]).kind == "refusal", "an unmarked quote of it plays nothing"
    ann.reply(old["turn"].moves[0], to=old["turn"])
    club.play_out(ann, bob)
    assert club.show(5)["status"] == "finished"


def test_old_buttons_and_questions_work(upgraded):
    club, old = upgraded
    club.person("ann").tap(old["turn"].moves[0], on=old["turn"])
    club.person("cy").tap("yes", on=old["invitation"])
    assert club.person("fay").tap("yes", on=old["question"]).game == str(len(club.json("games")))
    assert club.person("fay").reply("say Sorry", to=old["result"]).kind == "receipt"
    assert "now counts as yours" in club.person("ida").tap("yes", on=old["alias"]).text
    assert club.show(5)["moves"] == 7


@since_0002
def test_a_move_in_doubt_can_still_be_confirmed(upgraded):
    club, old = upgraded
    club.deliver(old["doubt"].answer("yes", date=club.now))
    assert club.show(8)["moves"] == 2


@since_0002
def test_a_move_can_still_be_taken_back(upgraded):
    club, old = upgraded
    club.deliver(old["undo"].answer("yes", date=club.now))
    assert club.show(8)["moves"] == 0


def test_waiting_letters_leave(upgraded):
    club, _ = upgraded
    club.tick()
    assert (club.person("mo").kinds(), club.person("ned").kinds()) == (["status"], ["turn"])


def test_a_running_deadline_keeps_its_time(upgraded):
    club, old = upgraded
    for mail in filter(None, (old["deadline"], old.get("doubt"))):
        assert due(mail).startswith(due(club.person(mail.to).reply("status", to=mail)).removesuffix(" Vienna time"))


def test_every_clock_goes_on(upgraded):
    club, old = upgraded
    club.tick()
    club.tick("1d")
    assert club.person("ann").kinds() == ["reminder"]
    club.tick("2d")
    assert statuses(club)[5] == "cancelled" and club.show(5)["moves"] == 7 and not club.person("kim").unread()
    club.tick("2d")
    # Eleven days were left. The first release kept no record of that, and gave the whole time again.
    assert due(club.person("kim").last).startswith("Friday 26 March, 13:00" if "undo" in old else "Sunday 4 April")
    club.tick("25d")
    assert statuses(club)[0] == "cancelled"


@since_0002
def test_a_turn_that_waits_for_the_daily_mail_gets_it(upgraded):
    club, _ = upgraded
    club.tick()
    assert club.person("rae").kinds() == []
    club.tick("5h")
    assert club.person("rae").kinds() == ["turn"]


def test_old_mail_unsubscribes_after_a_restore(upgraded):
    club, old = upgraded
    club.run("restore", "--in-place", "--yes")
    mail = old["status"]
    club.deliver(compose(mail.to, mail.reply_to, f"unsubscribe {mail.token}", "", club.now))
    assert [player["name"] for player in club.json("players") if player["stopped"]] == ["Bob"]


@since_0003
def test_an_absence_that_lay_ahead_begins(upgraded):
    club, _ = upgraded
    club.tick("3d")
    (sam,) = [player for player in club.json("players") if player["name"] == "Sam"]
    assert (sam["away_until"][:13], club.show(10)["deadline_at"]) == ("2027-03-13T22", None)


@since_0003
def test_old_links_work_unless_they_went_to_an_address_that_was_corrected(upgraded):
    club, old = upgraded
    with serving_the_table(club):
        for name, status in (("turn", 200), ("mistyped", 404)):
            stop = re.search(r"<(http[^>]+)>", old[name].message["List-Unsubscribe"])[1]
            for link in (*links_in(old[name]), stop):
                assert Page(club, link.replace("http://127.0.0.1:8080", club.office.config.web.url)).status == status


@with_files_of_0003
def test_what_was_decided_before_there_was_a_record_is_carried_over(upgraded):
    def state():
        games = [(game["status"], [seat["name"] for seat in game["seats"]]) for game in club.json("games")[9:15]]
        seasons = [club.json("tournament", "show", name)["standings"] for name in ("Winter", "Spring")]
        entrants = [[row for row in standings if not row["dropped"]] for standings in seasons]
        return games, entrants, club.json("players"), club.json("ratings"), club.run("show", 13)

    club, _ = upgraded
    club.run("tournament", "substitute", "Winter", "Zoe", "yan@players.test")
    before = state()
    club.run("restore", club.folder / "backup.db", "--yes")
    assert state() == before and "not playing" in before[-1]


@with_files_of_0003
def test_forget_erases_in_the_copy_that_an_earlier_restore_kept(upgraded):
    club, _ = upgraded
    club.run("players", "forget", "Quin", "--yes")
    (kept,) = club.folder.glob("ketchup-before-*.db")
    assert b"quin@" not in kept.read_bytes() and b"quin@" in (club.folder / "backup.db").read_bytes()


@with_files_of_0003
def test_what_was_decided_after_the_upgrade_keeps_its_order(upgraded):
    club, _ = upgraded
    club.run("tournament", "start", "Spring")
    club.run("tournament", "drop", "Spring", "Cal")
    before = club.json("tournament", "show", "Spring")["status"]
    club.run("restore", club.folder / "backup.db", "--yes")
    assert club.json("tournament", "show", "Spring")["status"] == before != "open"
