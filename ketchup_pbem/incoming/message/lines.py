"""A text part as the lines that were written, with the damage of transport undone."""

import re
import unicodedata
from typing import Literal, NamedTuple
from urllib.parse import unquote

from ketchup_pbem import tokens
from ketchup_pbem.incoming.message.limits import MAX_LINES, OverLimit

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufffc]")
_WRAP = r"[\s>]++"
_OPENING = re.compile(
    "|".join(_WRAP.join(map(re.escape, mark.split())) for mark in (tokens.OPENING, tokens.FORMER_OPENING))
)
_CLOSING = re.compile(_WRAP.join(tokens.CLOSING.split()) + rf"[\s>]*+(?=\w{{{tokens.LENGTH}}})")
_ENCODED_CLOSING = re.compile(r"(\+|%20)".join(tokens.CLOSING.split()))
# Samsung's client runs the typed text and this rule together.
_GLUED_RULE = re.compile(r"-{8} [^\W\d][\w '’]{5,40} -{8}")
_NARROWEST, _WIDEST = 72, 80  # Where clients wrap.

# People do type in a "footer", below their name or "Sent from my phone". A "signature" is certainly no typing.
Zone = Literal["text", "footer", "signature"]


class Line(NamedTuple):
    """A line outside every quote."""

    text: str
    after_quote: bool = False  # A quote lies between this line and the one typed before.
    runs_on: bool = False  # It may be only the end of a sentence, or be cut wrongly from one.
    zone: Zone = "text"
    after_gap: bool = False  # A blank line or a quote is above it.


def split(text: str) -> list[str]:
    """The lines of `text`, stripped. Our opening and closing words are each back on one line."""
    text = _INVISIBLE.sub("", text)
    encoded = _ENCODED_CLOSING.search(text)
    if encoded and "body=" not in text and not _OPENING.search(text):
        # A button whose client did not decode the link (RFC 6068). With "body=" it is a quoted link instead.
        text = unquote(text.replace("+", " ") if encoded[1] == "+" else text)
    text = _CLOSING.sub(tokens.CLOSING + " ", _OPENING.sub(tokens.OPENING, text))
    written = text.splitlines()
    if len(written) > MAX_LINES:
        raise OverLimit("size")
    lines = []
    for line in written:
        line = line.strip()
        if "--------" in line and line[0] != ">" and (rule := _GLUED_RULE.search(line)):
            lines += [line[: rule.start()].strip(), rule[0], line[rule.end() :].strip()]
        else:
            lines.append(line)
    return lines


def unflow(text: str, delete_space: bool) -> str:
    """Join the lines that format=flowed (RFC 3676) has broken."""
    pieces: list[str] = []
    lines = text.split("\n")
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        # A short line ends in a space only because someone typed one and their client left it.
        soft = line.endswith(" ") and len(line) + len(following.partition(" ")[0]) > 60
        if soft and following and line[0] != ">" and following[0] != ">" and following != "-- ":
            pieces.append(line[:-1] if delete_space else line)
        else:
            pieces += (line, "\n")
    return "".join(pieces)


def runs_on(before: str, line: str) -> bool:
    """Whether `line` looks like the rest of `before`, which a client wrapped in mid-sentence."""
    if len(before) > _WIDEST or len(before) < 40 or not (before[-1].isalnum() or before[-1] == ","):
        return False
    return len(before) + 1 + len(line.partition(" ")[0]) > _NARROWEST


def fold(line: str) -> str:
    """`line` with single plain spaces, ASCII digits and no look-alike forms."""
    if not line.isascii():
        line = unicodedata.normalize("NFKC", _INVISIBLE.sub("", line).replace("´", "'"))
        line = "".join(str(unicodedata.digit(c, c)) for c in line if c not in "\ufe0f\u20e3\u200c\u200d")
        line = line.translate(str.maketrans("’‘“”„–—−×、،。", '\'\'"""---x,,.'))
    return " ".join(line.split())
