"""When an absence begins and ends, from the words that a player typed."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from ketchup_pbem.languages.vocabulary import key, of_kind, section
from ketchup_pbem.model import dates
from ketchup_pbem.text import fold

_DASH = re.compile(r"(?<![\d/.-])(\d\d?)\.?-(?=\d\d?(?:\.|st|nd|rd|th)? [^\W\d])| - ")  # As in "5-12 January"
_WEEK, _DAY = timedelta(weeks=1), timedelta(days=1)
_HALF_A_YEAR, _ANY_DAY = timedelta(days=183), datetime(2000, 1, 1, tzinfo=UTC)
_MOST_WORDS = 12


class Span(NamedTuple):
    begin: datetime | None  # None: at once
    end: datetime


def parse(text: str, now: datetime) -> list[Span]:
    """Each span that `text` may mean, in `now`'s zone and earliest first. More than one calls for a question."""
    if len(words := _words(text)) > _MOST_WORDS:
        return []
    spans = _named_period(words, now) or _from_and_to(words, now)
    if not spans and not _starts_with_from(words):
        spans = [Span(None, end) for end in _ends(words, now)]
    return [span if span.begin and span.begin > now else Span(None, span.end) for span in spans]


def is_one(text: str) -> bool:
    return bool(parse(text, _ANY_DAY))


def _words(text: str) -> list[str]:
    return _DASH.sub(r"\1 to ", fold(text[:200]).lower()).rstrip(" .!").split()


def _meanings(words: list[str]) -> set[str]:
    return section("options").meanings.get(key(" ".join(words)), set())


def _named_period(words: list[str], now: datetime) -> list[Span]:
    """ "Next week" is Monday to Sunday. "Until next week" may end before it or with it."""
    lead = dates.lead(words)
    period, today = _meanings(words[lead:]), now.date()
    sunday = today + (6 - today.weekday()) * _DAY
    next_month = (today.replace(day=28) + 4 * _DAY).replace(day=1)
    days = {
        "this week": [(today, sunday)],
        "next week": [(sunday + _DAY, sunday + _WEEK)],
        "week after next": [(sunday + _WEEK + _DAY, sunday + 2 * _WEEK)],
        "weekend": [(sunday - _DAY, sunday)],
        "next weekend": [(last - _DAY, last) for last in (sunday, sunday + _WEEK) if last - _DAY > today],
        "next month": [(next_month, (next_month + 31 * _DAY).replace(day=1) - _DAY)],
    }
    found = [each for name in period for each in days.get(name, ())]
    if lead and "until" in _meanings(words[:1]):
        ends = sorted({day for first, last in found for day in (first - _DAY, last) if day >= today})
        return [Span(None, _moment(day, dates.END_OF_DAY, now)) for day in ends]
    return [Span(_moment(first, time(0), now), _moment(last, dates.END_OF_DAY, now)) for first, last in found]


def _from_and_to(words: list[str], now: datetime) -> list[Span]:
    """ "From 5 January to 12 January", "du 5 au 12 janvier", "ab Montag für 2 Wochen", "2 weeks from Monday"."""
    for at in range(1, len(words) - 1):
        before, after = words[:at], words[at:]
        if (length := _starts_with_from(after)) and dates.duration(" ".join(before[dates.lead(before) :])):
            return _between(after[length:], before, now)
        is_a_joint = dates.lead(after) or key(after[0]) in of_kind("till")
        if is_a_joint and (spans := _between(before[_starts_with_from(before) :], after, now)):
            return spans
    return []


def _starts_with_from(words: list[str]) -> int:
    """How many words it takes to say "from", or 0."""
    return next((length for length in (3, 2, 1) if "from" in _meanings(words[:length])), 0)


def _between(first: list[str], last: list[str], now: datetime) -> list[Span]:
    if not first or dates.duration(" ".join(first)):
        return []
    if len(numbers := re.findall(r"\d+", " ".join(first))) == 1 and _is_only_a_number(first):
        # The month is that of the end, or the one before.
        days = [(end.date() - back * _DAY, end) for end in _ends(last, now) for back in range(31)]
        spans = [Span(_moment(day, time(0), now), end) for day, end in days if day.day == int(numbers[0])]
        return spans[:1] if spans and not dates.duration(" ".join(last[1:])) else _onwards(["the", *numbers], last, now)
    return _onwards(first, last, now)


def _onwards(first: list[str], last: list[str], now: datetime) -> list[Span]:
    begins = [span.begin or now for span in _named_period(first, now)]
    begins = begins or [_moment(day.date(), time(0), now) for day in _ends(first, now)]
    spans = [span for begin in begins for span in _starting(begin, last, now)]
    shortest = sorted(spans, key=lambda span: span.end - (span.begin or now))
    return sorted(shortest[:2], key=lambda span: span.end)


def _starting(begin: datetime, last: list[str], now: datetime) -> list[Span]:
    """`begin` is the next such day. But "from 28 February" may have begun last week, and "from Monday" today."""
    ahead = [Span(begin, end) for end in _ends(last, max(begin, now)) if end > begin]
    begun = [Span(None, end) for end in _ends(last, now) if end < begin]
    if begin - now > _HALF_A_YEAR:
        return begun or ahead
    return [*begun, *ahead] if begin.date() == now.date() + _WEEK and not re.search(r"\d", "".join(last)) else ahead


def is_a_period(text: str) -> bool:
    """Whether it names both its ends, as "next week" and "5 to 12 January" do."""
    words = _words(text)
    return bool(_named_period(words, _ANY_DAY) or _from_and_to(words, _ANY_DAY))


def _is_only_a_number(words: list[str]) -> bool:
    letters = re.findall(r"[^\W\d]+", key(" ".join(words)))
    return all(word in of_kind("padding") for word in letters)


def _ends(words: list[str], now: datetime) -> list[datetime]:
    """On a Wednesday, "next Friday" may be in two days or in nine."""
    ends = list(dates.parse_when(" ".join(words), now))
    says_next = any("next" in _meanings([word]) for word in words)
    is_a_weekday = any(key(word) in section("weekdays") for word in words) and not re.search(r"\d", "".join(words))
    if says_next and is_a_weekday and ends and ends[0].weekday() > now.weekday():
        ends.append(ends[0] + _WEEK)
    return ends


def _moment(day: date, at: time, now: datetime) -> datetime:
    return datetime.combine(day, at, now.tzinfo)
