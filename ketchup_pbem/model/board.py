"""A game as one reader may see it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from ketchup_pbem.engine import Cards, View

PROVISIONAL_GAMES = 5  # A rating that rests on fewer is shown as provisional.
LEVELS = ("easy", "even", "normal", "hard")  # Of the bots


@dataclass(frozen=True)
class Line:
    """An event as one reader may see it: `kind` is a macro in `words/news.j2` or `words/news/`."""

    kind: str
    who: str
    mine: bool
    details: dict[str, Any]
    vital: bool = False  # Among the last to go when a letter is too long.
    number: int | None = None  # Of a move, in the whole history.
    takes_the_lead: bool = False


class BotName(str):
    """What a seat with a bot in it is called. It reads as English, and only such a name is ever translated."""

    level: str
    numeral: str  # Such as " 2", if it has a namesake

    @classmethod
    def of(cls, level: str | None, numeral: str = "") -> "BotName":
        level = level or "normal"
        name = cls(("Bot" if level == "normal" else f"{level.capitalize()} Bot") + numeral)
        name.level, name.numeral = level, numeral
        return name


class Standing(NamedTuple):
    """One seat, as anyone at the table sees it."""

    name: str
    short_name: str
    is_reader: bool
    score: int
    cards_left: int
    resigned: bool
    away_until: datetime | None
    chose_no_move: bool = False  # In a tournament's game that has ended


@dataclass(frozen=True)
class Board:
    """One game as one player sees it."""

    game: int
    status: str
    view: View
    names: tuple[str, ...]
    away: tuple[datetime | None, ...]
    my_turn: bool = False
    due: datetime | None = None
    deadline: timedelta | None = None
    away_allowed: timedelta | None = None
    host_deck: bool = False
    deserted: bool = False
    bot_plays: bool = False  # For the reader
    order: str | None = None
    queued: Cards = ()
    ratings: tuple[tuple[int, int] | None, ...] = ()  # Before and after, by seat. A provisional one is left out.
    was_unrated: bool = False  # Though the service keeps ratings
    may_rematch: bool = False
    undone: bool = False  # A move was taken back.
    tournament: str | None = None
    shared_mailbox: bool = False  # Another seat's mail goes to the reader's address too.
    watching: bool = False  # The reader is a spectator, and no seat is theirs. Give a view with an empty hand.

    @cached_property
    def seats(self) -> tuple[Standing, ...]:
        view = self.view
        short = [
            name if len(name) < 15 or isinstance(name, BotName) else f"{name[:10]}…{name[-2:]}" for name in self.names
        ]
        return tuple(
            Standing(
                name,
                short[seat] if short.count(short[seat]) == 1 else name,
                seat == view.seat and not self.watching,
                view.scores[seat],
                view.hand_sizes[seat] + view.pile_sizes[seat],
                seat in view.resigned,
                self.away[seat] if self.status == "playing" else None,
                self.status == "finished" and seat in view.barred,
            )
            for seat, name in enumerate(self.names)
        )


@dataclass(frozen=True)
class Rating:
    name: str
    rating: int
    games: int

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES
