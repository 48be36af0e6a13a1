"""Copies of a SQLite database, safe to make and to put back while it is in use."""

import glob
import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from ketchup_pbem.errors import HostError
from ketchup_pbem.store.database import create_private


def copy(source: Path, target: Path) -> None:
    """Replace `target` with a consistent picture of `source`, in one step."""
    create_private(target)
    with closing(sqlite3.connect(source, timeout=30)) as old, closing(sqlite3.connect(target, timeout=30)) as new:
        old.backup(new)


def is_sound(file: Path) -> bool:
    """Whether `file` is an undamaged database of ours."""
    if not file.is_file():
        return False
    try:
        with closing(sqlite3.connect(file, timeout=30)) as connection:
            connection.execute("SELECT version_num, (SELECT count(*) FROM game) FROM alembic_version").fetchone()
            return bool(connection.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def has_token_key(file: Path) -> bool:
    """A backup by the first release has none."""
    with closing(sqlite3.connect(file, timeout=30)) as connection:
        return bool(connection.execute("SELECT version_num FROM alembic_version").fetchone() != ("0001",))


def name_for_a_copy(database: Path) -> Path:
    """Where a restore keeps the database that it replaces."""
    return database.with_name(f"{database.stem}-before-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db")


def copies_of(database: Path) -> list[Path]:
    """All that restores have kept."""
    return sorted(database.parent.glob(f"{glob.escape(database.stem)}-before-*.db"))


def put_back(source: Path, database: Path, kept: Path) -> bool:
    """Put `source` in the place of `database`, which is saved as `kept`. False if it has to be opened anew."""
    if is_sound(database):
        back_up(database, kept)
    else:
        for suffix in ("", "-wal"):
            if (file := database.with_name(database.name + suffix)).exists():
                shutil.copy(file, kept.with_name(kept.name + suffix))
    try:
        copy(source, database)  # Into the same file, or a running `serve` would go on writing to the old one.
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise
        for suffix in ("", "-wal", "-shm"):
            database.with_name(database.name + suffix).unlink(missing_ok=True)
        copy(source, database)
        return False
    return True


def back_up(database: Path, target: Path) -> None:
    if target.exists():
        raise HostError(f"{target} exists already; name a new file")
    try:
        copy(database, target)
        with closing(sqlite3.connect(target)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")  # Else it could not be read from a read-only folder.
    except BaseException:
        target.unlink(missing_ok=True)  # Half a backup must not pass for one.
        raise
