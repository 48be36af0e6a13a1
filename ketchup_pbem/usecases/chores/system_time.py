"""Getting over a system clock that is wrong for a while."""

from datetime import UTC, datetime, timedelta

from sqlmodel import col, delete, select, update

from ketchup_pbem.model.states import CURRENT, Delivery
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import Game, Letter, Memo, Player, Seat, Tally, Token
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status
from ketchup_pbem.usecases.letters.outbox import PAUSE

_UNSET_BEFORE = datetime(2020, 1, 1, tzinfo=UTC)  # A machine with no battery starts in 1970.
_LEAP = timedelta(days=180)
_PROBATION = timedelta(minutes=10)
_SLACK = timedelta(minutes=10)  # Several machines' clocks never quite agree.
_LONGEST_DELAY = timedelta(days=8)  # Of a letter's next try, and of a cap
_LEAPT = "clock leapt"  # The key of a memo
_MOMENTS = (memos.CLOCKS_RAN, memos.SERVE_SEEN, memos.SERVE_RETURNED)


def check(work: Work) -> bool:
    """Whether the clock can be acted on. A leap of months must last ten minutes; a step back is made good here."""
    if work.now < _UNSET_BEFORE:
        return False
    found = work.session.exec(select(Memo).where(col(Memo.key).in_((*_MOMENTS, _LEAPT))))
    moments = {memo.key: memo.at for memo in found}
    leapt = moments.pop(_LEAPT, None)
    if work.now - moments.get(memos.CLOCKS_RAN, work.now) > _LEAP:
        if leapt and leapt <= work.now:
            return work.now - leapt >= _PROBATION
        memos.remember(work.session, _LEAPT, work.now)
        return False
    if leapt:
        work.session.exec(delete(Memo).where(col(Memo.key) == _LEAPT))
    if max(moments.values(), default=work.now) > work.now + _SLACK or _has_rows_from_the_future(work):
        _bring_back(work)
        work.tell_host("the system clock has gone back; whatever it had dated in the future now counts from today")
    return True


def _has_rows_from_the_future(work: Work) -> bool:
    soon, latest_try = work.now + _SLACK, work.now + _LONGEST_DELAY + work.config.send.retry_after
    letters = select(Letter.id).where(col(Letter.state).in_((Delivery.SENT, Delivery.REFUSED, Delivery.BOUNCED)))
    latest = select(Game.id).where(col(Game.wake_at) > work.now).order_by(col(Game.wake_at).desc()).limit(100)
    queries = (
        letters.where(col(Letter.done_at) > soon),
        select(Letter.id).where(Letter.state == Delivery.WAITING, col(Letter.retry_at) > latest_try),
        select(Game.id).where(col(Game.id).in_(latest), Game.waiting_since > soon),
    )
    return any(work.session.exec(query.limit(1)).first() for query in queries)


def _bring_back(work: Work) -> None:
    session, now = work.session, work.now
    early = select(Letter.token).where(col(Letter.done_at) > now)
    current = update(Game).where(col(Game.status).in_(CURRENT))
    for statement in (
        # If it is the present time that is wrong, a new reminder still comes before the deadline.
        current.where(col(Game.reminder_letter).in_(early)).values(reminder_letter=None, warned=False),
        current.where(col(Game.waiting_since) > now).values(waiting_since=now),
        # These two are only the earliest moments, and are worked out anew when they come.
        current.where(col(Game.wake_at) > now).values(wake_at=now),
        current.where(col(Game.lapses_at) > now).values(lapses_at=now),
        current.where(col(Game.abandon_at) > now + status.DESERTED_FOR).values(abandon_at=now + status.DESERTED_FOR),
        update(Letter).where(col(Letter.done_at) > now).values(done_at=now),
        update(Letter).where(col(Letter.created_at) > now).values(created_at=now),
        update(Letter).where(col(Letter.retry_at) > now, col(Letter.error).is_not(None)).values(retry_at=None),
        update(Token).where(col(Token.issued_at) > now).values(issued_at=now),
        update(Memo).where(col(Memo.key).in_(_MOMENTS), col(Memo.at) > now).values(at=now, details={}),
        update(Memo).where(col(Memo.key) == PAUSE).values(at=now),
    ):
        session.exec(statement.execution_options(synchronize_session=False))
    session.exec(delete(Tally).where(col(Tally.expires_at) > now + _LONGEST_DELAY))
    seats = select(Seat).join(Game, col(Game.id) == Seat.game_id).where(col(Game.status).in_(CURRENT))
    owners: list[Player | Seat] = [*session.exec(select(Player)), *session.exec(seats)]
    for owner in owners:  # A setting dated in the future would refuse every later one as overtaken.
        owner.stamps = {name: [min(each, now.timestamp()) for each in stamp] for name, stamp in owner.stamps.items()}
    session.flush()
    session.expire_all()
