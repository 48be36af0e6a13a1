"""From the command line to an open service."""

import logging
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import click

from ketchup_pbem import config, tokens
from ketchup_pbem.service import ticking
from ketchup_pbem.store.database import PASSING_FAULTS, describe
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import outbox
from ketchup_pbem.usecases.office import Office

log = logging.getLogger(__name__)


class _Lines(logging.Handler):
    """Every log line passes here: one line, and no token."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError):  # A log on a full disk must not stop the work.
            sys.stderr.write(one_line(tokens.redact(self.format(record)), 600) + "\n")


def _is_a_file(stream: TextIO) -> bool:
    """Lines in a file are read later, so they need their time."""
    try:
        return stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except (OSError, ValueError):
        return False


def log_to_stderr(everything: bool = False) -> None:
    handler, logger = _Lines(), logging.getLogger("ketchup_pbem")
    layout = "%(asctime)s %(levelname)s %(message)s" if everything or _is_a_file(sys.stderr) else "Warning: %(message)s"
    handler.setFormatter(logging.Formatter(layout, "%Y-%m-%d %H:%M:%S"))
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO if everything else logging.WARNING)


def load_config() -> config.Config:
    return config.load(click.get_current_context().obj)


def open_office(verbose: bool = False, settings: config.Config | None = None) -> Office:
    log_to_stderr(verbose)
    office = Office(settings or load_config())
    click.get_current_context().call_on_close(office.database.close)
    return office


@contextmanager
def changing(office: Office | None = None) -> Iterator[Work]:
    """One transaction, and then a try at sending the mail that it queued."""
    office = office or open_office()
    with office.work() as work:
        yield work
        outbox.hurry(work)
    send(office)


def send(office: Office) -> None:
    """The work is committed, so a failure here is only a warning."""
    try:
        ticking.send(office, patient=False)
        with office.look() as look:
            if outbox.is_capped(look) and outbox.waiting(look):
                log.warning("mail waits in the outbox: send.daily_cap is nearly spent, and later ticks will send it")
    except PASSING_FAULTS as fault:
        log.warning("mail waits in the outbox: %s", describe(fault))
