"""Bringing alerts to the host: each is logged once, and mailed once if `service.host_contact` holds an address."""

import logging
from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, timedelta
from email.message import EmailMessage
from email.policy import SMTP
from html import escape

from sqlmodel import col, delete, select, update

from ketchup_pbem import tokens
from ketchup_pbem.config import Config
from ketchup_pbem.store import memos
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Alert, Memo, Player
from ketchup_pbem.text import ADDRESS, one_line
from ketchup_pbem.transports.faults import Fault
from ketchup_pbem.transports.relays import relay_for
from ketchup_pbem.usecases.delivery import outbox
from ketchup_pbem.usecases.host import digest
from ketchup_pbem.usecases.office import Office

NEWS_FOR = timedelta(days=7)
_TRIED = "alerts tried"  # The key of a memo
_TRY_EVERY = timedelta(minutes=15)
_MOST_IN_A_MAIL = 50
log = logging.getLogger(__name__)


def announce(office: Office) -> None:
    with office.look() as look:
        untold = look.session.exec(select(Alert.id).where(col(Alert.told_at).is_(None)).limit(1)).first()
    if untold:
        with office.work() as work:
            query = select(Alert).where(col(Alert.told_at).is_(None)).order_by(col(Alert.id)).with_for_update()
            for alert in work.session.exec(query).all():
                log.warning("%s", alert.text)
                alert.told_at = work.now
    if host_address(office.config):
        digest.gather(office)
        _mail(office, _claim_unmailed(office))


def _mail(office: Office, alerts: Sequence[Alert]) -> None:
    """A player's call has a mail to itself, since the host's reply goes to that player and may quote it."""
    calls, others = [[each] for each in alerts if each.player_id], [each for each in alerts if not each.player_id]
    for batch in filter(None, (*calls, others)):
        with office.look() as look:
            caller = look.session.get_one(Player, batch[0].player_id).address if batch[0].player_id else None
        if not mail_host(office.config, [alert.text for alert in batch], office.clock(), caller):
            return
        with office.work() as work:
            mailed = col(Alert.id).in_([alert.id for alert in batch])
            work.session.exec(update(Alert).where(mailed).values(mailed_at=work.now))
    if alerts:
        with office.work() as work:
            work.session.exec(delete(Memo).where(col(Memo.key) == _TRIED))


def host_address(config: Config) -> str | None:
    """The contact is free text, such as "Ann Lee, ann@example.org"."""
    found = ADDRESS.search(config.service.host_contact)
    return found[0].strip(".!?'") if found and found[0].isascii() else None


def mail_host(config: Config, lines: Sequence[str], now: datetime, reply_to: str | None = None) -> bool:
    """Whether it was sent. It goes past the outbox, since the database may be what the alert is about."""
    if not (address := host_address(config)):
        return False
    try:
        with closing(relay_for(config)) as relay:
            relay.send(address, _compose(config, address, lines, now, reply_to))
    except Fault as fault:
        log.info("out: the alert to %s waits: %s", address, fault)
        return False
    return True


def _claim_unmailed(office: Office) -> Sequence[Alert]:
    """The alerts to mail now. No other process tries for a while, and neither do we if this try fails."""
    now = office.clock()
    query = select(Alert).where(col(Alert.mailed_at).is_(None), Alert.at > now - NEWS_FOR).order_by(col(Alert.id))
    with office.look() as look:
        tried = memos.recall(look.session, _TRIED)
        if (tried and abs(now - tried) < _TRY_EVERY) or not look.session.exec(query).first() or outbox.pause(look):
            return []
    with office.work() as work:
        lock_people(work.session)
        if memos.recall(work.session, _TRIED) != tried:
            return []
        memos.remember(work.session, _TRIED, now)
        return work.session.exec(query).all()


def _compose(config: Config, address: str, lines: Sequence[str], now: datetime, reply_to: str | None) -> bytes:
    service, message = config.service, EmailMessage(SMTP)
    message["From"], message["To"], message["Date"] = f"Ketch Up <{service.address}>", address, now
    message["Subject"] = "For the host: " + one_line(lines[0], 60).replace("=?", "= ?")
    message["Message-ID"] = f"<{tokens.mint()}@{service.domain}>"
    message["Auto-Submitted"], message["X-Ketchup-Mail"], message["Content-Language"] = "auto-generated", "alert", "en"
    paragraphs = [
        f"Your Ketch Up service at {service.address} reports:",
        *(f"• {one_line(line, 600)}" for line in lines[:_MOST_IN_A_MAIL]),
        *([f"There are {len(lines) - _MOST_IN_A_MAIL} more."] if lines[_MOST_IN_A_MAIL:] else []),
        "A reply to this mail goes to them." if reply_to else "`ketchup status` shows how things stand now.",
    ]
    if reply_to:
        message["Reply-To"] = reply_to
    message.set_content("\n\n".join(paragraphs), cte="quoted-printable")
    message.add_alternative("\n".join(f"<p>{escape(each)}</p>" for each in paragraphs), "html", cte="quoted-printable")
    return message.as_bytes()
