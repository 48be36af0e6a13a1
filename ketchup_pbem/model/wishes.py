"""What a mail with no command may be asking for. Nothing is changed on a guess."""

from enum import Enum, auto
from typing import NamedTuple

from ketchup_pbem.model.commands import Command

NO_REQUEST = ("chat", "move")


class Moment(Enum):
    """Where the writer stands in the game whose mail they answer."""

    UNKNOWN = auto()
    INVITED = auto()
    ASKING = auto()  # They have asked for it, and it is not dealt yet.
    PLAYING = auto()
    OVER = auto()
    STOPPED = auto()  # They get no mail.


class Situation(NamedTuple):
    moment: Moment = Moment.UNKNOWN
    friends: tuple[str, ...] = ()  # The names of those whom the writer knows here
    table: tuple[str, ...] = ()  # The others in that game, as `new` would name them
    may_be_back: bool = True  # They are away, or a bot has their seat.


class Option(NamedTuple):
    line: str  # In English, as a button would send it
    command: Command


class Guess(NamedTuple):
    # Such as "away". "chat" asks for nothing, "move" is one that we cannot read, "unoffered" is beyond the service, and
    # "others" is about somebody else's settings.
    name: str
    words: str
    options: tuple[Option, ...] = ()  # Commands that would serve, the likeliest first
    chance: float = 1.0
    sure: bool = True
    lacks_a_detail: bool = False  # Then the options are only the usual ones.
    example: str = ""  # A line that shows how to give that detail

    @property
    def is_a_request(self) -> bool:
        return self.sure and self.name not in NO_REQUEST
