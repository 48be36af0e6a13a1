"""Keeping tournaments going: taking in results, and dealing each game when its players are free."""

from dataclasses import replace

from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Stage, Status
from ketchup_pbem.store.club import Fixture
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.club import bulletins
from ketchup_pbem.usecases.club.scoring import Finish
from ketchup_pbem.usecases.club.season import Season, load
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import dealing, turns


def go_on(work: Work) -> None:
    """Call once every game has been advanced. It costs nothing unless a tournament has been affected."""
    # An event may be that a player has stopped all mail. Their later tables can then be dealt without them.
    for game in {each.game for each in work.owed if each.why in (Why.END, Why.EVENT)}:
        if game and (tournament_id := work.match(game).game.tournament_id):
            work.tournaments.add(tournament_id)
    for tournament_id in sorted(work.tournaments):
        # Of two games that end at once, the second waits here and then sees the first one's result.
        _go_on(work, load(work, tournament_id, lock=True))


def take_results(work: Work) -> None:
    """Score the games that have just ended, and deal none."""
    for tournament_id in {match.game.tournament_id for match in work.matches.values() if match.game.ended_at}:
        if tournament_id:
            _take_results(work, load(work, tournament_id, lock=True))


def _go_on(work: Work, season: Season) -> None:
    ended = _take_results(work, season)
    if season.tournament.stage is not Stage.PLAYING:
        return
    while _deal_those_ready(work, season):
        ended += _take_results(work, season)  # A short game can end with nobody having been asked.
    if all(fixture.done for fixture in season.fixtures):
        season.tournament.stage = Stage.FINISHED
        bulletins.send_final_tables(work, season)
    for match in ended:
        _add_standings(work, season, match)


def _take_results(work: Work, season: Season) -> list[Match]:
    ended = []
    for fixture in season.running():
        match = work.matches.get(fixture.game_id or 0)
        if match and match.game.ended_at:
            fixture.done = True
            ended.append(match)
            if match.game.status is Status.FINISHED:
                fixture.result = [
                    list(Finish(player, cards, seat.player_id != player or _comes_last(match, seat)))
                    for player, seat, cards in zip(fixture.players, match.seats, match.position.scores, strict=True)
                ]
    return ended


def _comes_last(match: Match, seat: Seat) -> bool:
    return not match.present(seat) or seat.number in match.position.barred


def _deal_those_ready(work: Work, season: Season) -> bool:
    """Tables go on without those who have left. Returns whether any game was dealt."""
    active, busy, dealt = {player.id for player in season.active()}, season.games_running(), False
    for fixture in season.fixtures:
        players = [player for player in fixture.players if player in active]
        if fixture.game_id or fixture.done or any(busy[one] >= season.tournament.at_once for one in players):
            continue
        fixture.players = players
        if len(players) < 2:
            fixture.done, fixture.result = True, [list(Finish(player, 0)) for player in players]
        else:
            _deal(work, season, fixture)
            busy.update(players)
            dealt = True
    return dealt


def _deal(work: Work, season: Season, fixture: Fixture) -> None:
    tournament = season.tournament
    match = dealing.create(work, [season.players[one] for one in fixture.players], dealing.Terms(**tournament.terms))
    match.game.tournament_id, match.tournament, fixture.game_id = tournament.id, tournament.name, match.game.id
    dealing.deal(work, match, draw_seats=False)
    begun = [each for each in season.fixtures if each.game_id or each.done]
    for seat, player in match.people():
        number = sum(player.id in each.players for each in begun)
        total = sum(player.id in each.players for each in season.fixtures)
        work.owe(match, seat, Note("club_game", {"name": tournament.name, "number": number, "total": total}))
        has_played = any(each.game_id and each is not fixture and player.id in each.players for each in begun)
        if tournament.divisions > 1 and not has_played:
            work.owe(match, seat, Note("club_your_division", {"division": season.entries[player.id].division}))
    turns.advance(work, match)


def _add_standings(work: Work, season: Season, match: Match) -> None:
    tables = season.standings()
    for seat, player in match.people():
        if entry := season.entries.get(player.id):
            section = bulletins.table(season, tables, entry.division, player, bulletins.ROWS_IN_BRIEF)
            lines = []
            if match.game.status is Status.CANCELLED:
                lines.append(Note("club_void"))
            elif _comes_last(match, seat):
                lines.append(Note("club_last_place"))
            work.owe(match, seat, sections=(replace(section, lines=lines, below=True),))
