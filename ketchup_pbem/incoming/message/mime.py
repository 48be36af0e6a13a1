"""A message's headers and parts.

`email.parser` takes every line of every attachment in Python, raises on some headers, and cannot be stopped
at a limit. Cutting at the boundaries is quicker, and leaves the parts that we do not need undecoded.
"""

import binascii
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ketchup_pbem.incoming.message import charsets
from ketchup_pbem.incoming.message.limits import MAX_DEPTH, MAX_HEADER_BYTES, MAX_PARTS, OverLimit

_GAP = re.compile(rb"\n\r?\n")
_STARTS_WITH_HEADER = re.compile(rb">?From |[!-9;-~]++[ \t]*+:")
_FIELD = re.compile(rb"(?m)^([!-9;-~]++)[ \t]*+:(.*+(?>\n[ \t].*+)*+)")
_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+")
_NOT_BASE64 = re.compile(rb"[^A-Za-z0-9+/=]+")


@dataclass(frozen=True)
class Part:
    fields: dict[str, list[bytes]]  # By lower-case name.
    body: memoryview

    def headers(self, name: str) -> list[str]:
        return [" ".join(charsets.decode(value).split()) for value in self.fields.get(name, ())]

    def header(self, name: str) -> str:
        return self.headers(name)[0] if name in self.fields else ""

    def parameter(self, name: str) -> str:
        found = re.search(rf'(?i)[; ]{name}(?:\*0)? ?= ?(?:"([^"]*)|([^; ]*))', self.header("content-type"))
        return (found[1] or found[2] or "")[:200] if found else ""

    @cached_property
    def type(self) -> str:
        found = _TYPE.match(self.header("content-type").lower())
        return found[0] if found else "text/plain"

    @property
    def attached(self) -> bool:
        disposition = self.header("content-disposition").lower()
        return disposition.startswith("attachment") or "filename" in disposition or bool(self.parameter("name"))

    def text(self) -> str:
        data, encoding = bytes(self.body), self.header("content-transfer-encoding").lower()
        if "quoted-printable" in encoding:
            data = binascii.a2b_qp(data)
        elif "base64" in encoding:
            data = from_base64(data)
        text = charsets.decode(data, self.parameter("charset").lower().strip("' "))
        return text.replace("\r\n", "\n").replace("\r", "\n")


def from_base64(data: bytes) -> bytes:
    """Forgives missing padding, and padding in the middle from encoders that work line by line."""
    runs = _NOT_BASE64.sub(b"", data).split(b"=")
    return b"".join(binascii.a2b_base64((run[:-1] if len(run) % 4 == 1 else run) + b"==") for run in runs if run)


def parse(raw: bytes) -> Part:
    """The whole message, with its body as yet untouched."""
    if b"\n" not in raw:
        raw = raw.replace(b"\r", b"\n")
    preamble = re.match(rb"(?:\xef\xbb\xbf)?\s*", raw)  # An editor's, in a saved message.
    return _part(memoryview(raw)[preamble.end() if preamble else 0 :])


def _part(data: memoryview) -> Part:
    if not _STARTS_WITH_HEADER.match(data):
        return Part({}, data)
    gap = _GAP.search(data)
    end, start = gap.span() if gap else (len(data), len(data))
    fields: dict[str, list[bytes]] = {}
    for name, value in _FIELD.findall(bytes(data[: min(end, MAX_HEADER_BYTES)])):
        fields.setdefault(name.decode().lower(), []).append(value)
    return Part(fields, data[start:])


def leaves(message: Part) -> list[Part]:
    """The parts that hold content, in order. An enclosed message is one part: its words are not the sender's."""
    found: list[Part] = []
    count = 0

    def visit(part: Part, depth: int) -> None:
        nonlocal count
        if not part.type.startswith("multipart/"):
            found.append(part)
            return
        if depth > MAX_DEPTH:
            raise OverLimit("depth")
        before = count
        for child in _children(part):
            count += 1
            if count > MAX_PARTS:
                raise OverLimit("parts")
            visit(child, depth + 1)
        if count == before:  # The boundary never appears, so a gateway has flattened the parts.
            found.append(Part({}, part.body))

    visit(message, 1)
    return found


def _children(part: Part) -> Iterator[Part]:
    boundary = part.parameter("boundary").encode()
    if not boundary:
        return
    data, delimiter = b"\n" + part.body + b"\n", b"\n--" + boundary
    at, start = 0, None
    while (found := data.find(delimiter, at)) >= 0:
        at = data.index(b"\n", found + 1)
        rest = data[found + len(delimiter) : at].strip()
        if rest not in (b"", b"--"):  # A longer boundary that begins like this one.
            continue
        if start is not None:
            yield _part(part.body[start : max(found - 1, start)])
        if rest:
            return
        start = at
    if start is not None:
        yield _part(part.body[start:])
