"""Searching the mail that the database and our Maildir hold."""

import email
import email.policy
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
        message = email.message_from_bytes(raw, policy=email.policy.default)
        texts = [part.get_content() for part in message.walk() if part.get_content_maintype() == "text"]
        return "\n".join([raw.decode(errors="replace"), str(message["Subject"]), *texts])
    except Exception:  # The library raises all kinds of errors on a broken mail, which a stranger may have sent.
        return raw.decode(errors="replace")
