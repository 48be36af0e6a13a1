"""`demo`: a game through the real listener, handler and templates, in a folder that is thrown away."""

import sys
import tempfile
from pathlib import Path

import click

from ketchup_pbem import languages
from ketchup_pbem.cli import demo_mail, demo_season, demo_web
from ketchup_pbem.config import Config
from ketchup_pbem.service.server import Server, serving
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting

_YOU = "you@demo.example"


@click.command()
@click.option("--auto", is_flag=True, help="Play by itself, as it also does with no terminal.")
@click.option("--language", type=click.Choice(languages.available()), default="en", help="The language of the mails.")
@click.option("--tournament", is_flag=True, help="Watch a small season instead, to its final table.")
@click.option("--web", is_flag=True, help="Play in your browser instead.")
@click.option("--port", type=click.IntRange(1, 65535), help="For --web. Else any free one.")
@click.option("--people", type=click.IntRange(1, len(demo_web.NAMES)), default=1, help="For --web: a link for each.")
@click.option("--lan", is_flag=True, help="For --web: let phones on your home network play, by a QR code.")
def demo(auto: bool, language: str, tournament: bool, web: bool, port: int | None, people: int, lan: bool) -> None:
    """Play against the bot that adapts to you. Each mail is printed, and what you type is sent as the reply.

    Without --lan nothing leaves this machine, and your own config and games are not touched.

    Example: ketchup demo --web --people 2
    """
    if web and (auto or tournament):
        raise click.UsageError("--web is for playing yourself; leave out --auto and --tournament")
    if lan and not web:
        raise click.UsageError("--lan is for the web table; add --web")
    table = demo_web.settings(demo_web.home_address() if lan else "127.0.0.1", port) if web else None
    with tempfile.TemporaryDirectory() as folder, serving(_config(Path(folder), language, table)) as server:
        mailbox = Path(folder, "Maildir", "new")
        if web:
            demo_web.play(server.office, people, lan)
        elif tournament:
            demo_season.play_season(server, mailbox)
        else:
            _play_by_mail(server, mailbox, auto or not sys.stdin.isatty())


def _play_by_mail(server: Server, mailbox: Path, auto: bool) -> None:
    with server.office.work() as work:
        entrants = starting.parse_entrants([f"Alex <{_YOU}>", "bot:even"])
        starting.start_for_host(work, entrants, Terms.of(work.config.games))
    last = None
    while True:
        for last in demo_mail.wait_for(mailbox):
            demo_mail.show(last)
        if last is None:
            raise click.ClickException("no mail came; run the tests to find out why")
        if last["X-Ketchup-Mail"] == "result":
            click.echo("That was the demo. To host real games, run `ketchup init`.")
            return
        typed = demo_mail.first_choice(last) if auto else click.prompt("Your reply (Ctrl-C quits)")
        if auto:
            click.secho(f"Your reply: {typed}", bold=True)
        demo_mail.reply(server.port, last, typed)


def _config(folder: Path, language: str, web: dict[str, object] | None) -> Config:
    settings = {
        "service": {
            "address": "ketchup@demo.example",
            "host_name": "Demo",
            "signup": "known" if web else "off",
            "ratings": False,
            "language": language,
        },
        "games": {"deadline": "none"},
        "database": {"url": "sqlite:///demo.db"},
        "send": {"maildir": "Maildir"},
        "web": web,
    }
    config = Config.model_validate(settings, context={"folder": folder})
    return config.model_copy(update={"listen": config.listen.model_copy(update={"port": 0})})  # Any free port
