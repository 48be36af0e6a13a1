"""What a letter is to say. These are all the variables that a template has."""

from dataclasses import dataclass, field
from datetime import datetime

from ketchup_pbem.engine import Cards
from ketchup_pbem.model.board import Board, Line, Rating, Standing
from ketchup_pbem.model.card_counting import had_dull_turns
from ketchup_pbem.model.notes import Note, Section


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
    table_link: str | None = None

    @property
    def standings(self) -> tuple[Standing, ...]:
        return self.board.seats if self.board else self.seats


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
    unsaid: str | None = None  # Words beside the reader's last move, which a button passes to the table
    asks_for_status: bool = False
    tally: tuple[tuple[str, int], ...] = ()  # In a result: each player's wins at this same table
    may_nudge: bool = False  # The game has been waiting long for someone else.
    welcome: bool = False
    news: list[Line] = field(default_factory=list)
    left_out: int = 0
    games: list[Summary] = field(default_factory=list)
    games_in_full: int = 5  # How many of the waiting games get a table and buttons.
    ratings: list[Rating] = field(default_factory=list)
    game: int | None = None
    token: str = ""
    table_link: str | None = None
    stop_link: str | None = None
    is_urgent: bool = False
    thread: str = ""
    subject: str = ""
    language: str = "en"
    zone: str | None = None  # Such as "Europe/Vienna". None is the service's.
    sections: list[Section] = field(default_factory=list)
    headline: Note | None = None  # In place of the usual one.
    games_left_out: int = 0  # How many more there are than `games` holds. The mail says so.
    ratings_left_out: int = 0
    all_mail: bool = True  # The reader gets a mail after every move.
    daily: bool = False  # It may be longer, and a game that does not fit goes in a further letter.

    @property
    def template(self) -> str:
        if self.board is None:
            return "general"
        if self.board.status in ("finished", "cancelled"):
            return "result"
        return "watch" if self.board.watching else "game"

    @property
    def offers(self) -> tuple[str, ...]:
        """The commands worth offering at this moment, besides the moves."""
        board = self.board
        if board is None or board.watching or board.view.seat in board.view.resigned:
            return ()
        best = board.choices[0] if board.my_turn else None
        easy = best is not None and bool(best.points or not best.one_short)
        wanted = {
            "hint": best is not None and not easy and len(board.choices) > 1 and not board.tournament,
            "nudge": self.may_nudge,
            "auto off": bool(board.order),
            "auto routine": easy and not board.order and had_dull_turns(board.view),
            "mail turns": self.all_mail and not board.my_turn and board.status == "playing",
        }
        return tuple(command for command, helps in wanted.items() if helps)

    @property
    def waits_for_reader(self) -> bool:
        return self.board.my_turn if self.board else any(game.board for game in self.games)

    @property
    def is_first_game(self) -> bool:
        return self.welcome and "rules" in self.topics

    @property
    def has_extras(self) -> bool:
        return bool(self.question or self.choices or self.sections or "commands" in self.topics)

    @property
    def offers_languages(self) -> bool:
        """Whether this may be the reader's first mail from us, which is when it brings the rules unasked."""
        return "rules" in self.topics and (self.welcome or self.kind == "invitation")

    @property
    def in_full(self) -> list[int]:
        """The listed games that get a table and buttons, unless the mail has that game's own."""
        shown = self.game if self.board else None
        return [each.game for each in self.games if each.board and each.game != shown][: self.games_in_full]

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
