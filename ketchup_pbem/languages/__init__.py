"""The languages that players may use. Each is a folder here, with `words.toml` and `messages.po`."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
_NAMED_GAME = re.compile(r"game (\S+): ?(.*)")
_DAYS_OR_HOURS = re.compile(r"(\d+)([dh])")
# What follows any other command is the player's own text.
_WITH_OPTIONS = ("away", "give", "new", "rematch", "watch", "seek")


@cache
def available() -> tuple[str, ...]:
    """The codes of all languages, English first."""
    codes = (folder.name for folder in FOLDER.iterdir() if (folder / "words.toml").is_file())
    return tuple(sorted(codes, key=lambda code: (code != "en", code)))


@cache
def word_list(code: str) -> dict[str, Any]:
    """The language's `words.toml`. Each value in its tables is a list of phrases, with commas between them."""
    return tomllib.loads((FOLDER / code / "words.toml").read_text(encoding="utf-8"))


def own_name(code: str) -> str:
    """What the language calls itself: "Deutsch"."""
    return str(word_list(code)["name"])


@lru_cache(maxsize=1024)
def spell(code: str, line: str) -> str:
    """An English command line as the mails of that language write it: `auto safe` is `auto sicher`.

    Cards, numbers, names and addresses pass through. So does a line that is no command. An option of `new` or `away`
    may be given alone, as in `first to 20`.
    """
    if code == "en":
        return line
    words = word_list(code)
    if line in words["commands"]:
        return _first(words["commands"][line])
    if game := _NAMED_GAME.fullmatch(line):
        return f"{_first(words['openers']['game'])} {game[1]}: {spell(code, game[2])}".rstrip()
    openers = [opener for opener in words["openers"] if f"{line} ".startswith((f"{opener} ", f"{opener}:"))]
    if not openers:
        return _spell_options(code, line)
    opener = max(openers, key=len)
    rest = line[len(opener) :]
    if opener == "language" and rest.strip() in available():
        rest = " " + own_name(rest.strip())
    return _first(words["openers"][opener]) + (_spell_options(code, rest) if opener in _WITH_OPTIONS else rest)


def _spell_options(code: str, text: str) -> str:
    words = word_list(code)
    options = words["options"] | words["months"] | words["weekdays"]
    spelt = "|".join([*sorted(options, key=len, reverse=True), _DAYS_OR_HOURS.pattern])
    option_or_quoted = rf'"[^"]*"|(?<!\S)(?:{spelt})(?!\S)'

    def translated(found: re.Match[str]) -> str:
        if length := _DAYS_OR_HOURS.fullmatch(found[0]):
            units = words["durations"][length[2]].split(",")[:2]
            return f"{length[1]} {units[0 if length[1] == '1' else -1].strip()}"
        return _first(options.get(found[0], "")) or found[0]

    dated = re.sub(rf"(?<= \d|\d\d)(?= (?:{'|'.join(words['months'])})\b)", words["after_a_day"], text)
    return re.sub(option_or_quoted, translated, dated)


def _first(phrases: str) -> str:
    return phrases.partition(",")[0].strip()
