"""`tournament`: a season, from its entries to its final table."""

from pathlib import Path
from typing import Any

import click

from ketchup_pbem.cli import games as single_games
from ketchup_pbem.cli import season_reports, wiring
from ketchup_pbem.cli.player_files import read_people
from ketchup_pbem.cli.screen import json_option, print_json, print_table
from ketchup_pbem.cli.spreadsheet import csv_option, one_format
from ketchup_pbem.errors import HostError
from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.model.commands import Join, Leave
from ketchup_pbem.model.states import Stage
from ketchup_pbem.usecases.club import schedule
from ketchup_pbem.usecases.club.season import Season, in_stage, key_of, load
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting, tournaments
from ketchup_pbem.usecases.office import Office

_name = click.argument("name")
_entrants = click.argument("written", nargs=-1, metavar="[PLAYER]...")
_file = click.option("--players", "file", type=click.Path(path_type=Path), metavar="FILE", help="A list, or a CSV.")
_table = click.option("--table", type=click.IntRange(2, 5), metavar="2..5", help="Players at a table. Usually 4.")
_games = click.option(
    "--games", type=click.IntRange(1, schedule.MOST_GAMES), metavar="N", help="Games for each player. Usually 3 to 5."
)
_divisions = click.option("--divisions", type=click.IntRange(1, 1000), metavar="N", help="Split the field by rating.")
_FROM_NEW = ("remind", "deadline", "first_to", "quick", "language")


@click.group()
def tournament() -> None:
    """Run a season: the games are dealt, scored and announced by themselves.

    Example: ketchup tournament new Winter --players club.csv --table 4 --games 4
    """


@tournament.command()
@_name
@_entrants
@_file
@_table
@_games
@click.option(
    "--at-once", type=click.IntRange(1, 100), default=2, metavar="N", help="Most games running for one player."
)
@_divisions
@json_option
def new(
    name: str,
    written: tuple[str, ...],
    file: Path | None,
    table: int | None,
    games: int | None,
    at_once: int,
    divisions: int | None,
    as_json: bool,
    language: str | None,
    **terms: Any,
) -> None:
    """Open a tournament. Those you enter are told how to leave, and others can reply `join NAME`.

    Example: ketchup tournament new Winter "Ann <ann@example.org>" bob@example.org --table 2 --quick
    """
    persons, remarks = _persons(written, file)
    language = None if language is None else people.checked_language(language)
    office = wiring.open_office()
    with wiring.changing(office) as work:
        chosen = Terms.of(work.config.games, **terms)
        season = tournaments.create(work, name, chosen, table, games, at_once, divisions or 1)
        _check_typeable(season.tournament.name)
        tournaments.add(work, season, persons, language)
    _report(office, season, as_json, remarks)


new.params[-1:-1] = [option for option in single_games.new.params if option.name in _FROM_NEW]


@tournament.command()
@_name
@_entrants
@_file
@json_option
def add(name: str, written: tuple[str, ...], file: Path | None, as_json: bool) -> None:
    """Enter more players, until the start.

    Example: ketchup tournament add Winter "Cy <cy@example.org>"
    """
    persons, remarks = _persons(written, file)
    if not persons:
        raise HostError("name a player, or a file that lists some with --players")
    office = wiring.open_office()
    with wiring.changing(office) as work:
        season = tournaments.locked(work, name, Stage.OPEN)
        tournaments.add(work, season, persons)
    _report(office, season, as_json, remarks)


@tournament.command()
@_name
@click.argument("written", nargs=-1, required=True, metavar="PLAYER...")
def drop(name: str, written: tuple[str, ...]) -> None:
    """Take players out. They resign their running games, their results stay, and their tables go on without them.

    Example: ketchup tournament drop Winter Cy
    """
    lines = []
    with wiring.changing() as work:
        for player in [people.lookup(work, each) for each in written]:
            resigned = tournaments.drop(work, name, player)
            lines.append(f"Dropped {player.name}." + f" Games resigned: {resigned}." * bool(resigned))
    click.echo("\n".join(lines))


@tournament.command()
@_name
@_table
@_games
@_divisions
@json_option
def start(name: str, table: int | None, games: int | None, divisions: int | None, as_json: bool) -> None:
    """Make the schedule and deal the first games. The options replace those given before.

    Example: ketchup tournament start Winter
    """
    office = wiring.open_office()
    with wiring.changing(office) as work:
        season = tournaments.locked(work, name, Stage.OPEN)
        absent = tournaments.start(work, season, table, games, divisions)
    _report(office, season, as_json, [f"{player.name} gets no mail, and was left out." for player in absent])


@tournament.command()
@_name
@json_option
@csv_option
def show(name: str, as_json: bool, as_csv: bool) -> None:
    """Show the standings, and whom each running game waits for.

    Example: ketchup tournament show Winter --csv
    """
    one_format(as_json, as_csv)
    with wiring.open_office().look() as look:
        season = load(look, tournaments.find(look, name).id)
        if as_json:
            print_json(season_reports.describe(season))
        elif as_csv:
            season_reports.print_sheet(look, season)
        else:
            season_reports.print_season(look, season)


@tournament.command("list")
@json_option
def list_tournaments(as_json: bool) -> None:
    """List the tournaments.

    Example: ketchup tournament list
    """
    with wiring.open_office().look() as look:
        seasons = [load(look, each.id) for each in reversed(in_stage(look, *Stage))]
    if as_json:
        print_json([season_reports.describe(season) for season in seasons])
    else:
        empty = "No tournaments yet. Open one with `ketchup tournament new`."
        print_table(season_reports.SEASON_COLUMNS, map(season_reports.season_row, seasons), empty)


@tournament.command()
@_name
def cancel(name: str) -> None:
    """End a tournament and its running games, with no winner. The players are told.

    Example: ketchup tournament cancel Winter
    """
    with wiring.changing() as work:
        season = tournaments.cancel(work, name)
    click.echo(f"{season.tournament.name} is cancelled.")


@tournament.command("next")
@_name
@click.argument("new_name", required=False)
@json_option
def follow(name: str, new_name: str | None, as_json: bool) -> None:
    """Open the following season, with the same players and settings. Divisions swap their top and bottom.

    Example: ketchup tournament next Winter Spring
    """
    office = wiring.open_office()
    with wiring.changing(office) as work:
        season = tournaments.follow(work, name, new_name)
        _check_typeable(season.tournament.name)
    _report(office, season, as_json, [])


def _persons(written: tuple[str, ...], file: Path | None) -> tuple[list[people.Person], list[str]]:
    """Those named and those in the file, with a remark for each name that had to be changed."""
    if any(map(people.bot_level, written)):
        raise HostError("bots do not play in tournaments; some tables are made smaller instead")
    listed, remarks = read_people(file) if file else ([], [])
    return [*map(starting.parse_player, written), *listed], remarks


def _report(office: Office, season: Season, as_json: bool, remarks: list[str]) -> None:
    for remark in remarks:
        click.echo(remark, err=as_json)
    with office.look() as look:
        season = load(look, season.tournament.id)
        if as_json:
            print_json(season_reports.describe(season))
        else:
            season_reports.print_season(look, season, in_full=False)


def _check_typeable(name: str) -> None:
    for verb in ("join", "leave"):
        read = parse_line(f"{verb} {name}")
        if not isinstance(read, Join | Leave) or key_of(read.tournament) != key_of(name):
            raise HostError(f'a player\'s "{verb} {name}" would not be understood; choose a shorter or plainer name')
