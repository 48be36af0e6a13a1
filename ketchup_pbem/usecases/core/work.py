"""One transaction: what it has loaded, and what it will write when it ends."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from sqlmodel import Session, col, insert, select, update

from ketchup_pbem.config import Config
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.events import Happened, PastEvent
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import CURRENT, UNSENT, Delivery, Kind, Status
from ketchup_pbem.store.tables import Alert, Event, Game, Letter, Player, Seat
from ketchup_pbem.usecases.core.answers import Answer, Refused
from ketchup_pbem.usecases.core.match import Match, load
from ketchup_pbem.usecases.core.tellings import Telling, Why

_ADD_EVENT = insert(Event)


class _Rehearsed(Refused):
    pass


@dataclass(repr=False)
class Work:
    session: Session
    config: Config
    token_key: bytes
    now: datetime
    caused_by: Player | None = None  # The player whose commands are being carried out
    matches: dict[int, Match] = field(default_factory=dict)  # The games locked so far
    owed: list[Telling] = field(default_factory=list)  # To be written when the work ends
    tournaments: set[int] = field(default_factory=set)  # Those that may have games to deal when the work ends

    def match(self, game_id: int) -> Match:
        """The game, locked so that it can be changed. Raises HostError if there is none."""
        if game_id not in self.matches:
            self.matches[game_id] = self._load(game_id, lock=True)
        return self.matches[game_id]

    def find_match(self, game_id: int) -> Match | None:
        """As `match`, for a number that a player has typed."""
        with suppress(HostError):
            return self.match(game_id)
        return None

    def peek(self, game_id: int) -> Match:
        """The game, only to be looked at."""
        return self.matches.get(game_id) or self._load(game_id, lock=False)

    def run_of_rematches(self, first: Match, lock: bool) -> list[Match]:
        """This game, its rematch, the rematch of that, and so on. A run only ever grows at its end."""
        run = [first]
        while following := run[-1].game.rematch_id:
            run.append(self.match(following) if lock else self.peek(following))
        return run

    def games_of(self, player: Player, statuses: tuple[Status, ...] = CURRENT, declined: bool = False) -> list[int]:
        """The games that the player has not resigned, oldest first. With `declined`, also those they said no to."""
        query = (
            select(Game.id)
            .join(Seat, col(Seat.game_id) == Game.id)
            .where(Seat.player_id == player.id, col(Game.status).in_(statuses), col(Seat.resigned).is_(False))
            .order_by(col(Game.id))
        )
        return list(self.session.exec(query if declined else query.where(col(Seat.accepted).is_not(False))))

    def seats_of(
        self, player: Player, statuses: tuple[Status, ...] = CURRENT, declined: bool = False
    ) -> list[tuple[Match, Seat]]:
        """The player's place in each such game, locked."""
        matches = [self.match(game_id) for game_id in self.games_of(player, statuses, declined)]
        return [(m, seat) for m in matches if m.game.status in statuses and (seat := m.seat_of(player))]

    def record(self, match: Match, kind: Happened, seat: Seat | None = None, **details: Any) -> None:
        """Add an event to the game's history. The players read it in their next mail."""
        match.game.events += 1
        number, player_id = (seat.number, seat.player_id) if seat else (None, None)
        event = PastEvent(match.game.events, self.now, kind.value, number, player_id, details)
        self.session.connection().execute(_ADD_EVENT, event._asdict() | {"game_id": match.game.id})

    def announce(self, match: Match, kind: Happened, seat: Seat | None = None, **details: Any) -> None:
        """Record an event, and have everyone at the table told of it now."""
        self.record(match, kind, seat, **details)
        self.tell_table(match)

    def tell_table(self, match: Match, but: Seat | None = None) -> None:
        """Have the players told of the latest events, but for one who knows."""
        for seat in match.seats:
            if seat is not but:
                self.tell_seat(match, seat)

    def tell_seat(self, match: Match, seat: Seat) -> None:
        if player := match.player(seat):
            self.owed.append(Telling(Why.EVENT, player, match.game.id))

    def owe(self, match: Match, seat: Seat, *notes: Note, sections: tuple[Section, ...] = ()) -> None:
        """Have this seat sent the position, whatever its preference, with these words."""
        if player := match.player(seat):
            self.owed.append(Telling(Why.POSITION, player, match.game.id, Answer(notes, sections=sections)))

    def owe_everyone(self, match: Match, why: Literal[Why.MOVE, Why.END]) -> None:
        self.owed.append(Telling(why, None, match.game.id))

    def answer(self, player: Player, answer: Answer) -> None:
        self.owed.append(Telling(Why.ANSWER, player, says=answer))

    def notify(self, player: Player, says: Note | Answer, kind: Kind = Kind.NOTICE, game: int | None = None) -> None:
        """Have a letter of its own sent. With `game`, it stands in that game's thread."""
        self.owed.append(Telling(Why.NOTICE, player, game, Answer((says,)) if isinstance(says, Note) else says, kind))

    def has_just_ended(self, match: Match) -> bool:
        return any(each.why is Why.END and each.game == match.game.id for each in self.owed)

    def tell_host(self, text: str, quoting: Player | None = None) -> None:
        """The host often plays too, so `text` must hold no card."""
        self.session.add(Alert(at=self.now, text=text, player_id=quoting.id if quoting else None))

    def drop_unsent(self, player: Player, game_id: int | None = None) -> None:
        """Never send the player's waiting letters: all of them, or those about one game."""
        query = update(Letter).where(col(Letter.state).in_(UNSENT), col(Letter.player_id) == player.id)
        if game_id:
            query = query.where(col(Letter.game_id) == game_id)
        self.session.exec(query.values(state=Delivery.DROPPED, done_at=self.now, raw=None))

    @contextmanager
    def undone_if_refused(self) -> Iterator[None]:
        """If the block raises Refused or HostError, take back all that it changed, in the database and in memory."""
        copies, owed = {key: match.copy() for key, match in self.matches.items()}, len(self.owed)
        try:
            with self.session.begin_nested():
                yield
        except (Refused, HostError):
            self.matches = copies
            del self.owed[owed:]
            raise

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Take back all that the block changes, whatever comes of it."""
        with suppress(_Rehearsed), self.undone_if_refused():
            yield
            raise _Rehearsed("rehearsed")

    def _load(self, game_id: int, lock: bool) -> Match:
        match = load(self.session, game_id, self.now, lock) if 0 < game_id < 2**31 else None
        if match is None:
            raise HostError(f"there is no game {game_id}; `ketchup games` lists them")
        return match
