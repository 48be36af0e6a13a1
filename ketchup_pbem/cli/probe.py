"""The doctor's probe: a mail to ourselves, written as a player's reply, and read as one when it comes back."""

import re
import time
from collections.abc import Callable
from email.utils import format_datetime
from typing import NamedTuple

from sqlmodel import col, select

from ketchup_pbem import incoming
from ketchup_pbem.store.tables import Arrival
from ketchup_pbem.transports.relays import Smtp
from ketchup_pbem.usecases.office import Office

_MOVE, _BODY = (3, 5), b"3 5\r\n\r\n> Sent by `ketchup doctor`.\r\n"
# They keep the service and any vacation notice from answering, and are taken out before the probe is read.
_OUR_MARKS = re.compile(rb"(?im)^(?:Auto-Submitted: auto-generated \(probe\)|X-Ketchup-Mail: probe)\r?\n")
_CONTENT_HEADER = re.compile(rb"(?im)^content-.*\n(?:[ \t].*\n)*")
_BLANK_LINE = re.compile(rb"\n\r?\n")


class Returned(NamedTuple):
    raw: bytes
    folder: str | None = None  # Of the mailbox
    envelope_sender: str | None = None


def round_trip(
    office: Office, relay: Smtp, look_for: Callable[[str], Returned | None], to: str, token: str, seconds: float
) -> Returned | None:
    """Send a probe, and wait up to `seconds` for it."""
    service = office.config.service
    head = (
        f"From: {service.address}\r\nTo: {to}\r\nSubject: Re: Ketch Up probe {token}\r\n"
        f"Date: {format_datetime(office.clock())}\r\nMessage-ID: <{token}@{service.domain}>\r\n"
        "Auto-Submitted: auto-generated (probe)\r\nX-Ketchup-Mail: probe\r\n\r\n"
    )
    relay.send(to, head.encode() + _BODY)
    until = time.monotonic() + seconds
    while not (returned := look_for(token)) and time.monotonic() < until:
        time.sleep(0.3)
    return returned


def misreading(returned: Returned) -> str | None:
    """Why a player's reply that came this way would not be played; None if it would."""
    head, *body = _BLANK_LINE.split(returned.raw, maxsplit=1)
    head = _OUR_MARKS.sub(b"", head + b"\n")
    if not any(body):  # The service keeps only the headers of mail that it ignores.
        head, body = _CONTENT_HEADER.sub(b"", head), [_BODY]
    reading = incoming.read(head + b"\r\n" + body[0], (), returned.envelope_sender)
    if reading.robot:
        return f"would be ignored as {reading.robot} mail ({'; '.join(reading.why)})"
    return None if reading.move == _MOVE else "would not be read as a move, since text is added to it"


def stored(office: Office, token: str) -> Returned | None:
    """The probe, if the listener or the pipe has stored it."""
    with office.look() as look:
        latest = select(Arrival.id).order_by(col(Arrival.id).desc()).limit(1000)
        # A bounce of the probe has its token too, but not its sender.
        ours = (Arrival.token == token, Arrival.sender == office.config.service.address)
        arrival = look.session.exec(select(Arrival).where(col(Arrival.id).in_(latest), *ours)).first()
        return Returned(arrival.raw or b"", None, arrival.envelope.get("sender")) if arrival else None
