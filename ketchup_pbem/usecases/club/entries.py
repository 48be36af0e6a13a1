"""Entering a tournament, and leaving it."""

from ketchup_pbem.model.states import RUNNING, Stage
from ketchup_pbem.store.club import Entry, Tournament
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club.season import LIVE, Season, load
from ketchup_pbem.usecases.core.decisions import decision
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status


def enter(work: Work, season: Season, player: Player, division: int | None = None, seed: int | None = None) -> None:
    """Add the player to an open, locked season. A newcomer to a later season starts in its lowest division."""
    division = division or max((entry.division for entry in season.entries.values()), default=1)
    entry = Entry(tournament_id=season.tournament.id, player_id=player.id, division=division, seed=seed)
    season.entries[player.id], season.players[player.id] = entry, player
    work.session.add(entry)


@decision("enter")
def sign_up(work: Work, tournament: Tournament, *players: Player) -> list[Player]:
    """Enter the players in a tournament that is open. Returns those who were not in it already."""
    season = load(work, tournament.id, lock=True)
    newcomers = {one.id: one for one in players if one.id not in season.entries and tournament.stage is Stage.OPEN}
    for player in newcomers.values():
        enter(work, season, player)
    return list(newcomers.values())


@decision("drop")
def drop(work: Work, tournament: Tournament, *players: Player) -> int | None:
    """Take the players out, and resign their running games of it, all at once. Results already played stay.

    Returns how many games were resigned, or None if a player was not in or the tournament is over.
    """
    places = [place for player in players for place in work.seats_of(player, RUNNING)]  # Games are locked first.
    season = load(work, tournament.id, lock=True)
    if not all(season.is_in(player.id) for player in players) or season.tournament.stage not in LIVE:
        return None
    for player in players:
        if season.tournament.stage is Stage.OPEN:
            work.session.delete(season.entries[player.id])
        else:
            season.entries[player.id].dropped = True
    work.tournaments.add(tournament.id)
    games = {match.game.id: match for match, _ in places if match.game.tournament_id == tournament.id}
    for game in games.values():
        status.resign(work, game, *(seat for match, seat in places if match is game))
    return len(games)
