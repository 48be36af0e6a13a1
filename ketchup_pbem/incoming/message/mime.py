"""A message's headers and parts, split by the standard library once its size, lines and parts have been capped."""

import email
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from email.parser import BytesHeaderParser
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from functools import cached_property

import webencodings

from ketchup_pbem.incoming.message.limits import MAX_DEPTH, MAX_HEADER_BYTES, MAX_PARTS, OverLimit

_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+")  # An editor's, in a saved message.
_GAP = re.compile(rb"\n\r?\n")
_BOUNDARY = re.compile(rb"(?i)boundary[*\d\s]{0,9}=")
_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_NUMBERED_TEXT = re.compile(r"(?i)(?:\batt|[a-z] )0\d{4}\.(?:txt|html?)\b")
_LONGEST_WITH_PARAMETERS = 1000
_ASCII_LABELS = ("us-ascii", "ascii", "ansi_x3.4-1968")
# The parser's time and memory go by bytes and by lines. It is given this many bytes, a line counting as at least 50.
_PARSED, _LINE = 1_500_000, 50


class _Unparsed(Compat32):
    """Gives each header as it came. The library's own header parsers raise on real mail."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


@dataclass(frozen=True)
class Part:
    fields: dict[str, list[str]]  # The headers, by lower-case name
    content: bytes = field(repr=False)  # With its transfer encoding undone

    @classmethod
    def of(cls, content_type: str, content: bytes) -> "Part":
        return cls({"content-type": [content_type]}, content)

    def headers(self, name: str) -> list[str]:
        values = (value if value.isascii() else decode(_as_bytes(value)) for value in self.fields.get(name, ()))
        return [" ".join(value.split()) for value in values]

    def header(self, name: str) -> str:
        return self.headers(name)[0] if name in self.fields else ""

    @cached_property
    def _described(self) -> Message:
        """The two headers that have parameters, for the library to read. Its time grows fast with their length."""
        message = Message()
        for name in ("content-type", "content-disposition"):
            message[name] = self.header(name)[:_LONGEST_WITH_PARAMETERS]
        return message

    def parameter(self, name: str) -> str:
        return collapse_rfc2231_value(self._described.get_param(name, ""))

    @cached_property
    def filename(self) -> str:
        return self._described.get_filename("")

    @cached_property
    def type(self) -> str:
        found = _TYPE.match(self.header("content-type").lower())
        return found[0] if found else "text/plain"

    @cached_property
    def disposition(self) -> str:
        return self.header("content-disposition").lower()

    @property
    def attached(self) -> bool:
        return bool(self.filename) or self.disposition.startswith("attachment")

    @property
    def is_rest_of_text(self) -> bool:
        """Exchange makes a numbered attachment, such as ATT00001.txt, of whatever was typed below a picture."""
        is_text = self.type in ("text/plain", "text/html")
        return is_text and bool(_NUMBERED_TEXT.search(self.filename))

    def decode(self, content: bytes) -> str:
        return (
            decode(content, self._described.get_content_charset("").strip("' "))
            .replace("\r\n", "\n")
            .replace("\r", "\n")
        )

    def text(self, most: int) -> str:
        return self.decode(self.content[:most])


def decode(data: bytes, label: str = "") -> str:
    """Text in the charset that `label` names. With an ASCII label, or none that is known, it is UTF-8."""
    encoding = None if label.lower() in _ASCII_LABELS or not label.isascii() else webencodings.lookup(label)
    return str(webencodings.decode(data, encoding or webencodings.UTF8)[0])


def head(raw: bytes) -> Part:
    """The message's headers, with its body untouched."""
    start = _PREAMBLE.sub(b"", raw[:MAX_HEADER_BYTES], count=1)
    return Part(_fields(BytesHeaderParser(policy=_Unparsed()).parsebytes(_GAP.split(start, maxsplit=1)[0])), b"")


def leaves(raw: bytes) -> list[Part]:
    """The parts that hold content, in order. An enclosed message is one part: its words are not the sender's.

    Raises OverLimit if there are too many, or they are nested too deeply.
    """
    if len(_BOUNDARY.findall(capped := _capped(raw))) > 2 * MAX_DEPTH:
        raise OverLimit("depth")
    try:
        found = list(_leaves(email.message_from_bytes(_PREAMBLE.sub(b"", capped, count=1), policy=_Unparsed()), 1))
    except RecursionError:
        raise OverLimit("depth") from None
    if len(found) > MAX_PARTS:
        raise OverLimit("parts")
    return found


def _leaves(message: Message, depth: int) -> Iterator[Part]:
    if message.get_content_maintype() != "multipart":
        yield Part(_fields(message), _content(message))
    elif not message.is_multipart():  # The boundary never appears, so a gateway has flattened the parts.
        yield Part({}, _content(message))
    elif depth > MAX_DEPTH:
        raise OverLimit("depth")
    else:
        for child in _children(message):
            yield from _leaves(child, depth + 1)


def _content(message: Message) -> bytes:
    """Of an enclosed message or a report, which the library splits further, all of its headers and text."""
    if not message.is_multipart():
        content = message.get_payload(decode=True)
        return content if isinstance(content, bytes) else b""
    return b"\n".join(
        _as_bytes("".join(f"{name}: {value}\n" for name, value in child.items())) + b"\n" + _content(child)
        for child in _children(message)
    )


def _children(message: Message) -> list[Message]:
    return [child for child in message.get_payload() if isinstance(child, Message)]


def _fields(message: Message) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, value in message.items():
        fields.setdefault(name.lower(), []).append(value)
    return fields


def _as_bytes(parsed: str) -> bytes:
    return parsed.encode("utf-8", "surrogateescape")


def _capped(raw: bytes) -> bytes:
    """The message without the middle of its long parts. What people type is at the start or the end of one."""
    pieces = raw.split(b"\n--", 4 * MAX_PARTS)
    if len(pieces) > 4 * MAX_PARTS:
        raise OverLimit("parts")
    costs = [max(len(piece), _LINE * piece.count(b"\n")) for piece in pieces]
    if sum(costs) <= _PARSED:
        return raw
    share = _PARSED // max(1, sum(cost > _PARSED // (4 * MAX_PARTS) for cost in costs))
    return b"\n--".join(
        _ends(piece, share) if cost > share else piece for piece, cost in zip(pieces, costs, strict=True)
    )


def _ends(piece: bytes, share: int) -> bytes:
    end = share // 10
    *first, rest_of_first = piece[: share - end].split(b"\n", (share - end) // _LINE)
    rest_of_last, *last = piece[-end:].rsplit(b"\n", end // _LINE)
    # A transfer encoding can only be cut between two lines. A line that is longer than mail allows has none.
    long_lines = [rest for rest in (rest_of_first, rest_of_last) if len(rest) > 1000 and b"\n" not in rest]
    return b"\n".join([*first, *long_lines, *last])
