"""What a player is told, before it is put into the words of their language."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass(frozen=True)
class Note:
    """Words for the reader: `code` is a macro among the notes or phrases in `words/`, and `fields` its arguments."""

    code: str
    fields: dict[str, Any] = field(default_factory=dict)


Choices = tuple[tuple[str, Note], ...]  # Buttons: an English command and its label


class Curve(NamedTuple):
    """A player's chance of winning over a game."""

    chances: tuple[int, ...]  # In percent
    turning: int | None  # The index of the one that is marked


@dataclass(frozen=True)
class Section:
    """A titled part for any mail. Each of its pieces may be left out."""

    title: Note | None
    lines: Sequence[Note] = ()  # A paragraph each
    head: Sequence[Note | str] = ()  # The table's column titles
    rows: Sequence[Sequence[Note | str | float]] = ()  # Numbers are aligned to the right.
    marked: int | None = None  # The index of the row to highlight, such as the reader's own
    choices: Sequence[tuple[str, Note]] = ()
    foot: Note | None = None  # In small print
    position: tuple[int, ...] = ()  # The five rows' counts, drawn under the title
    verdict: Note | None = None  # It stands out, above all else.
    curve: Curve | None = None
    as_written: tuple[str, ...] = ()  # The lines of a host's text, after the paragraphs
    below: bool = False  # After the game, instead of before it
    left_out: int = 0  # How many further rows there are. The mail says so.
