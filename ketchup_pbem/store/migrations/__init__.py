"""Bringing a database up to the current schema. Imported only when there is something to do."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory

from ketchup_pbem.errors import HostError
from ketchup_pbem.store.connections import connect

_MIGRATING = 0x4B550003  # A PostgreSQL advisory lock


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    return config


def upgrade(url: str, file: Path | None, version: str | None) -> None:
    """`version` is the schema that the database has, or None if it is new."""
    config = alembic_config()
    if version and version not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
        raise HostError(f"the database (schema {version}) is from a newer release; upgrade ketchup-pbem to open it")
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
