"""Entering a tournament, and leaving the club's lists."""

from sqlmodel import col, delete, or_, select, update

from ketchup_pbem.store.club import Entry, Seeker, Watcher
from ketchup_pbem.store.states import RUNNING, Kind, Stage
from ketchup_pbem.store.tables import ERASABLE_LETTER, Event, Letter, Player
from ketchup_pbem.usecases.club.season import LIVE, Season, entered_by, load
from ketchup_pbem.usecases.core.events import Happened
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status

_LISTS = (Kind.STANDINGS, "players")  # Kinds of letter that may name anyone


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


def forget(work: Work, player: Player) -> None:
    """Take the player, already renamed, off every list. Their results stay, since the others' points rest on them."""
    for tournament in entered_by(work, player, *LIVE):
        drop(work, tournament.id, player)
    watched = select(Watcher.game_id).where(Watcher.player_id == player.id)
    arrivals = select(Event).where(col(Event.game_id).in_(watched), Event.kind == Happened.WATCHING)
    for event in work.session.exec(arrivals):
        if event.details["spectator"] == player.id:
            event.details = {**event.details, "name": player.name}
    # Standings name them in mail that is about none of their games.
    seasons = select(Entry.tournament_id).where(Entry.player_id == player.id)
    rivals = select(Entry.player_id).where(col(Entry.tournament_id).in_(seasons))
    naming = or_(col(Letter.player_id).in_(rivals), col(Letter.game_id).in_(watched), col(Letter.kind).in_(_LISTS))
    work.session.exec(update(Letter).where(ERASABLE_LETTER, naming).values(raw=None))
    for table in (Seeker, Watcher):
        work.session.exec(delete(table).where(col(table.player_id) == player.id))
    player.listed = False
