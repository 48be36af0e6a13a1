"""What a player can ask for. `typed` is the line as they wrote it, for quoting back."""

from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import cache
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter


@dataclass(frozen=True)
class Command:
    typed: str = field(default="", compare=False, kw_only=True)
    game: int | None = field(default=None, kw_only=True)  # As in `game 11: 3` or `status 11`.


@dataclass(frozen=True)
class Play(Command):
    cards: tuple[int, ...]  # Sorted. There may be too many: the engine says so.


@dataclass(frozen=True)
class Ask(Command):
    """`commands` is the second page of the help."""

    topic: Literal[
        "status", "history", "games", "rules", "help", "commands", "ratings", "settings", "stats", "review", "players"
    ]


@dataclass(frozen=True)
class Say(Command):
    text: str  # Empty when the button was sent with nothing added.


@dataclass(frozen=True)
class TellHost(Command):
    text: str


@dataclass(frozen=True)
class Nudge(Command):
    pass


@dataclass(frozen=True)
class Give(Command):
    """Give the awaited player more time."""

    length: timedelta


@dataclass(frozen=True)
class Next(Command):
    cards: tuple[int, ...]  # Empty for `next off`.


@dataclass(frozen=True)
class Auto(Command):
    order: Literal["routine", "take", "safe", "off"]
    everywhere: bool = False  # In all games, future ones too.


@dataclass(frozen=True)
class Away(Command):
    when: str  # For `spans.parse`, which needs today's date. Empty for a bare `away`.
    bot: bool = False
    until: datetime | None = None  # With `since`, what `when` meant at the time that the player was asked about it
    since: datetime | None = None


@dataclass(frozen=True)
class Back(Command):
    pass


@dataclass(frozen=True)
class Resign(Command):
    pass


@dataclass(frozen=True)
class New(Command):
    """`players` holds addresses, bots (`bot`, `bot:hard`) and the words of names, in the order typed."""

    players: tuple[str, ...]
    remind: timedelta | None = None
    deadline: timedelta | Literal["none"] | None = None
    first_to: int | None = None
    quick: bool = False


@dataclass(frozen=True)
class YesNo(Command):
    yes: bool


@dataclass(frozen=True)
class Rematch(Command):
    """The terms that are given replace those of the old game."""

    remind: timedelta | None = None
    deadline: timedelta | Literal["none"] | None = None
    first_to: int | None = None
    quick: bool = False


@dataclass(frozen=True)
class Mail(Command):
    which: Literal["all", "turns", "daily"]
    at: time | None = None  # For the daily mail.


@dataclass(frozen=True)
class Name(Command):
    name: str


@dataclass(frozen=True)
class Remove(Command):
    """Stop accepting mail from a second address."""

    address: str


@dataclass(frozen=True)
class Stop(Command):
    pass


@dataclass(frozen=True)
class Revoke(Command):
    """End all the player's links to the web table."""


@dataclass(frozen=True)
class Hint(Command):
    pass


@dataclass(frozen=True)
class Undo(Command):
    pass


@dataclass(frozen=True)
class Language(Command):
    code: str | None  # None when no language of ours was named.


@dataclass(frozen=True)
class Timezone(Command):
    place: str  # A zone or a city, as typed.


@dataclass(frozen=True)
class Quiet(Command):
    hours: tuple[time, time] | None  # From and until. None for `quiet off`.


@dataclass(frozen=True)
class Join(Command):
    tournament: str  # Empty when none was named.


@dataclass(frozen=True)
class Leave(Command):
    tournament: str


@dataclass(frozen=True)
class Standings(Command):
    tournament: str = ""


@dataclass(frozen=True)
class Seek(Command):
    players: int | None = None  # The size of the table, if it matters.
    off: bool = False


@dataclass(frozen=True)
class Watch(Command):
    """Follow the game that `game` names, or that of the player called `whose`, or stop."""

    on: bool = True
    whose: str = ""


@dataclass(frozen=True)
class Spectators(Command):
    allowed: bool


@dataclass(frozen=True)
class Listed(Command):
    """Whether the player's name may appear in `players` and on the club's pages."""

    on: bool


@dataclass(frozen=True)
class AddAlias(Command):
    """Accept the player's mail from a second address. Nobody can type this; a yes to our question carries it out."""

    address: str


@dataclass(frozen=True)
class AllowUndo(Command):
    """Agree to another's `undo`, of these `cards` and the `later` moves. Only a yes to our question carries it out."""

    asker: int  # Their seat
    cards: tuple[int, ...]
    later: int


class Option(NamedTuple):
    line: str  # In English, as a button would send it
    command: Command


class Guess(NamedTuple):
    """What a mail with no command may be asking for. Nothing is changed on a guess."""

    name: str  # Such as "away". A mail with no request is "chat", and one with a move that we cannot read is "move".
    options: tuple[Option, ...] = ()  # Commands that would serve, the likeliest first
    sure: bool = True
    example: str = ""  # A line to show, if the mail lacks a detail that the command needs


NO_REQUEST = ("chat", "move")
# Open questions store commands under these names, so never change one.
BY_NAME: dict[str, type[Command]] = {
    "play": Play, "ask": Ask, "say": Say, "next": Next, "auto": Auto, "away": Away, "back": Back, "resign": Resign,
    "new": New, "yesno": YesNo, "rematch": Rematch, "mail": Mail, "name": Name, "remove": Remove, "stop": Stop,
    "hint": Hint, "undo": Undo, "language": Language, "timezone": Timezone, "quiet": Quiet, "join": Join,
    "leave": Leave, "standings": Standings, "seek": Seek, "watch": Watch, "spectators": Spectators, "listed": Listed,
    "add_alias": AddAlias, "allow_undo": AllowUndo, "host": TellHost, "nudge": Nudge, "give": Give, "revoke": Revoke,
}  # fmt: skip
# These change nothing, and show only what the player may see.
HARMLESS: tuple[type[Command], ...] = (Ask, Standings)


def name_of(command: Command) -> str:
    return next(name for name, kind in BY_NAME.items() if type(command) is kind)


def wish_of(command: Command) -> str:
    """Its name, or the topic that it asks for."""
    return command.topic if isinstance(command, Ask) else name_of(command)


def as_data(command: Command) -> dict[str, Any]:
    return {"name": name_of(command), "fields": _adapter(name_of(command)).dump_python(command, mode="json")}


def from_data(data: dict[str, Any]) -> Command:
    return _adapter(data["name"]).validate_python(data["fields"])


@cache
def _adapter(name: str) -> TypeAdapter[Command]:
    return TypeAdapter(BY_NAME[name])
