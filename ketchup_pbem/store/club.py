"""The tables of tournaments, open tables and spectators. A change here needs a migration."""

from datetime import datetime
from typing import Any

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from ketchup_pbem.model.states import Stage
from ketchup_pbem.store.columns import one_of


class Tournament(SQLModel, table=True):
    """Whoever changes a tournament, its entries or its fixtures locks this row first."""

    id: int = Field(default=None, primary_key=True)
    name: str
    key: str = Field(unique=True)  # The name, as it is looked up
    stage: Stage = one_of(Stage, default=Stage.OPEN)
    table_size: int | None = None  # These two are chosen at the start, unless the host gave them.
    games: int | None = None
    at_once: int
    divisions: int
    terms: dict[str, Any] = Field(sa_type=JSON)  # Of each game


class Entry(SQLModel, table=True):
    tournament_id: int = Field(foreign_key="tournament.id", primary_key=True)
    player_id: int = Field(foreign_key="player.id", primary_key=True, index=True)
    division: int = 1
    seed: int | None = None  # The rank earned in the season before. It counts before any rating.
    placed: bool = False  # The host has chosen the division.
    dropped: bool = False  # Left after the start. Leaving before it deletes the row.


class Fixture(SQLModel, table=True):
    """One table of the schedule. Fixtures are dealt in the order of their ids, as far as their players are free."""

    id: int = Field(default=None, primary_key=True)
    tournament_id: int = Field(foreign_key="tournament.id", index=True)
    players: list[int] = Field(sa_type=JSON)  # In seat order
    game_id: int | None = Field(default=None, foreign_key="game.id")
    done: bool = False
    result: list[list[Any]] = Field(default_factory=list, sa_type=JSON)  # Each a Finish. Empty if cancelled.


class Seeker(SQLModel, table=True):
    """Someone who waits for others to play with."""

    player_id: int = Field(foreign_key="player.id", primary_key=True)
    size: int | None = None  # Of the table, if it matters
    lapses_at: datetime


class Watcher(SQLModel, table=True):
    game_id: int = Field(foreign_key="game.id", primary_key=True)
    player_id: int = Field(foreign_key="player.id", primary_key=True, index=True)
    active: bool = True  # The row outlasts `unwatch`, so that the table hears of each spectator only once.
    told: int = 0  # The last event that was put in a mail
