"""How much of a handled message is stored: its text if we acted on it, else only its headers, and no attachment."""

import re

from sqlmodel import col, func, select

from ketchup_pbem.incoming.message import mime
from ketchup_pbem.incoming.message.limits import OverLimit
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import ERASABLE_ARRIVAL, Arrival, Memo
from ketchup_pbem.usecases.office import Office

_MOST_HEADERS, _MOST_TEXT = 16_000, 128_000  # Bytes
_NOT_ACTED_ON = ("ignored", "a bounce", "not the token's owner", "dropped")  # How such outcomes begin
_BLANK_LINE = re.compile(rb"\n\r?\n")
_CONTENT_HEADER = re.compile(rb"(?im)^content-(?:type|transfer-encoding|disposition):.*\n(?:[ \t].*\n)*")
_SIGN_OF_ATTACHMENT = re.compile(rb"\ncontent-(?:disposition: *att|type:\s*+(?!text/(?:plain|html)|multipart/alt))")
_BOUNDARY = b"=_kept"
_TRIMMED = "arrivals trimmed"  # The key of a memo
_AT_ONCE = 100


def trimmed(raw: bytes, outcome: str) -> bytes:
    is_acted_on = not outcome.startswith(_NOT_ACTED_ON)
    if is_acted_on and len(raw) <= _MOST_TEXT and not _SIGN_OF_ATTACHMENT.search(b"\n" + raw.lower()):
        return raw
    gap = _BLANK_LINE.search(raw, 0, _MOST_HEADERS)
    head = raw[: gap.start() + 1] if gap else raw[:_MOST_HEADERS]
    if not is_acted_on:
        return head
    lines = [_CONTENT_HEADER.sub(b"", head) + b'Content-Type: multipart/alternative; boundary="%b"' % _BOUNDARY, b""]
    for part in _text_parts(raw)[:2]:
        about = (name for name in ("content-type", "content-transfer-encoding") if name in part.fields)
        lines += [b"--" + _BOUNDARY, *(f"{name}: {part.header(name)[:500]}".encode() for name in about), b""]
        lines.append(part.source[part.start : min(part.end, part.start + _MOST_TEXT // 3)].removesuffix(b"\r"))
    return b"\r\n".join([*lines, b"--%b--\r\n" % _BOUNDARY])


def trim_what_was_kept_whole(office: Office) -> int:
    """Trim, once, the messages that the first release stored. Returns how many bytes that freed."""
    with office.look() as look:
        if look.session.get(Memo, _TRIMMED):
            return 0
        sizes = look.session.exec(select(Arrival.id, func.length(Arrival.raw)).where(ERASABLE_ARRIVAL)).all()
    freed, left = 0, list(sizes)
    while left:
        # In small steps, so that moves get their turn and the log stays short.
        with office.database.write() as session:
            budget = 8_000_000
            while left and budget > 0:
                arrival_id, size = left.pop()
                budget -= size + 8_000_000 // _AT_ONCE
                arrival = session.exec(select(Arrival).where(col(Arrival.id) == arrival_id).with_for_update()).one()
                if arrival.raw:
                    arrival.raw = trimmed(arrival.raw, arrival.outcome)
                    freed += size - len(arrival.raw)
    with office.database.write() as session:
        memos.remember(session, _TRIMMED, office.clock())
    return freed


def _text_parts(raw: bytes) -> list[mime.Part]:
    try:
        parts = mime.parse(raw).leaves
    except OverLimit:
        return []
    return [part for part in parts if part.type in ("text/plain", "text/html") and not part.attached]
