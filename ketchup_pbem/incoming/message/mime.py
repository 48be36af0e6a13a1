"""A message's headers and parts.

`email.parser` takes every line of every attachment in Python, raises on some headers, and cannot be stopped
at a limit. Cutting at the boundaries is quicker, and leaves the parts that we do not need uncopied and undecoded.
"""

import binascii
import re
import string
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ketchup_pbem.incoming.message import charsets
from ketchup_pbem.incoming.message.limits import (
    MAX_DEPTH,
    MAX_HEADER_BYTES,
    MAX_PART_HEADER_BYTES,
    MAX_PARTS,
    OverLimit,
)

_PREAMBLE = re.compile(rb"(?:\xef\xbb\xbf)?\s*+")  # An editor's, in a saved message.
_GAP = re.compile(rb"\n\r?\n")
_STARTS_WITH_HEADER = re.compile(rb">?From |[!-9;-~]{1,200}+[ \t]{0,200}+:")
_FIELD = re.compile(rb"(?m)^([!-9;-~]++)[ \t]*+:(.*+(?>\n[ \t].*+)*+)")
_CONTENT_FIELD = re.compile(rb"(?im)^(content-(?:type|disposition|transfer-encoding))[ \t]*+:(.*+(?>\n[ \t].*+)*+)")
_BOUNDARY_END = re.compile(rb"(--)?[ \t\r]{0,200}+(?:\n|\Z)")
_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_NOT_BASE64 = bytes(set(range(256)) - set((string.ascii_letters + string.digits + "+/=").encode()))
_MOST_PADDINGS = 20_000


@dataclass(frozen=True)
class Part:
    fields: dict[str, list[bytes]]  # By lower-case name.
    source: bytes  # The whole message, which all its parts share.
    start: int  # Where in it this part's body lies.
    end: int

    @classmethod
    def of(cls, content_type: str, content: bytes) -> "Part":
        return cls({"content-type": [content_type.encode()]}, content, 0, len(content))

    def headers(self, name: str) -> list[str]:
        return [_unfolded(value) for value in self.fields.get(name, ())]

    def header(self, name: str) -> str:
        return _unfolded(self.fields[name][0]) if name in self.fields else ""

    def parameter(self, name: str) -> str:
        found = re.search(rf'(?i)[; ]{name}(?:\*0)? ?= ?(?:"([^"]*)|([^; ]*))', self._content_type)
        return (found[1] or found[2] or "")[:200] if found else ""

    @cached_property
    def _content_type(self) -> str:
        return self.header("content-type")

    @cached_property
    def type(self) -> str:
        found = _TYPE.match(self._content_type.lower())
        return found[0] if found else "text/plain"

    @cached_property
    def disposition(self) -> str:
        return self.header("content-disposition").lower()

    @cached_property
    def leaves(self) -> list["Part"]:
        """The parts that hold content, in order. An enclosed message is one part: its words are not the sender's."""
        return _leaves(self)

    @property
    def attached(self) -> bool:
        named = "filename" in self.disposition or bool(self.parameter("name"))
        return named or self.disposition.startswith("attachment")

    @property
    def size(self) -> int:
        """The bytes of the body as sent, before decoding."""
        return self.end - self.start

    def content(self, most: int | None = None) -> bytes:
        """The body with its transfer encoding undone; or as much of it as its first `most` bytes give."""
        data = self.source[self.start : self.end if most is None else min(self.end, self.start + most)]
        encoding = self.header("content-transfer-encoding").lower()
        if "quoted-printable" in encoding:
            return binascii.a2b_qp(data)
        return from_base64(data) if "base64" in encoding else data

    def decode(self, content: bytes) -> str:
        text = charsets.decode(content, self.parameter("charset").lower().strip("' "))
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def text(self, most: int) -> str:
        return self.decode(self.content(most))


def from_base64(data: bytes) -> bytes:
    """Forgives missing padding, and padding in the middle from encoders that work line by line."""
    runs = data.translate(None, _NOT_BASE64).split(b"=", _MOST_PADDINGS)
    runs[-1] = runs[-1].translate(None, b"=")
    return b"".join(binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs if run)


def parse(raw: bytes) -> Part:
    """The whole message, with its body as yet untouched."""
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    preamble = _PREAMBLE.match(raw)
    return _part(raw, preamble.end() if preamble else 0, len(raw), _FIELD, MAX_HEADER_BYTES)


def _leaves(message: Part) -> list[Part]:
    found: list[Part] = []
    count = 0

    def visit(part: Part, depth: int) -> None:
        nonlocal count
        if not part.type.startswith("multipart/"):
            found.append(part)
            return
        if depth > MAX_DEPTH:
            raise OverLimit("depth")
        before = len(found)
        for child in _children(part):
            count += 1
            if count > MAX_PARTS:
                raise OverLimit("parts")
            if child:
                visit(child, depth + 1)
        if len(found) == before:  # The boundary never appears, so a gateway has flattened the parts.
            found.append(Part({}, part.source, part.start, part.end))

    visit(message, 1)
    return found


def _unfolded(value: bytes) -> str:
    is_plain = value.isascii() and b"\0" not in value and b"\x1b" not in value
    return " ".join((value.decode() if is_plain else charsets.decode(value)).split())


def _part(source: bytes, start: int, end: int, field: re.Pattern[bytes], most_header_bytes: int) -> Part:
    if not _STARTS_WITH_HEADER.match(source, start, end):
        return Part({}, source, start, end)
    gap = _GAP.search(source, start, end)
    head_end, body_start = gap.span() if gap else (end, end)
    fields: dict[str, list[bytes]] = {}
    for name, value in field.findall(source[start : min(head_end, start + most_header_bytes)]):
        fields.setdefault(name.decode().lower(), []).append(value)
    return Part(fields, source, body_start, end)


def _children(part: Part) -> Iterator[Part | None]:
    """The parts one level down. A line that only begins like the boundary gives None, so that it can be counted."""
    boundary = part.parameter("boundary").encode()
    source, delimiter = part.source, b"\n--" + boundary
    at, start = max(part.start - 1, 0), None
    while boundary and (found := source.find(delimiter, at, part.end)) >= 0:
        at = found + len(delimiter)
        rest = _BOUNDARY_END.match(source, at, part.end)
        if not rest:
            yield None
            continue
        if start is not None:
            yield _part(source, start, max(found, start), _CONTENT_FIELD, MAX_PART_HEADER_BYTES)
        if rest[1]:
            return
        start = rest.end()
    if start is not None:
        yield _part(source, start, part.end, _CONTENT_FIELD, MAX_PART_HEADER_BYTES)
