"""Searching the mail that the database and our Maildir hold."""

import email
from email.header import decode_header, make_header
from email.message import Message
from pathlib import Path
from typing import NamedTuple


class Delivered(NamedTuple):
    """A letter of ours that lies in a Maildir."""

    file: Path
    token: str
    raw: bytes
    is_read: bool


def searchable_text(raw: bytes) -> str:
    """A stored mail as it is, and then its text with the encodings undone."""
    try:
        message = email.message_from_bytes(raw)  # The newer policy parses every header, which takes five times as long.
        texts = [_text(part) for part in message.walk() if part.get_content_maintype() == "text"]
        subject = str(make_header(decode_header(message.get("Subject", ""))))
        return "\n".join([raw.decode(errors="replace"), " ".join(subject.split()), *texts])
    except Exception:  # The library raises all kinds of errors on a broken mail, which a stranger may have sent.
        return raw.decode(errors="replace")


def _text(part: Message) -> str:
    body = part.get_payload(decode=True)
    return body.decode(part.get_content_charset("ascii"), "replace") if isinstance(body, bytes) else ""
