"""A letter's bytes.

Every letter has the same shape, so it is written out directly: `EmailMessage` takes longer than all the rest of a
move, and turns long message ids into encoded words.
"""

import binascii
from datetime import datetime
from email.header import Header
from email.utils import format_datetime

from ketchup_pbem.config.schema import Service
from ketchup_pbem.outgoing.draft import Envelope
from ketchup_pbem.text import one_line

_BOUNDARY = "=_ketchup"  # Quoted-printable cannot produce "=_".


def assemble(
    kind: str, envelope: Envelope, subject: str, text: str, html: str, service: Service, now: datetime
) -> bytes:
    """The whole message but its To header, which is added as it leaves."""
    reply_to = service.reply_address(envelope.token)
    ways_to_stop = filter(None, (envelope.stop_link, f"mailto:{reply_to}?subject=unsubscribe%20{envelope.token}"))
    headers = {
        "From": f"Ketch Up <{service.address}>",  # Gmail's guidelines want a name that never changes.
        "Reply-To": f"Ketch Up <{reply_to}>",
        "Subject": _subject(subject),
        "Date": format_datetime(now),
        "Message-ID": f"<{envelope.token}@{service.domain}>",
        # The first id makes the thread. The second brings the token back when a relay replaces Message-ID.
        "References": f"<{envelope.thread}@{service.domain}>\r\n <ref.{envelope.token}@{service.domain}>",
        "List-Unsubscribe": ",\r\n ".join(f"<{way}>" for way in ways_to_stop),
        "List-Unsubscribe-Post": envelope.stop_link and "List-Unsubscribe=One-Click",  # RFC 8058
        "Auto-Submitted": "auto-replied" if envelope.is_answer else "auto-generated",  # RFC 3834
        "X-Auto-Response-Suppress": "OOF, AutoReply, DR, RN, NRN",  # Exchange. "All" would silence bounces too.
        "X-MS-Reactions": "disallow",
        "X-Ketchup-Mail": kind,
        "X-Ketchup-Game": envelope.game,
        "Content-Language": envelope.language,
        "MIME-Version": "1.0",
        "Content-Type": f'multipart/alternative; boundary="{_BOUNDARY}"',
    }
    head = "".join([f"{name}: {value}\r\n" for name, value in headers.items() if value is not None])
    return b"".join([head.encode(), _part("plain", text), _part("html", html), f"\r\n--{_BOUNDARY}--\r\n".encode()])


def addressed(raw: bytes, address: str) -> bytes:
    return f"To: {address}\r\n".encode() + raw


def _subject(subject: str) -> str:
    line = one_line(subject).replace("=?", "= ?")
    return line if line.isascii() else Header(line, "utf-8", header_name="Subject").encode(linesep="\r\n")


def _part(subtype: str, content: str) -> bytes:
    body = binascii.b2a_qp(content.replace("\n", "\r\n").encode())
    head = f"Content-Type: text/{subtype}; charset=utf-8\r\nContent-Transfer-Encoding: quoted-printable"
    return f"\r\n--{_BOUNDARY}\r\n{head}\r\n\r\n".encode() + body
