"""The pieces that a letter is made of. `compose/` chooses them, and `templates/blocks.*.j2` has a macro for each.

A block is in no language yet. The renderer puts each Note and Line in it into words, once for both parts of the mail.
"""

from typing import Literal, NamedTuple

from ketchup_pbem.engine import Cards
from ketchup_pbem.model.board import Line
from ketchup_pbem.model.notes import Curve, Note

Text = Note | Line | str
TALK = "say …"  # As a button's command, it opens a mail in which all that is typed is table talk.


class Paragraph(NamedTuple):
    text: Text
    tone: Literal["plain", "strong", "small", "item", "note", "alarm", "title", "cheer"] = "plain"


class Heading(NamedTuple):
    text: Text


class Verbatim(NamedTuple):
    lines: tuple[str, ...]


class TableLink(NamedTuple):
    """The link to the web table, beside a line such as the deadline."""

    beside: Text
    label: Text
    url: str


class Item(NamedTuple):
    text: Text
    tone: Literal["talk", "move", "set", "own set", "event"]


class News(NamedTuple):
    items: tuple[Item, ...]
    part: str = ""  # Its `data-part`
    left_out: int = 0


class Rows(NamedTuple):
    counts: tuple[int, ...]  # From the 3s to the 7s
    part: str = ""
    spell_out: bool = False  # What each row needs. Otherwise its empty places say it, where they can be drawn.


class Filler(NamedTuple):
    """Unseen letters that use up an inbox's preview, so that the hand which follows stays out of it."""


class Score(NamedTuple):
    name: Text
    points: int
    remark: Text
    is_reader: bool


class Holdings(NamedTuple):
    hand: Cards
    scores: tuple[Score, ...]


class Button(NamedTuple):
    command: str  # In English
    label: Text
    effect: Text = ""
    look: Literal["strong", "plain", "tile", "chip"] = "plain"
    typed: str = ""  # What to reply instead, if that is not the command
    token: str = ""  # If it is for another game than the letter is


class Buttons(NamedTuple):
    buttons: tuple[Button, ...]


class Question(NamedTuple):
    text: Text
    buttons: tuple[Button, Button]
    how_to_tap: Text
    how_to_type: Text


class Moves(NamedTuple):
    buttons: tuple[Button, ...]
    title: Text = ""
    how_to_tap: Text = ""


class Table(NamedTuple):
    items: tuple[tuple[Text | float, ...], ...]
    head: tuple[Text, ...] = ()
    numeric: frozenset[int] = frozenset()  # These columns are aligned to the right.
    marked: frozenset[int] = frozenset()  # These rows stand out.
    left_out: int = 0


class Help(NamedTuple):
    page: str


class Languages(NamedTuple):
    """A button for each other language."""


class Listing(NamedTuple):
    """Runs of blocks, of which the last are left out if the letter is too long. It has no macro of its own."""

    items: tuple[tuple["Block", ...], ...]
    left_out: int = 0


Block = (
    Paragraph
    | Heading
    | Verbatim
    | TableLink
    | News
    | Rows
    | Curve
    | Filler
    | Holdings
    | Buttons
    | Question
    | Moves
    | Table
    | Help
    | Languages
    | Listing
)
