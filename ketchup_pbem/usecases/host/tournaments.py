"""What a host can do to a tournament."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import timedelta
from itertools import islice

from sqlmodel import col, select

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING, Kind, Stage
from ketchup_pbem.store.club import Fixture, Tournament
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.text import for_others, one_line
from ketchup_pbem.usecases.club import bulletins, entries, schedule, scoring
from ketchup_pbem.usecases.club.season import LIVE, Season, key_of, load, named
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.decisions import decision
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting
from ketchup_pbem.usecases.host.enrolling import Roll

NAME_LENGTH = 40
USUAL_ABSENCE = timedelta(weeks=1)
_TYPEABLE_NAME = re.compile(r"[^\W_](?:[\w '’&/-]*[^\W_])?")
_LAST_NUMBER = re.compile(r"\d+$")


def find(work: Work, name: str) -> Tournament:
    if tournament := named(work, name):
        return tournament
    raise HostError(f"there is no tournament {one_line(name, 60)!r}; `ketchup tournament list` lists them")


def create(
    work: Work, name: str, terms: Terms, table: int | None, games: int | None, at_once: int, divisions: int
) -> Season:
    name = for_others(name)
    if len(name) > NAME_LENGTH or not _TYPEABLE_NAME.fullmatch(name):
        raise HostError(
            f"{one_line(name, 60)!r} cannot name a tournament, since players must type it; "
            f"the name comes first, in up to {NAME_LENGTH} letters, digits, spaces and ' & / -"
        )
    lock_people(work.session)
    if other := named(work, name):
        raise HostError(f"there is a tournament {other.name} already; choose another name")
    tournament = Tournament(
        name=name,
        key=key_of(name),
        table_size=table,
        games=games,
        at_once=at_once,
        divisions=divisions,
        terms=asdict(terms),
    )
    work.session.add(tournament)
    work.session.flush()
    return Season(tournament, {}, {}, [])


def locked(work: Work, tournament: Tournament, *stages: Stage) -> Season:
    season = load(work, tournament.id, lock=True)
    if tournament.stage not in stages:
        raise HostError(f"{tournament.name} is {tournament.stage}, not {' or '.join(stages)}, so nothing was done")
    return season


def how_to_substitute(name: str) -> str:
    return f"`ketchup tournament substitute {shlex.quote(name)} OLD NEW` gives a latecomer a place"


def member(work: Work, name: str, written: str) -> Player:
    """The player that the host means, who may be named as the tournament's lists name them."""
    return people.lookup(work, written, load(work, find(work, name).id).players.values())


def add(work: Work, tournament: Tournament, persons: Sequence[Person], language: str | None = None) -> None:
    """Enter these players, and tell each how to leave. Those who are in already are passed over."""
    if tournament.stage is Stage.PLAYING:
        raise HostError(f"{tournament.name} has begun, so nothing was done; {how_to_substitute(tournament.name)}")
    locked(work, tournament, Stage.OPEN)
    roll = Roll(work, (one.address for one in persons if one.address))
    players = [starting.player_for(work, replace(one, language=one.language or language), roll) for one in persons]
    work.session.flush()
    for player in entries.sign_up(work, tournament, *players):
        bulletins.send_entered(work, tournament, player)


def drop(work: Work, name: str, players: Sequence[Player]) -> int:
    """Returns how many running games were resigned."""
    tournament = find(work, name)
    resigned = entries.drop(work, tournament, *players)
    if resigned is None:
        season = locked(work, tournament, *LIVE)
        stranger = next(player for player in players if not season.is_in(player.id))
        raise HostError(f"{stranger.name} is not in {tournament.name}, so nothing was done")
    for player in players:
        work.notify(player, Note("club_dropped", {"name": tournament.name}), Kind.TOURNAMENT)
    return resigned


@decision("place")
def place(work: Work, tournament: Tournament, division: int, *players: Player) -> None:
    season = locked(work, tournament, Stage.OPEN)
    if division > tournament.divisions:
        raise HostError(
            f"{tournament.name} has no division {division}; it was opened with --divisions {tournament.divisions}"
        )
    for player in players:
        if not season.is_in(player.id):
            raise HostError(f"{player.name} is not in {tournament.name}; enter them with `ketchup tournament add`")
        season.entries[player.id].division, season.entries[player.id].placed = division, True


def fields(season: Season) -> list[list[int]]:
    """The players of each division: those whom the host has placed, and the rest by last season's results or rating."""

    def rank(player: Player) -> tuple[bool, int, float]:
        seed = season.entries[player.id].seed
        return seed is None, seed or 0, -player.mu

    ranked = [season.entries[player.id] for player in sorted(season.active(), key=rank)]
    divisions: list[list[int]] = [[] for _ in range(season.tournament.divisions)]
    for entry in (entry for entry in ranked if entry.placed):
        divisions[min(entry.division, len(divisions)) - 1].append(entry.player_id)
    others = (entry.player_id for entry in ranked if not entry.placed)
    size, left_over = divmod(len(ranked), len(divisions))
    for number, field in enumerate(divisions):
        places = size + 1 if number < left_over else size  # The upper divisions take those left over.
        field += islice(others, max(0, places - len(field)))
    return divisions


def numbers(season: Season) -> tuple[int, int]:
    """The size of a table, and each player's games. Raises HostError, naming numbers that work, if these cannot."""
    tournament, sizes = season.tournament, [len(field) for field in fields(season)]
    if min(sizes) < 2:
        remedy = "add players" + ", or lower --divisions" * (len(sizes) > 1)
        raise HostError(f"{tournament.name} needs at least {2 * len(sizes)} players, and has {sum(sizes)}; {remedy}")
    table = tournament.table_size or schedule.usual_table(min(sizes))
    games = tournament.games or schedule.usual_games(table)
    for size in sizes:
        if schedule.table_sizes(size, table, games) is None:
            others = " or ".join(f"--table {one} --games {each}" for one, each in schedule.nearby(sizes, table, games))
            raise HostError(f"{size} players cannot play --games {games} at --table {table}; try {others}")
    return table, games


@decision("start")
def start(work: Work, tournament: Tournament, table: int | None, games: int | None, count: int | None) -> list[Player]:
    """Make the schedule, with any numbers given in place of the tournament's. `count` is that of the divisions.

    The first games are dealt when the work ends. Returns those who were left out, since they get no mail.
    """
    season = locked(work, tournament, Stage.OPEN)
    tournament.table_size, tournament.games = table or tournament.table_size, games or tournament.games
    tournament.divisions = count or tournament.divisions
    tournament.table_size, tournament.games = table, games = numbers(season)
    divisions = fields(season)
    absent = [player for player in season.players.values() if not player.gets_mail]
    for player in absent:
        work.session.delete(season.entries.pop(player.id))
    for number, field in enumerate(divisions, 1):
        for player_id in field:
            season.entries[player_id].division = number
        for seats in schedule.make_schedule(len(field), table, games):
            work.session.add(Fixture(tournament_id=tournament.id, players=[field[each] for each in seats]))
    tournament.stage = Stage.PLAYING
    work.tournaments.add(tournament.id)
    return absent


@decision("cancel season")
def cancel(work: Work, tournament: Tournament) -> None:
    """End the tournament and its running games, with no winner."""
    for fixture in load(work, tournament.id).running():  # Games are locked before tournaments.
        work.match(fixture.game_id or 0)
    season = locked(work, tournament, *LIVE)
    tournament.stage = Stage.CANCELLED
    note, told = Note("club_cancelled", {"name": tournament.name}), set()
    for fixture in season.running():
        match = work.match(fixture.game_id or 0)
        if match.game.status in RUNNING:
            status.cancel(work, match, by_host=True)
            for seat, player in match.people():
                work.owe(match, seat, note)
                told.add(player.id)
    for player in season.active():
        if player.id not in told:
            work.notify(player, note, Kind.TOURNAMENT)


def follow(work: Work, name: str, new_name: str | None) -> tuple[Season, list[Player]]:
    """Open the next season, with the same settings and those who are still in. Also returns who never played."""
    last = load(work, find(work, name).id)
    old = last.tournament
    if old.stage in LIVE:
        raise HostError(f"{old.name} is not over; wait for its last game, or use `ketchup tournament cancel`")
    new_name = new_name or _next_name(old.name)
    terms = Terms(**{"away_allowed": int(USUAL_ABSENCE.total_seconds()), **old.terms})
    season = create(work, new_name, terms, old.table_size, old.games, old.at_once, old.divisions)
    if old.stage is Stage.FINISHED:
        places = last.movers()
    else:
        places = {score.player: division for division, table in last.standings().items() for score in table}
    idle = _never_played(work, last)
    for player in idle:
        work.notify(player, Note("club_left_out", {"name": season.tournament.name}), Kind.TOURNAMENT)
    active = {player.id: player for player in last.active() if player not in idle}
    for seed, (player_id, division) in enumerate(places.items()):
        if player_id in active:
            entries.enter(work, season, active[player_id], division, seed if last.fixtures else None)
            bulletins.send_entered(work, season.tournament, active[player_id])
    return season, idle


def _never_played(work: Work, season: Season) -> list[Player]:
    """Those who came last in a game for choosing no move, and neither moved nor resigned in any."""
    took_part = col(Seat.has_chosen) | col(Seat.resigned)
    seats = select(Seat.player_id).join(Game).where(Game.tournament_id == season.tournament.id, took_part)
    finishes = (scoring.Finish(*finish) for fixture in season.fixtures for finish in fixture.result)
    idle = {finish.player for finish in finishes if finish.gave_up} - set(work.session.exec(seats))
    return [player for player in season.active() if player.id in idle]


def _next_name(name: str) -> str:
    """Winter is followed by Winter 2, and Cup 2027 by Cup 2028."""
    if "/" in name or not _LAST_NUMBER.search(name):
        return f"{name} 2"
    return _LAST_NUMBER.sub(lambda number: str(int(number[0]) + 1), name)
