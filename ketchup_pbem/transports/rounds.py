"""One round of the service's chores: what `tick` does once and `serve` does again and again."""

import logging
from datetime import datetime

from sqlmodel import col, select

from ketchup_pbem.store.tables import PARKED, Arrival, Game
from ketchup_pbem.transports import bookmarks
from ketchup_pbem.transports.courier import Courier
from ketchup_pbem.transports.faults import Fault
from ketchup_pbem.usecases.chores import clocks, upkeep
from ketchup_pbem.usecases.letters import outbox
from ketchup_pbem.usecases.office import Office

log = logging.getLogger(__name__)


def tick(office: Office) -> None:
    """Fetch, keep the clocks, send."""
    keep_clocks(office, fetch(office))
    tidy(office)
    send(office, patient=True)


def foresee(office: Office) -> list[str]:
    """What `tick` would do, if no new mail is waiting."""
    with office.look() as look:
        heard, waiting = upkeep.heard_until(look, look.now), outbox.waiting(look)
    fetching = ["the mailbox is fetched first, and a move found there changes what follows"] * bool(office.config.imap)
    return [*fetching, *clocks.foresee(office, heard), *[f"letters waiting to be sent: {waiting}"] * bool(waiting)]


def send(office: Office, patient: bool) -> None:
    courier = Courier(office, patient)
    try:
        if courier.due():
            courier.deliver()
    finally:
        courier.relay.close()


def fetch(office: Office) -> datetime | None:
    """The time up to which the mailbox has given us every reply; None if there is none, or we cannot tell."""
    if office.config.imap is None:
        return None
    from ketchup_pbem.transports.mailbox import Mailbox

    try:
        with Mailbox(office, office.config.imap) as mailbox:
            heard = mailbox.fetch()
    except Fault as fault:
        note_fetch(office, fault)
        return None
    note_fetch(office, None)
    return heard


def note_fetch(office: Office, fault: Fault | None) -> None:
    with office.work() as work:
        if fault is None:
            upkeep.clear_fault(work, "mailbox")
        else:
            level = logging.WARNING if upkeep.note_fault(work, "mailbox", fault.needs_host) else logging.INFO
            log.log(level, "no mail can be fetched, so deadlines wait: %s", fault)


def keep_clocks(office: Office, fetched: datetime | None) -> None:
    with office.look() as look:
        heard = upkeep.heard_until(look, fetched)
    clocks.keep(office, heard)


def tidy(office: Office) -> None:
    """Erase old text, and tell the host once a day of whatever holds deadlines up."""
    with office.work() as work:
        upkeep.tidy(work)
        parked = work.session.exec(select(Arrival.id).where(PARKED, col(Arrival.raw).is_not(None))).first()
        if parked and upkeep.note_fault(work, "parked", at_once=True):
            log.warning("message %d is parked, and its sender's deadline waits; see `ketchup inbox`", parked)
        skipped = bookmarks.all_skipped(work.session) if office.config.imap else []
        if not skipped:
            upkeep.clear_fault(work, "skipped")
        elif upkeep.note_fault(work, "skipped", at_once=True):
            log.warning("%s", skipped[0].complaint)
        overdue = select(Game.id).where(col(Game.wake_at) <= work.now)
        down = upkeep.listener_is_down(work) and work.session.exec(overdue).first()
        if down and upkeep.note_fault(work, "listener", at_once=True):
            log.warning("`ketchup serve` has stopped, so deadlines wait until it is back or mail comes another way")
