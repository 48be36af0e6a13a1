"""Making a name from a club's list fit to be a player's name."""

import html
import re
import unicodedata

from ketchup_pbem.text import NAME_LENGTH, as_name, one_line

_REMARK_OR_MARKUP = re.compile(r"\x1b\[[\d;]*m|\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>")
_DOT_INSIDE_A_WORD = re.compile(r"\.(?=\w\w)")
_EMOJI_GLUE = re.compile("[\ufe0e\ufe0f\u20e3]|(?<!\\w)[\u200c\u200d]")


def tidy_name(written: str) -> str | None:
    """The nearest thing to `written` that can be a name, or None if nothing of it can."""
    if name := as_name(_EMOJI_GLUE.sub("", written)):
        return name
    if "@" in written.strip()[1:]:  # An address, which other players must not see.
        return None
    text = unicodedata.normalize(
        "NFC", one_line(_REMARK_OR_MARKUP.sub(" ", html.unescape(_EMOJI_GLUE.sub("", written))))
    )
    kept = "".join(c if c in "'’-.&" or unicodedata.category(c)[0] in "LMN" else " " for c in text)
    words = _DOT_INSIDE_A_WORD.sub(". ", kept).strip(" '’-&").split()
    if not words:
        return None
    initial = f"{words[-1][0]}."
    shorter = [words, [words[0], words[-1]], [*words[:-1], initial], [words[0], initial]] if words[1:] else []
    return next(filter(None, map(as_name, [*map(" ".join, shorter), words[0][:NAME_LENGTH]])), None)
