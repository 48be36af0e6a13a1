"""Making a game, and dealing it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from random import SystemRandom
from typing import Literal, Self

from sqlmodel import func, select

from ketchup_pbem import engine
from ketchup_pbem.config.schema import Games
from ketchup_pbem.model.states import Order, Status
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import Game, Memo, Player, Seat
from ketchup_pbem.usecases.core.match import Match, digits_of
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status

Entrant = Player | str  # A string is a bot's level.


@dataclass(frozen=True)
class Terms:
    remind: int  # Seconds, as is the deadline.
    deadline: int | None
    first_to: int | None = None
    deck: engine.Cards | None = None  # Set by the host.
    quick: bool = False  # Routine moves are made for everyone, and no status mails are sent.
    away_allowed: int | None = None  # For each player, in seconds. After that a bot plays in their absence.

    @classmethod
    def of(
        cls,
        usual: Games,
        remind: timedelta | None = None,
        deadline: timedelta | Literal["none"] | None = None,
        first_to: int | None = None,
        deck: engine.Cards | None = None,
        quick: bool = False,
    ) -> Self:
        """The terms that were asked for, with the config's in place of those that were not."""
        limit = deadline or usual.deadline
        seconds = int(limit.total_seconds()) if isinstance(limit, timedelta) else None
        return cls(int((remind or usual.remind).total_seconds()), seconds, first_to, deck, quick)


def create(work: Work, entrants: Sequence[Entrant | None], terms: Terms, asker: Player | None = None) -> Match:
    """Store a new game. The caller then deals it, or sends its invitations."""
    work.session.flush()  # New players get their ids.
    game = Game(
        status=Status.INVITING,
        deck=digits_of(terms.deck or engine.shuffled(SystemRandom())),
        thread=f"game.{secrets.token_hex(6)}",
        remind=terms.remind,
        deadline=terms.deadline,
        first_to=terms.first_to,
        quick=terms.quick,
        away_allowed=terms.away_allowed,
        host_deck=terms.deck is not None,
        asker_id=asker.id if asker else None,
        created_at=work.now,
        waiting_since=work.now,
    )
    _skip_lost_numbers(work, game)
    work.session.add(game)
    work.session.flush()
    seats = [
        Seat(game_id=game.id, number=number, player_id=entrant.id, accepted=True, order=first_order(game, entrant))
        if isinstance(entrant, Player)
        else Seat(game_id=game.id, number=number, bot=entrant, accepted=True if entrant else None)
        for number, entrant in enumerate(entrants)
    ]
    work.session.add_all(seats)
    match = Match(game, seats, {entrant.id: entrant for entrant in entrants if isinstance(entrant, Player)}, work.now)
    work.matches[game.id] = match
    return match


def _skip_lost_numbers(work: Work, game: Game) -> None:
    """After a restore, the database would give out the numbers of the games that it has lost."""
    lost = work.session.get(Memo, memos.LAST_GAME)
    if lost and lost.details["number"] > (work.session.exec(select(func.max(Game.id))).one() or 0):
        game.id = lost.details["number"] + 1


def first_order(game: Game, player: Player) -> Order | None:
    """The standing order with which a player takes a seat. Their first mail names it."""
    return Order.ROUTINE if game.quick else player.order


def deal(work: Work, match: Match, draw_seats: bool) -> None:
    """Start the game with those who have accepted."""
    for seat in match.seats:
        if not seat.accepted:
            work.session.delete(seat)
    match.seats = [seat for seat in match.seats if seat.accepted]
    if draw_seats:
        SystemRandom().shuffle(match.seats)
    for number, seat in enumerate(match.seats):
        seat.number, seat.subject = number, None
        work.owe(match, seat)
    match.replay()
    status.begin(work, match)
