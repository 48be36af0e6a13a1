"""What is owed to whom when the work ends. Use cases only add to one list of these, and `letters/` reads it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from ketchup_pbem.model.states import Kind
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core.answers import Answer


class Why(Enum):
    MOVE = auto()  # The game has begun or gone on.
    END = auto()
    EVENT = auto()  # Something else has happened at the table, which is in the game's history.
    POSITION = auto()  # The reader is to be sent the game, however little mail they want.
    ANSWER = auto()  # To their own mail, or a question for them. `Answer.where` says about which game.
    NOTICE = auto()  # It gets a letter of its own, which shows no game.


@dataclass(frozen=True, repr=False)
class Telling:
    why: Why
    reader: Player | None  # None is everyone at the table, and whoever watches.
    game: int | None = None
    says: Answer = field(default_factory=Answer)
    kind: Kind = Kind.NOTICE  # Of a notice
