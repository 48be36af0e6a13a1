"""The clock's rules as a table. Times are hours after the turn mail left, which was at noon."""

from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

import pytest

from ketchup_pbem.model.quiet_hours import QuietHours
from ketchup_pbem.model.turn_clock import DAY, HOUR, Duty, SentAt, TurnClock, deadline, next_due

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
ZONES = ("Europe/Vienna", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe")
USUAL = TurnClock(3 * DAY, DAY, QuietHours(time(0), time(0), ZoneInfo("UTC")), "token")
MORNINGS = QuietHours(time(8), time(14), ZoneInfo("UTC"))
RULES = {
    "the reminder comes first": ({}, {}, (Duty.REMIND, 24), 72),
    "a last warning comes with a tenth of the time left": ({}, {"reminder": 24}, (Duty.WARN, 64.8), 72),
    "then a bot moves": ({}, {"reminder": 24, "warning": 65}, (Duty.PLAY, 72), 72),
    "a late reminder is the last warning too": ({}, {"reminder": 60}, (Duty.PLAY, 72), 72),
    "a reminder leaves an hour at least": ({}, {"reminder": 200}, (Duty.PLAY, 201), 201),
    "or a tenth of a short clock": ({"allowed": 2 * HOUR}, {"reminder": 5}, (Duty.PLAY, 5.2), 5.2),
    "a short clock's reminder is brought forward": ({"allowed": 10 * HOUR}, {}, (Duty.REMIND, 9), 10),
    "an absence adds its length": ({"added": 5 * HOUR}, {}, (Duty.REMIND, 29), 77),
    "a question adds an hour": ({}, {"reminder": 70, "question": 2}, (Duty.PLAY, 73), 73),
    "a question after the deadline leaves an hour": ({}, {"reminder": 70, "question": 80}, (Duty.PLAY, 81), 81),
    "nothing falls in quiet hours": ({"quiet": MORNINGS}, {}, (Duty.REMIND, 26), 74),
    "a daily reader is not reminded": ({"remind_after": None}, {}, (Duty.PLAY, 72), 72),
    "with no deadline there is a reminder": ({"allowed": None}, {}, (Duty.REMIND, 24), None),
    "and then nothing": ({"allowed": None}, {"reminder": 24}, None, None),
    "a stopped clock calls for nothing": ({"stopped_at": NOON}, {}, None, None),
}


@pytest.mark.parametrize(("changes", "left", "due", "end"), RULES.values(), ids=RULES)
def test_rule(changes, left, due, end):
    clock, sent = replace(USUAL, **changes), SentAt(NOON, **{name: NOON + at * HOUR for name, at in left.items()})
    assert next_due(clock, sent) == (due and (due[0], NOON + due[1] * HOUR))
    assert deadline(clock, sent) == (end and NOON + end * HOUR)


def test_any_clock_is_in_order_outside_the_quiet_hours_and_little_longer_for_them():
    rng = Random(0)
    for _ in range(3000):
        begin, hours, zone = rng.randrange(24), rng.randint(1, 12), ZoneInfo(rng.choice(ZONES))
        remind, allowed = (rng.choice([1, 4, 12, 24, 36, 72]) * HOUR for _ in range(2))
        clock = TurnClock(allowed, remind, QuietHours(time(begin), time((begin + hours) % 24), zone), "token")
        moments = [NOON + timedelta(minutes=rng.randrange(365 * 24 * 60))]
        duty = None
        while duty is not Duty.PLAY:
            duty, moment = next_due(clock, SentAt(*moments))
            moments.append(moment)
        assert moments == sorted(set(moments))
        assert all((moment.astimezone(zone).hour - begin) % 24 >= hours for moment in moments[1:]), (clock, moments)
        assert timedelta(0) <= moments[-1] - moments[0] - allowed <= timedelta(hours=hours + 2)
