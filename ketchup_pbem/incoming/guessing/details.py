"""Dates, lengths, names and addresses in free text. Each function gives what it finds, the likeliest first."""

import re
from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import cache
from itertools import combinations, groupby, pairwise

from ketchup_pbem.incoming.commands.new_game import undecorated
from ketchup_pbem.languages.vocabulary import Section, key, language_names, lexicon, of_kind, section
from ketchup_pbem.model import dates, spans, zones
from ketchup_pbem.text import ADDRESS, fold

_WORD = re.compile(r"\d[\w:./-]*|[^\W\d_][^\W_]*(?:['-][^\W\d_]+)*|[,;.!?-]")
_OF_TIME: tuple[Section, ...] = ("numbers", "durations", "months", "weekdays", "options")
_LONGEST_PHRASE, _MOST_WORDS = 10, 80


def absence(text: str) -> tuple[str | None, str | None]:
    """The day that it starts, and its end or length. A phrase that has both, such as "next week", comes as the end."""
    start = end = None
    for before, phrase in _phrases(text, _is_a_time):
        words = phrase.split()
        if spans.is_a_period(phrase):
            return None, phrase
        is_a_return = any(key(word) in of_kind("returning") for word in before[-3:])
        if dates.lead(words) or dates.duration(phrase) or is_a_return or start:
            end = phrase if dates.lead(words) else f"{'for' if dates.duration(phrase) else 'until'} {phrase}"
        else:
            start = phrase
    return start, end


def hours(text: str) -> list[str]:
    return [phrase for _, phrase in _phrases(text, lambda phrase: dates.parse_hours(phrase) is not None)]


def time_of_day(text: str) -> list[str]:
    """A bare number is likelier to be that of the mails."""
    found = _phrases(text, lambda phrase: not phrase.split()[-1].isdigit() and dates.parse_time(phrase) is not None)
    return [phrase for _, phrase in found]


def game_named(text: str) -> int | None:
    words = key(text).split()
    numbers = (number for word, number in pairwise(words) if section("openers").one(word) == "game")
    return next((int(number) for number in numbers if number.isdecimal() and len(number) < 10), None)


def addresses(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each.lower().rstrip(".!?'") for each in ADDRESS.findall(undecorated(text))))


def length(text: str) -> timedelta | None:
    return dates.duration((absence(text)[1] or "").partition(" ")[2])


def names(text: str) -> list[str]:
    """What is in quotes, or else words with a capital that we do not know. One that follows "call me" comes first."""
    if quoted := re.findall(r'["«] ?([^"«»]{1,24}?) ?["»]', fold(text)):
        return quoted[::-1]
    words = _words(text)
    runs = [[at for at, _ in run] for is_name, run in groupby(enumerate(words), _is_name_at) if is_name]
    wanted = [run for run in runs if run[0] and not _is_rejected(words[: run[0]])]
    wanted.sort(key=lambda run: (key(words[run[0] - 1]) not in of_kind("naming"), -run[0]))
    return [" ".join(words[at] for at in run[:3]).removesuffix("'s") for run in wanted]


def places(text: str) -> list[str]:
    """The zones of the places that are named. In lower case, "nice" and "reading" are places only after "in"."""
    words, found = _words(text), []
    for at, word in list(enumerate(words))[1:]:
        if word[:1].isupper() or key(words[at - 1]) in of_kind("naming"):
            phrases = (" ".join(words[at : at + size]) for size in (3, 2, 1))
            found += [zone for phrase in phrases if key(phrase) not in lexicon() for zone in zones.called(phrase)[:1]]
    return list(dict.fromkeys(reversed(found)))[:3]


def languages_named(text: str) -> list[str]:
    """German gives a language's name an ending, as in "in französischer Sprache"."""
    words = (re.sub("(?<=sch)e[mnrs]?$", "", word) for word in reversed(key(text).split()))
    return [code for word in words if (code := language_names().one(word))]


def _words(text: str) -> list[str]:
    return _WORD.findall(ADDRESS.sub(" ", fold(text)))[:_MOST_WORDS]


def _phrases(text: str, fits: Callable[[str], bool]) -> Iterator[tuple[list[str], str]]:
    """From each run of words about time, the longest phrase that fits, with the words before that run."""
    before: list[str] = []
    tried = 0
    for is_about_time, grouped in groupby(_words(text), _is_about_time):
        run = list(grouped)
        if is_about_time and not all(key(word) in of_kind("padding") for word in run) and (tried := tried + 1) < 5:
            ends = range(min(len(run), _LONGEST_PHRASE) + 1)
            windows = sorted(combinations(ends, 2), key=lambda window: window[0] - window[1])
            if phrase := next(filter(fits, (" ".join(run[first:last]) for first, last in windows)), None):
                yield before, phrase
        before = [*before, *run]


def _is_a_time(phrase: str) -> bool:
    words = key(phrase).split()
    lasts = dates.duration(" ".join(words[dates.lead(words) :]))
    has_amount = any(word[0].isdigit() or dates.number(word) or word in of_kind("article") for word in words)
    is_vague = lasts is not None and (lasts < timedelta(hours=1) or not has_amount)  # As in "a few days"
    return spans.is_a_period(phrase) or (not is_vague and spans.is_one(phrase))


def _is_about_time(word: str) -> bool:
    return word[0].isdigit() or word == "-" or set(key(word).split() or [word]) <= _words_about_time()


@cache
def _words_about_time() -> set[str]:
    tables = [of_kind("padding", "am", "pm", "clock", "till"), *map(section, _OF_TIME)]
    return {word for table in tables for phrase in table.meanings for word in phrase.split()}


def _is_rejected(before: list[str]) -> bool:
    """Whether the name that follows these words is the old one, or only starts a sentence."""
    last = (key(" ".join(before[-size:])) for size in (1, 2, 3))
    return before[-1] in ".!?" or any(phrase in of_kind("negation", "rejecting") for phrase in last)


def is_a_name(word: str) -> bool:
    plain = key(word.removesuffix("'s"))
    is_known = plain in lexicon() and plain not in of_kind("person")
    is_known |= section("wishes").means("a name", plain)
    return word[:1].isupper() and not is_known and plain not in section("options") and plain not in of_kind("prose")


def _is_name_at(numbered: tuple[int, str]) -> bool:
    return is_a_name(numbered[1])
