"""The word lists of phrases.toml, as patterns. Each is compiled when first needed, which for most is never."""

import re
import tomllib
from functools import cache
from pathlib import Path

_UNSPACED_SCRIPTS_START = "\u0e00"  # Thai, Chinese, Japanese and Korean join a word to its neighbours.


@cache
def words(name: str) -> list[str]:
    return list(_lists()[name])


@cache
def pattern(name: str) -> re.Pattern[str]:
    """Matches any phrase of the list as whole words, in any case."""
    phrases = sorted(words(name), key=len, reverse=True)
    spaced = "|".join(_source(phrase) for phrase in phrases if phrase < _UNSPACED_SCRIPTS_START)
    unspaced = [_source(phrase) for phrase in phrases if phrase >= _UNSPACED_SCRIPTS_START]
    return re.compile("|".join([rf"\b(?:{spaced})(?!\w)", *unspaced]), re.IGNORECASE)


def occur(name: str, text: str) -> bool:
    return pattern(name).search(text) is not None


@cache
def _lists() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _source(phrase: str) -> str:
    return re.escape(phrase).replace(r"\*", r"[\w-]{0,30}+").replace(r"\ ", r"\s{1,4}+").replace("'", "['’]")
