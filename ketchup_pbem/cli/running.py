"""The three ways to keep the service going: cron, a daemon, and a mail server's pipe."""

import gc
import logging
import os
import signal
import sys
import threading

import click

from ketchup_pbem.cli import wiring
from ketchup_pbem.handler import receiving
from ketchup_pbem.incoming import MAX_BYTES
from ketchup_pbem.service import outages, ticking

_verbose = click.option("--verbose", "-v", is_flag=True, help="Log a line for each message and letter.")
log = logging.getLogger(__name__)


@click.command()
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@_verbose
def tick(dry_run: bool, verbose: bool) -> None:
    """Fetch mail, send reminders, judge deadlines and empty the outbox. Silent when all is well.

    Example, in a crontab: */5 * * * * ketchup tick
    """
    if dry_run:
        click.echo("\n".join(ticking.foresee(wiring.open_office(verbose))) or "Nothing is due.")
        return
    config = wiring.load_config()
    try:
        ticking.tick(wiring.open_office(verbose, config))
    except Exception as error:
        outages.failed(config, "tick", error)
        raise


@click.command()
def serve() -> None:
    """Receive, play, send and keep the clocks, until SIGTERM or Ctrl-C.

    Example: ketchup --config /etc/ketchup.toml serve
    """
    from ketchup_pbem.service.server import serving

    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False  # No line shows them.
    gc.set_threshold(5_000, 4, 4)  # A move makes thousands of short-lived objects.
    sys.setswitchinterval(0.0002)  # So that a move need not wait behind a review at each of its many reads and writes.
    wiring.log_to_stderr(everything=True)
    config, stop = wiring.load_config(), threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    with serving(config) as server:
        listen = config.listen
        way_in = (
            f"by {listen.protocol.upper()} on {listen.host}:{server.port}" if config.listens else "from its mailbox"
        )
        log.info("serving %s %s", config.service.address, way_in)
        if web := config.web:
            log.info("the web table listens on %s:%d, for %s", web.host, web.port, web.url)
        while not stop.wait(1):  # Windows delivers no signal during an endless wait.
            pass
    log.info("stopped")


@click.command()
@click.option("--sender", help="The envelope sender; empty for a bounce. Else SENDER from the environment.")
@click.option("--recipient", "recipients", multiple=True, envvar="RECIPIENT", help="The envelope recipient.")
@_verbose
def receive(sender: str | None, recipients: tuple[str, ...], verbose: bool) -> None:
    """Take one message on standard input. Exits 75 on any failure, so that the mail server tries again.

    Example: ketchup receive --sender ann@example.org < reply.eml
    """
    raw = sys.stdin.buffer.read(MAX_BYTES + 1)
    while sys.stdin.buffer.read(1 << 20):  # Else the mail server sees a broken pipe.
        pass
    office = wiring.open_office(verbose)
    receiving.receive(
        office, raw, receiving.Envelope(os.environ.get("SENDER") if sender is None else sender, recipients)
    )
    wiring.send(office)
