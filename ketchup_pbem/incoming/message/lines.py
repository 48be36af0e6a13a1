"""A text part as the lines that were written, with the damage of transport undone."""

import re
from collections.abc import Callable
from itertools import pairwise
from typing import Literal, NamedTuple
from urllib.parse import unquote

from ketchup_pbem import tokens
from ketchup_pbem.text import INVISIBLE, STROKES

LONE_CARD = re.compile(r"(?<![\w./:-])[3-7](?![\w/:-]|\.\d)")
_STRUCK_CHARACTER = re.compile(f".[{STROKES}]++")
# Emacs marks with "Ann> ". GroupWise's ">>> ADDRESS DATE >>>" is a header, over a quote with no marks.
_QUOTE_MARK = re.compile(r"(?!>>> .{1,200}@.{9,99} >>>$)[>|│＞»]|&gt;|[^\W\d]{1,12}> ")
_WRAP = r"[\s>]++"
_OPENING = re.compile(
    "|".join(_WRAP.join(map(re.escape, mark.split())) for mark in (tokens.OPENING, tokens.FORMER_OPENING))
)
_BEFORE_TOKEN = {
    mark: re.compile(_WRAP.join(mark.split()) + rf"[\s>]*+(?={tokens.SHAPE})") for mark in (tokens.CLOSING, tokens.TALK)
}
_ENCODED_MARK = re.compile("|".join(r"(?:\+|%20)".join([*mark.split(), tokens.SHAPE]) for mark in _BEFORE_TOKEN))
_BREAK_AS_LETTERS = re.compile("<(?:br|BR) ?/?>")  # What some clients make of the line breaks in a button's link
_MARK_AFTER_SUCH_A_BREAK = re.compile(
    "|".join(_BREAK_AS_LETTERS.pattern + mark.pattern for mark in _BEFORE_TOKEN.values())
)
# A mark counts only with its token. Other people's words in our mail can hold the mark, but never a token.
CLOSING_MARK, TALK_MARK = (re.compile(f"{mark} {tokens.SHAPE}") for mark in _BEFORE_TOKEN)
# Samsung's client, and others that make text from HTML, run the typing into their own line or the quote's header.
_GLUED_HEADER = re.compile(
    r"((?<!-)-{5,}+ ?[^\W\d][\w '’]{5,40}-{5,}+|_{16,}+|(?<=[\w.!? ])(?=(?:From|Von|De) ?: .{0,60}Ketch Up)"
    r"|(?<=[\w.!?])(?=Sent from |Get Outlook |Von meinem|Envoyé de))"
)
_RUN_TOGETHER = re.compile(rf"----[^\W\d]{{2,12}} ?: |{tokens.CLOSING}(?<=[^\s>]{tokens.CLOSING})")
_UNQUOTED_SOFT_BREAK = re.compile(r"\n[^>\n][^\n]*+(?<= )")
_NARROWEST, _WIDEST = 72, 80  # Where clients wrap what is typed.
_NARROWEST_QUOTE, _WIDEST_QUOTE = 60, 100

# People do type in a "footer", below their name or "Sent from my phone". A "signature" is certainly no typing.
Zone = Literal["text", "footer", "signature"]


class Line(NamedTuple):
    """A line outside every quote."""

    text: str
    after_quote: bool = False  # A quote lies between this line and the one typed before.
    runs_on: bool = False  # It may be only the end of a sentence, or be cut wrongly from one.
    zone: Zone = "text"
    after_gap: bool = False  # A blank line or a quote is above it.


class Clues(NamedTuple):
    """What helps to tell typing from a quote's header or a signature."""

    sender: str
    sender_name: str
    our_names: tuple[str, ...]  # The game's name, and the start of our address.
    is_command: Callable[[str], bool]

    def name_us(self, text: str) -> bool:
        return any(name in text for name in self.our_names)


def split(text: str, wrapped: bool) -> list[str]:
    """The lines of `text`, stripped. Our marks are each back on one line, as is a quoted line that was `wrapped`."""
    text = INVISIBLE.sub("", text)
    if _MARK_AFTER_SUCH_A_BREAK.search(text) and not _OPENING.search(text):
        text = _BREAK_AS_LETTERS.sub("\n", text)
    if any(stroke in text for stroke in STROKES):
        text = _STRUCK_CHARACTER.sub("", text)
    encoded = _ENCODED_MARK.search(text)
    if encoded and "body=" not in text and not _OPENING.search(text):
        # A button whose client did not decode the link (RFC 6068). With "body=" it is a quoted link instead.
        text = unquote(text.replace("+", " ") if "+" in encoded[0] else text)
    text = _OPENING.sub(tokens.OPENING, _with_quoted_lines_whole(text) if wrapped else text)
    for mark, broken in _BEFORE_TOKEN.items():
        text = broken.sub(mark + " ", text)
    lines: list[str] = []
    for line in map(str.strip, text.splitlines()):
        if len(line) > 15 and not is_marked(line) and len(pieces := _GLUED_HEADER.split(line, maxsplit=2)) > 1:
            lines += filter(None, map(str.strip, pieces))
        else:
            lines.append(line)
    return lines


def _with_quoted_lines_whole(text: str) -> str:
    """A client that wraps a quoted line after marking it leaves the rest unmarked, where it would pass for typing."""
    pieces: list[str] = []
    quoted = ""  # The marked line that the present one may be the rest of
    for above, line in pairwise(["", *text.splitlines()]):
        if is_marked(line.lstrip()):
            quoted, goes_on = line.lstrip(), False
        else:
            # Other people's words come after a bullet, and may be wrapped anywhere. Ours end with their sentence.
            is_open = bool(quoted) and (unmarked(quoted).startswith(("•", "·")) or not above.rstrip().endswith("."))
            goes_on = is_open and is_wrapped_from(above, line.strip())
            quoted = quoted if goes_on else ""
        pieces += (" " if goes_on else "\n", line)
    return "".join(pieces[1:])


def is_wrapped_from(above: str, line: str) -> bool:
    """Whether the first word of `line` had no room on the line above. Some clients count bytes, so we do."""
    was_left_long = len(above) > _WIDEST_QUOTE and " " in unmarked(above.strip())
    return (
        bool(above and line)
        and not was_left_long
        and len(f"{above} {line.partition(' ')[0]}".encode()) > _NARROWEST_QUOTE
    )


def has_lost_breaks(text: str) -> bool:
    """Whether a client has run the lines of our mail together, and so perhaps the typed ones too."""
    return _RUN_TOGETHER.search(text) is not None


def is_marked(line: str) -> bool:
    """Whether `line` starts with the mark of a quote."""
    return _QUOTE_MARK.match(line) is not None


def unmarked(line: str) -> str:
    mark = _QUOTE_MARK.match(line)
    return line[mark.end() if mark else 0 :].lstrip("> ")


def unflow(text: str, delete_space: bool) -> str:
    """Join the lines that format=flowed (RFC 3676) has broken."""
    if not _UNQUOTED_SOFT_BREAK.search("\n" + text):
        return text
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
