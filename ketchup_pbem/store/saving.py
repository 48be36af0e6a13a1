"""The rows that every move touches, which are saved with less work than the session's own flush would do."""

from collections import defaultdict
from functools import cache
from typing import Any

from sqlalchemy import Update, bindparam, inspect, update
from sqlalchemy.orm.attributes import set_attribute
from sqlmodel import Session, SQLModel


class SetOnlyIfChanged(SQLModel):
    """Even an assignment that changes nothing would otherwise send its row through a flush."""

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in vars(self):
            super().__setattr__(name, value)
        elif vars(self)[name] != value:
            set_attribute(self, name, value)


def save_and_release(session: Session, *tables: Any) -> None:
    """Write what has changed in these tables' rows. The session then lets go of them, so only its commit may follow."""
    alike: dict[tuple[Any, ...], list[dict[str, Any]]] = defaultdict(list)
    for row in session.dirty:
        if type(row) in tables and (changes := _changes(row)):
            alike[type(row), *changes].append(changes | {"row": row.id})
            session.expunge(row)
    for (table, *_), rows in alike.items():
        session.connection().execute(_update(table), rows)


def _changes(row: Any) -> dict[str, Any]:
    unchanged = inspect(row).unmodified
    return {name: getattr(row, name) for name in type(row).model_fields if name not in unchanged}


@cache
def _update(table: Any) -> Update:
    return update(table).where(table.id == bindparam("row"))
