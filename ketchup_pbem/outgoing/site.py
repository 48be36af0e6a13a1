"""The club's static pages. They are given public facts only; a name that may not be shown arrives as None."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from ketchup_pbem import engine
from ketchup_pbem.outgoing.templating import Templates

SIGNATURE = '<meta name="generator" content="ketchup-pbem">'  # Tells our pages from others in the folder.
_LINES_IN_CHART = 8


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

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(sum(sum(turn.sets) for turn in self.turns if turn.seat == at) for at in range(len(self.names)))

    def frames(self) -> Iterator[Frame]:
        rows, scores = (0,) * len(engine.VALUES), [0] * len(self.names)
        for turn in self.turns:
            rows, _ = engine.lay(rows, turn.cards)
            scores[turn.seat] += sum(turn.sets)
            yield Frame(turn, rows, tuple(scores))


class Chart:
    """Ratings over time, in a box of 100 by 100."""

    def __init__(self, careers: Sequence[Career]) -> None:
        moments, ratings = zip(*(point for career in careers for point in career.ratings), strict=True)
        self.first, self.last = min(moments), max(moments)
        step = 50 * ((max(ratings) - min(ratings)) // 250 + 1)
        self.marks = range((max(ratings) // step + 1) * step, min(ratings) // step * step - 1, -step)

    def height(self, rating: int) -> float:
        return round(100 * (self.marks[0] - rating) / (self.marks[0] - self.marks[-1]), 1)

    def line(self, career: Career) -> str:
        span = (self.last - self.first).total_seconds() or 1
        points = [(100 * (at - self.first).total_seconds() / span, rating) for at, rating in career.ratings]
        return " ".join(f"{x:.1f},{self.height(rating)}" for x, rating in [*points, (100, points[-1][1])])


def pages(
    templates: Templates, seasons: Sequence[Season], careers: Sequence[Career], replays: Sequence[Replay]
) -> Iterator[tuple[str, str]]:
    """Each page's file name and text. Seasons and replays come newest first, and careers best first."""

    def render(name: str, **facts: object) -> str:
        return templates.environment.get_template(f"site/{name}.html.j2").render(SIGNATURE=SIGNATURE, **facts)

    for replay in replays:
        yield f"game-{replay.game}.html", render("replay", replay=replay)
    yield "games.html", render("games", replays=replays)
    chart = Chart(careers) if careers else None
    facts = {"seasons": seasons, "careers": careers, "replays": replays}
    yield "index.html", render("index", chart=chart, charted=careers[:_LINES_IN_CHART], **facts)
