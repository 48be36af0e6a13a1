"""What a player is told, before it is put into the words of their language."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Note:
    """Words for the reader: `code` is a macro in `words/notes.j2` or `words/notes/`, and `fields` its arguments."""

    code: str
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass
class Section:
    """A titled block for any mail. Each of its pieces may be left out; they are shown in this order."""

    title: Note
    lines: list[Note] = field(default_factory=list)  # A paragraph each.
    head: list[Note | str] = field(default_factory=list)  # The table's column titles.
    rows: list[list[Note | str | float]] = field(default_factory=list)  # Numbers are aligned to the right.
    marked: int | None = None  # The index of the row to highlight, such as the reader's own.
    choices: list[tuple[str, Note]] = field(default_factory=list)  # Buttons, as in Draft.
    foot: Note | None = None  # In small print.
    position: tuple[int, ...] = ()  # The five rows' counts, drawn under the title
    as_written: tuple[str, ...] = ()  # The lines of a host's text, after the paragraphs
    below: bool = False  # After the game, instead of before it.
    left_out: int = 0  # How many further rows there are. The mail says so.

    @property
    def numeric(self) -> set[int]:
        """The columns that hold numbers alone. The first is never one: it names the row."""
        cells = [(column, cell) for row in self.rows for column, cell in enumerate(row) if column]
        return {column for column, _ in cells} - {column for column, cell in cells if not isinstance(cell, int | float)}

    def shorten(self) -> None:
        """Drop the last quarter of the table, or of the lines if they are more."""
        longer: list[Any] = self.rows if len(self.rows) >= len(self.lines) else self.lines
        keep = len(longer) * 3 // 4
        self.left_out += len(longer) - keep
        del longer[keep:]
