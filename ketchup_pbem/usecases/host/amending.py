"""Changing a season that has begun: a latecomer in a leaver's place, and a game that does not count."""

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING, Kind, Stage
from ketchup_pbem.store.club import Tournament
from ketchup_pbem.store.tables import Player
from ketchup_pbem.text import for_others
from ketchup_pbem.usecases.club import bulletins, entries
from ketchup_pbem.usecases.core.decisions import decision
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status
from ketchup_pbem.usecases.host import games, tournaments


@decision("substitute")
def substitute(work: Work, tournament: Tournament, leaver: Player, latecomer: Player) -> int:
    """Give the latecomer the leaver's running games and those not yet dealt. Returns how many they are."""
    seats = {match.game.id: (match, seat) for match, seat in work.seats_of(leaver, RUNNING)}  # Games are locked first.
    season = tournaments.locked(work, tournament, Stage.PLAYING)
    name = tournament.name
    if leaver.id not in season.entries or latecomer.id in season.entries:
        raise HostError(f"name someone who has been in {name}, and then someone who has not; nothing was done")
    theirs = (fixture for fixture in season.fixtures if leaver.id in fixture.players and not fixture.done)
    remaining = [fixture for fixture in theirs if fixture.game_id is None or fixture.game_id in seats]
    if not remaining:
        raise HostError(f"{leaver.name} has no game left in {name}, so nothing was done")
    entries.enter(work, season, latecomer, season.entries[leaver.id].division)
    for fixture in remaining:
        fixture.players = [latecomer.id if each == leaver.id else each for each in fixture.players]
        if fixture.game_id:
            match, seat = seats[fixture.game_id]
            games.check_has_seen_no_other_hand(match, seat, latecomer)
            games.give_seat(work, match, seat, latecomer, None)
    if season.is_in(leaver.id):
        season.entries[leaver.id].dropped = True
        work.notify(leaver, Note("club_dropped", {"name": name}), Kind.TOURNAMENT)
    notes = [Note("club_taking_over", {"name": name, "count": len(remaining)})]
    if tournament.divisions > 1:
        notes.append(Note("club_your_division", {"division": season.entries[latecomer.id].division}))
    work.notify(latecomer, bulletins.welcome(tournament, latecomer, *notes), Kind.TOURNAMENT)
    work.tournaments.add(tournament.id)
    return len(remaining)


def annul(work: Work, tournament: Tournament, match: Match, reason: str) -> None:
    """Have the game count for nothing, and tell its players why."""
    was_running = match.game.status in RUNNING
    season = tournaments.locked(work, tournament, Stage.PLAYING, Stage.FINISHED)
    counting = [
        at
        for at, each in enumerate(season.fixtures)
        if each.game_id == match.game.id and (each.result or not each.done)
    ]
    if not counting:
        raise HostError(f"game {match.game.id} is no game of {tournament.name} that counts, so nothing was done")
    strike_out(work, tournament, counting[0])
    if not (reason := for_others(reason)):
        raise HostError("give a --reason, which the players are told")
    note = Note("club_annulled", {"name": tournament.name, "game": match.game.id, "reason": reason})
    for seat, player in match.people():
        if was_running:
            work.owe(match, seat, note)
        else:
            work.notify(player, note, Kind.TOURNAMENT)
    if tournament.stage is Stage.FINISHED:
        bulletins.send_final_tables(work, season)


@decision("annul")
def strike_out(work: Work, tournament: Tournament, place_in_schedule: int) -> None:
    """That table gives no points, and is not played again. Ratings stay as they are."""
    season = tournaments.locked(work, tournament, Stage.PLAYING, Stage.FINISHED)
    for fixture in season.fixtures[place_in_schedule:][:1]:
        fixture.result = []
        if fixture.game_id and (match := work.match(fixture.game_id)).game.status in RUNNING:
            status.cancel(work, match, by_host=True)
        else:
            fixture.done = True
