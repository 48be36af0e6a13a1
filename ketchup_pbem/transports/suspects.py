"""Closer looks at doubtful mail: what lies in the junk folder, and what the server will not give us."""

import hashlib
import re

from sqlmodel import Session, col, select, update

from ketchup_pbem import incoming, tokens
from ketchup_pbem.store.states import Handling
from ketchup_pbem.store.tables import PARKED, Alias, Arrival, Player, Token
from ketchup_pbem.text import one_line
from ketchup_pbem.transports.bookmarks import Skipped
from ketchup_pbem.usecases.office import Office

_THREAD_HEADER = re.compile(rb"(?im)^(?:in-reply-to|references):.*(?:\n[ \t].*)*")


def answers_our_mail(office: Office, raw: bytes) -> bool:
    """A token is not enough here: spam is also sent to reply addresses that were found in an address book."""
    reading = _read(raw)
    threaded = tokens.find(b" ".join(_THREAD_HEADER.findall(raw)).decode("latin-1"))
    with office.look() as look:
        if not _issued(look.session, reading):
            return False
        return reading.robot == "bounce" or bool(threaded) or _is_a_players(look.session, reading.sender)


def skip(office: Office, place: str, reason: str, headers: bytes | None) -> Skipped:
    """Describe a message that cannot be fetched. If it may be a move, a parked arrival stands in for it."""
    now = office.clock()
    if not headers:
        return Skipped(now.timestamp(), f"{place} ({reason})", unknown=True)
    reading = _read(headers)
    sender = one_line(reading.sender, 254)
    skipped = Skipped(now.timestamp(), f"{place}, from {sender or 'nobody'} ({reason})")
    with office.database.write() as session:
        token = _issued(session, reading)
        if reading.robot or not (token or _is_a_players(session, sender)):
            return skipped
        fingerprint = hashlib.sha256(b"unreadable\n" + headers).hexdigest()
        arrival = session.exec(select(Arrival).where(Arrival.fingerprint == fingerprint)).first()
        arrival = arrival or Arrival(
            fingerprint=fingerprint, received_at=now, state=Handling.PARKED, sender=sender, token=token
        )
        arrival.state, arrival.outcome = Handling.PARKED, f"the mailbox will not give it ({reason})"
        session.add(arrival)
        session.flush()
        return skipped._replace(stand_in=arrival.id)


def release(session: Session, skipped: Skipped) -> None:
    """The message has been fetched or is gone, so it holds no deadline any more."""
    stand_in = update(Arrival).where(PARKED, col(Arrival.id) == skipped.stand_in)
    session.exec(stand_in.values(state=Handling.HANDLED, outcome="could not be fetched for a while"))


def _read(raw: bytes) -> incoming.Reading:
    try:
        return incoming.skim(raw)
    except Exception:  # A fault in the reader must not stop the fetch.
        return incoming.Reading(tokens=tuple(tokens.find(raw.decode("latin-1"))[:100]))


def _issued(session: Session, reading: incoming.Reading) -> str | None:
    return next((value for value in reading.tokens if session.get(Token, value)), None)


def _is_a_players(session: Session, address: str) -> bool:
    known = select(Player.id).where(Player.address == address), select(Alias.player_id).where(Alias.address == address)
    return bool(address) and any(session.exec(query).first() for query in known)
