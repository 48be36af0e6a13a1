"""Statements that every move runs, without SQLAlchemy's cost for each call.

On SQLite that cost is several times the query's own, so the statement is compiled once and handed to the driver.
On PostgreSQL the round trip outweighs it, and the statement runs the usual way.
"""

import sqlite3
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

from sqlalchemy import ColumnDefault, Connection, Dialect, Insert, Select, Update, bindparam, update
from sqlalchemy.exc import DBAPIError
from sqlalchemy.orm.attributes import instance_state
from sqlmodel import Session, SQLModel

from ketchup_pbem.store.tables import Game, Seat

Values = Mapping[str, Any]
Converter = Callable[[Any], Any] | None


class _Compiled(NamedTuple):
    sql: str
    parameters: list[tuple[str, Any, Converter]]  # Name, default and converter, in the order of the marks
    columns: list[Converter]


class Prepared:
    """The statement's values are `bindparam`s, or an insert's columns. It may hold no `IN` with a list of values."""

    def __init__(self, statement: Select[Any] | Insert | Update) -> None:
        self._statement = statement
        self._compiled: _Compiled | None = None

    def rows(self, connection: Connection, **values: Any) -> Sequence[Sequence[Any]]:
        if connection.dialect.name != "sqlite":
            return connection.execute(self._statement, values).all()
        found, converters = self.unconverted(connection, values)
        return [converted(row, converters) for row in found]

    def unconverted(self, connection: Connection, values: Values) -> tuple[list[tuple[Any, ...]], list[Converter]]:
        """SQLite's own rows, and what turns each column into its Python value."""
        return self._on_sqlite(connection, [values]).fetchall(), self._compile(connection.dialect).columns

    def run(self, connection: Connection, each: Sequence[Values]) -> None:
        """Run it once for each set of values. All sets must have the same names."""
        if connection.dialect.name == "sqlite":
            self._on_sqlite(connection, each)
        else:
            connection.execute(self._statement, each)

    def insert(self, connection: Connection, values: Values) -> int:
        """Insert one row, and return its id."""
        if connection.dialect.name == "sqlite":
            return self._on_sqlite(connection, [values]).lastrowid or 0
        return int((connection.execute(self._statement, values).inserted_primary_key or [0])[0])

    def _on_sqlite(self, connection: Connection, each: Sequence[Values]) -> sqlite3.Cursor:
        sql, parameters, _ = self._compile(connection.dialect)
        bound = [
            [
                write(values.get(name, default)) if write else values.get(name, default)
                for name, default, write in parameters
            ]
            for values in each
        ]
        driver = cast(sqlite3.Connection, connection.connection.driver_connection)
        try:
            return driver.execute(sql, bound[0]) if len(bound) == 1 else driver.executemany(sql, bound)
        except sqlite3.Error as error:
            raise DBAPIError.instance(sql, None, error, sqlite3.Error, hide_parameters=True) from error

    def _compile(self, dialect: Dialect) -> _Compiled:
        if self._compiled is None:
            statement = self._statement
            compiled = statement.compile(dialect=dialect)
            defaults = {name: bind.value for name, bind in compiled.binds.items()}
            if isinstance(statement, Insert):
                defaults |= {
                    column.name: column.default.arg
                    for column in statement.table.columns
                    if isinstance(column.default, ColumnDefault) and column.default.is_scalar
                }
            self._compiled = _Compiled(
                compiled.string,
                [
                    (name, defaults[name], compiled.binds[name].type.dialect_impl(dialect).bind_processor(dialect))
                    for name in compiled.positiontup or ()
                ],
                [
                    each.type.dialect_impl(dialect).result_processor(dialect, None)
                    for each in statement.exported_columns
                ],
            )
        return self._compiled


def converted(row: Sequence[Any], converters: Sequence[Converter]) -> list[Any]:
    return [read(value) if read and value is not None else value for read, value in zip(converters, row, strict=True)]


def write_changes(session: Session, connection: Connection, rows: Iterable[Game | Seat]) -> None:
    """Update these loaded rows and let go of them, which costs less than a flush. Call it last before the commit."""
    changes: dict[tuple[type[SQLModel], tuple[str, ...]], list[Values]] = {}
    for row in rows:
        state = instance_state(row)
        if state.persistent and state.modified and row not in session.deleted:
            values = {name: state.dict[name] for name, was in state.committed_state.items() if state.dict[name] != was}
            if values:
                changes.setdefault((type(row), tuple(sorted(values))), []).append(values | {"row": row.id})
            session.expunge(row)
    for (table, names), each in changes.items():
        _update(table, names).run(connection, each)


@lru_cache(maxsize=256)
def _update(table: Any, names: tuple[str, ...]) -> Prepared:
    columns = table.__table__.c
    values = {name: bindparam(name, type_=columns[name].type) for name in names}
    return Prepared(update(table.__table__).where(columns.id == bindparam("row")).values(values))
