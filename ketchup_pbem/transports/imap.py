"""One IMAP connection. It knows folders and message numbers, and nothing of the game."""

import imaplib
import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import LoginError

from ketchup_pbem.config import Config, Imap
from ketchup_pbem.text import one_line
from ketchup_pbem.transports import accounts
from ketchup_pbem.transports.faults import Fault, Unreadable

# For servers that flag no folder as \Junk (RFC 6154), such as Exchange, Yahoo and GMX.
_JUNK_NAMES = {
    *("junk", "junk email", "junk e-mail", "junk mail", "spam", "bulk", "bulk mail"),
    *("spamverdacht", "junk-e-mail", "unerwünscht", "courrier indésirable", "indésirables", "pourriel"),
    *("correo no deseado", "posta indesiderata", "ongewenste e-mail"),
}
_SENT_NAMES = {
    *("sent", "sent items", "sent mail", "sent messages", "gesendet", "gesendete elemente", "gesendete objekte"),
    *("envoyés", "éléments envoyés", "messages envoyés"),
}
_BYTES_REPR = re.compile(r"^b(['\"])(.*)\1$")
_BUSY = re.compile(r"(?i)\[(?:UNAVAILABLE|LIMIT|INUSE|SERVERBUG)\]|too many .*connections|socket error")  # RFC 5530
_BROKEN = (OSError, imaplib.IMAP4.abort)
_POLL = 0.25
log = logging.getLogger(__name__)


class Connection:
    """Its methods raise Fault when the server fails them. Message numbers are UIDs in the selected folder."""

    def __init__(self, config: Config, account: Imap) -> None:
        logging.getLogger("imapclient").setLevel(logging.ERROR)  # It would log whole messages.
        self.config, self.account = config, account
        self.port = account.port or (993 if account.security == "tls" else 143)
        self._client: Any = None
        self._folder, self._validity = account.folder, 0

    def open(self) -> None:
        try:
            with self._talking():
                self._log_in()
                if not self._client.folder_exists(self.account.folder):
                    raise Fault(f"the mailbox has no folder {self.account.folder!r}; check imap.folder", True)
        except Fault:
            self.close()
            raise

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            with suppress(OSError, imaplib.IMAP4.error):
                client.logout()
            with suppress(OSError):
                client.shutdown()

    def junk_folders(self) -> list[str]:
        """The folders that the provider files suspected spam into."""
        return self._folders_for(b"\\junk", _JUNK_NAMES)

    def sent_folders(self) -> list[str]:
        """The folders in which the provider keeps a copy of what is sent."""
        return self._folders_for(b"\\sent", _SENT_NAMES)

    def _folders_for(self, use: bytes, names: set[str]) -> list[str]:
        with self._talking():
            folders = self._client.list_folders()
        found = []
        for flags, delimiter, name in folders:
            marks = {flag.lower() for flag in flags}
            short = name.removeprefix(f"INBOX{(delimiter or b'').decode()}").lower()
            if (use in marks or short in names) and not marks & {b"\\noselect", b"\\nonexistent"}:
                found.append(name)
        ours = (self.account.folder, self.account.file_into, self.account.file_sent_into)
        return [name for name in found if name not in ours]

    def select(self, folder: str) -> int:
        """Turn to `folder`. Returns its UIDVALIDITY, which changes when the server renumbers it."""
        with self._talking():
            self._folder, self._validity = folder, int(self._client.select_folder(folder)[b"UIDVALIDITY"])
        return self._validity

    def search(self, *criteria: object) -> list[int]:
        with self._talking():
            self._client.noop()  # Some servers show new mail only after another command.
            return sorted(self._client.search(list(criteria)))

    def download(self, uid: int, size: int, section: str = "", tries: int = 2) -> bytes | None:
        """The first `size` bytes, leaving the message unread. None if it has gone; Unreadable if it is withheld."""
        try:
            parts = self._client.fetch([uid], [f"BODY.PEEK[{section}]<0.{size}>"]).get(uid, {})
            if raw := next((value for key, value in parts.items() if key.startswith(b"BODY[")), None):
                return bytes(raw)
            reason = "the server sent nothing"
        except _BROKEN as error:  # Dovecot hangs up over a message that it cannot read.
            self._reopen()
            if tries > 1:
                return self.download(uid, size, section, tries - 1)
            reason = str(error)
        except (imaplib.IMAP4.error, UnicodeError) as error:
            reason = str(error)
        if uid in self.search("UID", uid):
            raise Unreadable(one_line(reason, 120))
        return None

    def file_away(self, uid: int, folder: str) -> None:
        """Move a mail out of the host's sight, since it shows a hand."""
        with self._talking():
            try:
                self._move(uid, folder)
            except imaplib.IMAP4.abort:
                raise
            except imaplib.IMAP4.error as error:
                log.warning("a mail could not be filed into %r (%s); check that folder's name in [imap]", folder, error)

    def idle(self, seconds: float, stopping: Callable[[], bool]) -> None:
        """Return when mail comes (RFC 2177), or after `seconds`."""
        until = time.monotonic() + seconds
        with self._talking():
            idling = self._client.has_capability("IDLE")
            if idling:
                self._client.idle()
            while (now := time.monotonic()) < until and not stopping():
                if not idling:
                    time.sleep(_POLL)
                # On a dead connection IMAPClient returns nothing, at once. Ending IDLE then shows the fault.
                elif self._client.idle_check(_POLL) or time.monotonic() - now < _POLL / 2:
                    break
            if idling:
                self._client.idle_done()

    def _log_in(self) -> None:
        account = self.account
        password = accounts.secret(account, "imap", self.config)
        context = accounts.tls_context(account) if account.security != "none" else None
        self._client = client = IMAPClient(
            account.host, self.port, ssl=account.security == "tls", ssl_context=context, timeout=accounts.TIMEOUT
        )
        if account.security == "starttls":
            client.starttls(context)
        try:
            if account.auth == "xoauth2":
                client.oauth2_login(account.username, password)
            elif (account.username + password).isascii():
                client.login(account.username, password)
            else:
                client.plain_login(account.username, password)
        except LoginError as refused:
            said = _BYTES_REPR.sub(r"\2", str(refused))
            if _BUSY.search(said):
                raise accounts.busy_fault(said, password, account) from None
            raise accounts.login_fault(said, password, "imap", account, self.config) from None

    def _reopen(self) -> None:
        validity = self._validity
        self.close()
        self.open()
        if self.select(self._folder) != validity:
            raise Fault(f"{self.account.host} has just renumbered {self._folder!r}; the next fetch begins anew")

    def _move(self, uid: int, folder: str) -> None:
        client = self._client
        if client.has_capability("NAMESPACE") and (personal := client.namespace().personal):
            folder = personal[0][0] + folder.removeprefix(personal[0][0])  # Some servers want "INBOX." first.
        if not client.folder_exists(folder):
            client.create_folder(folder)
            client.subscribe_folder(folder)
        client.add_flags([uid], [SEEN])
        if client.has_capability("MOVE"):
            client.move([uid], folder)
            return
        client.copy([uid], folder)
        client.delete_messages([uid])
        if client.has_capability("UIDPLUS"):  # A plain EXPUNGE would also take what the host has marked.
            client.uid_expunge([uid])

    @contextmanager
    def _talking(self) -> Iterator[None]:
        try:
            yield
        except (OSError, UnicodeError, imaplib.IMAP4.error) as error:
            raise accounts.connection_fault(error, "imap", self.account, self.port) from None
