"""When an absence ends, from the words that a player typed."""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta

from ketchup_pbem.incoming.message.lines import fold

_MONTHS = "january february march april may june july august september october november december"
_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve"
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "f": 14 * 86400, "mo": 30 * 86400}
_AMOUNT = rf"\d{{1,6}}(?:\.\d{{1,2}})? ?|(?:an?|{_NUMBERS.replace(' ', '|')}) "
_UNIT = r"months?|fortnights?|weeks?|wks?|days?|hours?|hrs?|minutes?|mins?|seconds?|secs?|[smhdw]"
DURATION = rf"(?:{_AMOUNT})(?:{_UNIT})(?![a-z])"
_LEAD = re.compile(r"(?:(?:until|untill|till?|through|thru|to|for|on|the|next|this) )*")
_END_OF_DAY = time(23, 59)

_Day = tuple[int | None, int | None, int]  # Year, month and day; None for one that was not given.


def parse_duration(text: str) -> timedelta | None:
    """`5d`, `2 weeks`, `a day`, `1w 2d`."""
    text = text.lower()
    if not re.fullmatch(rf"(?:{DURATION}(?:,? and |,? ?)){{1,4}}", text):
        return None
    seconds = 0.0
    for amount, unit in re.findall(rf"({_AMOUNT})({_UNIT})(?![a-z])", text):
        count = float(amount) if amount[0].isdigit() else _place(amount.strip(), _NUMBERS) or 1
        seconds += count * _SECONDS["mo" if unit.startswith("mo") else unit[0]]
    return timedelta(seconds=seconds)


def parse_when(text: str, now: datetime) -> tuple[datetime, ...]:
    """Each moment that `text` may mean, in `now`'s zone and earliest first: none, one, or two if it is ambiguous.

    A date means the end of that day. A moment in the past is given only when there is no other.
    """
    text = fold(text[:200]).lower().rstrip(" .!")
    lead = _LEAD.match(text)
    words = text[lead.end() if lead else 0 :]
    duration = parse_duration("1 " + words if words in ("week", "month") else words)
    if duration is not None:
        try:
            return ((now.astimezone(UTC) + duration).astimezone(now.tzinfo),)  # Real hours, even as the clocks change.
        except OverflowError:
            return ()
    moments = sorted({datetime.combine(day, _END_OF_DAY, now.tzinfo) for day in _days(words, now.date())})
    return tuple([moment for moment in moments if moment.date() >= now.date()] or moments[-1:])


def is_when(text: str) -> bool:
    return bool(parse_when(text, datetime(2000, 1, 1, tzinfo=UTC)))


def _place(word: str, names: str) -> int | None:
    """Which of `names`, counting from 1, `word` is or abbreviates."""
    return next((n for n, name in enumerate(names.split(), 1) if len(word) >= 3 and name.startswith(word)), None)


def _days(text: str, today: date) -> list[date]:
    if text in ("today", "tonight", "tomorrow"):
        return [today + timedelta(days=text == "tomorrow")]
    first, _, rest = text.partition(" ")
    if weekday := _place(first.rstrip(".,"), _WEEKDAYS):
        if not rest:
            return [today + timedelta(days=(weekday - today.isoweekday() - 1) % 7 + 1)]
        days = _days(rest.removeprefix("the "), today)
        return [day for day in days if day.isoweekday() == weekday] or days
    return [day for reading in _in_digits(text) or _in_words(text) if (day := _next_such(reading, today))]


def _in_digits(text: str) -> list[_Day]:
    if iso := re.fullmatch(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        return [(int(iso[1]), int(iso[2]), int(iso[3]))]
    found = re.fullmatch(r"(\d\d?)([-/.]) ?(\d\d?)(?:\2 ?(\d{4}|\d\d))?", text)
    if not found:
        return []
    first, second = int(found[1]), int(found[3])
    year = int(found[4]) + (2000 if len(found[4]) == 2 else 0) if found[4] else None
    if found[2] == "." and second <= 12:  # Those who write dots put the day first.
        return [(year, second, first)]
    return [(year, second, first), (year, first, second)]


def _in_words(text: str) -> list[_Day]:
    if ordinal := re.fullmatch(r"(\d\d?)(?:st|nd|rd|th)", text):
        return [(None, None, int(ordinal[1]))]
    words = [word for word in re.findall(r"\d+|[^\W\d]+", text) if word not in ("st", "nd", "rd", "th", "of", "the")]
    year = int(words.pop()) if len(words) == 3 and re.fullmatch(r"\d{4}", words[2]) else None
    if len(words) != 2:
        return []
    day, name = sorted(words)
    month = _place(name, _MONTHS)
    return [(year, month, int(day))] if month and re.fullmatch(r"\d\d?", day) else []


def _next_such(reading: _Day, today: date) -> date | None:
    year, month, day = reading
    for each_year in range(today.year, today.year + 9) if year is None else [year]:  # Far enough for 29 February.
        for each_month in range(1, 13) if month is None else [month]:
            with suppress(ValueError):
                found = date(each_year, each_month, day)
                if found >= today or year:
                    return found if 1970 < each_year < 9999 else None  # The ends overflow when a zone is applied.
    return None
