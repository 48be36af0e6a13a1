"""What goes into a player's use case, and what comes out."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Any

from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.store.tables import Player, Question, Token


class Move(Enum):
    """What became of the move in a mail. It is tried before the other commands."""

    NONE = auto()
    PLAYED = auto()
    FAILED = auto()


@dataclass(frozen=True, repr=False)
class Request:
    """Who sent a command, and in reply to what."""

    player: Player
    token: Token | None = None
    written: datetime | None = None  # Our best guess at when the mail was typed
    game_id: int | None = None  # The game that the command is about. The player has a seat in it.
    turn: int | None = None  # How many moves of that game had been made, as far as the player knew
    move: Move = Move.NONE


class Where(Enum):
    """Which letter carries an answer."""

    HERE = auto()  # That of the request's game, or one of its own if there is no such game
    ALONE = auto()
    EACH_GAME = auto()  # Those of all the player's games
    EACH_TURN = auto()  # Those of the games that wait for the player, or else of all


@dataclass(frozen=True, repr=False)
class Answer:
    """What to tell the player about a command. The answers that share a letter are added up."""

    notes: tuple[Note, ...] = ()
    topics: frozenset[str] = frozenset()  # What they asked to see
    choices: tuple[tuple[str, Note], ...] = ()  # Buttons: a command and its label
    question: Question | None = None  # A reply to the letter answers it.
    refusal: str | None = None  # The code of the first thing that was not carried out
    played: bool = False
    where: Where | int = Where.HERE  # A number is a game's.
    sections: tuple[Section, ...] = ()
    headline: Note | None = None
    standings: tuple[int, ...] = ()  # Tournaments to show, as they are when the work ends

    def __add__(self, other: "Answer") -> "Answer":
        return Answer(
            self.notes + other.notes,
            self.topics | other.topics,
            self.choices + other.choices,
            self.question or other.question,
            self.refusal or other.refusal,
            self.played or other.played,
            self.where,
            self.sections + other.sections,
            self.headline or other.headline,
            self.standings + other.standings,
        )


def tell(code: str, /, **fields: Any) -> Answer:
    """An answer of one note. `code` is a macro among the notes in `templates/words/`."""
    return Answer(notes=(Note(code, fields),))


def refusal(code: str, /, **fields: Any) -> Answer:
    return Answer(notes=(Note(code, fields),), refusal=code)


class Refused(Exception):
    """The command cannot be carried out. Whatever its use case had changed is undone."""

    def __init__(self, code: str, /, *, where: Where = Where.HERE, **fields: Any) -> None:
        super().__init__(code)
        self.answer = Answer(notes=(Note(code, fields),), refusal=code, where=where)
