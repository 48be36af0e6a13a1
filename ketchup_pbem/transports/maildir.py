"""Letters written into a folder, for trying things out and for mail programs on the same machine."""

import mailbox
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ketchup_pbem import tokens
from ketchup_pbem.config.schema import Service
from ketchup_pbem.incoming.message import headers, mime
from ketchup_pbem.store.stored_mail import Delivered
from ketchup_pbem.transports.faults import Fault


class Maildir:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def send(self, address: str, raw: bytes) -> None:
        self.open()
        try:
            key = mailbox.Maildir(self.folder).add(raw.replace(b"\r\n", b"\n"))
            with suppress(FileNotFoundError):  # A mail program has taken it already.
                (self.folder / "new" / key).chmod(0o600)
        except OSError as error:
            raise self._fault(error) from None

    def offer(self, address: str, raw: bytes, patience: float, following: str | None) -> None:
        self.send(address, raw)

    def withdraw(self) -> None:
        pass

    def open(self) -> None:
        try:
            for part in ("", "tmp", "new", "cur"):
                (self.folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._fault(error) from None

    def close(self) -> None:
        pass

    def letters_from(self, service: Service) -> Iterator[Delivered]:
        """What we have written here, also in any folder that a mail program has made. Other mail is passed over."""
        for file in sorted([*self.folder.glob("**/new/*"), *self.folder.glob("**/cur/*")]):
            raw = file.read_bytes()
            head = mime.head(raw)
            found = tokens.find(head.header("message-id"))
            if found and "x-ketchup-mail" in head.fields and service.owns(headers.sender(head)[0]):
                yield Delivered(file, found[0], raw, is_read="S" in file.name.partition(":2,")[2])

    def _fault(self, error: OSError) -> Fault:
        return Fault(f"cannot write to {self.folder} ({error.strerror}); check send.maildir", needs_host=True)
