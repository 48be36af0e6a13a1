"""Getting over a system clock that is wrong for a while."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlmodel import col, delete, func, select, update

from ketchup_pbem.model.states import CURRENT, Delivery
from ketchup_pbem.model.turn_clock import DAY, HOUR
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import Game, Letter, Memo, Player, Seat, Tally, Token
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery.outbox import PAUSE
from ketchup_pbem.usecases.games import status

LONGEST_GAP = DAY  # Between two runs. After a longer one, in either direction, the clock may be wrong.
_UNSET_BEFORE = datetime(2020, 1, 1, tzinfo=UTC)  # A machine with no battery starts in 1970.
_SLACK = timedelta(minutes=10)  # Several machines' clocks never quite agree.
_LONGEST_DELAY = timedelta(days=8)  # Of a letter's next try, and of a cap
_MOMENTS = (memos.SERVE_SEEN, memos.SERVE_RETURNED)


def check(work: Work) -> datetime | None:
    """Note this run, and return the latest moment that has surely passed. None if the clock is not set at all.

    Usually that is the present. If the time has jumped by over a day since the last run, the clock may be wrong and
    be put right soon. So for the next day we return the time of a run that was at least an hour ago: a deadline is
    then judged only if two runs, an hour apart, both found it due.
    """
    now, memo = work.now, work.session.get(Memo, memos.CLOCKS_RAN)
    if now < _UNSET_BEFORE:
        return None
    last = memo.at if memo else work.session.exec(select(func.max(Game.created_at))).one() or now
    wary = {name: datetime.fromisoformat(moment) for name, moment in memo.details.items()} if memo else {}
    if abs(now - last) > LONGEST_GAP:
        wary = {"until": now + DAY, "trusted": last if last < now else _UNSET_BEFORE, "next": now}
    elif not wary or now >= wary["until"]:
        wary = {}
    elif now - wary["next"] >= HOUR:
        wary |= {"trusted": wary["next"], "next": now}
    memos.remember(work.session, memos.CLOCKS_RAN, now, **{name: moment.isoformat() for name, moment in wary.items()})
    if wary.get("trusted") != _UNSET_BEFORE and _has_rows_from_the_future(work):
        _bring_back(work)
        work.tell_host("the system clock has gone back; whatever it had dated in the future now counts from today")
    return wary.get("trusted", now + _SLACK)  # `serve` uses this for a minute, so it must reach ahead.


def _has_rows_from_the_future(work: Work) -> bool:
    soon, latest_try = work.now + _SLACK, work.now + _LONGEST_DELAY + work.config.send.retry_after
    letters = select(Letter.id).where(col(Letter.state).in_((Delivery.SENT, Delivery.REFUSED, Delivery.BOUNCED)))
    latest = select(Game.id).where(col(Game.wake_at) > work.now).order_by(col(Game.wake_at).desc()).limit(100)
    queries = (
        letters.where(col(Letter.done_at) > soon),
        select(Letter.id).where(Letter.state == Delivery.WAITING, col(Letter.retry_at) > latest_try),
        select(Game.id).where(col(Game.id).in_(latest), Game.waiting_since > soon),
        select(Seat.id).where(col(Seat.mail_due) > soon + 2 * DAY),
        select(func.length(Memo.key)).where(col(Memo.key).in_(_MOMENTS), Memo.at > soon),
    )
    return any(work.session.exec(query.limit(1)).first() for query in queries)


def _bring_back(work: Work) -> None:
    session, now = work.session, work.now
    # Each column, and the furthest ahead that it may lie. What is due is worked out anew when it comes.
    limits: list[tuple[Any, datetime]] = [
        *((column, now) for column in (Game.waiting_since, Game.wake_at, Game.lapses_at, Token.issued_at)),
        *((column, now) for column in (Letter.created_at, Letter.done_at, Letter.retry_at)),
        (Game.abandon_at, now + status.DESERTED_FOR),
        (Seat.mail_due, now + DAY),
    ]
    for column, limit in limits:
        session.exec(update(column.class_).where(column > limit).values({column: limit}))
    # A turn's time counts from `left_at`. Moving it back shortens the turn, so only far-off dates are moved.
    session.exec(update(Letter).where(col(Letter.left_at) > now + _LONGEST_DELAY).values(left_at=now))
    session.exec(update(Memo).where(col(Memo.key).in_(_MOMENTS), col(Memo.at) > now).values(at=now, details={}))
    session.exec(update(Memo).where(col(Memo.key) == PAUSE).values(at=now))
    session.exec(delete(Tally).where(col(Tally.expires_at) > now + _LONGEST_DELAY))
    seats = select(Seat).join(Game, col(Game.id) == Seat.game_id).where(col(Game.status).in_(CURRENT))
    owners: list[Player | Seat] = [*session.exec(select(Player)), *session.exec(seats)]
    for owner in owners:  # A setting dated in the future would refuse every later one as overtaken.
        owner.stamps = {name: [min(each, now.timestamp()) for each in stamp] for name, stamp in owner.stamps.items()}
