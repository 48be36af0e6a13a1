"""`tournament`: a season, from its entries to its final table."""

from dataclasses import replace
from datetime import timedelta
from typing import Any, Literal

import click

from ketchup_pbem.cli import game_commands as single_games
from ketchup_pbem.cli import season_reports, wiring
from ketchup_pbem.cli.members.files import Members, file_option
from ketchup_pbem.cli.screen import json_option, print_json, print_table, print_wrapped
from ketchup_pbem.cli.spreadsheet import csv_option, one_format
from ketchup_pbem.errors import HostError
from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.model.commands import Join, Leave
from ketchup_pbem.model.states import Stage
from ketchup_pbem.store.club import Tournament
from ketchup_pbem.usecases.club import schedule
from ketchup_pbem.usecases.club.season import in_stage, key_of, load
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import amending, starting, tournaments
from ketchup_pbem.usecases.office import Office

_name = click.argument("name")
_entrants = click.argument("written", nargs=-1, metavar="[PLAYER]...")
_file = file_option("--players")
_players = click.argument("written", nargs=-1, required=True, metavar="PLAYER...")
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
    "--at-once",
    type=click.IntRange(1, 100),
    default=2,
    metavar="N",
    help="Most games running for one player. Usually 2.",
)
@_divisions
@click.option(
    "--away",
    type=single_games.length_or_none,
    metavar="1w|none",
    help="How long a game waits for each absent player, before a bot plays. Usually a week.",
)
@json_option
def new(
    name: str,
    written: tuple[str, ...],
    members: Members,
    away: timedelta | Literal["none"] | None,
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
    allowed = None if away == "none" else int((away or tournaments.USUAL_ABSENCE).total_seconds())
    language = None if language is None else people.checked_language(language)
    office = wiring.open_office()
    with wiring.changing(office) as work:
        chosen = replace(Terms.of(work.config.games, **terms), away_allowed=allowed)
        season = tournaments.create(work, name, chosen, table, games, at_once, divisions or 1)
        _check_typeable(season.tournament.name)
        tournaments.add(work, season.tournament, [*_persons(written), *members.persons(work)], language)
    _report(office, season.tournament, as_json, members.remarks)


new.params[-1:-1] = [option for option in single_games.new.params if option.name in _FROM_NEW]


@tournament.command()
@_name
@_entrants
@_file
@json_option
def add(name: str, written: tuple[str, ...], members: Members, as_json: bool) -> None:
    """Enter more players, until the start.

    Example: ketchup tournament add Winter "Cy <cy@example.org>"
    """
    if not written and not members.rows:
        raise HostError("name a player, or a file that lists some with --players")
    office = wiring.open_office()
    with wiring.changing(office) as work:
        found = tournaments.find(work, name)
        tournaments.add(work, found, [*_persons(written), *members.persons(work)])
    _report(office, found, as_json, members.remarks)


@tournament.command()
@_name
@_players
def drop(name: str, written: tuple[str, ...]) -> None:
    """Take players out. They resign their running games, their results stay, and their tables go on without them.

    To give their games to someone else, use `substitute` instead.

    Example: ketchup tournament drop Winter Cy
    """
    with wiring.changing() as work:
        players = list({(player := tournaments.member(work, name, each)).id: player for each in written}.values())
        resigned, found = tournaments.drop(work, name, players), tournaments.find(work, name)
    names = ", ".join(one.name for one in players)
    print_wrapped(f"Dropped {names}. Games resigned: {resigned}." if resigned else f"Dropped {names}.")
    if found.stage is Stage.PLAYING:
        print_wrapped(f"Until their last table is dealt, {tournaments.how_to_substitute(found.name)}.")


@tournament.command()
@_name
@click.argument("division", type=click.IntRange(1))
@_players
def place(name: str, division: int, written: tuple[str, ...]) -> None:
    """Put players in a division, before the start. The others fill the places that are left.

    Example: ketchup tournament place Winter 1 Ann Bob
    """
    office = wiring.open_office()
    with wiring.changing(office) as work:
        found = tournaments.find(work, name)
        tournaments.place(work, found, division, *(tournaments.member(work, name, each) for each in written))
    _report(office, found, False, [])


@tournament.command()
@_name
@click.argument("leaver")
@click.argument("latecomer")
def substitute(name: str, leaver: str, latecomer: str) -> None:
    """Give a leaver's remaining games, running ones too, to a latecomer. Use it in place of `drop`.

    Example: ketchup tournament substitute Winter Cy "Dee <dee@example.org>"
    """
    with wiring.changing() as work:
        old, new = tournaments.member(work, name, leaver), starting.player_for(work, _persons((latecomer,))[0])
        work.session.flush()
        count = amending.substitute(work, tournaments.find(work, name), old, new)
    click.echo(f"Games that {new.name} takes over from {old.name}: {count}.")


@tournament.command()
@_name
@single_games.game_argument
@click.option("--reason", required=True, help="Its players are told this.")
def annul(name: str, game: int, reason: str) -> None:
    """Have a game count for nothing. If it is running, it ends. If the season is over, new final tables are sent.

    Example: ketchup tournament annul Winter 11 --reason "Ann saw Bob's cards"
    """
    with wiring.changing() as work:
        amending.annul(work, tournaments.find(work, name), work.match(game), reason)
    click.echo(f"Game {game} is annulled.")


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
        found = tournaments.find(work, name)
        absent = tournaments.start(work, found, table, games, divisions)
    _report(office, found, as_json, [f"{player.name} gets no mail, and was left out." for player in absent])


@tournament.command()
@_name
@click.option("--fixtures", is_flag=True, help="List every table of the schedule instead, with its result.")
@click.option("--cross-table", is_flag=True, help="Show the points that each player took from each other instead.")
@json_option
@csv_option
def show(name: str, fixtures: bool, cross_table: bool, as_json: bool, as_csv: bool) -> None:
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
        elif fixtures or cross_table:
            if fixtures:
                season_reports.print_fixtures(season)
            if cross_table:
                season_reports.print_cross(season)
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
        tournaments.cancel(work, found := tournaments.find(work, name))
    click.echo(f"{found.name} is cancelled.")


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
        season, idle = tournaments.follow(work, name, new_name)
        _check_typeable(season.tournament.name)
    remarks = [f"{one.name} <{one.address}> never played, and is left out." for one in idle]
    _report(office, season.tournament, as_json, remarks)


def _persons(written: tuple[str, ...]) -> list[people.Person]:
    if any(map(people.bot_level, written)):
        raise HostError("bots do not play in tournaments; some tables are made smaller instead")
    return list(map(starting.parse_player, written))


def _report(office: Office, tournament: Tournament, as_json: bool, remarks: list[str]) -> None:
    for remark in remarks:
        print_wrapped(remark, err=as_json)
    with office.look() as look:
        season = load(look, tournament.id)
        if as_json:
            print_json(season_reports.describe(season))
        else:
            season_reports.print_season(look, season, in_full=False)


def _check_typeable(name: str) -> None:
    for verb in ("join", "leave"):
        read = parse_line(f"{verb} {name}")
        if not isinstance(read, Join | Leave) or key_of(read.tournament) != key_of(name):
            raise HostError(f'a player\'s "{verb} {name}" would not be understood; choose a shorter or plainer name')
