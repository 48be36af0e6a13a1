"""Starting games and looking at them. The host often plays too, so no hand is shown without --as."""

import re
from datetime import timedelta
from pathlib import Path
from random import Random
from typing import Any, Literal

import click
from sqlmodel import col, select

from ketchup_pbem import engine
from ketchup_pbem.cli import game_reports, wiring
from ketchup_pbem.cli.screen import json_option, print_json, print_table, when
from ketchup_pbem.cli.spreadsheet import csv_option, one_format, print_csv
from ketchup_pbem.config import parse_duration
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import CURRENT
from ketchup_pbem.store.tables import Game
from ketchup_pbem.text import decode_file, one_line
from ketchup_pbem.usecases.core import history
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import games as hosting
from ketchup_pbem.usecases.host import starting

game_argument = click.argument("game", type=click.INT)
_ENDED_SHOWN = 10


def length_or_none(text: str) -> timedelta | Literal["none"]:
    return "none" if text.lower() == "none" else parse_duration(text)


@click.command()
@click.argument("players", nargs=-1, metavar="PLAYER...")
@click.option("--deck", type=click.Path(path_type=Path), metavar="FILE", help="The 106 values, first dealt first.")
@click.option("--seed", type=int, help="Shuffle from this number. Players are told, as with --deck.")
@click.option("--remind", type=parse_duration, metavar="1d", help="The wait before a reminder.")
@click.option("--deadline", type=length_or_none, metavar="3d|none", help="The wait before a bot makes the move.")
@click.option("--first-to", type=click.IntRange(1, 106), metavar="N", help="A short, unrated game: to N points.")
@click.option("--quick", is_flag=True, help="Make routine moves for everyone, and send no status mails.")
@click.option("--invite", is_flag=True, help="Ask everyone first, and draw the seats.")
@click.option("--language", metavar="CODE", help="The language of the newcomers' mail, such as de.")
@json_option
def new(
    players: tuple[str, ...], deck: Path | None, seed: int | None, invite: bool, as_json: bool, **terms: Any
) -> None:
    """Start a game for 2 to 5 players, seated in the order given.

    PLAYER is an address, "Name <address>", a known player's name, bot, bot:easy, bot:even, bot:normal or bot:hard.

    Example: ketchup new "Ann <ann@example.org>" bob@example.org bot
    """
    if deck and seed is not None:
        raise HostError("give --deck or --seed, not both")
    cards = read_deck(deck) if deck else None if seed is None else engine.shuffled(Random(seed))
    entrants = starting.parse_entrants(players, terms.pop("language"))
    office = wiring.open_office()
    with wiring.changing(office) as work:
        match = starting.start_for_host(work, entrants, Terms.of(work.config.games, deck=cards, **terms), invite)
    game_reports.show(office, match.game.id, as_json)
    if not as_json and work.config.send.via == "maildir":
        click.echo(f"\nThe mail went into {work.config.send.folder}. To send real mail, run `ketchup init`.")


@click.command()
@click.option("--all", "everything", is_flag=True, help=f"Every ended game, not just the last {_ENDED_SHOWN}.")
@json_option
@csv_option
def games(everything: bool, as_json: bool, as_csv: bool) -> None:
    """List the games: who is awaited, and until when.

    Example: ketchup games
    """
    one_format(as_json, as_csv)
    with wiring.open_office().look() as look:
        current = look.session.exec(select(Game.id).where(col(Game.status).in_(CURRENT))).all()
        ended = select(Game.id).where(col(Game.status).not_in(CURRENT)).order_by(col(Game.id).desc())
        ids = sorted(
            [*current, *look.session.exec(ended if everything or as_json or as_csv else ended.limit(_ENDED_SHOWN))]
        )
        if as_json:
            print_json([game_reports.describe(look, look.peek(game)) for game in ids])
        elif as_csv:
            print_csv(game_reports.SHEET_COLUMNS, (game_reports.sheet_row(look, look.peek(game)) for game in ids))
        else:
            rows = [game_reports.game_row(look, look.peek(game)) for game in ids]
            print_table(game_reports.GAME_COLUMNS, rows, "No games yet. Start one with `ketchup new`.")


@click.command()
@game_argument
@click.option("--as", "viewer", metavar="PLAYER", help="Add this player's hand: a seat number, name or address.")
@json_option
def show(game: int, viewer: str | None, as_json: bool) -> None:
    """Show one game's rows and scores.

    Example: ketchup show 1 --as ann@example.org
    """
    office, hand, private = wiring.open_office(), None, {}
    if viewer:
        with office.look() as look:
            match = look.peek(game)
        seat = hosting.find_seat(match, viewer)
        hand = engine.view(match.position, seat.number).hand if match.game.dealt else ()
        private = {"hand": hand, "order": seat.order}
    game_reports.show(office, game, as_json, private)
    if hand is not None and not as_json:
        click.echo(f"\nHand: {' '.join(map(str, hand)) or 'no cards'}")


@click.command()
@game_argument
@json_option
def log(game: int, as_json: bool) -> None:
    """Show what has happened in a game, as anyone at the table saw it.

    Example: ketchup log 1
    """
    office = wiring.open_office()
    with office.look() as look:
        match = look.peek(game)
        names, events = match.names(), history.events(look, match)
        told = [(event, line) for event in events if (line := history.line(look, match, names, event, None))]
    numbers, zone = history.move_numbers(events), look.config.service.zone
    if as_json:
        print_json(
            [
                {"at": event.at, "kind": line.kind, "seat": None if event.seat is None else event.seat + 1}
                | {"name": line.who, **line.details}
                | ({"undone": True} if event.kind == "move" and event.number not in numbers else {})
                for event, line in told
            ]
        )
        return
    rows = [
        (
            numbers.get(event.number, "undone" * (event.kind == "move")),
            when(event.at, zone),
            office.renderer.event(line),
        )
        for event, line in told
    ]
    print_table(("Move", "When", "What"), rows, "Nothing has happened yet.")


def read_deck(file: Path) -> engine.Cards:
    try:
        data = file.read_bytes()
    except OSError as error:
        raise HostError(f"cannot read the deck {file}: {error.strerror}") from None
    text = decode_file(data).text
    words = re.findall(r"""[^\s,;|"'\[\]]+""", re.sub(r"#[^\r\n]*", "", text))
    for word in words:
        if not re.fullmatch("[3-7]+", word):
            raise HostError(f"the deck {file} holds {one_line(word, 20)!r}; it should hold only values from 3 to 7")
    deck = tuple(map(int, "".join(words)))
    try:
        engine.check_deck(deck)
    except engine.BadDeck as error:
        raise HostError(f"the deck {file} is wrong: {error}") from None
    return deck
