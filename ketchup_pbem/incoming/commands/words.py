"""A line as words, each with the kinds that the word lists give it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ketchup_pbem.incoming.message.limits import OverLimit
from ketchup_pbem.languages.vocabulary import Kind, key, lexicon, of_kind

# The marks that stand for punctuation and pictures. Any other sign is a word that nobody knows.
STOP, QUESTION, COLON, COMMA, PICTURE = ".", "?", ":", ",", "☺"
MOST_WORDS = 10_000  # With marks. Prose reaches the limit on characters first; only strings of signs get here.
_TOKEN = re.compile(
    r"""(?P<picture>(?<!\w)(?:[:;=]-?[DPpO3]+|<3+)(?!\w)|[:;=]-?[()]+|\^\^|¯\\_\(ツ\)_/¯)
      | (?P<struck>~~)
      | (?P<link>(?:https?://|www\.|[\w.+-]{1,64}+@)\S++)
      | (?P<figure>\d++(?:[-./:]\d++){1,8}(?!\w))
      | (?P<word>[^\W_]++(?:(?<=\d)'[^\W\d]++)?)
      | (?P<rule>[-=]{3,}+)
      | (?P<colon>[-=]{1,3}>|[:=]|(?<!\w)-+(?!\w))
      | (?P<question>[.!]*+\?[.!?]*+)
      | (?P<stop>\.(?![^\W\d])[.!]*+|![.!]*+)
      | (?P<comma>[,;()])
      | (?P<sign>[^\s\w"'`*\[\]{}«»‹›~.-]|(?<=[^\W_])\*(?=[^\W_])|(?<=\w\ )\*(?=\ \w))""",
    re.VERBOSE,
)
_MARKS = {"picture": PICTURE, "colon": COLON, "question": QUESTION, "stop": STOP, "rule": STOP, "comma": COMMA}
_OUR_SIGNS = "✉▲■★✱●○"  # Our templates put one on every line that could pass for a command.
_SIGNS: dict[Kind, str] = {
    "joiner": "+&/",
    "times": "*",
    "filler": "*",
    "pointer": "^↑",
    "comma": COMMA,
    "hedge": "🤔❓❔🤷",
    "retraction": "~❌🚫⛔✗✘🛑✋",
}
_STARRED_CORRECTION = re.compile(r"\*[3-7][3-7 ]*+|[3-7][3-7 ]*+\*")
_OUTVOTED = 6
_LONGEST_DEVICE_LINE = 6  # Words, as in "Sent from my Samsung Galaxy S7".
_DIGITS_OR_LETTERS = re.compile(r"\d+|\D+")
_REPEATED_LETTER = re.compile(r"([a-z])\1(?:\1+|$)")
_RUN_OF_CARDS = re.compile(r"[3-7]([-./]?)[3-7](?:\1[3-7])?")


class Token(NamedTuple):
    key: str
    text: str
    end: int  # Where it ends in its line.


class Word(NamedTuple):
    """A word, a phrase or a mark. `value` is the number that it stands for, or 0."""

    key: str
    text: str
    kinds: frozenset[str] = frozenset()
    value: int = 0

    def has(self, *kinds: Kind) -> bool:
        return not self.kinds.isdisjoint(kinds)


def tokens(line: str) -> list[Token]:
    """The words and marks of a folded line. Quotes, emphasis and the hyphens within words are left out."""
    is_starred = _STARRED_CORRECTION.fullmatch(line)
    found = [Token("~", "*", 0)] if is_starred else []
    for match in _TOKEN.finditer(line):
        text, group = match[0], match.lastgroup or ""
        if group == "word":
            found += _unglued(text, match.start())
        elif group == "sign" and _is_picture(text):
            found.append(Token(PICTURE, text, match.end()))
        else:
            found.append(Token("~" if group == "struck" else _MARKS.get(group, text), text, match.end()))
    return _without_a_make(found)


def _without_a_make(found: list[Token]) -> list[Token]:
    """Leaves out the "Pixel 7" of a closing "Sent from my Pixel 7". Known words stay: they may take a move back."""
    keys = [token.key for token in found[: -1 if found and found[-1].key == STOP else None]]
    for at in range(max(0, len(keys) - _LONGEST_DEVICE_LINE), len(keys) - 1):
        if (length := of_kind("device").span(keys, at)) and (make := keys[at + length :]):
            names = make[:-1] if len(make) > 1 and make[-1].isdigit() else make
            if all(name[:1].isalpha() and name not in lexicon() for name in names):
                return found[: at + length]
    return found


@lru_cache(maxsize=256)
def _is_picture(sign: str) -> bool:
    meaningful = sign in _OUR_SIGNS or any(sign in signs for signs in _SIGNS.values())
    return not meaningful and unicodedata.category(sign) in ("So", "Sk", "Cn", "Mn")


def _unglued(text: str, start: int) -> Iterator[Token]:
    """`play35`, `3and5` and `2x4s` come apart. `U6` and `4th` do not."""
    pieces = [text]
    if not text.isalpha() and not text.isdigit():
        apart = _DIGITS_OR_LETTERS.findall(text)
        if len(apart) > 2 and _key(plural := "".join(apart[-2:])) in lexicon():
            apart[-2:] = [plural]
        glue = of_kind("verb", "times", "polite", "joiner", "noun") if len(text) > 2 else of_kind("times")
        if all(piece[0].isdigit() or key(piece) in glue for piece in apart):
            pieces = apart
    for piece in pieces:
        start += len(piece)
        yield Token(_key(piece), piece, start)


def _key(text: str) -> str:
    """The key of a word. An interjection may be drawn out: "pleaaase", "noooo", "plzz"."""
    typed = key(text.replace("'", ""))
    if not _REPEATED_LETTER.search(typed) or typed in lexicon():
        return typed
    shorter = (_REPEATED_LETTER.sub(letters, typed) for letters in (r"\1\1", r"\1"))
    interjections = of_kind("polite", "filler", "social", "outcry", "retraction")
    return next((word for word in shorter if word in interjections), typed)


def words(line: str) -> list[Word]:
    """The words of a folded line, read in the language that most of them belong to.

    Where the line leaves that open, a word has the kinds of all those languages, so that one doubtful sense is enough.
    """
    found, table = tokens(line), lexicon()
    if len(found) > MOST_WORDS:
        raise OverLimit("text")
    keys = [token.key for token in found]
    phrases, at = [], 0
    while at < len(found):
        end = at + (table.span(keys, at) or 1)
        phrases.append((" ".join(keys[at:end]), found[at].text))
        at = end
    votes = Counter(code for phrase, _ in phrases if phrase in table for code in _senses(phrase))
    return [_known(phrase, text, votes) if phrase in table else _unlisted(phrase, text) for phrase, text in phrases]


@cache
def _senses(phrase: str) -> dict[str, list[tuple[str, int]]]:
    """The kinds and values of a phrase of the lexicon, by language."""
    senses: dict[str, list[tuple[str, int]]] = {}
    for meaning in lexicon().meanings[phrase]:
        code, kind, *value = meaning.split()
        senses.setdefault(code, []).append((kind, int(value[0]) if value else 0))
    return senses


def _known(phrase: str, text: str, votes: Counter[str]) -> Word:
    by_language = _senses(phrase)
    most = max(votes[code] for code in by_language)
    if max(votes.values()) >= _OUTVOTED * most:  # "Moment" means nothing in "at the moment we are away".
        return Word(phrase, text)
    likely = [senses for code, senses in by_language.items() if votes[code] == most]
    values = {max(value for _, value in senses) for senses in likely}  # "Sept" is a card in French, and a month.
    kinds = {kind for senses in likely for kind, _ in senses} | ({"hedge"} if len(values) > 1 else set())
    return Word(phrase, text, frozenset(kinds), max(values))


@lru_cache(maxsize=256)
def _unlisted(phrase: str, text: str) -> Word:
    if len(phrase) == 1 and phrase in "123456789":
        return Word(phrase, text, frozenset({"numbers"}), int(phrase))
    if phrase[:1].isdigit():
        return Word(phrase, text, frozenset({"run" if _RUN_OF_CARDS.fullmatch(phrase) else "figure"}))
    return Word(phrase, text, frozenset(kind for kind, signs in _SIGNS.items() if len(phrase) == 1 and phrase in signs))
