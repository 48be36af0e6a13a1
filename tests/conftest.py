import gc
import logging
import os
import shutil
import uuid
from contextlib import closing
from datetime import timedelta

import pytest

from ketchup_pbem.config.schema import Database as Settings
from ketchup_pbem.store.database import Database
from tests.support.club import Club
from tests.support.machine import need
from tests.support.postgres import Postgres


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"NO_SKIPS is set, but: {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def thawed():
    """Each command freezes all objects, which in one long process would keep every test's garbage."""
    yield
    gc.unfreeze()


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees the real config or data, or another test's log handler."""
    home = tmp_path_factory.getbasetemp() / uuid.uuid4().hex
    for name in [name for name in os.environ if name.startswith("KETCHUP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / ".config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / ".local/share"))
    logger = logging.getLogger("ketchup_pbem")
    logger.handlers, logger.propagate = [], True
    logger.setLevel(logging.NOTSET)
    return home


@pytest.fixture(autouse=True)
def cron_never_stops(monkeypatch):
    """A test skips days between ticks that cron would have filled, so those are no gap."""
    monkeypatch.setattr("ketchup_pbem.usecases.chores.system_time.LONGEST_GAP", timedelta.max)


@pytest.fixture(scope="session")
def postgres():
    pytest.importorskip("psycopg", reason="install the postgres extra for this test")
    server = Postgres(need("pg_ctl", "postgresql"))
    server.start()
    yield server
    server.remove()


def pytest_generate_tests(metafunc):
    """A test is repeated on PostgreSQL if it is marked as depending on the database, or if ALL_ON_POSTGRES is set."""
    if "database_url" in metafunc.fixturenames:
        both = metafunc.definition.get_closest_marker("both_databases") or os.environ.get("ALL_ON_POSTGRES")
        metafunc.parametrize("database_url", ["sqlite", "postgres"] if both else ["sqlite"], indirect=True)


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    """Copying a database is far quicker than migrating a new one."""
    file = tmp_path_factory.mktemp("migrated") / "ketchup.db"
    Database(f"sqlite:///{file}", file).close()
    return file


@pytest.fixture(scope="session")
def migrated_postgres(postgres):
    url = postgres.new_database()
    Database(Settings(url=url).url, None).close()
    return url.rpartition("/")[2]


@pytest.fixture
def database_url(request, tmp_path, migrated_sqlite):
    if request.param == "sqlite":
        return f"sqlite:///{shutil.copy(migrated_sqlite, tmp_path)}"
    return request.getfixturevalue("postgres").new_database(request.getfixturevalue("migrated_postgres"))


@pytest.fixture
def club(tmp_path, database_url):
    """A service on SQLite, and for a test marked `both_databases` then on PostgreSQL."""
    with closing(Club(tmp_path, database_url)) as club:
        yield club


@pytest.fixture
def small_club(tmp_path, migrated_sqlite):
    """A service that is always on SQLite."""
    shutil.copy(migrated_sqlite, tmp_path)
    with closing(Club(tmp_path)) as club:
        yield club
