"""What is still to be fetched from each folder of the mailbox, and the messages that the server will not give."""

import hashlib
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from typing import NamedTuple

from sqlmodel import Session, col, func, select, update

from ketchup_pbem.handler import sorting
from ketchup_pbem.model.states import Handling
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import PARKED, Arrival, Game, Memo
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.office import Office

_MARGIN = timedelta(days=2)  # IMAP searches by day, in the server's own time zone.
_OLDEST_JUNK = timedelta(days=5)  # An order that has lain in the junk folder for weeks is no longer meant.


class Skipped(NamedTuple):
    """A message that the server would not give."""

    at: float  # When it was first skipped, as a timestamp.
    what: str  # For the host: which message it is, and what the server said.
    unknown: bool = False  # Not even its headers could be read, so it may be anyone's move.
    parked_id: int | None = None  # The parked arrival that holds its sender's deadlines.

    @property
    def complaint(self) -> str:
        held = "deadlines wait for a day" if self.unknown else "its sender's deadlines wait" if self.parked_id else ""
        outcome = f"the rest is fetched, but {held}" if held else "the rest is fetched"
        return f"the mailbox will not give {self.what}; {outcome}; read it in webmail, and move or delete it"


@dataclass
class Bookmark:
    key: str  # Of its memo
    identity: str  # The account, the folder and its UIDVALIDITY
    uid: int
    since: date  # Older mail is never looked at, whatever its number.
    complete_at: datetime  # All that had come by then is in or skipped. If the server renumbers, we go back to here.
    skipped: dict[int, Skipped] = field(default_factory=dict)

    def save(self, session: Session) -> None:
        place = {"identity": self.identity, "uid": self.uid, "since": self.since.isoformat()}
        skipped = {str(uid): each._asdict() for uid, each in self.skipped.items()}
        memos.remember(session, self.key, self.complete_at, **place, skipped=skipped)


def key_for(junk_folder: str | None) -> str:
    return f"{memos.MAILBOX}: {junk_folder}" if junk_folder else memos.MAILBOX


def sent_key(folder: str) -> str:
    return f"sent folder: {folder}"


def bookmark(office: Office, key: str, identity: str) -> Bookmark:
    """The place to go on from. A folder that is new to us, or that the server has renumbered, gets a new one."""
    with office.look() as look:
        memo = look.session.get(Memo, key)
    old = _from_memo(memo) if memo else None
    if old and old.identity == identity:
        return old
    with office.database.write() as session:
        if old:  # Fingerprints keep out what we have already.
            start = old.complete_at
            for skipped in old.skipped.values():
                start = min(start, datetime.fromtimestamp(skipped.at, UTC))
                release(session, skipped)
        else:  # No reply is older than our first game.
            start = session.exec(select(func.min(Game.created_at))).one() or office.clock()
            if key.startswith(f"{memos.MAILBOX}: "):  # A junk folder
                start = max(start, office.clock() - _OLDEST_JUNK)
        mark = Bookmark(key, identity, 0, (start - _MARGIN).date(), start)
        mark.save(session)
    return mark


def all_skipped(session: Session) -> list[Skipped]:
    found = session.exec(select(Memo).where(col(Memo.key).startswith(memos.MAILBOX)))
    return [each for memo in found for each in _from_memo(memo).skipped.values()]


def _from_memo(memo: Memo) -> Bookmark:
    place = memo.details
    skipped = {int(uid): Skipped(**each) for uid, each in place.get("skipped", {}).items()}
    return Bookmark(memo.key, place["identity"], place["uid"], date.fromisoformat(place["since"]), memo.at, skipped)


def skip(office: Office, place: str, reason: str, headers: bytes | None) -> Skipped:
    """Describe a message that cannot be fetched. If it may be a move, a parked row holds its sender's deadlines."""
    now = office.clock()
    if not headers:
        return Skipped(now.timestamp(), f"{place} ({reason})", unknown=True)
    reading = sorting.skim_safely(headers)
    sender = one_line(reading.sender, 254)
    skipped = Skipped(now.timestamp(), f"{place}, from {sender or 'nobody'} ({reason})")
    with office.edit() as work:
        session, token = work.session, sorting.issued_token(work, reading.tokens)
        if reading.robot or not (token or people.writing_from(work, sender)):
            return skipped
        fingerprint = hashlib.sha256(b"unreadable\n" + headers).hexdigest()
        arrival = session.exec(select(Arrival).where(Arrival.fingerprint == fingerprint)).first()
        arrival = arrival or Arrival(
            fingerprint=fingerprint, received_at=now, state=Handling.PARKED, sender=sender, token=token
        )
        arrival.state, arrival.outcome = Handling.PARKED, f"the mailbox will not give it ({reason})"
        session.add(arrival)
        session.flush()
        return skipped._replace(parked_id=arrival.id)


def release(session: Session, skipped: Skipped) -> None:
    """The message has been fetched or is gone, so it holds no deadline any more."""
    parked = update(Arrival).where(PARKED, col(Arrival.id) == skipped.parked_id)
    session.exec(parked.values(state=Handling.HANDLED, outcome="could not be fetched for a while"))
