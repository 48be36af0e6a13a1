"""The host's hand in a running game. The players are told of each step."""

import re
import sys
from collections.abc import Callable

import click
from sqlalchemy import ColumnElement
from sqlmodel import col, select

from ketchup_pbem.cli import game_reports, wiring
from ketchup_pbem.cli.game_commands import game_argument
from ketchup_pbem.cli.screen import json_option, print_wrapped
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import Status
from ketchup_pbem.store.tables import Game
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.host import games as hosting
from ketchup_pbem.usecases.host.tournaments import how_to_substitute
from ketchup_pbem.usecases.office import Office

_PAUSABLE = (col(Game.status) == Status.PLAYING) | col(Game.deserted)
_RESUMABLE = (col(Game.status) == Status.PAUSED) & ~col(Game.deserted)
_one_game = click.argument("game", type=click.INT, required=False)
_all_games = click.option("--all", "everything", is_flag=True, help="Every game that it applies to.")


@click.command()
@game_argument
@click.argument("cards", nargs=-1, required=True, metavar="CARD...")
@click.option("--as", "player", metavar="PLAYER", help="Play only if it is this player's turn.")
@json_option
def play(game: int, cards: tuple[str, ...], player: str | None, as_json: bool) -> None:
    """Move for the player whose turn it is. Everyone is told, and the game is unrated.

    On a terminal and without --as, it names the player and asks first.

    Example: ketchup play 1 3 5 --as Ann
    """
    digits = re.sub(r"[\s,+]", "", "".join(cards))
    if not re.fullmatch("[3-7]+", digits):
        raise HostError("cards are values from 3 to 7, as in `ketchup play 1 3 5`")
    office = wiring.open_office()
    turn = _confirmed_turn(office, game, digits) if player is None and _is_a_terminal() else None
    with wiring.changing(office) as work:
        match = work.match(game)
        if turn not in (None, match.turn):
            raise HostError(f"game {game} has gone on meanwhile; nothing was played")
        hosting.play(work, match, tuple(map(int, digits)), player)
    game_reports.show(office, game, as_json)


@click.command()
@_one_game
@_all_games
def pause(game: int | None, everything: bool) -> None:
    """Pause one game, or all. No clock runs and no card is played.

    Example: ketchup pause --all
    """
    click.echo(f"Paused {_each(hosting.pause, game, everything, _PAUSABLE)}.")


@click.command()
@_one_game
@_all_games
def resume(game: int | None, everything: bool) -> None:
    """Resume one game, or all that you paused. The clock starts anew.

    Example: ketchup resume 1
    """
    click.echo(f"Resumed {_each(hosting.resume, game, everything, _RESUMABLE)}.")


@click.command()
@game_argument
def cancel(game: int) -> None:
    """End a game or an invitation for good, with no winner.

    Example: ketchup cancel 1
    """
    with wiring.changing() as work:
        hosting.cancel(work, work.match(game))
    click.echo(f"Cancelled game {game}.")


@click.command()
@game_argument
@click.argument("player", required=False)
def resend(game: int, player: str | None) -> None:
    """Send the position again, to one player or to all. If it is their turn, their clock starts anew.

    Example: ketchup resend 1 Ann
    """
    with wiring.changing() as work:
        hosting.resend(work, work.match(game), player)
    click.echo(f"Wrote again to {'the player' if player else 'the players'} of game {game}.")


@click.command()
@game_argument
@click.argument("old")
@click.argument("new")
def replace(game: int, old: str, new: str) -> None:
    """Give a seat and its hand to a bot, or to a person who has held no other seat in the game.

    OLD is a seat number, name or address. NEW is written as for `ketchup new`.

    Example: ketchup replace 1 Bob "Cy <cy@example.org>"
    """
    office = wiring.open_office()
    with wiring.changing(office) as work:
        hosting.replace(work, match := work.match(game), old, new)
    game_reports.show(office, game)
    if match.tournament:
        print_wrapped(f"This seat now earns nothing in {match.tournament}; {how_to_substitute(match.tournament)}.")


def _is_a_terminal() -> bool:
    """A script that was started from one has it for input too, but seldom for output."""
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty())


def _confirmed_turn(office: Office, game: int, digits: str) -> int:
    """The player whom the host has in mind may just have moved by mail."""
    with office.look() as look:
        match = look.peek(game)
    if match.awaited:
        click.confirm(f"Play {' '.join(digits)} for {match.names()[match.awaited.number]}?", abort=True)
    return match.turn


def _each(act: Callable[[Work, Match], None], game: int | None, everything: bool, fitting: ColumnElement[bool]) -> str:
    if everything == (game is not None):
        raise HostError("give a game's number, or --all")
    with wiring.changing() as work:
        ids = work.session.exec(select(Game.id).where(fitting).order_by(col(Game.id))).all() if game is None else [game]
        for each in ids:
            act(work, work.match(each))
    return f"game {ids[0]}" if len(ids) == 1 else f"{len(ids)} games"
