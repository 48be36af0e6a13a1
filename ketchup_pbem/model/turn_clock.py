"""When a turn's reminder, last warning and deadline fall.

- A clock starts when the turn mail has left. A daily reader has a day at least.
- An absence adds its own length. A question adds an hour, once.
- No deadline falls in quiet hours, or within an hour of the reminder's leaving (a tenth of the time, for short clocks).
- Settings apply from the next turn.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import NamedTuple

from ketchup_pbem.model.quiet_hours import QuietHours

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


@dataclass(frozen=True)
class TurnClock:
    """One turn's time. The player's settings are copied in when it starts."""

    allowed: timedelta | None  # None: no deadline
    remind_after: timedelta | None  # None for a daily reader, whose daily mail is reminder enough
    quiet: QuietHours
    turn_mail: str  # The token of that letter, as are the next three
    reminder: str | None = None
    warning: str | None = None
    question: str | None = None  # The first letter of this turn in which we had to ask what the player meant
    added: timedelta = timedelta()  # By absences, a bounce and a gift
    stopped_at: datetime | None = None
    has_bounced: bool = False
    has_had_a_gift: bool = False

    def __repr__(self) -> str:
        return "TurnClock"  # Its tokens must reach no log.


class SentAt(NamedTuple):
    """When each of a clock's letters left, or None if it has not been written. One that waits counts as leaving now."""

    turn_mail: datetime
    reminder: datetime | None = None
    warning: datetime | None = None
    question: datetime | None = None


class Duty(Enum):
    REMIND = auto()
    WARN = auto()
    PLAY = auto()  # The deadline has passed, and a bot moves.


def next_due(clock: TurnClock, sent: SentAt) -> tuple[Duty, datetime] | None:
    """What the clock calls for next, and when. None if it is stopped, or nothing more will happen."""
    if clock.stopped_at:
        return None
    if clock.remind_after and not sent.reminder:
        return Duty.REMIND, _reminder(clock, sent, clock.remind_after)
    end = deadline(clock, sent)
    if clock.allowed is None or end is None:
        return None
    tenth = clock.allowed / 10
    warning = clock.quiet.put_off(end - tenth)
    if warning > end - _margin(clock.allowed):  # After the quiet hours it would be too late, so it comes before them.
        warning = clock.quiet.latest(end - tenth)[0] - _margin(clock.allowed)
    is_worth_a_mail = clock.remind_after and sent.reminder and not sent.warning and warning - sent.reminder > tenth
    return (Duty.WARN, warning) if is_worth_a_mail else (Duty.PLAY, end)


def deadline(clock: TurnClock, sent: SentAt) -> datetime | None:
    """The earliest that a bot can move. None if the clock has no deadline or is stopped."""
    if clock.allowed is None or clock.stopped_at:
        return None
    moment = sent.turn_mail + clock.allowed + clock.added
    if sent.question:
        moment = max(moment, sent.question) + HOUR
    planned = _reminder(clock, sent, clock.remind_after) if clock.remind_after else None
    for reminder in filter(None, (planned, sent.reminder)):
        moment = max(moment, reminder + _margin(clock.allowed))
    return clock.quiet.put_off(moment)


def longer(clock: TurnClock, started: datetime, length: timedelta) -> TurnClock:
    """The clock with `length` added to the deadline that the player was told, quiet hours and all."""
    end = started + (clock.allowed or timedelta()) + clock.added
    told = clock.quiet.put_off(end) if clock.allowed else end
    return replace(clock, added=clock.added + (told - end) + length)


def _reminder(clock: TurnClock, sent: SentAt, wait: timedelta) -> datetime:
    """It comes while a tenth of the time is left, at the latest."""
    return clock.quiet.put_off(sent.turn_mail + clock.added + min(wait, clock.allowed * 0.9 if clock.allowed else wait))


def _margin(allowed: timedelta) -> timedelta:
    return min(HOUR, allowed / 10)
