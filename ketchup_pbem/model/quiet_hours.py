"""A player's quiet hours, and times of day in their zone. Every moment returned is in UTC."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo

_DAY = timedelta(days=1)
_UTC = ZoneInfo("UTC")


@dataclass(frozen=True)
class QuietHours:
    """The same hours of each day, by the clocks of one zone. If they end as they begin, there are none."""

    begin: time = time()
    end: time = time()
    zone: ZoneInfo = _UTC

    @property
    def length(self) -> timedelta:
        """On a day when the clocks do not change."""
        return (datetime.combine(date.min, self.end) - datetime.combine(date.min, self.begin)) % _DAY

    def includes(self, at: time) -> bool:
        return QuietHours(self.begin, at).length < self.length

    def latest(self, moment: datetime) -> tuple[datetime, datetime]:
        """The beginning and the end of the last quiet hours that began at or before `moment`."""
        day = _last_day(self.begin, self.zone, moment)
        return _on(day, self.begin, self.zone), _on(day + _DAY * (self.end < self.begin), self.end, self.zone)

    def put_off(self, moment: datetime) -> datetime:
        """The end of the quiet hours if `moment` is within them, and else `moment`."""
        return moment if self.begin == self.end else max(moment, self.latest(moment)[1])


def next_time(at: time, zone: tzinfo, quiet: QuietHours, now: datetime) -> datetime:
    """When it is next `at` o'clock, or the end of the quiet hours if that is within them."""
    day = _last_day(at, zone, now)
    last, coming = (quiet.put_off(_on(each, at, zone)) for each in (day, day + _DAY))
    return last if last > now else coming


def _last_day(at: time, zone: tzinfo, moment: datetime) -> date:
    """The last day on which it was `at` o'clock, up to `moment`."""
    today = moment.astimezone(zone).date()
    return today if _on(today, at, zone) <= moment else today - _DAY


def _on(day: date, at: time, zone: tzinfo) -> datetime:
    """A time that the clocks skip is taken an hour later. One that they repeat is taken the first time."""
    return datetime.combine(day, at, zone).astimezone(UTC)
