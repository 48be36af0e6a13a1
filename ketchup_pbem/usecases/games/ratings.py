"""Ratings, by openskill's Plackett-Luce model."""

from collections import Counter

from sqlmodel import col, or_, select

from ketchup_pbem import engine
from ketchup_pbem.model.board import Rating
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.story import places
from ketchup_pbem.store.tables import Event, Player, Seat
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.people import played_with
from ketchup_pbem.usecases.core.work import Work


def shown(player: Player) -> int:
    """The rating that people see. Everyone starts at 1000."""
    return round(player.mu * 40)


def rate(work: Work, match: Match) -> None:
    """Update the ratings of the people in a finished game, unless it is unrated."""
    game = match.game
    irregular = game.host_deck or game.host_moved or game.first_to or game.undone_at
    if not work.config.service.ratings or irregular:
        return
    people = [(seat, player) for seat in match.seats if (player := _main_player(work, match, seat))]
    people.sort(key=lambda each: each[1].id)
    if len(people) < 2:
        return
    from openskill.models import PlackettLuce

    work.session.flush()
    for _, player in people:  # Another of their games may be ending at this moment.
        work.session.refresh(player, with_for_update={"key_share": True})
    model, place = PlackettLuce(), places(engine.view(match.position, 0))
    teams = [[model.rating(player.mu, player.sigma)] for _, player in people]
    rated = model.rate(teams, ranks=[float(place[seat.number]) for seat, _ in people])
    for (seat, player), (rating,) in zip(people, rated, strict=True):
        seat.rated_id, seat.rating_before = player.id, shown(player)
        player.mu, player.sigma, player.rated_games = rating.mu, rating.sigma, player.rated_games + 1
        seat.rating_after = shown(player)


def _main_player(work: Work, match: Match, seat: Seat) -> Player | None:
    """Who had the seat for most of its moves; of equals, the later. None if that was a bot."""
    if not seat.former_players:
        return match.player(seat)
    moves = select(Event.player_id).where(Event.game_id == match.game.id, Event.kind == Happened.MOVE)
    holders = Counter(work.session.exec(moves.where(Event.seat == seat.number).order_by(col(Event.number).desc())))
    main = max(holders, key=holders.__getitem__, default=seat.player_id)
    return work.session.get_one(Player, main) if main else None


def table(work: Work, around: Player | None = None) -> list[Rating]:
    """Best first: everyone who is rated, or one player and the people they have played with."""
    query = select(Player).where(Player.address != "").order_by(col(Player.mu).desc(), col(Player.id))
    if around:
        query = query.where(or_(Player.id == around.id, col(Player.id).in_(played_with(around))))
    else:
        query = query.where(Player.rated_games > 0)
    return [Rating(player.name, shown(player), player.rated_games) for player in work.session.exec(query)]
