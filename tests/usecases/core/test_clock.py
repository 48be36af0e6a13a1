from datetime import UTC, datetime, time, timedelta
from random import Random
from zoneinfo import ZoneInfo

from ketchup_pbem.model.quiet_hours import QuietHours
from ketchup_pbem.store.tables import Game
from ketchup_pbem.usecases.core.clock import plan

ZONES = ("Europe/Vienna", "America/New_York", "Asia/Kolkata", "Australia/Lord_Howe")


def test_any_plan_is_in_order_outside_the_quiet_hours_and_little_longer_for_them():
    rng = Random(0)
    for _ in range(3000):
        begin, hours, zone = rng.randrange(24), rng.randint(1, 12), ZoneInfo(rng.choice(ZONES))
        quiet = QuietHours(time(begin), time((begin + hours) % 24), zone)
        remind, allowed = (rng.choice([1, 4, 12, 24, 36, 72]) * 3600 for _ in range(2))
        start = datetime(2027, 1, 1, tzinfo=UTC) + timedelta(minutes=rng.randrange(365 * 24 * 60))
        times = plan(Game(remind=remind, deadline=allowed, quiet=quiet.stored), start, start)
        moments = [moment for moment in (times.reminder, times.warning, times.deadline) if moment]
        assert moments == sorted(set(moments)) and start < moments[0]
        assert all((moment.astimezone(zone).hour - begin) % 24 >= hours for moment in moments), (quiet, times)
        assert timedelta(0) <= times.deadline - start - timedelta(seconds=allowed) <= timedelta(hours=hours + 2)
