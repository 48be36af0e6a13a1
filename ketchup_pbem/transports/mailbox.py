"""Fetching from an ordinary mailbox. It may be the host's own, so all other mail is left as it is."""

import logging
import time
from collections.abc import Callable
from datetime import datetime, timedelta

from ketchup_pbem.config import Imap
from ketchup_pbem.handler import receiving, sorting
from ketchup_pbem.incoming import MAX_BYTES
from ketchup_pbem.incoming.message import headers, mime
from ketchup_pbem.transports import unfetched
from ketchup_pbem.transports.faults import Fault, Unreadable
from ketchup_pbem.transports.imap import Connection
from ketchup_pbem.transports.unfetched import Bookmark
from ketchup_pbem.usecases.office import Office

_GLANCE = 256 * 1024  # How much of a message is enough to tell whether it is ours.
_RETRY_EVERY = 300  # Seconds between tries at skipped messages, on one connection.
_HOLD_FOR_UNKNOWN = timedelta(days=1)
log = logging.getLogger(__name__)


class Mailbox:
    """The watched folder and the junk folders, over one connection. Raises Fault when the server fails."""

    def __init__(self, office: Office, account: Imap) -> None:
        self.office, self.account, self._server = office, account, Connection(office.config, account)
        self._next_retry = 0.0

    def __enter__(self) -> "Mailbox":
        self._server.open()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.close()

    def fetch(self, stopping: Callable[[], bool] = lambda: False) -> datetime | None:
        """Handle the game's new mail, read or not. Returns the time up to which we have every reply, if we know it."""
        began, retrying = self.office.clock(), time.monotonic() >= self._next_retry
        for folder in (self.account.folder, *self._server.junk_folders()):
            if not self._fetch_folder(folder, began, retrying, stopping):
                return None
        self.clear_sent_folders()
        if retrying:
            self._next_retry = time.monotonic() + _RETRY_EVERY
        with self.office.look() as look:
            ages = [began.timestamp() - each.at for each in unfetched.all_skipped(look.session) if each.unknown]
        return None if any(abs(age) < _HOLD_FOR_UNKNOWN.total_seconds() for age in ages) else began

    def clear_sent_folders(self) -> None:
        """Move the provider's copies of our letters, which show every hand. A failure here holds nothing up."""
        try:
            for folder in self._server.sent_folders():
                self._clear(self._turn_to(folder, unfetched.sent_key(folder)))
        except Fault as fault:
            log.info("our letters stay in the Sent folder for now: %s", fault)

    def _clear(self, mark: Bookmark) -> None:
        new = self._new_uids(mark)
        for uid in new:
            if self._is_our_letter_to_another(mime.head(self._headers(uid) or b"")):
                self._server.file_away(uid, self.account.file_sent_into)
        if new:
            mark.uid, mark.complete_at = new[-1], self.office.clock()
            with self.office.database.write() as session:
                mark.save(session)

    def _is_our_letter_to_another(self, message: mime.Part) -> bool:
        """On Gmail, mail to oneself is one message with two labels: to file it would mark the inbox's as read."""
        service = self.office.config.service
        ours = (_mailbox_of(service.address), _mailbox_of(self.account.username))
        is_ours = "x-ketchup-mail" in message.fields and service.owns(headers.sender(message)[0])
        return is_ours and _mailbox_of(headers.first_recipient(message)) not in ours

    def wait(self, seconds: float, stopping: Callable[[], bool]) -> None:
        """Return when mail comes to the watched folder, or after `seconds`."""
        if not self._new_uids(self._turn_to(self.account.folder)):  # IDLE does not tell of what has come already.
            self._server.idle(seconds, stopping)

    def take_probe(self, token: str) -> tuple[bytes, str] | None:
        """The doctor's probe and the folder that it came to, or None. It is filed away."""
        for folder in (self.account.folder, *self._server.junk_folders()):
            self._server.select(folder)
            for uid in self._server.search("SUBJECT", token):
                raw = self._server.download(uid, _GLANCE)
                # A bounce of the probe may have its subject too, but not its sender.
                if raw and headers.sender(mime.head(raw))[0] == self.office.config.service.address:
                    self._server.file_away(uid, self.account.file_into)
                    return raw, folder
        return None

    def _fetch_folder(self, folder: str, began: datetime, retrying: bool, stopping: Callable[[], bool]) -> bool:
        """False if it was cut short."""
        try:
            mark = self._turn_to(folder)
        except Fault:
            if folder == self.account.folder:
                raise
            self._server.select(self.account.folder)  # Raises if the fault was not this junk folder's alone.
            return True
        new = self._new_uids(mark)
        for uid in [*(sorted(mark.skipped) if retrying else ()), *new]:
            if stopping():
                return False
            mended = None
            try:
                self._take(uid, folder)
                mended = mark.skipped.pop(uid, None)
            except Unreadable as fault:
                if uid in mark.skipped:
                    continue
                place = f"message {uid} in {folder}"
                mark.skipped[uid] = unfetched.skip(self.office, place, str(fault), self._headers(uid))
                log.info("in: skipped %s", mark.skipped[uid].what)
            mark.uid = max(mark.uid, uid)  # Only now that the message is stored.
            if uid in new[-1:]:
                mark.complete_at = began
            with self.office.database.write() as session:
                mark.save(session)
                if mended:
                    unfetched.release(session, mended)
        return True

    def _turn_to(self, folder: str, key: str = "") -> Bookmark:
        identity = f"{self.account.username} {self.account.host} {folder} {self._server.select(folder)}"
        key = key or unfetched.key_for(None if folder == self.account.folder else folder)
        return unfetched.bookmark(self.office, key, identity)

    def _new_uids(self, mark: Bookmark) -> list[int]:
        found = self._server.search("UID", f"{mark.uid + 1}:*", "SINCE", mark.since)
        return [uid for uid in found if uid > mark.uid]  # "n:*" names the last message even if it is below n.

    def _take(self, uid: int, folder: str) -> None:
        raw = self._server.download(uid, _GLANCE)
        if raw is None or not sorting.is_for_the_game(self.office, raw):
            return
        if folder != self.account.folder and not sorting.answers_our_mail(self.office, raw):
            return
        if len(raw) >= _GLANCE and (raw := self._server.download(uid, MAX_BYTES + 1)) is None:
            return
        receiving.receive(self.office, raw, receiving.Envelope())
        if folder != self.account.file_into:  # Else it would get a new number, and be fetched again without end.
            self._server.file_away(uid, self.account.file_into)

    def _headers(self, uid: int) -> bytes | None:
        try:
            return self._server.download(uid, _GLANCE, "HEADER", tries=1)
        except Unreadable:
            return None


def _mailbox_of(address: str) -> tuple[str, str]:
    """The same for all spellings of an address. Gmail also ignores dots, and has two domains."""
    local, _, domain = address.lower().partition("@")
    local = local.partition("+")[0]
    return (local.replace(".", ""), "gmail.com") if domain in ("gmail.com", "googlemail.com") else (local, domain)
