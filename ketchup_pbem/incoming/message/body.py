"""The text and the HTML of a message, within a limit that long quotes and inline pictures do not count against."""

import re
from html import escape
from typing import NamedTuple

from ketchup_pbem.incoming.message import lines, markup
from ketchup_pbem.incoming.message.limits import Reach
from ketchup_pbem.incoming.message.mime import Part

_STARTS_AS_HTML = re.compile(r"(?i)\s*+<(?:!doctype html|html|body|div)\b")
_UNQUOTED_LINE = re.compile(rb"\n(?![>\r\n])[ \t]*+[^>\s]")
_INLINE_PICTURE = re.compile(rb"base64,[A-Za-z0-9+/=\s]{200,}+")
_SPARE_BYTES = 8_000  # For what was typed below a long quote.


class Excerpt(NamedTuple):
    text: str
    cut: bool  # More follows, which was not read.


def plain(parts: list[Part], reach: Reach) -> Excerpt:
    return _excerpt(parts, "text/plain", reach, "\n\n")


def html(parts: list[Part], reach: Reach) -> Excerpt:
    """The HTML's source."""
    return _excerpt(parts, "text/html", reach, "<br>")


def _excerpt(parts: list[Part], kind: str, reach: Reach, joiner: str) -> Excerpt:
    """Apple Mail cuts the text into several parts round a picture, so all of this kind are joined."""
    texts: list[str] = []
    room, cut = reach.body_bytes, False
    for part in parts:
        # Some gateways give the only part a file name.
        if part.is_rest_of_text or (part.type == kind and (len(parts) == 1 or not part.attached)):
            content, cut = _content(part, room, skipping=not reach.is_brief)
            texts.append(_as_written(part, part.decode(content), kind))
            room = max(room - len(content), 0)
            if cut:
                break
    return Excerpt(joiner.join(texts), cut)


def _content(part: Part, room: int, skipping: bool) -> tuple[bytes, bool]:
    """About `room` bytes of the part at most, and whether any that could be typing were left out."""
    content = part.content
    if len(content) <= room or not skipping or not room:
        return content[:room], len(content) > room
    if part.type == "text/html":
        content = _INLINE_PICTURE.sub(b"", content)
    elif len(content) > room:
        last_break = content.rfind(b"\n", 0, room)
        unquoted = _UNQUOTED_LINE.search(content, last_break)
        quote_end = unquoted.start() if unquoted else len(content)
        if 0 <= last_break < quote_end:
            below = content[quote_end : quote_end + _SPARE_BYTES + 1]
            return content[:last_break] + b"\n>" + below, len(below) > _SPARE_BYTES
    return content[:room], len(content) > room


def _as_written(part: Part, text: str, kind: str) -> str:
    if kind == "text/html":
        return text if part.type == kind else escape(text).replace("\n", "<br>")
    if part.type == "text/html" or _STARTS_AS_HTML.match(text):
        return markup.render(text).text
    if part.parameter("format").lower() == "flowed":
        return lines.unflow(text, delete_space=part.parameter("delsp").lower() == "yes")
    return text
