"""Entering a tournament, and leaving it."""

from ketchup_pbem.model.states import RUNNING, Stage
from ketchup_pbem.store.club import Entry
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club.season import LIVE, Season, load
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status


def enter(work: Work, season: Season, player: Player, division: int | None = None, seed: int | None = None) -> None:
    """Add the player to an open, locked season. A newcomer to a later season starts in its lowest division."""
    division = division or max((entry.division for entry in season.entries.values()), default=1)
    entry = Entry(tournament_id=season.tournament.id, player_id=player.id, division=division, seed=seed)
    season.entries[player.id], season.players[player.id] = entry, player
    work.session.add(entry)


def drop(work: Work, tournament_id: int, *players: Player) -> int | None:
    """Take the players out, and resign their running games of it, all at once. Results already played stay.

    Returns how many games were resigned, or None if a player was not in or the tournament is over.
    """
    places = [place for player in players for place in work.seats_of(player, RUNNING)]  # Games are locked first.
    season = load(work, tournament_id, lock=True)
    if not all(season.is_in(player.id) for player in players) or season.tournament.stage not in LIVE:
        return None
    for player in players:
        if season.tournament.stage is Stage.OPEN:
            work.session.delete(season.entries[player.id])
        else:
            season.entries[player.id].dropped = True
    work.tournaments.add(tournament_id)
    games = {match.game.id: match for match, _ in places if match.game.tournament_id == tournament_id}
    for game in games.values():
        status.resign(work, game, *(seat for match, seat in places if match is game))
    return len(games)
