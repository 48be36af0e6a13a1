"""Ratings, by openskill's Plackett-Luce model."""

from sqlmodel import col, or_, select

from ketchup_pbem import engine
from ketchup_pbem.outgoing import Rating
from ketchup_pbem.outgoing.story import places
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.people import played_with
from ketchup_pbem.usecases.core.work import Work


def shown(player: Player) -> int:
    """The rating that people see. Everyone starts at 1000."""
    return round(player.mu * 40)


def rate(work: Work, match: Match) -> None:
    """Update the ratings of the people in a finished game, unless it is unrated."""
    game, people = match.game, sorted(match.people(), key=lambda each: each[1].id)
    irregular = game.host_deck or game.host_moved or game.first_to or game.undone_at
    if not work.config.service.ratings or irregular or len(people) < 2:
        return
    from openskill.models import PlackettLuce

    work.session.flush()
    for _, player in people:  # Another of their games may be ending at this moment.
        work.session.refresh(player, with_for_update={"key_share": True})
    model, place = PlackettLuce(), places(engine.view(match.position, 0))
    teams = [[model.rating(player.mu, player.sigma)] for _, player in people]
    rated = model.rate(teams, ranks=[float(place[seat.number]) for seat, _ in people])
    for (seat, player), (rating,) in zip(people, rated, strict=True):
        seat.rating_before = shown(player)
        player.mu, player.sigma, player.rated_games = rating.mu, rating.sigma, player.rated_games + 1
        seat.rating_after = shown(player)


def table(work: Work, around: Player | None = None) -> list[Rating]:
    """Best first: everyone who is rated, or one player and the people they have played with."""
    query = select(Player).where(Player.address != "").order_by(col(Player.mu).desc(), col(Player.id))
    if around:
        query = query.where(or_(Player.id == around.id, col(Player.id).in_(played_with(around))))
    else:
        query = query.where(Player.rated_games > 0)
    return [Rating(player.name, shown(player), player.rated_games) for player in work.session.exec(query)]
