"""One round of the service's chores: what `tick` does once and `serve` does again and again."""

import logging
from contextlib import closing, suppress
from datetime import datetime, timedelta

from sqlmodel import col, select

from ketchup_pbem.service import host_alerts, outages
from ketchup_pbem.store import memos, space
from ketchup_pbem.store.database import PASSING_FAULTS, describe
from ketchup_pbem.store.tables import PARKED, Arrival, Game
from ketchup_pbem.transports import unfetched
from ketchup_pbem.transports.courier import Courier
from ketchup_pbem.transports.faults import Fault
from ketchup_pbem.usecases.chores import due_jobs, reviewing, system_time, upkeep
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import alerts, outbox
from ketchup_pbem.usecases.office import Office

_SHRUNK = "space given back"  # The key of a memo
log = logging.getLogger(__name__)


def tick(office: Office) -> None:
    """Fetch, keep the clocks, send, and tell the host what they need to know."""
    fetched = fetch(office)
    if trusted := check_time(office):
        outages.hold_after_own_failure(office)
        keep_clocks(office, fetched, trusted)
        tidy(office, trusted)
    if send(office, patient=True) and fetched:
        _clear_sent_folders(office)
    host_alerts.announce(office)
    outages.worked(office.config)


def foresee(office: Office) -> list[str]:
    """What `tick` would do, if no new mail is waiting."""
    with office.look() as look:
        heard, waiting = upkeep.heard_until(look, look.now), outbox.waiting(look)
    heard = None if outages.was_mail_put_off(office) else heard
    lines = ["the mailbox is fetched first, and a move found there changes what follows"] if office.config.imap else []
    lines += due_jobs.foresee(office, heard)
    return [*lines, f"letters waiting to be sent: {waiting}"] if waiting else lines


def send(office: Office, patient: bool) -> bool:
    """Send what may leave. False if there was nothing."""
    reviewing.write_those_asked_for(office)
    with closing(Courier(office, patient)) as courier:
        if is_due := bool(courier.due()):
            courier.deliver()
    return is_due


def _clear_sent_folders(office: Office) -> None:
    """Each fetch does this too, but the host could come upon the new letters before the next."""
    if office.config.imap:
        from ketchup_pbem.transports.mailbox import Mailbox

        with suppress(Fault), Mailbox(office, office.config.imap) as mailbox:
            mailbox.clear_sent_folders()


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
        text = f"no mail can be fetched, so deadlines wait: {fault}"
        if fault is None:
            alerts.clear_fault(work, "mailbox")
        elif not alerts.note_fault(work, "mailbox", text, fault.needs_host):
            log.info("%s", text)


def check_time(office: Office) -> datetime | None:
    """The latest moment that has surely passed, or None if the system clock cannot be gone by at all."""
    with office.work() as work:
        trusted = system_time.check(work)
    if not trusted:
        log.warning("the system clock says %s, which is hard to believe; the games' clocks wait", work.now.date())
    return trusted


def keep_clocks(
    office: Office, fetched: datetime | None, trusted: datetime, postponed: due_jobs.Postponed | None = None
) -> None:
    outages.hold_for_put_off_mail(office)
    with office.look() as look:
        heard = upkeep.heard_until(look, fetched)
    due_jobs.keep(office, heard, trusted, postponed)


def tidy(office: Office, trusted: datetime) -> None:
    """Erase old text, give its room back, and raise an alert for whatever holds deadlines up."""
    with office.work() as work:
        upkeep.tidy(work, trusted)
        for what, text in _hold_ups(work).items():
            if text:
                alerts.note_fault(work, what, text, at_once=True)
            else:
                alerts.clear_fault(work, what)
        if upkeep.table_is_down(work):  # Not at once: a laptop that wakes may run `tick` before `serve` has stirred.
            alerts.note_fault(work, "table", "our mails link to a web table that nobody serves; start `ketchup serve`")
        elif work.config.web:
            alerts.clear_fault(work, "table")
    if space.is_wasted(office.database):
        _give_back_space(office)


def _hold_ups(work: Work) -> dict[str, str | None]:
    parked = work.session.exec(select(Arrival.id).where(PARKED, col(Arrival.raw).is_not(None))).first()
    skipped = unfetched.all_skipped(work.session) if work.config.imap else []
    overdue = select(Game.id).where(col(Game.wake_at) <= work.now).limit(1)
    is_down = upkeep.listener_is_down(work) and work.session.exec(overdue).first()
    down = "`ketchup serve` has stopped, so deadlines wait until it is back or mail comes another way"
    return {
        "parked": f"message {parked} is parked, and its sender's deadline waits; see `ketchup inbox`"
        if parked
        else None,
        "skipped": skipped[0].complaint if skipped else None,
        "listener": down if is_down else None,
    }


def _give_back_space(office: Office) -> None:
    """At most once an hour, since it may fail again and again on a disk that is nearly full."""
    with office.work() as work:
        tried = memos.recall(work.session, _SHRUNK)
        if tried and abs(work.now - tried) < timedelta(hours=1):
            return
        memos.remember(work.session, _SHRUNK, work.now)
    try:
        space.give_back(office.database)
    except PASSING_FAULTS as fault:
        log.info("the database could not be made smaller: %s", describe(fault))
