"""`demo --web`: a game at the web table, with a link for each person."""

import io
import socket
import time
from ipaddress import ip_address, ip_network

import click

from ketchup_pbem.errors import HostError
from ketchup_pbem.usecases.core import links
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting
from ketchup_pbem.usecases.office import Office

NAMES = ("Alex", "Billie", "Charlie", "Dana", "Eli")
_HOME_NETWORKS = ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")


def home_address() -> str:
    """This machine's address on its home network. Docker and VPNs tend to use the ranges that come later."""
    import ifaddr

    ours = [
        ip_address(each.ip) for adapter in ifaddr.get_adapters() for each in adapter.ips if isinstance(each.ip, str)
    ]
    for network in map(ip_network, _HOME_NETWORKS):
        if found := [address for address in ours if address in network]:
            return str(found[0])
    raise HostError("this machine has no address on a home network; join one, or leave out --lan")


def settings(host: str, port: int | None) -> dict[str, object]:
    if port is None:
        with socket.create_server((host, 0)) as free:
            port = free.getsockname()[1]
    return {"url": f"http://{host}:{port}", "host": host, "port": port}


def play(office: Office, people: int, for_phones: bool) -> None:
    """Deal, and wait until the host has had enough."""
    named = [f"{name} <{name.lower()}@demo.example>" for name in NAMES[:people]]
    with office.work() as work:
        entrants = starting.parse_entrants([*named, "bot:even"] if people < 3 else named)
        match = starting.start_for_host(work, entrants, Terms.of(work.config.games))
        urls = {one.name: links.for_mail(work, match, one) for _, one in match.people()}
    click.echo(
        "Open the table in your browser:"
        if people == 1
        else "Open each link in a browser of its own, or share one as you would a tablet:"
    )
    for name, url in urls.items():
        click.echo(f"  {name}: {url}")
        if for_phones:
            click.echo(_qr_code(url or ""))
    if for_phones:
        click.echo("Scan a code with a phone on the same network. Anyone on it who has a link can play.")
    click.echo("Ctrl-C ends the demo.")
    try:
        while True:
            time.sleep(60)
    except KeyboardInterrupt:
        click.echo("\nThat was the demo. To host real games, run `ketchup init`.")


def _qr_code(url: str) -> str:
    """White on black whatever the terminal's colours, since it is drawn in light blocks."""
    import segno

    segno.make(url, error="L").terminal(drawn := io.StringIO(), border=2, compact=True)
    return "\n".join(click.style(line, fg="bright_white", bg="black") for line in drawn.getvalue().splitlines())
