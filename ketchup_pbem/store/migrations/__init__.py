"""Bringing a database up to the current schema. Imported only when there is something to do."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine, inspect

from ketchup_pbem.errors import HostError
from ketchup_pbem.store.connections import connect

_MIGRATING = 0x4B550003  # A PostgreSQL advisory lock


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(url: str, file: Path | None) -> None:
    config = alembic_config()
    _refuse_strangers(url, file, {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()})
    # With foreign keys on, SQLite's way of altering a table silently deletes the rows that point at it.
    engine = connect(url, file, foreign_keys=False)
    try:
        with engine.begin() as connection:
            if not file:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATING})")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
            if file and connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise HostError("the upgrade found broken references and was undone; restore a backup")
    finally:
        engine.dispose()


def _refuse_strangers(url: str, file: Path | None, ours: set[str]) -> None:
    engine = create_engine(url) if file else connect(url, None)  # No pragmas: they would write to the file.
    try:
        with engine.connect() as connection:
            tables = inspect(connection).get_table_names()
            version = MigrationContext.configure(connection).get_current_revision()
    finally:
        engine.dispose()
    if version and version not in ours:
        raise HostError(f"the database (schema {version}) is from a newer release; upgrade ketchup-pbem to open it")
    if file and tables and not version:
        raise HostError(f"{file} is some other program's database; name a new file in database.url")
