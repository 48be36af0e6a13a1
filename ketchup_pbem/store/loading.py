"""Loading the models that every move needs, for about half of the ORM's cost on SQLite. See `prepared`."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sqlalchemy.orm import Mapper, class_mapper
from sqlalchemy.orm.attributes import instance_state
from sqlmodel import Session
from sqlmodel.sql.expression import Select

from ketchup_pbem.store.prepared import Converter, Prepared, converted


class Loader:
    """A query for several models a row. Each model's primary key must be its first column."""

    def __init__(self, query: Select[*tuple[Any, ...]]) -> None:
        self._query = query

    def rows(self, session: Session, **values: Any) -> Sequence[Sequence[Any]]:
        """The same as `session.exec` gives: a row that the session holds already is left as it is."""
        connection = session.connection()
        if connection.dialect.name != "sqlite":
            return session.exec(self._query, params=values).all()
        if session.autoflush:
            session.flush()
        found, converters = self._plain.unconverted(connection, values)
        return [
            [_model(session, mapper, names, row[part], converters[part]) for mapper, names, part in self._models]
            for row in found
        ]

    @cached_property
    def _mappers(self) -> list[Mapper[Any]]:
        return [class_mapper(each["entity"]) for each in self._query.column_descriptions]

    @cached_property
    def _plain(self) -> Prepared:
        return Prepared(self._query.with_only_columns(*(each for one in self._mappers for each in one.local_table.c)))

    @cached_property
    def _models(self) -> list[tuple[Mapper[Any], list[str], slice]]:
        """Each model, the names of its columns, and where they are in a row."""
        models, start = [], 0
        for mapper in self._mappers:
            names = mapper.local_table.c.keys()
            models.append((mapper, names, slice(start, start := start + len(names))))
        return models


def _model(
    session: Session, mapper: Mapper[Any], names: list[str], values: Sequence[Any], converters: Sequence[Converter]
) -> Any:
    if values[0] is None:  # An outer join found nothing.
        return None
    key = mapper.identity_key_from_primary_key((values[0],))
    if (model := session.identity_map.get(key)) is None:
        model = mapper.class_manager.new_instance()
        model.__dict__.update(zip(names, converted(values, converters), strict=True))
        state = instance_state(model)
        state.key, state.session_id = key, session.hash_key  # As the ORM attaches what it loads
        session.identity_map.add(state)
    return model
