"""`demo --web`: a game at the web table, with a link for each person."""

import socket
import time

import click

from ketchup_pbem.usecases.core import links
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting
from ketchup_pbem.usecases.office import Office

NAMES = ("Alex", "Billie", "Charlie", "Dana", "Eli")
_BOTS = {1: ["bot:even"], 2: ["bot:even"]}


def settings(port: int | None) -> dict[str, object]:
    if port is None:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
    return {"url": f"http://127.0.0.1:{port}", "port": port}


def play(office: Office, people: int) -> None:
    """Deal, and wait until the host has had enough."""
    named = [f"{name} <{name.lower()}@demo.example>" for name in NAMES[:people]]
    with office.work() as work:
        entrants = starting.parse_entrants([*named, *_BOTS.get(people, ())])
        match = starting.start_for_host(work, entrants, Terms.of(work.config.games))
        urls = {one.name: links.for_mail(work, match, one) for _, one in match.people()}
    click.echo(
        "Open the table in your browser:"
        if people == 1
        else "Open each link in a browser of its own, or share one as you would a tablet:"
    )
    for name, url in urls.items():
        click.echo(f"  {name}: {url}")
    click.echo("Ctrl-C ends the demo.")
    try:
        while True:
            time.sleep(60)
    except KeyboardInterrupt:
        click.echo("\nThat was the demo. To host real games, run `ketchup init`.")
