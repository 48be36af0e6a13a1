"""`demo --tournament`: four players play a short season by mail, and one of them is followed."""

from collections.abc import Iterator
from email.message import EmailMessage
from pathlib import Path

import click

from ketchup_pbem.cli import demo_mail, season_reports
from ketchup_pbem.service.server import Server
from ketchup_pbem.usecases.club.season import load
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import tournaments

_PLAYERS = [Person(f"{name.lower()}@demo.example", name) for name in ("Alex", "Bea", "Chris", "Dana")]


def play_season(server: Server, mailbox: Path) -> None:
    """Print the first player's mail, but for the turns, and then the organiser's view."""
    with server.office.work() as work:
        terms = Terms.of(work.config.games, first_to=12, quick=True)
        season = tournaments.create(work, "Winter", terms, table=3, games=3, at_once=1, divisions=1)
        tournaments.add(work, season.tournament, _PLAYERS)
    with server.office.work() as work:
        tournaments.start(work, tournaments.find(work, "Winter"), None, None, None)
    click.echo("Four players answer their mail by themselves. This is what Alex gets, apart from the turns.")
    for mail in _mails(mailbox):
        kind = mail["X-Ketchup-Mail"]
        if kind == "turn":
            demo_mail.reply(server.port, mail, demo_mail.first_choice(mail))
        elif mail["To"] == _PLAYERS[0].address and kind != "status":
            demo_mail.show(mail)
            if kind == "standings":
                break
    click.secho("\nThe organiser's view, from `ketchup tournament show Winter`:\n", bold=True)
    with server.office.look() as look:
        season_reports.print_season(look, load(look, season.tournament.id))
    click.echo("\nThat was the demo. To run a real season, see `ketchup tournament --help`.")


def _mails(mailbox: Path) -> Iterator[EmailMessage]:
    while mails := demo_mail.wait_for(mailbox):
        yield from mails
    raise click.ClickException("no mail came; run the tests to find out why")
