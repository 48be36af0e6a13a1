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


def drop(work: Work, tournament_id: int, player: Player) -> int | None:
    """Take the player out, and resign their running games of it. Results already played stay.

    Returns how many games were resigned, or None if the player was not in or the tournament is over.
    """
    work.seats_of(player, RUNNING)  # Games are locked before tournaments, as when a game ends.
    season = load(work, tournament_id, lock=True)
    if not season.is_in(player.id) or season.tournament.stage not in LIVE:
        return None
    if season.tournament.stage is Stage.OPEN:
        work.session.delete(season.entries[player.id])
        return 0
    season.entries[player.id].dropped = True
    work.tournaments.add(tournament_id)
    places = [each for each in work.seats_of(player, RUNNING) if each[0].game.tournament_id == tournament_id]
    for match, seat in places:
        status.resign(work, match, seat)
    return len(places)
