"""What the club's static pages show. These are public facts only; a name that may not be shown is None."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ketchup_pbem import engine


class Placing(NamedTuple):
    place: int
    name: str | None
    played: int
    points: float
    cards: int


@dataclass(frozen=True)
class Season:
    name: str
    finished: bool
    divisions: list[list[Placing]]


@dataclass(frozen=True)
class Career:
    name: str
    ratings: list[tuple[datetime, int]]  # Oldest first: the rating at the start, then after each rated game.


class Frame(NamedTuple):
    """A move, and the table after it."""

    turn: engine.Turn
    rows: engine.Rows
    scores: tuple[int, ...]


@dataclass(frozen=True)
class Replay:
    game: int
    ended: datetime
    names: tuple[str | None, ...]  # By seat, as are the places.
    places: tuple[int, ...]
    turns: tuple[engine.Turn, ...]
    tournament: str | None = None
    is_annulled: bool = False

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(sum(sum(turn.sets) for turn in self.turns if turn.seat == at) for at in range(len(self.names)))

    def frames(self) -> Iterator[Frame]:
        rows, scores = (0,) * len(engine.VALUES), [0] * len(self.names)
        for turn in self.turns:
            rows, _ = engine.lay(rows, turn.cards)
            scores[turn.seat] += sum(turn.sets)
            yield Frame(turn, rows, tuple(scores))
