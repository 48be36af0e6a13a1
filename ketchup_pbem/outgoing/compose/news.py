"""The news at the top of a mail, which must leave room for the table: talk first, then the story of the moves."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from ketchup_pbem.model.board import Line
from ketchup_pbem.model.events import A_REMARK, SECRET_CHOOSERS, Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import By
from ketchup_pbem.outgoing.blocks import Item

_ROWS, _ROWS_OF_TALK = 7, 4
_LETTERS_A_ROW = 46  # On a phone
_A_ROUND = 5  # Up to so many moves are each told, if there is room.

Items = tuple[Item, ...]


def is_a_letter(line: Line) -> bool:
    return line.kind == Happened.TALK and len(line.details["text"]) > A_REMARK


def in_full(lines: Sequence[Line]) -> Items:
    return tuple(item for line in lines for item in _paragraphs(line))


def in_brief(lines: Sequence[Line]) -> tuple[Items, Items]:
    """The talk that has to go further down, and the rest.

    That has as much detail as fits: every move, or else the sets, or the reader's own sets, or only the points.
    """
    talk = [line for line in lines if line.kind == Happened.TALK]
    fits = (at for at in range(len(talk)) if sum(_rows(_item(line)) for line in talk[at:]) <= _ROWS_OF_TALK)
    first = next(fits, len(talk) - 1)
    earlier, latest = in_full(talk[:first]), in_full(talk[first:])
    rest = [line for line in lines if line.kind != Happened.TALK]
    room = _ROWS - _height(latest) - bool(talk)  # Its frame takes a row.
    story = in_full(rest) if sum(line.kind == Happened.MOVE for line in rest) <= _A_ROUND else None
    for is_told in (_collects, _is_readers_own_set, lambda move: False):
        if story is None or _height(story) > room:
            story = _folded(rest, is_told)
    return earlier, latest + (story or ())


def _folded(lines: Sequence[Line], is_told: Callable[[Line], bool]) -> Items:
    """Whatever is not folded stays in its order. The cards that were played for the reader are always named."""
    folded = [line for line in lines if _is_ordinary_move(line) and not is_told(line)]
    if len(folded) < 2:
        return in_full(lines)
    story = [_item(line) for line in lines if not any(line is each for each in folded)]
    if sets := [line for line in folded if line.details["points"]]:
        points: Counter[tuple[str, bool]] = Counter()
        for line in sets:
            points[line.who, line.mine] += line.details["points"]
        leader = next(((line.who, line.mine) for line in reversed(sets) if line.takes_the_lead), None)
        story.append(Item(Note("points_since", {"points": tuple(points.items()), "leader": leader}), "set"))
    else:
        story.append(Item(Note("dull_moves", {"count": len(folded)}), "move"))
    for code, choosers in (("played_by_order", SECRET_CHOOSERS), ("played_by_a_bot", (By.STAND_IN,))):
        if moves := [line.details["cards"] for line in folded if line.mine and line.details["by"] in choosers]:
            story.append(Item(Note(code, {"moves": moves}), "move"))
    return tuple(story)


def _is_ordinary_move(line: Line) -> bool:
    return line.kind == Happened.MOVE and line.details["by"] in (By.PLAYER, By.BOT, By.STAND_IN, *SECRET_CHOOSERS)


def _collects(move: Line) -> bool:
    return bool(move.details["points"])


def _is_readers_own_set(move: Line) -> bool:
    return _collects(move) and move.mine and move.details["by"] == By.PLAYER


def _paragraphs(line: Line) -> Items:
    """The writer of a letter is only told that it went."""
    if line.kind != Happened.TALK or line.details.get("beside_a_move"):
        return (_item(line),)
    first, *further = line.details["text"].split("\n")
    opening = _item(replace(line, details={"text": first}))
    return opening, *(Item(Note("quoted", {"text": text}), "talk") for text in further)


def _item(line: Line) -> Item:
    if line.kind == Happened.TALK:
        return Item(line, "move" if line.details.get("beside_a_move") else "talk")
    if line.kind != Happened.MOVE:
        return Item(line, "event")
    return Item(line, "move" if not line.details["points"] else "own set" if line.mine else "set")


def _height(items: Items) -> int:
    return sum(map(_rows, items))


def _rows(item: Item) -> int:
    """On a phone, in any language."""
    text, tone = item
    if not isinstance(text, Line):
        return 1 if tone == "move" else 2
    if tone == "talk":
        return 1 + (len(text.who) + len(text.details["text"]) + 10) // _LETTERS_A_ROW
    return 2 if tone == "event" or text.takes_the_lead or text.details.get("by") not in (By.PLAYER, By.BOT, None) else 1
