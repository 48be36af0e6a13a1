"""Giving the room of erased text back to the disk. PostgreSQL reuses it by itself."""

from contextlib import closing

from ketchup_pbem.store.connections import open_sqlite
from ketchup_pbem.store.database import Database

_WORTH_IT = 4_000_000  # Bytes


def is_wasted(database: Database) -> bool:
    """Whether a quarter of a SQLite file is empty. Less than that is soon filled again."""
    if not database.file:
        return False
    with database.read() as session:
        ask = session.connection().exec_driver_sql
        free, pages, size = (
            ask(f"PRAGMA {name}").scalar_one() for name in ("freelist_count", "page_count", "page_size")
        )
    return bool(free * size > _WORTH_IT and free * 4 > pages)


def give_back(database: Database) -> None:
    """Rewrite the SQLite file. Writers wait meanwhile, and a failure changes nothing."""
    if database.file:
        with closing(open_sqlite(database.file, foreign_keys=True)) as plain:
            plain.execute("PRAGMA temp_store=FILE")  # The copy is as large as the database.
            plain.execute("VACUUM")
        database.empty_log()
