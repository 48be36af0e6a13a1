"""What a player can ask for. `typed` is the line as they wrote it, for quoting back."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, time, timedelta
from functools import cache
from typing import Any, ClassVar, Literal, NamedTuple, TypeVar, dataclass_transform

from pydantic import TypeAdapter


class Facts(NamedTuple):
    """What kind of command it is. Other code asks this, and tests for a class only to read its fields."""

    name: str  # Open questions store it, so never change one.
    bare: bool = False  # It is typed as its name alone.
    typed: bool = True  # If not, only a yes to our question carries it out.
    harmless: bool = False  # It changes nothing, and shows only what the player may see, so it needs no token.
    grave: bool = False  # It is hard to undo, so it must be plainly put.
    plays_cards: bool = False
    shows_game: bool = False  # Its answer comes with the rows and the hand.
    once_a_mail: bool = False  # Two for one game contradict each other.
    passes_words: bool = False  # To other people, so the question about it quotes them.
    for_newcomers: bool = False  # Someone who does not play here may ask for it, and is asked to confirm.
    checks_first: bool = False  # It is refused before it changes anything, which spares it a savepoint.
    ends_with_turn: bool = False  # A question about it ends when the player moves.
    open_for: timedelta = timedelta(days=3)  # Or else after this long

    @property
    def needs_plain_yes(self) -> bool:
        return self.grave or self.plays_cards


@dataclass(frozen=True)
class Command:
    facts: ClassVar[Facts]
    typed: str = field(default="", compare=False, kw_only=True)
    game: int | None = field(default=None, kw_only=True)  # As in `game 11: 3` or `status 11`.


BY_NAME: dict[str, type[Command]] = {}
C = TypeVar("C", bound=Command)
Topic = Literal[
    "status", "history", "games", "rules", "help", "commands", "ratings", "settings", "stats", "review", "players",
    "tally",
]  # fmt: skip
Autopilot = Literal["routine", "take", "safe", "off"]
_WHOLE_GAME = timedelta(days=3650)


@dataclass_transform(frozen_default=True)
def command(name: str, **facts: Any) -> Callable[[type[C]], type[C]]:
    """Makes a frozen dataclass of the class, with these `Facts`."""

    def declare(kind: type[C]) -> type[C]:
        kind.facts, BY_NAME[name] = Facts(name, **facts), kind
        return dataclass(frozen=True)(kind)

    return declare


@command(
    "play",
    plays_cards=True,
    checks_first=True,
    shows_game=True,
    once_a_mail=True,
    ends_with_turn=True,
    open_for=_WHOLE_GAME,
)
class Play(Command):
    cards: tuple[int, ...]  # Sorted. There may be too many: the engine says so.
    chat: str = field(default="", compare=False)  # What was written beside it for other people, a paragraph to a line


@command("ask", harmless=True)
class Ask(Command):
    """`commands` is the second page of the help."""

    topic: Topic


@command("say", passes_words=True, shows_game=True)
class Say(Command):
    text: str  # Empty when the button was sent with nothing added.


@command("share")
class Share(Command):
    """Whether the chat beside the player's moves goes to the table."""

    on: bool


@command("host", passes_words=True)
class TellHost(Command):
    text: str


@command("nudge", bare=True, ends_with_turn=True)
class Nudge(Command):
    pass


@command("give", ends_with_turn=True)
class Give(Command):
    """Give the awaited player more time."""

    length: timedelta


@command("next", plays_cards=True, shows_game=True, once_a_mail=True, ends_with_turn=True)
class Next(Command):
    cards: tuple[int, ...]  # Empty for `next off`.


@command("auto", plays_cards=True, ends_with_turn=True)
class Auto(Command):
    order: Autopilot
    everywhere: bool = False  # In all games, future ones too.


@command("away")
class Away(Command):
    when: str  # For `spans.parse`, which needs today's date. Empty for a bare `away`.
    bot: bool = False
    until: datetime | None = None  # With `since`, what `when` meant at the time that the player was asked about it
    since: datetime | None = None


@command("back", bare=True)
class Back(Command):
    pass


@command("resign", bare=True, grave=True, ends_with_turn=True)
class Resign(Command):
    pass


@dataclass(frozen=True)
class NewGame(Command):
    """`players` holds addresses (`jo@x`, `Jo <jo@x>`), bots (`bot`, `bot:hard`) and the words of names, as typed."""

    players: tuple[str, ...] = ()
    remind: timedelta | None = None
    deadline: timedelta | Literal["none"] | None = None
    first_to: int | None = None
    quick: bool = False
    language: str | None = None  # In which newcomers are invited
    is_read_back: bool = False  # A question has said whom we take the words to mean.


@command("new", for_newcomers=True)
class New(NewGame):
    pass


@command("cancel", bare=True)
class Cancel(Command):
    """Call off a game that has not been dealt."""


@command("start", bare=True)
class Start(Command):
    """Deal a game to those who have said yes."""


@command("yesno", once_a_mail=True)
class YesNo(Command):
    yes: bool


@command("rematch", bare=True)
class Rematch(NewGame):
    """Whoever is named joins the old game's players, and the terms that are given replace its terms."""


@command("mail")
class Mail(Command):
    which: Literal["all", "turns", "daily"]
    at: time | None = None  # For the daily mail.


@command("name")
class Name(Command):
    name: str


@command("remove", grave=True)
class Remove(Command):
    """Stop accepting mail from a second address."""

    address: str


@command("stop", bare=True, grave=True, ends_with_turn=True)
class Stop(Command):
    pass


@command("revoke", bare=True)
class Revoke(Command):
    """End all the player's links to the web table."""


@command("hint", bare=True, shows_game=True, ends_with_turn=True)
class Hint(Command):
    pass


@command("undo", bare=True, shows_game=True, ends_with_turn=True)
class Undo(Command):
    pass


@command("language")
class Language(Command):
    code: str | None  # None when no language of ours was named.


@command("timezone")
class Timezone(Command):
    place: str  # A zone or a city, as typed.


@command("quiet")
class Quiet(Command):
    hours: tuple[time, time] | None  # From and until. None for `quiet off`.


@command("join", for_newcomers=True)
class Join(Command):
    tournament: str  # Empty when none was named.


@command("leave", grave=True)
class Leave(Command):
    tournament: str


@command("standings", harmless=True)
class Standings(Command):
    tournament: str = ""


@command("seek", for_newcomers=True)
class Seek(Command):
    players: int | None = None  # The size of the table, if it matters.
    off: bool = False


@command("watch")
class Watch(Command):
    """Follow the game that `game` names, or that of the player called `whose`, or stop."""

    on: bool = True
    whose: str = ""


@command("spectators")
class Spectators(Command):
    allowed: bool


@command("listed")
class Listed(Command):
    """Whether the player's name may appear in `players` and on the club's pages."""

    on: bool


@command("add_alias", typed=False, grave=True, open_for=timedelta(days=7))
class AddAlias(Command):
    """Accept the player's mail from a second address."""

    address: str


@command("likewise", typed=False)
class Likewise(Command):
    """Do for others at the player's address what the player has just done for themselves."""

    done: Literal["away", "back", "stop"]
    players: tuple[int, ...]
    names: tuple[str, ...]
    absence: Away | None = None


@command("allow_undo", typed=False, grave=True, shows_game=True, ends_with_turn=True, open_for=_WHOLE_GAME)
class AllowUndo(Command):
    """Agree to another's `undo`, of these `cards` and the `later` moves."""

    asker: int  # Their seat
    cards: tuple[int, ...]
    later: int


def wish_of(command: Command) -> str:
    """Its name, or the topic that it asks for."""
    return command.topic if isinstance(command, Ask) else command.facts.name


def as_data(command: Command) -> dict[str, Any]:
    return {"name": command.facts.name, "fields": _adapter(command.facts.name).dump_python(command, mode="json")}


def from_data(data: dict[str, Any]) -> Command:
    return _adapter(data["name"]).validate_python(data["fields"])


@cache
def _adapter(name: str) -> TypeAdapter[Command]:
    return TypeAdapter(BY_NAME[name])
