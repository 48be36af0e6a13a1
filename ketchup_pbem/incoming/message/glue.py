"""Typing that shares a line with the client's "X wrote:", as in "7 7W dniu 2026-12-25 06:26, Ketch Up napisał(a):"."""

import re
from functools import cache
from typing import NamedTuple

from ketchup_pbem.incoming.message import phrases
from ketchup_pbem.incoming.message.lines import LONE_CARD, Clues

_LONGEST_ATTRIBUTION = 300
_LONGEST_LEAD_IN = 40  # "Il giorno lunedì", or the words before our name in our From header.
_DAY, _YEAR = r"(?:[12]\d|3[01]|0?[1-9])", r"(?:19|20)\d\d"
_FULL_DATE = re.compile(
    rf"""{_YEAR} (?: \ ?[-/.年년]\ ?\d | \.\ \w+\.?\ \d | \ m\.\ )
       | {_DAY} ([./-]) \ ?\d\d? (?: (?:\1\ ?|\ ){_YEAR} | \1\d\d(?![\d:]) )
       | {_DAY} (?:st|nd|rd|th|er|\.)? [ -] (?:de\ )? [^\W\d]{{3,12}} \.?,? [ -] (?:del?\ )? {_YEAR}
       | [A-Z][a-z]{{2,8}} \.?\ {_DAY} (?:st|nd|rd|th)? ,?\ {_YEAR}""",
    re.VERBOSE,
)
_TIME_AT_END = re.compile(r"(?:[01]\d|2[0-3]|\d):[0-5]\d(?: ?[AP]M)?,? (?:[^\W\d]{2,12}\.?,? )?$")
_WEEKDAY_AT_END = re.compile(r"(?<= )[^\W\d]{2,4}\.?, $")
_DIGIT_FREE_END = re.compile(rf"\D{{0,{_LONGEST_LEAD_IN}}}$")
_AFTER_LAST_COLON = re.compile(r"(?<!\d)[:：]([^:：]+)$")


class Glued(NamedTuple):
    text: str
    unsure: bool = False  # The cut may be a digit out.


NOTHING = Glued("")


def starts_attribution(line: str) -> bool:
    return bool(_FULL_DATE.match(line)) or line.startswith(_lead_in_words())


def has_lead_in(line: str) -> bool:
    return _lead_in().search(line) is not None


def typed_before(line: str, clues: Clues) -> Glued:
    """What a person typed at the start of `line`, which ends in an attribution."""
    window = max(len(line) - _LONGEST_ATTRIBUTION, 0)
    dates = [date.start() for date in _FULL_DATE.finditer(line, window)]
    names = [at for name in clues.our_names if (at := line.rfind(name, window)) >= 0]
    anchor = min([*dates[-1:], *names], default=line.find("<", window))
    lead_ins = [found.start() for found in _lead_in().finditer(line, window, anchor + 12 if anchor >= 0 else len(line))]
    if lead_ins and (anchor not in dates or anchor - lead_ins[-1] < _LONGEST_LEAD_IN):
        return Glued(line[: lead_ins[-1]].strip())
    if anchor <= 0:
        return NOTHING
    before = line[:anchor].rstrip('"<(*[')
    if anchor in dates and (time := _TIME_AT_END.search(before, max(len(before) - 30, 0))):
        before = before[: time.start()]
    if not before.endswith(" "):
        return Glued(before)
    if (seam := _last_seam(before)) is not None:
        return Glued(before[:seam].rstrip(":"))
    before = _WEEKDAY_AT_END.sub("", before).strip()
    if dates and (clues.is_command(before) or LONE_CARD.search(before)):
        # "5 31 May" may be a 5, or 5 3 on the first of May.
        return Glued(before, unsure=line.startswith("31", anchor))
    return NOTHING


def typed_after(line: str, clues: Clues) -> str:
    """The command in "... wrote:3 5"."""
    found = _AFTER_LAST_COLON.search(line[-_LONGEST_ATTRIBUTION:])
    return found[1].strip() if found and clues.is_command(found[1].strip()) else ""


@cache
def _lead_in_words() -> tuple[str, ...]:
    return tuple(word + " " for word in phrases.words("before_date"))


@cache
def _lead_in() -> re.Pattern[str]:
    """Matches "On" or "W dniu" before a date, with a weekday or a month between."""
    words = "|".join(phrases.words("before_date"))
    return re.compile(rf"(?=(?:{words}) ?(?:(?<= )[^\W\d]{{1,12}}[.,]{{0,2}} ){{0,3}}\d)")


def _last_seam(text: str) -> int | None:
    """Where, near the end of `text`, a word starts with no space before it."""
    end = _DIGIT_FREE_END.search(text, max(len(text) - _LONGEST_LEAD_IN, 0))
    for at in reversed(range(max(end.start() if end else 0, 1), len(text))):
        left, right = text[at - 1], text[at]
        if right == '"' and left != " " and text[at + 1 : at + 2].isalpha():
            return at
        if not right.isalpha() or left in " '’-(/\"":
            continue
        caseless = not right.isupper() and not right.islower()
        if not left.isalpha() or (left.islower() and (right.isupper() or caseless)):
            return at
    return None
