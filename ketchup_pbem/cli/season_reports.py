"""A tournament as the host sees it."""

import shlex
from collections import defaultdict
from itertools import groupby
from typing import Any

import click
from sqlmodel import func, select

from ketchup_pbem.cli import game_reports
from ketchup_pbem.cli.screen import print_table, print_wrapped, when
from ketchup_pbem.cli.spreadsheet import print_csv
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import Stage
from ketchup_pbem.store.club import Fixture
from ketchup_pbem.store.tables import Game
from ketchup_pbem.usecases.club.scoring import Finish, duels
from ketchup_pbem.usecases.club.season import Season
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.host import tournaments

SEASON_COLUMNS = ("Tournament", "Status", "Players", "Games ended", "Running")
_LARGE_FIELD, _CROSS_COLUMNS = 30, 12
_SHOWN_KEYS = ("place", "name", "played", "points", "cards")
_SHEET_KEYS = ("place", "name", "address", "played", "points", "cards", "division", "dropped")


def describe(season: Season) -> dict[str, Any]:
    tournament = season.tournament
    return {
        "name": tournament.name,
        "status": tournament.stage.value,
        "games": sorted(fixture.game_id for fixture in season.fixtures if fixture.game_id),
        "standings": _standings(season),
        "table": tournament.table_size,
        "games_each": tournament.games,
        "at_once": tournament.at_once,
        "divisions": tournament.divisions,
        "schedule": [
            {"players": [season.players[one].address or None for one in fixture.players], "game": fixture.game_id}
            for fixture in season.fixtures
        ],
    }


def season_row(season: Season) -> tuple[object, ...]:
    ended = f"{sum(each.done for each in season.fixtures)} of {len(season.fixtures)}" if season.fixtures else ""
    players = sum(map(season.is_in, season.entries))
    return season.tournament.name, season.tournament.stage, players, ended, len(season.running())


def print_sheet(look: Work, season: Season) -> None:
    last = select(func.max(Game.ended_at)).join(Fixture).where(Fixture.tournament_id == season.tournament.id)
    ended = look.session.exec(last).one() if season.tournament.stage is Stage.FINISHED else None
    date = when(ended, look.config.service.zone)[:10]
    columns = [*map(str.capitalize, _SHEET_KEYS), "Finished"]
    print_csv(columns, ([*(row[key] for key in _SHEET_KEYS), date] for row in _standings(season)))


def print_season(look: Work, season: Season, in_full: bool = True) -> None:
    """Unless `in_full`, the tables of a large field are left out."""
    name, stage, players, ended, _ = season_row(season)
    click.echo(f"{name}: {stage}. Players: {players}." + (f" Games ended: {ended}." if ended else ""))
    if in_full or len(season.entries) <= _LARGE_FIELD:
        _print_tables(look, season)
    if stage is Stage.OPEN:
        click.echo()
        print_wrapped(_outlook(season), rest="")
        print_wrapped(f"Players can enter by writing `join {name}` to {look.config.service.address}.")


def print_fixtures(season: Season) -> None:
    def row(fixture: Fixture) -> tuple[object, ...]:
        cards = {finish.player: finish.cards for finish in (Finish(*each) for each in fixture.result)}
        players = (f"{names[one]} {cards.get(one, '')}".strip() for one in fixture.players)
        state = ("ended" if fixture.result else "void") if fixture.done else "running" if fixture.game_id else "to come"
        return fixture.game_id, state, ", ".join(players)

    def division(fixture: Fixture) -> int:
        return season.entries[fixture.players[0]].division

    names, fixtures = _short_names(season), sorted((each for each in season.fixtures if each.players), key=division)
    if not fixtures:
        click.echo("The schedule is made at the start.")
    for number, theirs in groupby(fixtures, key=division):
        if season.tournament.divisions > 1:
            click.echo(f"\nDivision {number}")
        print_table(("Game", "State", "Players"), map(row, theirs))


def _short_names(season: Season) -> dict[int, str]:
    names = game_reports.short_names([player.name for player in season.players.values()])
    return dict(zip(season.players, names, strict=True))


def print_cross(season: Season) -> None:
    """What each row's player took from each column's. A wide table comes in several blocks."""
    names = _short_names(season)
    for division, scores in season.standings().items():
        taken: dict[tuple[int, int], float] = defaultdict(float)
        for result in season.results(division):
            for one, other, points in duels(result, season.tournament.table_size or 2):
                taken[one, other] += float(points)
        for first in range(0, len(scores), _CROSS_COLUMNS):
            rivals = [score.player for score in scores[first : first + _CROSS_COLUMNS]]
            click.echo(f"\nDivision {division}" if season.tournament.divisions > 1 else "")
            rows = (
                [number, names[score.player], *(_met(taken, score.player, rival) for rival in rivals)]
                for number, score in enumerate(scores, 1)
            )
            print_table(["", "Player", *(str(first + at) for at in range(1, len(rivals) + 1))], rows)


def _met(taken: dict[tuple[int, int], float], one: int, other: int) -> str:
    return "x" if one == other else f"{round(taken[one, other], 1):g}" if (one, other) in taken else "·"


def _print_tables(look: Work, season: Season) -> None:
    if season.tournament.stage is Stage.OPEN:
        columns: tuple[str, ...] = ("Player", "Address")
        fields = ([season.players[one] for one in field] for field in tournaments.fields(season))
        tables: list[list[list[object]]] = [[[one.name, one.address] for one in field] for field in fields]
    else:
        columns, standings = ("", "Player", "Games", "Points", "Cards", ""), _standings(season)
        tables = [
            [[*(row[key] for key in _SHOWN_KEYS), "has left" if row["dropped"] else ""] for row in rows]
            for _, rows in groupby(standings, key=lambda row: row["division"])
        ]
    for division, table in enumerate(tables, 1):
        click.echo(f"\nDivision {division}" if len(tables) > 1 else "")
        print_table(columns, table)
    if running := season.running():
        click.echo()
        print_table(
            game_reports.GAME_COLUMNS, (game_reports.game_row(look, look.peek(each.game_id or 0)) for each in running)
        )


def _outlook(season: Season) -> str:
    try:
        table, games = tournaments.numbers(season)
    except HostError as error:
        return f"It cannot start yet: {error}."
    short = any(len(field) * games % table for field in tournaments.fields(season))
    plan = f"Games for each player: {games}, at tables of {table}" + (f", and a few of {table - 1}" if short else "")
    return f"{plan}. Begin with `ketchup tournament start {shlex.quote(season.tournament.name)}`."


def _standings(season: Season) -> list[dict[str, Any]]:
    return [
        {
            "place": score.place,
            "name": season.players[score.player].name,
            "address": season.players[score.player].address or None,
            "played": score.played,
            "points": int(score.points) if score.points.denominator == 1 else round(float(score.points), 3),
            "cards": score.cards,
            "division": division,
            "dropped": not season.is_in(score.player),
        }
        for division, table in season.standings().items()
        for score in table
    ]
