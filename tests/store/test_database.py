import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy.exc import IntegrityError
from sqlmodel import SQLModel, text

from ketchup_pbem.config.schema import Database as Settings
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.events import Happened
from ketchup_pbem.store.database import SCHEMA, Database
from ketchup_pbem.store.migrations import alembic_config
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.office import Office
from tests.support.club import Club

pytestmark = pytest.mark.both_databases

SCRIPTS = ScriptDirectory.from_config(alembic_config())


def opened(url):
    settings = Settings(url=url)
    return closing(Database(settings.url, settings.file))


def test_the_migrations_make_the_tables_that_the_code_expects(club):
    assert SCRIPTS.get_current_head() == SCHEMA
    with club.office.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []


def test_sqlite_is_durable(small_club):
    with small_club.office.database.write() as session:
        settings = [session.exec(text(f"PRAGMA {name}")).one()[0] for name in ("journal_mode", "synchronous")]
    assert settings == ["wal", 2]


def test_foreign_keys_hold(club):
    with pytest.raises(IntegrityError), club.office.database.write() as session:
        session.add(Seat(game_id=99, number=0))


def test_all_that_a_work_changes_in_games_and_seats_is_saved_and_nothing_that_it_took_back(club):
    club.start("ann", "bob", "cy")
    with club.office.work() as work:
        match = work.match(1)
        with work.rehearsal():
            match.game.first_to, match.seats[2].misses = 9, 2
        match = work.match(1)
        match.game.deadline, match.game.luck = None, [0.5, 0.25, 0.25]
        match.seats[0].misses, match.seats[1].misses, match.seats[2].former_players = 1, 2, [0]
    with club.office.look() as look:
        match = look.peek(1)
        assert (match.game.deadline, match.game.first_to, match.game.luck) == (None, None, [0.5, 0.25, 0.25])
        assert [(seat.misses, seat.former_players) for seat in match.seats] == [(1, []), (2, []), (0, [0])]


def test_writers_of_one_game_lose_no_update(club):
    club.start("ann", "bob")

    def write(_):
        office = Office(club.office.config)  # Its own connections, as another process would have.
        with closing(office.database):
            for _ in range(20):
                with office.work() as work:
                    work.record(work.match(1), Happened.TALK, text="hi")

    with ThreadPoolExecutor() as pool:
        list(pool.map(write, range(4)))
    assert len(club.json("log", 1)) == 80


def test_two_replies_to_one_turn_play_once(club):
    ann = club.start("ann", "bot", hands=["3 4 5", "6 6 6"])
    with ThreadPoolExecutor() as pool:
        list(pool.map(club.receive, [ann.last.answer(move) for move in ann.last.moves]))
    club.tick()
    assert club.moves == 2 and sorted(ann.kinds()) == ["refusal"] * 6 + ["turn"]


def test_on_postgres_a_busy_game_holds_up_no_other(postgres, tmp_path):
    with closing(Club(tmp_path, postgres.new_database())) as club:
        club.start("ann", "bob")
        cy, _ = club.start("cy", "dee")
        with club.office.work() as work, ThreadPoolExecutor() as pool:
            work.match(1)
            assert pool.submit(cy.tap, cy.last.moves[0]).result(timeout=30).kind == "status"


def test_a_newer_releases_database_is_refused(database_url):
    with opened(database_url) as database, database.write() as session:
        session.exec(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(HostError, match="newer release"):
        opened(database_url)


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')", "newer release"),
        ("CREATE TABLE recipes (name)", "some other program's"),
        (None, "not a database"),
    ],
)
def test_a_file_that_is_not_ours_to_open_is_left_untouched(tmp_path, script, cause):
    file = tmp_path / "a.db"
    if script:
        with closing(sqlite3.connect(file)) as connection:
            connection.executescript(script)
    else:
        file.write_text("Dear diary, " * 99)
    before = file.read_bytes()
    with pytest.raises(HostError, match=cause):
        opened(f"sqlite:///{file}")
    assert file.read_bytes() == before and list(tmp_path.iterdir()) == [file]
