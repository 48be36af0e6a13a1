"""Transactions and locks, on SQLite and on PostgreSQL."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, QueuePool, inspect
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlmodel import Session

from ketchup_pbem.errors import HostError
from ketchup_pbem.store.connections import connect, open_sqlite
from ketchup_pbem.text import one_line

SCHEMA = "0004"  # The newest migration. Kept here so that an ordinary start need not import Alembic.
# Faults that are not the message's: a full disk, a lost connection, a deadlock.
PASSING_FAULTS = (OperationalError, InterfaceError, PoolTimeout, sqlite3.OperationalError, OSError)
_SENDER, _PEOPLE = 0x4B550001, 0x4B550002  # PostgreSQL advisory locks


class Database:
    """An open database at the current schema."""

    def __init__(self, url: str, file: Path | None) -> None:
        self.file = file
        # SQLite's own wait for a lock is a sleep that grows; within one process a mutex is quicker.
        self._writer: AbstractContextManager[Any] = threading.RLock() if file else nullcontext()
        if file:
            create_private(file)
            if is_read_only(file):
                raise HostError(f"{file} or its folder cannot be written to; check the disk, and who owns them")
        version = _version_of_file(file) if file else _version_on_server(url)
        if version != SCHEMA:
            from ketchup_pbem.store.migrations import upgrade

            upgrade(url, file, version)
        self.engine = connect(url, file)
        self._sender_locks = QueuePool(self._open_sender_lock)
        if file:  # SQLite empties a connection's page cache when another has written, so all writing stays on one.
            self._reader = connect(url, file, begin="BEGIN")
        else:  # So that a reader sees one moment, as one on SQLite does.
            self._reader = self.engine.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed when the block ends well."""
        with self._writer, Session(self.engine, expire_on_commit=False) as session, session.begin():
            yield session

    def read(self) -> Session:
        """A session that takes no lock and commits nothing."""
        return Session(self._reader, autoflush=False)

    def read_rows(self) -> Connection:
        """As `read`, for a reader that needs no objects."""
        return self._reader.connect()

    @contextmanager
    def sole_sender(self, wait: float) -> Iterator[bool]:
        """Try for the right to send. It belongs to a connection, so it is free the moment its holder dies."""
        if self.file:
            with closing(self._sender_locks.connect()) as holder:  # Going back to the pool rolls it back.
                yield _hold_file(holder, wait)
        else:
            with self.engine.connect() as connection:
                yield _hold_advisory(connection, wait)

    def empty_log(self) -> None:
        """SQLite's write-ahead log keeps old copies of rows, erased ones too."""
        if self.file:
            with closing(open_sqlite(self.file, foreign_keys=True)) as connection:
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()
        self._reader.dispose()
        self._sender_locks.dispose()

    def _open_sender_lock(self) -> Any:
        """An empty SQLite file serves as a lock that works between threads and processes, on every system."""
        lock = Path(f"{self.file}-sender")
        create_private(lock)
        return sqlite3.connect(lock, isolation_level=None, check_same_thread=False)


def _version_of_file(file: Path) -> str | None:
    """Read without our pragmas, since a newer release's database, or another program's, must stay untouched."""
    try:
        with closing(sqlite3.connect(file, timeout=30)) as plain:
            query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'sqlite_*'"
            tables = [name for (name,) in plain.execute(query)]
            row = "alembic_version" in tables and plain.execute("SELECT version_num FROM alembic_version").fetchone()
    except sqlite3.DatabaseError as error:
        raise HostError(f"cannot open {file}: {error}; check database.url, or restore a backup") from None
    if tables and not row:
        raise HostError(f"{file} is some other program's database; name a new file in database.url")
    return str(row[0]) if row else None


def _version_on_server(url: str) -> str | None:
    engine = connect(url, None)
    try:
        with engine.connect() as connection:
            if not inspect(connection).has_table("alembic_version"):
                return None
            return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    finally:
        engine.dispose()


def _hold_file(holder: Any, wait: float) -> bool:
    try:
        holder.executescript(f"PRAGMA busy_timeout={int(wait * 1000)}; PRAGMA journal_mode=OFF; BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _hold_advisory(connection: Connection, wait: float) -> bool:
    # The keepalives free the lock within seconds if the holder's whole machine goes.
    try:
        connection.exec_driver_sql(
            f"SET LOCAL lock_timeout = {max(1, int(wait * 1000))}; SET LOCAL tcp_keepalives_idle = 4; "
            "SET LOCAL tcp_keepalives_interval = 2; SET LOCAL tcp_keepalives_count = 3; "
            f"SET LOCAL idle_in_transaction_session_timeout = 0; SELECT pg_advisory_xact_lock({_SENDER})"
        )
    except OperationalError as error:
        if getattr(error.orig, "sqlstate", None) != "55P03":  # lock_not_available
            raise
        return False
    return True


def lock_people(session: Session) -> None:
    """Hold until the commit the right to add players and spend caps. SQLite's writers queue anyway."""
    if session.get_bind().dialect.name == "postgresql":
        session.connection().exec_driver_sql(f"SELECT pg_advisory_xact_lock({_PEOPLE})")


def create_private(file: Path) -> None:
    """Make `file`, if it is missing, readable by its owner only. SQLite gives its side files the same mode."""
    # Never reopen an existing one: closing any descriptor drops all of this process's locks on the file.
    if not file.exists():
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        os.close(os.open(file, os.O_CREAT | os.O_WRONLY, 0o600))


def is_read_only(file: Path) -> bool:
    """SQLite must also write files of its own beside it."""
    return file.exists() and not (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))


def is_deadlock(error: OperationalError) -> bool:
    """PostgreSQL broke a ring of waiting transactions, and this one can simply be run again."""
    return getattr(error.orig, "sqlstate", None) == "40P01"


def is_damage(error: BaseException) -> bool:
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def describe(fault: BaseException) -> str:
    """A passing fault in one line, without the SQL that met it."""
    return one_line(str(fault.orig if isinstance(fault, DBAPIError) else fault).partition("\n")[0])
