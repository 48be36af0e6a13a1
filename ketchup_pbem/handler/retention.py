"""How much of a handled message is stored. Attachments never are."""

import re
from email.message import EmailMessage

from ketchup_pbem.incoming.message import mime
from ketchup_pbem.incoming.message.limits import OverLimit

_MOST_HEADERS, _MOST_TEXT = 16_000, 128_000  # Bytes
_BLANK_LINE = re.compile(rb"\n\r?\n")
_CONTENT_HEADER = re.compile(rb"(?im)^content-(?:type|transfer-encoding|disposition):.*\n(?:[ \t].*\n)*")
_SIGN_OF_ATTACHMENT = re.compile(rb"\ncontent-(?:disposition: *att|type:\s*+(?!text/(?:plain|html)|multipart/alt))")


def headers(raw: bytes) -> bytes:
    gap = _BLANK_LINE.search(raw, 0, _MOST_HEADERS)
    return raw[: gap.start() + 1] if gap else raw[:_MOST_HEADERS]


def headers_and_text(raw: bytes) -> bytes:
    """For mail that we have acted on."""
    if len(raw) <= _MOST_TEXT and not _SIGN_OF_ATTACHMENT.search(b"\n" + raw.lower()):
        return raw
    body = EmailMessage()
    for part in _text_parts(raw)[:2]:
        body.add_alternative(part.text(_MOST_TEXT // 3), subtype=part.type.removeprefix("text/"))
    return _CONTENT_HEADER.sub(b"", headers(raw)) + body.as_bytes()


def _text_parts(raw: bytes) -> list[mime.Part]:
    try:
        parts = mime.leaves(raw)
    except OverLimit:
        return []
    return [part for part in parts if part.type in ("text/plain", "text/html") and not part.attached]
