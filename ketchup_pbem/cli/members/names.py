"""Making a name from a club's list fit to be a player's name."""

import html
import re
import unicodedata

from ketchup_pbem.text import NAME_LENGTH, as_name, one_line

_REMARK_OR_MARKUP = re.compile(r"\x1b\[[\d;]*m|\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")
_DOT_INSIDE_A_WORD = re.compile(r"\.(?=\w\w)")
_EMOJI_GLUE = re.compile("[\ufe0e\ufe0f\u20e3]|(?<!\\w)[\u200c\u200d]")
_TITLES = re.compile(
    r"(?i)^(?:(?:\S+\.|mrs?|m[sx]|miss|sir|dame|rev|herrn?|frau|mme|mlle|monsieur|madame|maître|[dp]r|doctor|docteur"
    r"|doktor|prof(?:essor(?:in)?|esseure?)?|lt|col|capt|maj|gen|sgt|cdr) )+"
)
SUFFIX = (
    r"(?:\S+\.|[JS]n?r|[Jj]unior|[Ss]enior|fils|père|II|III|IV|Esq|PhD|MD|[BM]Sc|[BM]A|MBA|[CMO]BE|Md[BL]|USAF|RAF)"
)
_LETTERS_AFTER_A_NAME = re.compile(r"^(\S+ .*[a-z])(?: [A-Z]{2,4})+$")  # Honours and services are too many to list.


def tidy_name(written: str) -> str | None:
    """The nearest thing to `written` that can be a name, or None if nothing of it can."""
    written = _EMOJI_GLUE.sub("", written)
    if name := as_name(written):
        return name
    if "@" in written.strip()[1:]:  # An address, which other players must not see.
        return None
    text = unicodedata.normalize("NFC", one_line(_REMARK_OR_MARKUP.sub(" ", html.unescape(written))))
    kept = "".join(c if c in "'’-.&" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    words = _DOT_INSIDE_A_WORD.sub(". ", kept).strip(" '’-&").split()
    if not words:
        return None
    untitled = _TITLES.sub("", re.sub(rf"(?: {SUFFIX})+$", "", " ".join(words)))
    bare = _LETTERS_AFTER_A_NAME.sub(r"\1", untitled).split()
    first, last, initial = bare[0], bare[-1], f"{bare[-1][0]}."
    particles = filter(str.islower, bare[1:-1])  # As in "von der"
    shorter = [[first, *particles, last], [first, last], [*bare[:-1], initial], [first, initial]] if bare[1:] else []
    return next(filter(None, map(as_name, [*map(" ".join, [words, *shorter]), first[:NAME_LENGTH]])), None)
