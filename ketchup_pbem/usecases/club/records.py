"""One player's record over all their finished games."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import aliased
from sqlmodel import col

from ketchup_pbem import engine
from ketchup_pbem.model.states import Status
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.usecases.core.match import BOT_NAMES, cards_of
from ketchup_pbem.usecases.core.work import Work


class BestTurn(NamedTuple):
    points: int
    cards: engine.Cards
    game: int


@dataclass
class Record:
    games: int = 0
    wins: int = 0  # Shared ones too
    shared: int = 0
    points: int = 0
    best: BestTurn | None = None
    # By name and id, the games in which the player came "ahead" of that opponent, "level" or "behind".
    against: dict[tuple[str, int | None], Counter[str]] = field(default_factory=dict)


class _Place(NamedTuple):
    game: int
    moves: str
    player_id: int | None
    name: str | None
    bot: str | None
    resigned: bool


def of(work: Work, player: Player) -> Record:
    """One query. A game counts for whoever held the seat at its end."""
    mine = aliased(Seat)
    columns = (Game.id, Game.moves, Seat.player_id, Player.name, Seat.bot, Seat.resigned)
    query = (
        select(*map(col, columns))
        .select_from(mine)
        .join(Game, col(Game.id) == mine.game_id)
        .join(Seat, col(Seat.game_id) == Game.id)
        .outerjoin(Player, col(Player.id) == Seat.player_id)
        .where(col(mine.player_id) == player.id, col(Game.status) == Status.FINISHED)
        .order_by(col(Game.id), col(Seat.number))
    )
    record = Record()
    for _, places in groupby(map(_Place._make, work.session.execute(query)), key=lambda place: place.game):
        _add_game(record, list(places), player)
    return record


def _add_game(record: Record, places: list[_Place], player: Player) -> None:
    """The scores follow from the moves alone, so no hand is dealt."""
    me = [place.player_id for place in places].index(player.id)
    scores = [0] * len(places)
    rows: engine.Rows = (0,) * len(engine.VALUES)
    for number, cards in enumerate(map(cards_of, places[0].moves.split())):
        rows, sets = engine.lay(rows, cards)
        seat, points = number % len(places), sum(sets)
        scores[seat] += points
        if seat == me and points > (record.best.points if record.best else 0):
            record.best = BestTurn(points, cards, places[0].game)
    merits = [(not place.resigned, score) for place, score in zip(places, scores, strict=True)]
    won = merits[me] == max(merits)
    record.games += 1
    record.points += scores[me]
    record.wins += won
    record.shared += won and merits.count(merits[me]) > 1
    for place, merit in zip(places, merits, strict=True):
        if place.player_id != player.id:
            outcome = "ahead" if merits[me] > merit else "behind" if merits[me] < merit else "level"
            record.against.setdefault((place.name or BOT_NAMES[place.bot], place.player_id), Counter())[outcome] += 1
