"""What a letter is to say. These are all the variables that a template has."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, NamedTuple

from ketchup_pbem.engine import Cards, View
from ketchup_pbem.outgoing import outlook

PROVISIONAL_GAMES = 5  # A rating that rests on fewer is shown as provisional.


@dataclass(frozen=True)
class Note:
    """Words for the reader: `code` is a macro in `words/notes.j2` or `words/notes/`, and `fields` its arguments."""

    code: str
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Line:
    """An event as one reader may see it: `kind` is a macro in `words/news.j2` or `words/news/`."""

    kind: str
    who: str
    mine: bool
    details: dict[str, Any]
    vital: bool = False  # Among the last to go when a letter is too long.
    number: int | None = None  # Of a move, in the whole history.


class Standing(NamedTuple):
    """One seat, as anyone at the table sees it."""

    name: str
    is_reader: bool
    score: int
    cards_left: int
    resigned: bool
    away_until: datetime | None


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
    host_deck: bool = False
    deserted: bool = False
    held: bool = False  # A bot is playing for the reader.
    order: str | None = None
    queued: Cards = ()
    all_mail: bool = True
    ratings: tuple[tuple[int, int] | None, ...] = ()  # Before and after, by seat.
    provisional: tuple[bool, ...] = ()  # By seat: whether the rating rests on few games.
    quick: bool = False  # Safe moves are made for everyone.
    hints: bool = True
    undone: bool = False  # A move was taken back.
    tournament: str | None = None
    shared_mailbox: bool = False  # Another seat's mail goes to the reader's address too.
    rematch: bool = False
    watching: bool = False  # The reader is a spectator, and no seat is theirs. Give a view with an empty hand.

    def name_of(self, seat: int) -> str:
        return self.names[seat]

    def is_provisional(self, seat: int) -> bool:
        return bool(self.provisional) and self.provisional[seat]

    @cached_property
    def choices(self) -> list[outlook.Choice]:
        return outlook.choices(self.view)

    @cached_property
    def unseen(self) -> tuple[int, ...]:
        return outlook.unseen(self.view)

    @cached_property
    def near_end(self) -> outlook.NearEnd | None:
        return outlook.near_end(self.view)

    @cached_property
    def offers(self) -> tuple[str, ...]:
        """The commands worth offering at this moment, besides the moves."""
        if self.watching or self.view.seat in self.view.resigned:
            return ()
        best = self.choices[0] if self.my_turn else None
        easy = best is not None and bool(best.points or not (best.one_short or best.two_short))
        wanted = {
            "hint": best is not None and not easy and len(self.choices) > 1 and self.hints and not self.tournament,
            "auto off": bool(self.order),
            "auto safe": easy and not self.order,
            "mail turns": self.all_mail and not self.my_turn and self.status == "playing",
        }
        return tuple(command for command, helps in wanted.items() if helps)

    @cached_property
    def seats(self) -> tuple[Standing, ...]:
        view = self.view
        return tuple(
            Standing(
                name,
                seat == view.seat and not self.watching,
                view.scores[seat],
                view.hand_sizes[seat] + view.pile_sizes[seat],
                seat in view.resigned,
                self.away[seat] if self.status == "playing" else None,
            )
            for seat, name in enumerate(self.names)
        )


@dataclass(frozen=True)
class Summary:
    """A game in a list of games. It has a board and a token when it is the reader's move."""

    game: int
    status: str
    others: tuple[str, ...]
    awaited: str | None
    board: Board | None = None
    token: str | None = None
    due: datetime | None = None  # The deadline of whoever is awaited.
    seats: tuple[Standing, ...] = ()  # Empty before the deal.
    news: tuple[Line, ...] = ()  # Only in the daily mail

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.board.seats if self.board else self.seats


@dataclass(frozen=True)
class Rating:
    name: str
    rating: int
    games: int

    @property
    def provisional(self) -> bool:
        return self.games < PROVISIONAL_GAMES


@dataclass
class Section:
    """A titled block for any mail. Each of its pieces may be left out; they are shown in this order."""

    title: Note
    lines: list[Note] = field(default_factory=list)  # A paragraph each.
    head: list[Note | str] = field(default_factory=list)  # The table's column titles.
    rows: list[list[Note | str | float]] = field(default_factory=list)  # Numbers are aligned to the right.
    marked: int | None = None  # The index of the row to highlight, such as the reader's own.
    choices: list[tuple[str, Note]] = field(default_factory=list)  # Buttons, as in Draft.
    foot: Note | None = None  # In small print.
    below: bool = False  # After the game, instead of before it.
    left_out: int = 0  # How many further rows there are. The mail says so.

    @property
    def numeric(self) -> set[int]:
        """The columns that hold numbers alone. The first is never one: it names the row."""
        cells = [(column, cell) for row in self.rows for column, cell in enumerate(row) if column]
        return {column for column, _ in cells} - {column for column, cell in cells if not isinstance(cell, int | float)}

    def shorten(self) -> None:
        """Drop the last quarter of the table, or of the lines if they are more."""
        longer: list[Any] = self.rows if len(self.rows) >= len(self.lines) else self.lines
        keep = len(longer) * 3 // 4
        self.left_out += len(longer) - keep
        del longer[keep:]


@dataclass
class Draft:
    kind: str  # The X-Ketchup-Mail header
    name: str  # The reader's
    notes: list[Note] = field(default_factory=list)
    is_answer: bool = False
    topics: set[str] = field(default_factory=set)  # Of rules, help, commands, history, games and ratings
    question: Note | None = None  # Comes first, with yes and no buttons. A `suggestion` is then the yes.
    choices: list[tuple[str, Note]] = field(default_factory=list)  # Buttons: an English command and its label.
    suggestion: Cards | None = None
    board: Board | None = None
    welcome: bool = False
    news: list[Line] = field(default_factory=list)
    left_out: int = 0
    games: list[Summary] = field(default_factory=list)
    games_in_full: int = 5  # How many of the waiting games get a table and buttons.
    ratings: list[Rating] = field(default_factory=list)
    game: int | None = None
    token: str = ""
    thread: str = ""
    subject: str = ""
    language: str = "en"
    zone: str | None = None  # Such as "Europe/Vienna". None is the service's.
    sections: list[Section] = field(default_factory=list)
    headline: Note | None = None  # In place of the usual one.
    games_left_out: int = 0  # How many more there are than `games` holds. The mail says so.
    ratings_left_out: int = 0
    daily: bool = False  # It may be longer, and a game that does not fit goes in a further letter.

    @property
    def template(self) -> str:
        if self.board is None:
            return "general"
        if self.board.status in ("finished", "cancelled"):
            return "result"
        return "watch" if self.board.watching else "game"

    @property
    def has_extras(self) -> bool:
        return bool(self.question or self.choices or self.sections or "commands" in self.topics)

    @property
    def offers_languages(self) -> bool:
        """Whether this may be the reader's first mail from us, which is when it brings the rules unasked."""
        return "rules" in self.topics and (self.welcome or self.kind == "invitation")

    @property
    def in_full(self) -> list[int]:
        """The listed games that get a table and buttons. The game that the mail is about has its own."""
        return [each.game for each in self.games if each.board and each.game != self.game][: self.games_in_full]

    def shorten(self) -> bool:
        """Give up a little of what can be asked for again. False when nothing more can go."""
        if self.daily and len(self.games) > (0 if self.board else 1):
            self.games.pop()
        elif self.news:
            for _ in range(1 + len(self.news) // 5):
                self.news.remove(next((line for line in self.news if not line.vital), self.news[0]))
                self.left_out += 1
        elif len(self.in_full) > 1:
            self.games_in_full = len(self.in_full) - 1
        elif self.games or self.ratings:
            games, ratings = len(self.games) * 3 // 4, len(self.ratings) * 3 // 4
            self.games_left_out += len(self.games) - games
            self.ratings_left_out += len(self.ratings) - ratings
            del self.games[games:], self.ratings[ratings:]
        elif long := [section for section in self.sections if section.rows or section.lines]:
            max(long, key=lambda section: len(section.rows) + len(section.lines)).shorten()
        else:
            return False
        return True
