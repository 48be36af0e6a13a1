"""A player's day: their zone, their quiet hours and the time of their daily mail. Every moment returned is in UTC."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Self
from zoneinfo import ZoneInfo

from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core.work import Work

_DAY = timedelta(days=1)


def zone_of(work: Work, player: Player) -> ZoneInfo:
    return ZoneInfo(player.zone or work.config.service.timezone)


@dataclass(frozen=True)
class QuietHours:
    """The same hours of each day, by the clocks of one zone. If they end as they begin, there are none."""

    begin: time = time()
    end: time = time()
    zone: tzinfo = UTC

    @classmethod
    def of(cls, work: Work, player: Player) -> Self:
        if player.quiet_from is None or player.quiet_until is None:
            return cls()
        return cls(player.quiet_from, player.quiet_until, zone_of(work, player))

    @classmethod
    def parse(cls, stored: str | None) -> Self:
        if stored is None:
            return cls()
        begin, end, zone = stored.split()
        return cls(time.fromisoformat(begin), time.fromisoformat(end), ZoneInfo(zone))

    @property
    def stored(self) -> str | None:
        return None if self.begin == self.end else f"{self.begin:%H:%M} {self.end:%H:%M} {self.zone}"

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


def next_daily(work: Work, player: Player) -> datetime | None:
    """When the player's next daily mail is due. None if they get none."""
    if player.daily_at is None:
        return None
    zone, quiet = zone_of(work, player), QuietHours.of(work, player)
    day = _last_day(player.daily_at, zone, work.now)
    last, coming = (quiet.put_off(_on(each, player.daily_at, zone)) for each in (day, day + _DAY))
    return last if last > work.now else coming


def _last_day(at: time, zone: tzinfo, moment: datetime) -> date:
    """The last day on which it was `at` o'clock, up to `moment`."""
    today = moment.astimezone(zone).date()
    return today if _on(today, at, zone) <= moment else today - _DAY


def _on(day: date, at: time, zone: tzinfo) -> datetime:
    """A time that the clocks skip is taken an hour later. One that they repeat is taken the first time."""
    return datetime.combine(day, at, zone).astimezone(UTC)
