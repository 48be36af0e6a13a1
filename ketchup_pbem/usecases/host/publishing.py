"""The one gate for all that the club's pages show. A name passes only if its owner has agreed to be listed."""

from sqlmodel import col, func, select

from ketchup_pbem.model import site_facts
from ketchup_pbem.model.states import Stage, Status
from ketchup_pbem.model.story import places
from ketchup_pbem.store.club import Fixture
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.usecases.club.season import Season, in_stage, load
from ketchup_pbem.usecases.core.showing import board
from ketchup_pbem.usecases.core.work import Work


def seasons(work: Work) -> list[site_facts.Season]:
    return [_season(load(work, each.id)) for each in in_stage(work, Stage.PLAYING, Stage.FINISHED)]


def _season(season: Season) -> site_facts.Season:
    names = {player.id: _name(player) for player in season.players.values()}
    divisions = [
        [site_facts.Placing(row.place, names[row.player], row.played, float(row.points), row.cards) for row in table]
        for table in season.standings().values()
    ]
    return site_facts.Season(season.tournament.name, season.tournament.stage is Stage.FINISHED, divisions)


def careers(work: Work) -> list[site_facts.Career]:
    if not work.config.service.ratings:
        return []
    steps = (
        select(Player, Game, Seat)
        .join(Seat, func.coalesce(Seat.rated_id, Seat.player_id) == Player.id)
        .join(Game, col(Game.id) == Seat.game_id)
        .where(col(Player.listed), col(Seat.rating_after).is_not(None))
        .order_by(col(Game.ended_at), col(Game.id))
    )
    found: dict[int, site_facts.Career] = {}
    for player, game, seat in work.session.exec(steps):
        if name := _name(player):
            career = found.setdefault(player.id, site_facts.Career(name, [(game.created_at, seat.rating_before or 0)]))
            career.ratings.append((game.ended_at or game.waiting_since, seat.rating_after or 0))
    return sorted(found.values(), key=lambda career: -career.ratings[-1][1])


def replays(work: Work) -> list[site_facts.Replay]:
    """Of every finished game, the latest first."""
    finished = select(Game.id).where(Game.status == Status.FINISHED)
    annulled = {each.game_id for each in work.session.exec(select(Fixture).filter_by(done=True)) if not each.result}
    found = []
    for game_id in work.session.exec(finished.order_by(col(Game.ended_at).desc(), col(Game.id).desc())).all():
        match = work.peek(game_id)
        game, view = match.game, board(work, match, None).view
        # A seat that changed hands is left nameless, since its moves are not all one player's.
        names = tuple(
            None if seat.former_players else _name(player) if (player := match.player(seat)) else name
            for seat, name in zip(match.seats, match.names(), strict=True)
        )
        ended, tournament = game.ended_at or game.waiting_since, match.tournament
        placed = tuple(places(view))
        found.append(site_facts.Replay(game.id, ended, names, placed, view.turns, tournament, game.id in annulled))
    return found


def _name(player: Player) -> str | None:
    return player.name if player.listed and not player.blocked else None
