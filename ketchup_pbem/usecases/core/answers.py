"""What a player is to be told: the answers of their use cases, and notices that nobody asked for."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Kind
from ketchup_pbem.store.tables import Player, Question

Choices = tuple[tuple[str, Note], ...]  # Buttons: a command and its label


class Where(Enum):
    """Which game an answer is about."""

    HERE = auto()  # The actor's, or none if there is no such game
    ALONE = auto()
    EACH_GAME = auto()  # All the player's games
    EACH_TURN = auto()  # The games that wait for the player, or else all


@dataclass(frozen=True, repr=False)
class Answer:
    """What to tell the player about a command. The answers about one game are added up."""

    notes: tuple[Note, ...] = ()
    topics: frozenset[str] = frozenset()  # What they asked to see
    choices: Choices = ()
    question: Question | None = None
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


@dataclass(repr=False)
class Notice:
    """Something to tell a player beside the letters of their games."""

    player: Player
    notes: list[Note] = field(default_factory=list)
    kind: Kind = Kind.NOTICE
    headline: Note | None = None
    sections: list[Section] = field(default_factory=list)
    choices: Choices = ()
    game_id: int | None = None  # In whose thread it stands, though it shows no board
    is_urgent: bool = False  # It leaves as a turn mail does.


def tell(code: str, /, **fields: Any) -> Answer:
    """An answer of one note. `code` is a macro among the notes in `templates/words/`."""
    return Answer(notes=(Note(code, fields),))


def refusal(code: str, /, **fields: Any) -> Answer:
    return Answer(notes=(Note(code, fields),), refusal=code)


class Refused(Exception):
    """The command cannot be carried out. Whatever its use case had changed is undone."""

    def __init__(self, code: str, /, *, where: Where = Where.HERE, choices: Choices = (), **fields: Any) -> None:
        super().__init__(code)
        self.answer = Answer(notes=(Note(code, fields),), refusal=code, where=where, choices=choices)
