"""What a letter is composed from."""

from datetime import datetime
from typing import NamedTuple

from ketchup_pbem.engine import Cards
from ketchup_pbem.model.board import Board, Line, Standing
from ketchup_pbem.model.notes import Choices, Note, Section


class Asking(NamedTuple):
    question: Note
    cards: Cards = ()  # The move that a yes would play


class Summary(NamedTuple):
    """A game in a list of games. It has a board and a token when it is the reader's move."""

    game: int
    status: str
    others: tuple[str, ...]
    awaited: str | None = None
    board: Board | None = None
    token: str = ""
    due: datetime | None = None  # The deadline of whoever is awaited
    seats: tuple[Standing, ...] = ()  # Empty before the deal
    news: tuple[Line, ...] = ()  # Only in the daily mail
    link: str | None = None


class Said(NamedTuple):
    """All that the reader is told beside a game."""

    notes: tuple[Note, ...] = ()
    is_done: bool = True  # What they asked for was carried out.
    asking: Asking | None = None
    choices: Choices = ()
    sections: tuple[Section, ...] = ()
    topics: frozenset[str] = frozenset()  # What they asked to see
    games: tuple[Summary, ...] = ()
    headline: Note | None = None


class Seen(NamedTuple):
    """The game that the letter is about."""

    board: Board | None = None  # None in a short answer
    news: tuple[Line, ...] = ()
    link: str | None = None  # To the web table
    awaits_reader: bool = False
    hindrance: Note | None = None  # In a short answer: a pause, or a bot in the reader's seat
    is_first_letter: bool = False  # Of this game
    is_newcomer: bool = False  # They have never been sent a game.
    is_learning: bool = False  # They have had only a few turns in all.
    gets_each_move: bool = False
    is_held_up: bool = False  # It has been waiting long for someone else.
    hint: Section | None = None
    offers_even: bool = False  # In a result: a game against the bot that adapts
    tally: tuple[tuple[str, int], ...] = ()  # In a result: each player's wins at this same table
