"""`announce`, `export` and `site`: what an organiser sends out."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click
from jinja2 import TemplateError

from ketchup_pbem.cli import wiring
from ketchup_pbem.cli.game_commands import game_argument
from ketchup_pbem.cli.screen import json_option, print_json, when
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import Status
from ketchup_pbem.outgoing.site import SIGNATURE, pages
from ketchup_pbem.text import decode_file
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.match import cards_of
from ketchup_pbem.usecases.host import announcing, publishing

_DOCUMENTS = (b"{\\rtf", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")  # How RTF, Word and PDF files begin


@click.command()
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True))
@click.option("--tournament", metavar="NAME", help="To the players of this tournament.")
@click.option("--game", type=int, metavar="ID", help="To the players of this game.")
@click.option("--all", "everyone", is_flag=True, help="To every known player.")
@click.option("--subject", default="", help="The subject and headline. Else a general one, in each reader's language.")
@click.option("--dry-run", is_flag=True, help="Show the text and its readers, and send nothing.")
def announce(file: Path, tournament: str | None, game: int | None, everyone: bool, subject: str, dry_run: bool) -> None:
    """Mail the plain text in FILE, or in standard input for -, to many players.

    Nobody who has said `stop` gets it. What the daily cap holds back is sent on later days.

    Example: ketchup announce --tournament Winter prizes.txt --dry-run
    """
    if (tournament is not None) + (game is not None) + everyone != 1:
        raise HostError("say who is to get it, with one of --tournament NAME, --game ID and --all")
    try:
        data = sys.stdin.buffer.read() if str(file) == "-" else file.read_bytes()
    except OSError as error:
        raise HostError(f"cannot read {file}: {error.strerror}") from None
    if data.startswith(_DOCUMENTS):
        raise HostError(f"{file} is not plain text; save it as a .txt file, and give that")
    subject, lines = announcing.checked_subject(subject), announcing.lines_of(decode_file(data).text)
    office = wiring.open_office()
    with office.look() if dry_run else wiring.changing(office) as work:
        audience = announcing.audience(work, tournament, game)
        readers = announcing.readers(audience)
        if dry_run:
            click.echo("\n".join([*lines, "", *(f"To {player.name} <{player.address}>" for player in readers)]))
        else:
            announcing.announce(work, readers, subject, lines)
    unwilling = sum(not player.gets_mail for player in audience)
    left_out = f" Left out, as they get no mail: {unwilling}." if unwilling else ""
    click.echo(f"Mails {'that would be' if dry_run else 'that were'} queued: {len(readers)}.{left_out}")


@click.command()
@game_argument
@json_option
def export(game: int, as_json: bool) -> None:
    """Print a finished game as a deck file for `new --deck`, with the moves for `play` in its comments.

    Example: ketchup export 11 > game11.txt
    """
    with wiring.open_office().look() as look:
        match = look.peek(game)
    if match.game.status is not Status.FINISHED:
        raise HostError(f"game {game} is {match.game.status}; only a finished game's deck can be shown")
    position, names, deck = match.position, match.names(), cards_of(match.game.deck)
    if as_json:
        print_json(
            {"id": game, "players": names, "first_to": position.first_to, "deck": deck}
            | {"moves": [turn.cards for turn in position.turns], "scores": position.scores}
            | {"resigned": sorted(seat + 1 for seat in position.resigned)}
        )
        return
    result = ", ".join(
        f"{name} {position.scores[seat]}" + " (resigned)" * (seat in position.resigned)
        for seat, name in enumerate(names)
    )
    short = f" --first-to {position.first_to}" if position.first_to else ""
    lines = [
        f"# Game {game}, finished {when(match.game.ended_at, look.config.service.zone)}: {result}",
        f"# To play it again: ketchup new {'PLAYER ' * len(names)}--deck THIS-FILE{short}",
        *(" ".join(map(str, deck[at : at + 20])) for at in range(0, len(deck), 20)),
        *(f"# play {' '.join(map(str, turn.cards))}" for turn in position.turns),
    ]
    click.echo("\n".join(lines))


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--language", metavar="de", help="The pages' language, if not the service's.")
def site(folder: Path, language: str | None) -> None:
    """Write standings, ratings and replays as static pages, for any web space. Run it again to update them.

    Only players who have replied `list me` are named.

    Example: ketchup site public_html/ketchup
    """
    office = wiring.open_office()
    with office.look() as look:
        code = people.checked_language(language) if language else look.config.service.language
        seasons, careers, replays = publishing.seasons(look), publishing.careers(look), publishing.replays(look)
    templates = office.renderer.templates(office.renderer.overridden or office.renderer.built_in, code)
    try:
        _write(folder, pages(templates, seasons, careers, replays))
    except OSError as error:
        raise HostError(f"cannot write {error.filename or folder}: {error.strerror}") from None
    except TemplateError as error:
        raise HostError(f"a template of the pages failed: {error}; mend or remove your copy of it") from None
    click.echo(f"Wrote {folder / 'index.html'}. Tournaments: {len(seasons)}. Replays: {len(replays)}.")
    if any(None in replay.names for replay in replays):
        click.echo("Some players are not named. Each can agree to it by replying `list me` to any mail.")


def _write(folder: Path, written: Iterable[tuple[str, str]]) -> None:
    """Replace our earlier pages, which may name someone who has since said no, and leave all other files alone."""
    folder.mkdir(parents=True, exist_ok=True)
    earlier = [file for pattern in ("index.html", "games.html", "game-[0-9]*.html") for file in folder.glob(pattern)]
    if foreign := next((file for file in earlier if SIGNATURE.encode() not in file.read_bytes()), None):
        raise HostError(f"{foreign} was not written by `ketchup site`, so nothing was changed; choose another folder")
    stale = set(earlier)
    for name, text in written:
        (folder / name).write_text(text, encoding="utf-8")
        stale.discard(folder / name)
    for file in stale:
        file.unlink()
