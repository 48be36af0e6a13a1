"""A game's pulse: a short text that changes whenever any page of that game may have."""

import hmac
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from sqlalchemy import select, type_coerce
from sqlalchemy.types import NullType
from sqlmodel import SQLModel, bindparam, col, func

from ketchup_pbem.store.tables import Browser, Game, Player, Question, Seat
from ketchup_pbem.usecases.core.work import Work

_AT_ONCE = 20  # Always as many, since SQLite keeps a statement in memory for each length of the list.
# Whole rows, so that no column can be forgotten. Decoding them would only take time.
_ROWS: list[Any] = [
    type_coerce(column, NullType())
    for table in ("game", "seat", "player")
    for column in SQLModel.metadata.tables[table].columns
    if column.name != "deck"
]
_IS_OPEN = col(Question.game_id) == Game.id, col(Question.player_id) == Player.id, col(Question.answer).is_(None)
_QUESTIONS = select(func.sum(Question.id)).where(*_IS_OPEN).scalar_subquery()
_BROWSERS = select(func.count()).where(col(Browser.player_id) == Player.id).scalar_subquery()
_STATE = (
    select(*_ROWS, _QUESTIONS, _BROWSERS)
    .select_from(Game)
    .join(Seat, col(Seat.game_id) == Game.id)
    .outerjoin(Player, col(Player.id) == Seat.player_id)
    .where(col(Game.id).in_(bindparam("games", expanding=True)))
    .order_by(col(Game.id), col(Seat.id))
)


def pulses(work: Work, games: Collection[int]) -> dict[int, str]:
    """Each is signed, so it tells that something has changed and never what."""
    states, numbers = defaultdict[int, str](str), list(games)
    for first in range(0, len(numbers), _AT_ONCE):
        some = [*numbers[first : first + _AT_ONCE], *[0] * _AT_ONCE][:_AT_ONCE]
        for row in work.session.connection().execute(_STATE, {"games": some}):
            states[row[0]] += repr(tuple(row))
    return {game: hmac.digest(work.token_key, state.encode(), "sha256").hex()[:12] for game, state in states.items()}
