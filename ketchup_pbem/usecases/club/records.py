"""One player's record over all their finished games."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import aliased
from sqlmodel import col

from ketchup_pbem import engine
from ketchup_pbem.model.board import BotName
from ketchup_pbem.model.states import Status
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.usecases.core.match import Match, cards_of
from ketchup_pbem.usecases.core.work import Work


class BestTurn(NamedTuple):
    points: int
    cards: engine.Cards
    game: int


class Care(NamedTuple):
    given_away: float
    at_stake: float


@dataclass
class Record:
    games: int = 0
    wins: int = 0  # Shared ones too
    shared: int = 0
    points: int = 0
    best: BestTurn | None = None
    care: list[Care] = field(default_factory=list)  # In each game that has been judged, oldest first
    # By name and id, the games in which the player came "ahead" of that opponent, "level" or "behind".
    against: dict[tuple[str, int | None], Counter[str]] = field(default_factory=dict)


class _Place(NamedTuple):
    game: int
    moves: str
    player_id: int | None
    name: str | None
    bot: str | None
    given_away: float
    at_stake: float
    cannot_win: bool


def of(work: Work, player: Player) -> Record:
    """A game counts for whoever held the seat at its end."""
    record = Record()
    for places in _finished_games(work, player):
        _add_game(record, places, player)
    return record


def needs_an_even_game(work: Work, player: Player) -> bool:
    """Whether the player has lost twice to a bot, and has never tried the one that adapts."""
    bots = {name.level: games for (name, _), games in of(work, player).against.items() if isinstance(name, BotName)}
    return "even" not in bots and sum(games["behind"] for games in bots.values()) >= 2


def tally(work: Work, match: Match, from_games: int = 0) -> tuple[tuple[str, int], ...]:
    """How often each of these players has won among just these, the most first. Empty below `from_games`."""
    seats = {(seat.player_id, seat.bot): name for seat, name in zip(match.seats, match.names(), strict=True)}
    company = Counter((seat.player_id, seat.bot) for seat in match.seats)
    games = _finished_games(work, match.people()[0][1])
    theirs = [places for places in games if Counter((each.player_id, each.bot) for each in places) == company]
    wins = Counter(dict.fromkeys(seats.values(), 0))
    for places in theirs:
        merits = _merits(places)
        won = (place for place, merit in zip(places, merits, strict=True) if merit == max(merits))
        wins.update(seats[place.player_id, place.bot] for place in won)
    return tuple(wins.most_common()) if len(theirs) >= from_games else ()


def _finished_games(work: Work, player: Player) -> Iterator[list[_Place]]:
    """The places of each game that the player finished, by one query."""
    mine = aliased(Seat)
    cannot_win = col(Seat.resigned) | (col(Game.tournament_id).is_not(None) & ~col(Seat.has_chosen))
    columns = (Game.id, Game.moves, Seat.player_id, Player.name, Seat.bot, Seat.given_away, Seat.at_stake)
    query = (
        select(*map(col, columns), cannot_win)
        .select_from(mine)
        .join(Game, col(Game.id) == mine.game_id)
        .join(Seat, col(Seat.game_id) == Game.id)
        .outerjoin(Player, col(Player.id) == Seat.player_id)
        .where(col(mine.player_id) == player.id, col(Game.status) == Status.FINISHED)
        .order_by(col(Game.ended_at), col(Game.id), col(Seat.number))
    )
    for _, places in groupby(map(_Place._make, work.session.execute(query)), key=lambda place: place.game):
        yield list(places)


def _collected(places: list[_Place]) -> Iterator[tuple[int, int, engine.Cards]]:
    """The seat, points and cards of each move. They follow from the moves alone, so no hand is dealt."""
    rows: engine.Rows = (0,) * len(engine.VALUES)
    for number, cards in enumerate(map(cards_of, places[0].moves.split())):
        rows, sets = engine.lay(rows, cards)
        yield number % len(places), sum(sets), cards


def _merits(places: list[_Place]) -> list[tuple[bool, int]]:
    """For each seat, whether it played to the end, and its score."""
    scores = [0] * len(places)
    for seat, points, _ in _collected(places):
        scores[seat] += points
    return [(not place.cannot_win, score) for place, score in zip(places, scores, strict=True)]


def _add_game(record: Record, places: list[_Place], player: Player) -> None:
    me, merits = [place.player_id for place in places].index(player.id), _merits(places)
    for seat, points, cards in _collected(places):
        if seat == me and points > (record.best.points if record.best else 0):
            record.best = BestTurn(points, cards, places[0].game)
    won = merits[me] == max(merits) and not places[me].cannot_win
    if places[me].at_stake:
        record.care.append(Care(places[me].given_away, places[me].at_stake))
    record.games += 1
    record.points += merits[me][1]
    record.wins += won
    record.shared += won and merits.count(merits[me]) > 1
    for place, merit in zip(places, merits, strict=True):
        if place.player_id != player.id:
            outcome = "ahead" if merits[me] > merit else "behind" if merits[me] < merit else "level"
            record.against.setdefault((place.name or BotName.of(place.bot), place.player_id), Counter())[outcome] += 1
