"""What a player is to be told, in answer to a command or unasked."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from ketchup_pbem.model.notes import Choices, Note, Section
from ketchup_pbem.model.states import Outcome
from ketchup_pbem.store.tables import Question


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
    outcome: Outcome = Outcome.DONE  # Of the first thing that was not carried out
    played: bool = False
    shows_game: bool = False  # If not, its letter has the rows and the hand only if there is news.
    where: Where | int = Where.HERE  # A number is a game's.
    sections: tuple[Section, ...] = ()
    headline: Note | None = None
    standings: tuple[int, ...] = ()  # Tournaments to show, as they are when the work ends
    language: str | None = None  # Of its letter, if that is not the player's own
    comes_later: bool = False  # A chore will write it, so it gets no letter now.

    @property
    def is_done(self) -> bool:
        return self.outcome is Outcome.DONE

    @property
    def is_unclear(self) -> bool:
        return self.outcome in (Outcome.ASKED, Outcome.NOT_UNDERSTOOD)

    @property
    def says_something(self) -> bool:
        return bool(self.notes or self.topics or self.question)

    def __add__(self, other: "Answer") -> "Answer":
        return Answer(
            self.notes + other.notes,
            self.topics | other.topics,
            self.choices + other.choices,
            self.question or other.question,
            other.outcome if self.is_done else self.outcome,
            self.played or other.played,
            self.shows_game or other.shows_game,
            self.where,
            self.sections + other.sections,
            self.headline or other.headline,
            self.standings + other.standings,
            self.language or other.language,
            (self.comes_later and not other.says_something) or (other.comes_later and not self.says_something),
        )


def tell(code: str, /, *, where: Where | int = Where.HERE, choices: Choices = (), **fields: Any) -> Answer:
    """An answer of one note. `code` is a macro among the notes in `templates/words/`, and `fields` its arguments."""
    return Answer(notes=(Note(code, fields),), choices=choices, where=where)


def refusal(code: str, /, **fields: Any) -> Answer:
    return replace(tell(code, **fields), outcome=Outcome.REFUSED)


def not_understood(code: str, /, **fields: Any) -> Answer:
    """It may have been a move, so the game is shown."""
    return replace(tell(code, **fields), outcome=Outcome.NOT_UNDERSTOOD, shows_game=True)


class Refused(Exception):
    """The command cannot be carried out. Whatever its use case had changed is undone. It takes what `tell` does."""

    outcome = Outcome.REFUSED

    def __init__(self, code: str, /, **fields: Any) -> None:
        super().__init__(code)
        self.answer = replace(tell(code, **fields), outcome=self.outcome)


class NotUnderstood(Refused):
    """It makes no sense here, so its writer probably meant something else."""

    outcome = Outcome.NOT_UNDERSTOOD
