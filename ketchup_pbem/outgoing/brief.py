"""The news at the top of a mail, which must leave room for the table: talk first, then the story of the moves."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

from ketchup_pbem.model.board import Line
from ketchup_pbem.model.events import SECRET_CHOOSERS, Happened
from ketchup_pbem.model.states import By
from ketchup_pbem.outgoing.macros import Macros

ROWS = 8
_ROWS_OF_TALK = 4
_LETTERS_A_ROW = 46  # On a phone
_A_ROUND = 5  # Up to so many moves are each told, if there is room.


class News(NamedTuple):
    words: str
    tone: Literal["move", "set", "own set", "event"]


class Brief(NamedTuple):
    talk: tuple[str, ...]
    story: tuple[News, ...]
    earlier_talk: tuple[str, ...]  # It goes further down.


class Wording(Protocol):
    words: Macros

    def event(self, line: Line) -> str: ...


def in_full(lines: Sequence[Line], wording: Wording) -> tuple[News, ...]:
    return tuple(_news(line, wording) for line in lines)


def tell(lines: Sequence[Line], wording: Wording, rows: int = ROWS) -> Brief:
    """As much detail as fits: every move; or else the sets; or else the reader's own sets; or else only the points."""
    talk = [wording.event(line) for line in lines if line.kind == Happened.TALK]
    first = next((at for at in range(len(talk)) if _height(talk[at:]) <= _ROWS_OF_TALK), len(talk) - 1)
    rest = [line for line in lines if line.kind != Happened.TALK]
    room = rows - _height(talk[first:]) - bool(talk)  # Its frame takes a row.
    story = in_full(rest, wording) if sum(line.kind == Happened.MOVE for line in rest) <= _A_ROUND else None
    for is_told in (_collects, _is_readers_own_set, lambda move: False):
        if story is None or _height([news.words for news in story]) > room:
            story = _folded(rest, wording, is_told)
    return Brief(tuple(talk[first:]), story or (), tuple(talk[:first]))


def _folded(lines: Sequence[Line], wording: Wording, is_told: Callable[[Line], bool]) -> tuple[News, ...]:
    """Whatever is not folded stays in its order. The cards that were played for the reader are always named."""
    folded = [line for line in lines if _is_ordinary_move(line) and not is_told(line)]
    if len(folded) < 2:
        return in_full(lines, wording)
    story = list(in_full([line for line in lines if not any(line is each for each in folded)], wording))
    if sets := [line for line in folded if line.details["points"]]:
        points: Counter[tuple[str, bool]] = Counter()
        for line in sets:
            points[line.who, line.mine] += line.details["points"]
        leader = next(((line.who, line.mine) for line in reversed(sets) if line.takes_the_lead), None)
        story.append(News(wording.words.points_since(tuple(points.items()), leader), "set"))
    for_reader = [line for line in folded if line.mine and not _is_readers_own(line)]
    by_order, by_bot = (
        tuple(line.details["cards"] for line in for_reader if (line.details["by"] == By.STAND_IN) is is_bot)
        for is_bot in (False, True)
    )
    dull = sum(not line.details["points"] for line in folded)
    if summary := wording.words.dull_moves(0 if sets else dull, by_order, by_bot):
        story.append(News(summary, "move"))
    return tuple(story)


def _is_ordinary_move(line: Line) -> bool:
    return line.kind == Happened.MOVE and line.details["by"] in (By.PLAYER, By.BOT, By.STAND_IN, *SECRET_CHOOSERS)


def _collects(move: Line) -> bool:
    return bool(move.details["points"])


def _is_readers_own_set(move: Line) -> bool:
    return _collects(move) and _is_readers_own(move)


def _is_readers_own(move: Line) -> bool:
    return bool(move.mine and move.details["by"] == By.PLAYER)


def _news(line: Line, wording: Wording) -> News:
    if line.kind != Happened.MOVE:
        return News(wording.event(line), "event")
    return News(wording.event(line), "move" if not line.details["points"] else "own set" if line.mine else "set")


def _height(lines: Sequence[str]) -> int:
    return sum(1 + len(words) // _LETTERS_A_ROW for words in lines)
