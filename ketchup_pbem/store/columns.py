"""Our kinds of column and index."""

from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, Dialect, Index, String, TextClause, TypeDecorator
from sqlmodel import Field


def index_where(name: str, column: str, condition: TextClause) -> Index:
    """An index over the few rows that still need work, so that old rows cost nothing.

    Its migration must give the condition as `postgresql_where` too. Here that would load the dialect at every start.
    """
    return Index(name, column, sqlite_where=condition)


class _ByValue(TypeDecorator[StrEnum]):
    """A StrEnum in a plain text column. SQLAlchemy's own Enum would store the member's name."""

    impl, cache_ok = String, True

    def __init__(self, values: type[StrEnum]) -> None:
        super().__init__()
        self.values = values

    def process_result_value(self, value: str | None, dialect: Dialect) -> StrEnum | None:
        return None if value is None else self.values(value)


class _Frozen(TypeDecorator[Any]):
    """A frozen dataclass in a JSON column."""

    impl, cache_ok = JSON(none_as_null=True), True

    def __init__(self, kind: type) -> None:
        super().__init__()
        self.kind, self._adapter = kind, TypeAdapter[Any](kind)

    def process_bind_param(self, value: Any, dialect: Dialect) -> Any:
        return value and self._adapter.dump_python(value, mode="json")

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_python(value)


def frozen(kind: type) -> Any:
    return Field(default=None, sa_column=Column(_Frozen(kind)))


def none_or(values: type[StrEnum]) -> Any:
    return Field(default=None, sa_column=Column(_ByValue(values)))


def one_of(values: type[StrEnum], **options: Any) -> Any:
    return Field(sa_column=Column(_ByValue(values), nullable=False, **options), **options)
