"""Care of the service itself: old text, and long stops."""

from datetime import datetime, timedelta

from sqlmodel import col, delete, select, update

from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import ERASABLE_ARRIVAL, ERASABLE_LETTER, Alert, Arrival, Game, Letter, Memo, Tally
from ketchup_pbem.usecases.core.work import Work

LONG_STOP = timedelta(minutes=10)
# For the mail servers that hold our players' replies to try again. Postfix waits up to 4,300 seconds between tries;
# Exim waits up to half as long as we have been away, and at most six hours.
GRACE, _LONGEST_GRACE = timedelta(hours=2), timedelta(hours=7)


def tidy(work: Work, trusted: datetime) -> None:
    """Erase the text of old mail. The rows stay: fingerprints keep a message from being handled twice."""
    session, passed = work.session, min(work.now, trusted)
    old = passed - work.config.service.keep_text
    session.exec(update(Arrival).where(ERASABLE_ARRIVAL, col(Arrival.received_at) < old).values(raw=None, envelope={}))
    session.exec(update(Letter).where(ERASABLE_LETTER, col(Letter.done_at) < old).values(raw=None))
    session.exec(delete(Tally).where(col(Tally.expires_at) < passed))
    session.exec(delete(Alert).where(col(Alert.told_at) < passed - timedelta(days=30)))


def serve_is_up(work: Work) -> None:
    seen = memos.recall(work.session, memos.SERVE_SEEN)
    if seen and work.now - seen > LONG_STOP:
        start_grace(work, away=work.now - seen)
    memos.remember(work.session, memos.SERVE_SEEN, work.now)


def start_grace(work: Work, away: timedelta = timedelta()) -> None:
    """Judge no deadline for a while, since replies may be waiting at their senders' servers."""
    length = max(GRACE, min(away * 0.6, _LONGEST_GRACE), _grace_left(work))
    memos.remember(work.session, memos.SERVE_RETURNED, work.now, seconds=length.total_seconds())


def listener_is_down(work: Work) -> bool:
    """Whether `serve` has long been stopped, and no other way in has taken its place."""
    seen = memos.recall(work.session, memos.SERVE_SEEN)
    if work.config.imap or seen is None or work.now - seen <= LONG_STOP:
        return False
    newest = work.session.exec(select(Arrival.received_at).order_by(col(Arrival.id).desc()).limit(1)).first()
    return newest is None or newest - seen <= LONG_STOP


def table_is_down(work: Work) -> bool:
    """Whether running games link to the web table, though `serve` has not been seen for a while."""
    seen = memos.recall(work.session, memos.SERVE_SEEN)
    if not work.config.web or (seen and work.now - seen <= LONG_STOP):
        return False
    return work.session.exec(select(Game.id).where(col(Game.status).in_(RUNNING)).limit(1)).first() is not None


def heard_until(work: Work, fetched: datetime | None) -> datetime | None:
    """Up to when we have every reply, given what the last fetch says of that; None if we cannot tell."""
    if listener_is_down(work) or _grace_left(work) > timedelta():
        return None
    return fetched if work.config.imap else work.now


def _grace_left(work: Work) -> timedelta:
    memo = work.session.get(Memo, memos.SERVE_RETURNED)
    if memo is None:
        return timedelta()
    return min(memo.at, work.now) + timedelta(seconds=memo.details.get("seconds", GRACE.total_seconds())) - work.now
