"""Connecting to SQLite or PostgreSQL with the settings that keep data safe."""

import sqlite3
from pathlib import Path

from sqlalchemy import Engine, QueuePool, event
from sqlalchemy.exc import ArgumentError
from sqlmodel import create_engine

from ketchup_pbem.errors import HostError

# Without temp_store, the journal of each move's savepoint would be a new file. It plays no part in recovery.
# Without fullfsync, macOS would leave a commit in the disk's own cache.
# Each connection has a page cache of its own, 2 MB unless told otherwise, and the system caches the file as well.
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "fullfsync=ON",
    "foreign_keys=ON",
    "secure_delete=ON",
    "temp_store=MEMORY",
    "cache_size=-400",
)


def connect(url: str, file: Path | None, foreign_keys: bool = True, begin: str = "BEGIN IMMEDIATE") -> Engine:
    # hide_parameters: an error's text must not carry hands or tokens into a log.
    if not file:
        return _connect_postgres(url)
    engine = create_engine(
        "sqlite://",
        creator=lambda: open_sqlite(file, foreign_keys),
        poolclass=QueuePool,
        hide_parameters=True,
    )

    @event.listens_for(engine, "checkout")
    def on_checkout(connection: sqlite3.Connection, *_: object) -> None:
        # The driver's own BEGIN would come too late, and lose updates. So a connection is good for one transaction,
        # and must then go back to the pool, as a Session's does.
        connection.execute(begin)

    return engine


def open_sqlite(file: Path, foreign_keys: bool) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=30, isolation_level=None, check_same_thread=False)
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
    if not foreign_keys:
        connection.execute("PRAGMA foreign_keys=OFF")
    return connection


def _connect_postgres(url: str) -> Engine:
    try:
        return create_engine(url, pool_pre_ping=True, hide_parameters=True, connect_args={"connect_timeout": 10})
    except ImportError:
        raise HostError('PostgreSQL needs a driver; in the project\'s folder run: pip install ".[postgres]"') from None
    except (ArgumentError, ValueError):
        raise HostError("database.url is malformed; write postgresql://USER:PASSWORD@HOST:PORT/NAME") from None
