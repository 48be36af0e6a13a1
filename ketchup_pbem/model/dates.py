"""Lengths of time, days and times of day, from the words that a player typed."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

from ketchup_pbem import languages
from ketchup_pbem.config import durations
from ketchup_pbem.languages.vocabulary import Section, key, of_kind, section
from ketchup_pbem.text import fold

_NUMBER_OR_WORD = re.compile(r"\d{1,9}(?:\.\d\d?(?!\d))?|[^\W\d]+")
_ISO_DATE = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)")
_DATE_IN_DIGITS = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)(?:\2 ?(\d{4}|\d\d))?")
_TIME_OF_DAY = re.compile(r"(?<!\d)(\d\d?)(?:[:.h](\d\d))?(?!\d)([^\d]*)")
END_OF_DAY = time(23, 59)

_Day = tuple[int | None, int | None, int]  # Year, month and day; None for one that was not given.


def number(word: str) -> int | None:
    """A small number, in digits or in words."""
    digits = section("numbers").one(word) or word
    return int(digits) if digits.isdecimal() and len(digits) <= 4 else None


def duration(text: str) -> timedelta | None:
    """`5d`, `2 weeks`, `a day`, `1w 2d`, `zwei Wochen`. The words are put into the host's form, and parsed as that."""
    total, amount, ended = timedelta(), None, False
    for before, typed in pairwise(["", *_NUMBER_OR_WORD.findall(text)]):
        word = key(typed)
        unit = section("durations").one(word)
        if unit and (amount or len(word) > 3 or key(before) in of_kind("article")):
            try:
                total += durations.parse_duration(unit if unit[0].isdigit() else "1" + unit) * (amount or 1)
            except OverflowError:
                return None
            amount, ended = None, True
        elif amount is None and (typed[0].isdigit() or number(word)):
            amount, ended = float(typed) if typed[0].isdigit() else number(word), False
        elif word not in of_kind("padding"):
            return None
    return total if ended and total <= durations.LONGEST else None


def parse_time(text: str) -> time | None:
    """`18:00`, `6 pm`, `18h30`, `um 18 Uhr`."""
    times = _times(text)
    return times[0] if len(times) == 1 else None


def parse_hours(text: str) -> tuple[time, time] | None:
    """`21-8`, `from 9pm to 8am`, `de 21h à 8h`."""
    times = _times(text)
    return (times[0], times[1]) if len(times) == 2 else None


def _times(text: str) -> list[time]:
    """The times of day in `text`; none if it has any word that does not go with one."""
    start = next((at for at, character in enumerate(text) if character.isdecimal()), len(text))
    if not _only_joins(key(text[:start]).split()):
        return []
    times = []
    for digits, minutes, after in _TIME_OF_DAY.findall(text.lower()):
        hour, words = int(digits), [word for word in key(after).split() if word not in of_kind("clock")]
        length = of_kind("am", "pm").span(words)
        if length and hour <= 12:
            hour = hour % 12 + (12 if " ".join(words[:length]) in of_kind("pm") else 0)
        if hour > 24 or int(minutes or 0) > 59 or not _only_joins(words[length:]):
            return []
        times.append(time(hour % 24, int(minutes or 0)))
    return times


def _only_joins(words: list[str]) -> bool:
    return all(word in of_kind("padding") or lead([word]) for word in words)


def lead(words: Sequence[str]) -> int:
    """1 if `words` start with "until" or "for", in any language, and else 0."""
    first = key(words[0]) if words else ""
    return int("until" in section("options").meanings.get(first, ()) or section("options").one(first) == "for")


def parse_when(text: str, now: datetime) -> tuple[datetime, ...]:
    """Each moment that `text` may mean, in `now`'s zone and earliest first: none, one, or two if it is ambiguous.

    A date means the end of that day. A moment in the past is given only when there is no other.
    """
    words = fold(text[:200]).lower().rstrip(" .!").split()
    words = words[lead(words) :]
    if (length := duration(" ".join(words))) is not None:
        try:
            return ((now.astimezone(UTC) + length).astimezone(now.tzinfo),)  # Real hours, even as the clocks change.
        except OverflowError:
            return ()
    words = [word for word in words if key(word) not in of_kind("padding")]
    moments = sorted({datetime.combine(day, END_OF_DAY, now.tzinfo) for day in _days(words, now.date())})
    return tuple([moment for moment in moments if moment.date() >= now.date()] or moments[-1:])


def _place(word: str, table: Section) -> int | None:
    """Which month or weekday `word` is or abbreviates, counting from 1."""
    names = {section(table).one(name) for name in section(table).meanings if len(word) >= 3 and name.startswith(word)}
    return list(languages.word_list("en")[table]).index(names.pop()) + 1 if len(names) == 1 else None


def _days(words: list[str], today: date) -> list[date]:
    text = " ".join(words)
    if (day := section("options").one(key(text))) in ("today", "tomorrow"):
        return [today + timedelta(days=day == "tomorrow")]
    # "Mar" is March before it is the French Tuesday.
    if words and (weekday := _place(key(words[0]), "weekdays")) and not (len(words) > 1 and _in_words(text)):
        if len(words) == 1:
            return [today + timedelta(days=(weekday - today.isoweekday() - 1) % 7 + 1)]
        days = _dates(" ".join(words[1:]), today)
        return [day for day in days if day.isoweekday() == weekday] or days
    return _dates(text, today)


def _dates(text: str, today: date) -> list[date]:
    return [day for reading in _in_digits(text) or _in_words(text) if (day := _next_such(reading, today))]


def _in_digits(text: str) -> list[_Day]:
    if iso := _ISO_DATE.fullmatch(text):
        return [(int(iso[1]), int(iso[2]), int(iso[3]))]
    found = _DATE_IN_DIGITS.fullmatch(text)
    if not found:
        return []
    first, second = int(found[1]), int(found[3])
    year = int(found[4]) + (2000 if len(found[4]) == 2 else 0) if found[4] else None
    if found[2] == "." and second <= 12:  # Those who write dots put the day first.
        return [(year, second, first)]
    return [(year, second, first), (year, first, second)]


def _in_words(text: str) -> list[_Day]:
    typed = re.findall(r"\d+|[^\W\d]+", key(text))
    words = [word for word in typed if word not in of_kind("padding")]
    if len(words) == 1 < len(typed) and words[0].isdecimal() and len(words[0]) <= 2:  # "28th"
        return [(None, None, int(words[0]))]
    year = int(words.pop()) if len(words) == 3 and words[2].isdecimal() and len(words[2]) == 4 else None
    if len(words) != 2:
        return []
    day, name = sorted(words)
    month = _place(name, "months")
    return [(year, month, int(day))] if month and day.isdecimal() and len(day) <= 2 else []


def _next_such(reading: _Day, today: date) -> date | None:
    year, month, day = reading
    for each_year in range(today.year, today.year + 9) if year is None else [year]:  # Far enough for 29 February.
        for each_month in range(1, 13) if month is None else [month]:
            with suppress(ValueError):
                found = date(each_year, each_month, day)
                if found >= today or year:
                    return found if 1970 < each_year < 9999 else None  # The ends overflow when a zone is applied.
    return None
