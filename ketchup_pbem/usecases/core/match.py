"""One game in memory: its rows and its position."""

from copy import copy
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache

from sqlmodel import Session, bindparam, col, select

from ketchup_pbem import engine
from ketchup_pbem.model.board import BotName
from ketchup_pbem.model.states import RUNNING, Status
from ketchup_pbem.store.club import Tournament
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.text import as_name, guess_name, parted_address

MISSES_ALLOWED = 3


@dataclass(repr=False)
class Match:
    game: Game
    seats: list[Seat]
    players: dict[int, Player]
    now: datetime
    tournament: str | None = None  # Its name
    position: engine.Position = field(init=False)

    def __post_init__(self) -> None:
        self.replay()

    def replay(self) -> None:
        self.position = replace(self.position_after(None), is_final=self.game.status is Status.FINISHED)
        self.note_who_can_win()

    def note_who_can_win(self) -> None:
        """Not those who have resigned, nor, in a tournament, those who have had a turn and never chosen a move."""
        waited_for = self.seats[: self.turn] if self.game.tournament_id else []
        self.position = replace(
            self.position,
            resigned=frozenset(seat.number for seat in self.seats if seat.resigned),
            barred=frozenset(seat.number for seat in waited_for if not seat.has_chosen),
        )

    def position_after(self, moves: int | None) -> engine.Position:
        """The position as it was after that many moves, or all, as if every seat could win."""
        played = " ".join(self.game.moves.split()[:moves])
        return replace(_position(self.game.deck, len(self.seats), played), first_to=self.game.first_to)

    @property
    def turn(self) -> int:
        """The number of moves made."""
        return len(self.position.turns)

    @property
    def awaited(self) -> Seat | None:
        number = self.position.to_move
        return self.seats[number] if number is not None and self.game.status in RUNNING else None

    def is_to_move(self, seat: Seat) -> bool:
        """Whether this seat can play now: it is awaited, and the game is not paused."""
        return self.game.status is Status.PLAYING and self.awaited is seat

    def expects(self, seat: Seat) -> bool:
        """Whether this seat's player is expected to move now: they can, and are not away."""
        player = self.player(seat)
        return player is not None and self.is_to_move(seat) and not player.away

    def player(self, seat: Seat) -> Player | None:
        return self.players[number] if (number := seat.player_id) else None

    def people(self) -> list[tuple[Seat, Player]]:
        return [(seat, player) for seat in self.seats if (player := self.player(seat))]

    def seat_of(self, player: Player) -> Seat | None:
        return next((seat for seat in self.seats if seat.player_id == player.id), None)

    def names(self) -> tuple[str, ...]:
        """By seat. Namesakes are numbered."""
        plain = [self._name_of(seat) for seat in self.seats]
        return tuple(
            _numbered(name, plain[: at + 1].count(name)) if plain.count(name) > 1 else name
            for at, name in enumerate(plain)
        )

    def _name_of(self, seat: Seat) -> str:
        if player := self.player(seat):
            return player.name
        return BotName.of(seat.bot) if seat.bot else _called(seat.invited_as or "")

    def company(self, reader: Seat, only_invited: bool = False) -> list[str]:
        """The others, as this seat may know them. With `only_invited`, those who have yet to answer."""
        seats = [seat for seat in self.seats if seat is not reader and not (only_invited and seat.accepted is not None)]
        names = self.names()
        typed = sorted(self._as_invited(seat.invited_as, reader) for seat in seats if seat.invited_as)
        return [*(names[seat.number] for seat in seats if not seat.invited_as), *typed]

    def name_for(self, reader: Seat | None, seat: Seat) -> str:
        """What one seat may call another. Until someone accepts, an invitation must not tell whose an address is."""
        return self._as_invited(seat.invited_as, reader) if seat.invited_as else self.names()[seat.number]

    def _as_invited(self, word: str, reader: Seat | None) -> str:
        typed_it = reader is not None and reader.player_id == self.game.asker_id
        return _called(word) if "@" in word and (not typed_it or parted_address(word)[0]) else word

    def greeting(self, seat: Seat) -> str:
        """The name of this seat's player. A newcomer has the one that the inviter typed, for good if they accept."""
        player = self.players[seat.player_id or 0]
        typed = None if player.known or player.given_name else as_name(parted_address(seat.invited_as or "")[0])
        return typed or player.name

    def has_a_shared_mailbox(self) -> bool:
        """Whether two of those who have accepted share a mailbox."""
        addresses = [player.address for seat, player in self.people() if seat.accepted]
        return len(set(addresses)) < len(addresses)

    def present(self, seat: Seat) -> bool:
        """Whether a person has this seat and can be asked for a move, now or after an absence."""
        player = self.player(seat)
        return player is not None and player.gets_mail and not seat.resigned and seat.misses < MISSES_ALLOWED

    def bot_plays_for(self, seat: Seat) -> bool:
        """Whether a bot plays this seat for its person."""
        player = self.player(seat)
        if player is None or not self.present(seat):
            return player is not None
        if player.away is None or player.away.until <= self.now:  # An absence ends at its time, stored or not.
            return False
        if self.game.away_allowed is not None and seat.away_spent >= self.game.away_allowed:
            return True
        # With nobody else at the table, a stand-in would play out the whole game at once.
        others = (one for other, one in self.people() if self.present(other))
        return player.away.bot and any(not (one.away and one.away.bot) for one in others)

    def view(self, seat: Seat) -> engine.View:
        return engine.view(self.position, seat.number)

    def has_seated(self, player: Player) -> bool:
        """Whether the player once had a seat that has been given to another."""
        return any(player.id in seat.former_players for seat in self.seats)

    def copy(self) -> "Match":
        """A Match that later changes to this one leave alone. The two share their rows."""
        other = copy(self)
        other.seats, other.players = list(self.seats), dict(self.players)
        return other


def _numbered(name: str, number: int) -> str:
    return BotName.of(name.level, f" {number}") if isinstance(name, BotName) else f"{name} {number}"


def _called(invited_as: str) -> str:
    name, address = parted_address(invited_as)
    return as_name(name) or guess_name(address)


def cards_of(digits: str) -> engine.Cards:
    return tuple(map(int, digits))


def digits_of(cards: engine.Cards) -> str:
    return "".join(map(str, cards))


@lru_cache(maxsize=256)
def _position(deck: str, players: int, moves: str) -> engine.Position:
    """The position after `moves`. The cache lets a replay start from where this process last saw the game."""
    if not moves:
        return engine.deal(cards_of(deck), players)
    earlier, _, last = moves.rpartition(" ")
    before = _position(deck, players, earlier)
    return engine.play(before, len(before.turns) % players, cards_of(last))


# Statements that every move needs are built once: building one takes longer than running it.
_QUERY = (
    select(Game, Seat, Player)
    .join(Seat, col(Seat.game_id) == Game.id)
    .outerjoin(Player, col(Seat.player_id) == Player.id)
    .where(Game.id == bindparam("game"))
    .order_by(col(Seat.number))
)
_LOCK = select(Game.id).where(Game.id == bindparam("game")).with_for_update(key_share=True)


def load(session: Session, game_id: int, now: datetime, lock: bool) -> Match | None:
    """Load a game, or None. With `lock`, nobody else can change it until the commit."""
    # SQLite's writers queue, so there the lock is ours already and no row can be stale.
    is_shared = lock and session.get_bind().dialect.name != "sqlite"
    if is_shared:
        session.exec(_LOCK, params={"game": game_id}).all()
    # Without populate_existing, a row that the session already holds would stay as stale as it is.
    rows = session.exec(_QUERY, params={"game": game_id}, execution_options={"populate_existing": is_shared}).all()
    players = {player.id: player for _, _, player in rows if player}
    if not rows:
        return None
    game = rows[0][0]
    tournament = session.get_one(Tournament, game.tournament_id).name if game.tournament_id else None
    return Match(game, [seat for _, seat, _ in rows], players, now, tournament)
