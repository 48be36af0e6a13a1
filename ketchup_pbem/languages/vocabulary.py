"""The word lists of all languages, as tables for looking up. Each is built when first needed."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal

from ketchup_pbem import languages

# languages/en/words.toml explains these, except for the last row, which come from numbers and punctuation.
Kind = Literal[
    "verb", "helper", "article", "several", "joiner", "times", "noun", "addition", "filler", "polite", "social",
    "closing", "person", "hedge", "negation", "question", "past", "later", "holding", "contrast", "quantity", "framing",
    "retraction", "correction", "rejecting", "others", "unit", "label", "game", "pointer", "open", "choice", "wish",
    "proposal", "asking", "prose", "padding", "aside", "relay", "link", "am", "pm", "clock",
    "subject", "praise", "outcry", "apology", "abbreviation", "between", "repeat", "partitive", "device", "particle",
    "misheard", "compliment", "indefinite", "within", "numbered", "keeping", "mishap", "parting", "mine",
    "till", "naming", "returning", "proviso", "condition",
    "numbers", "counts", "plurals", "nouns", "run", "figure", "comma", "name",
]  # fmt: skip
Section = Literal["commands", "perhaps", "openers", "options", "months", "weekdays", "durations", "numbers", "wishes"]

_ROUND_COMMANDS = (
    "wish", "proposal", "asking", "prose", "particle", "padding", "aside", "relay", "link", "am", "pm", "clock",
    "within", "numbered", "till", "naming", "returning", "proviso", "condition",
)  # fmt: skip
_ACCENT = re.compile("[\u0300-\u036f]")
_NOT_IN_A_KEY = re.compile(r"[^\w,]+")
_WITHOUT_UMLAUTS = {ord("ä"): "ae", ord("ö"): "oe", ord("ü"): "ue"}


class Table:
    """What each phrase may stand for."""

    def __init__(self, entries: Iterable[tuple[str, str]]) -> None:
        """Each entry is a meaning, and its phrases with commas between them."""
        self.meanings: dict[str, set[str]] = {}
        self._longest: dict[str, int] = {}  # The most words in a phrase, by its first word.
        for meaning, phrases in entries:
            for phrase in _spellings(phrases):
                self.meanings.setdefault(phrase, set()).add(meaning)
                first, *rest = phrase.split()
                if rest and len(rest) >= self._longest.get(first, 0):
                    self._longest[first] = len(rest) + 1

    def __contains__(self, phrase: str) -> bool:
        return phrase in self.meanings

    def one(self, phrase: str) -> str | None:
        """The meaning of `phrase`, if it has exactly one."""
        found = self.meanings.get(phrase, ())
        return next(iter(found)) if len(found) == 1 else None

    def means(self, meaning: str, phrase: str) -> bool:
        return meaning in self.meanings.get(phrase, ())

    def span(self, keys: Sequence[str], at: int = 0) -> int:
        """How many of `keys` the longest phrase that starts at `at` takes up, or 0."""
        if at >= len(keys):
            return 0
        for length in range(min(self._longest.get(keys[at], 1), len(keys) - at), 0, -1):
            if " ".join(keys[at : at + length]) in self.meanings:
                return length
        return 0


def key(text: str) -> str:
    """`text` as the tables have it: in lower case, without accents, and with a space for any punctuation."""
    if text.isascii() and text.isalnum():
        return text.lower()
    return _NOT_IN_A_KEY.sub(" ", _unaccented(text.casefold().replace(",", " "))).strip()


def _unaccented(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text)).replace("œ", "oe")


def _spellings(phrases: str) -> set[str]:
    """The key of each phrase, also as typed with no apostrophe, and with "ue" for "ü"."""
    lower = phrases.casefold()
    texts = {lower, lower.replace("'", ""), lower if lower.isascii() else lower.translate(_WITHOUT_UMLAUTS)}
    keys = _NOT_IN_A_KEY.sub(" ", _unaccented(",".join(texts)))
    return set(map(str.strip, keys.split(","))) - {""}


@cache
def section(name: Section) -> Table:
    """One table of the word lists, in all languages together."""
    return Table(entry for code in languages.available() for entry in languages.word_list(code)[name].items())


@cache
def of_kind(*kinds: Kind) -> Table:
    """The phrases of these kinds, in all languages together."""
    return Table((kind, languages.word_list(code)["kinds"][kind]) for code in languages.available() for kind in kinds)


@lru_cache(maxsize=64)
def languages_with_opener(opener: str) -> tuple[str, ...]:
    return tuple(
        code for code in languages.available() if opener in Table(languages.word_list(code)["openers"].items())
    )


@lru_cache(maxsize=64)
def in_language_of(opener: str, kind: Kind) -> Table:
    """The phrases of a kind, in the first language that has this key among its openers, or else in English."""
    code, *_ = (*languages_with_opener(opener), "en")
    return Table([(kind, languages.word_list(code)["kinds"][kind])])


@cache
def language_names() -> Table:
    lists = {code: languages.word_list(code) for code in languages.available()}
    return Table((code, f"{words['name']}, {words['other_names']}") for code, words in lists.items())


@cache
def lexicon() -> Table:
    """Every word that a sentence may hold. A meaning is a language, a kind and perhaps a value: `de plurals 4`."""
    return Table(
        (f"{code} {meaning}", phrases) for code in languages.available() for meaning, phrases in _entries(code)
    )


def _entries(code: str) -> Iterator[tuple[str, str]]:
    words = languages.word_list(code)
    yield from (entry for entry in words["kinds"].items() if entry[0] not in _ROUND_COMMANDS)
    for kind in ("numbers", "counts", "plurals", "nouns"):
        yield from ((f"{kind} {value}", phrases) for value, phrases in words[kind].items())
    days = ",".join([*words["months"].values(), *words["weekdays"].values()])
    yield "label", days
    yield "unit", ",".join([days, *words["durations"].values()])
