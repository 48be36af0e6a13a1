"""What a page of the web table is to show."""

from dataclasses import dataclass

from ketchup_pbem.model.board import Line
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Access
from ketchup_pbem.outgoing.draft import Draft


@dataclass(repr=False)
class TablePage:
    mail: Draft  # All that a page has in common with a letter: the board, the news, the notes and a hint
    access: Access
    version: int
    latest_game: int  # The board's, or a rematch that has not been dealt
    pulses: dict[str, str]  # What each of these addresses answers for as long as the page is true
    has_seat: bool
    talk: tuple[Line, ...] = ()
    question: Note | None = None
    question_id: int | None = None  # None for an invitation
    waiting: Note | None = None  # For others to answer
