"""Care of the service itself: old text, long stops and lasting faults."""

from datetime import datetime, timedelta

from sqlmodel import col, delete, select, update

from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import (
    ERASABLE_ARRIVAL,
    ERASABLE_LETTER,
    Arrival,
    Letter,
    Memo,
    Tally,
)
from ketchup_pbem.usecases.core.work import Work

LONG_STOP = timedelta(minutes=10)
GRACE = timedelta(hours=1)  # For the mail servers that hold our players' replies to try again.
LASTING = timedelta(hours=2)
_ONE_GAP = timedelta(minutes=30)  # A laptop that slept between two failures has not been failing all night.


def tidy(work: Work) -> None:
    """Erase the text of old mail. The rows stay: fingerprints keep a message from being handled twice."""
    session, old = work.session, work.now - work.config.service.keep_text
    session.exec(update(Arrival).where(ERASABLE_ARRIVAL, col(Arrival.received_at) < old).values(raw=None, envelope={}))
    session.exec(update(Letter).where(ERASABLE_LETTER, col(Letter.done_at) < old).values(raw=None))
    session.exec(delete(Tally).where(col(Tally.expires_at) < work.now))
    memos.remember(session, memos.CLOCKS_RAN, work.now)


def serve_is_up(work: Work) -> None:
    seen = memos.recall(work.session, memos.SERVE_SEEN)
    if seen and work.now - seen > LONG_STOP:
        start_grace(work)
    memos.remember(work.session, memos.SERVE_SEEN, work.now)


def start_grace(work: Work) -> None:
    memos.remember(work.session, memos.SERVE_RETURNED, work.now)


def listener_is_down(work: Work) -> bool:
    """Whether `serve` has long been stopped, and no other way in has taken its place."""
    seen = memos.recall(work.session, memos.SERVE_SEEN)
    if work.config.imap or seen is None or work.now - seen <= LONG_STOP:
        return False
    newest = work.session.exec(select(Arrival.received_at).order_by(col(Arrival.id).desc()).limit(1)).first()
    return newest is None or newest - seen <= LONG_STOP


def heard_until(work: Work, fetched: datetime | None) -> datetime | None:
    """Up to when we have every reply, given when the last good fetch began; None if we cannot tell."""
    returned = memos.recall(work.session, memos.SERVE_RETURNED)
    if listener_is_down(work) or (returned and work.now < returned + GRACE):
        return None
    return fetched if work.config.imap else work.now


def note_fault(work: Work, what: str, at_once: bool) -> bool:
    """Note that `what` has failed again. True when the host should hear of it: once it has lasted, and once a day."""
    memo = work.session.get(Memo, f"fault: {what}")
    lasted = memo.details["lasted"] + min(work.now - memo.at, _ONE_GAP).total_seconds() if memo else 0
    told = memo.details["told"] if memo else 0
    tell = (at_once or lasted >= LASTING.total_seconds()) and work.now.timestamp() - told >= 86400
    memos.remember(work.session, f"fault: {what}", work.now, lasted=lasted, told=work.now.timestamp() if tell else told)
    return bool(tell)


def clear_fault(work: Work, what: str) -> None:
    work.session.exec(delete(Memo).where(col(Memo.key) == f"fault: {what}"))
