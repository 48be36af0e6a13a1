"""Copies of a SQLite database, safe to make and to put back while it is in use."""

import glob
import hmac
import json
import re
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from sqlmodel import SQLModel

from ketchup_pbem.errors import HostError
from ketchup_pbem.store import memos
from ketchup_pbem.store.connections import open_sqlite
from ketchup_pbem.store.database import create_private, is_read_only


def copy(source: Path, target: Path) -> None:
    """Replace `target` with a consistent picture of `source`, in one step."""
    create_private(target)
    with closing(_for_reading(source)) as old, closing(sqlite3.connect(target, timeout=30)) as new:
        old.backup(new)


def is_sound(file: Path) -> bool:
    """Whether `file` is an undamaged database of ours."""
    if not file.is_file():
        return False
    try:
        with closing(_for_reading(file)) as connection:
            connection.execute("SELECT version_num, (SELECT count(*) FROM game) FROM alembic_version").fetchone()
            return bool(connection.execute("PRAGMA quick_check").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False


def _for_reading(file: Path) -> sqlite3.Connection:
    """On a read-only disk SQLite cannot make the files of its log, and must be told that nothing will change."""
    is_fixed = is_read_only(file) and not Path(f"{file}-wal").exists()
    return sqlite3.connect(f"{file.absolute().as_uri()}?immutable={int(is_fixed)}", timeout=30, uri=True)


def token_key(file: Path) -> bytes:
    """Empty for a database of the first release. It is read as it is, since a backup must come before an upgrade."""
    with closing(sqlite3.connect(file, timeout=30)) as connection, suppress(sqlite3.DatabaseError):
        for (details,) in connection.execute("SELECT details FROM memo WHERE key = ?", [memos.TOKEN_KEY]):
            return bytes.fromhex(json.loads(details)["key"])
    return b""


def name_for_a_backup(database: Path, folder: Path) -> Path:
    return folder / _marked(database, f"{database.stem}-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}")


def backups_in(database: Path, folder: Path) -> list[Path]:
    """Those that this very service has made and named, oldest first."""
    dated = folder.glob(f"{glob.escape(database.stem)}-????-??-??-??????-??????-*.db")
    return sorted(file for file in dated if file.name == _marked(database, file.stem.rpartition("-")[0]))


def _marked(database: Path, stem: str) -> str:
    """The file's name, with a mark that no host would type, and no other service or copy of this one would make."""
    mark = hmac.digest(token_key(database), f"{database.resolve()} {stem}".encode(errors="replace"), "sha256")
    return f"{stem}-{mark.hex()[:8]}.db"


def name_for_a_copy(database: Path) -> Path:
    """Where a restore keeps the database that it replaces."""
    return database.with_name(f"{database.stem}-before-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.db")


def copies_of(database: Path) -> list[Path]:
    """Those that restores have kept of this service's database. One that cannot be read may be such a copy."""
    dated = re.compile(rf"{re.escape(database.stem)}-before-\d{{8}}-\d{{6}}-\d{{6}}\.db")
    ours = (token_key(database), b"")
    return sorted(file for file in database.parent.iterdir() if dated.fullmatch(file.name) and token_key(file) in ours)


@contextmanager
def replacing(database: Path, source: Path, kept: Path) -> Iterator[None]:
    """Keep every writer out of `database` while the block runs. Then save it as `kept`, and give it `source`'s rows.

    Both must have the present schema. SQLite's own way of copying a database cannot be used under a lock.
    """
    with closing(open_sqlite(database, foreign_keys=False)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield
        back_up(database, kept)
        connection.execute("ATTACH ? AS source", [str(source)])
        for table in SQLModel.metadata.tables.values():
            columns = ", ".join(f'"{column.name}"' for column in table.columns)
            connection.execute(f'DELETE FROM main."{table.name}"')
            connection.execute(
                f'INSERT INTO main."{table.name}" ({columns}) SELECT {columns} FROM source."{table.name}"'
            )
        connection.execute("COMMIT")


def put_back(source: Path, database: Path, kept: Path) -> bool:
    """Put `source` in the place of a `database` that we cannot use, saved as `kept`. False if it is a new file."""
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
