"""One letter's conversation with the relay. It can be left while the relay thinks, and taken up again later.

It writes to the socket itself, because smtplib can neither resume nor pipeline. Where the relay offers PIPELINING
(RFC 2920), MAIL, RCPT and DATA go together, and those of the next letter follow this one's final dot. A letter then
costs one round trip in place of four.
"""

import re
import smtplib
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ketchup_pbem.transports import accounts

DOT_TIMEOUT = 600  # RFC 5321, 4.5.3.2.6. To give up sooner and try again makes duplicates.
_LONGEST_REPLY = 65536
_REPLY = re.compile(rb"(?:...-.*\n)*(?!...-).*\n")  # Each line but the last has a hyphen after its code.
_CLOSING = 421


@dataclass
class Connection:
    client: smtplib.SMTP
    heard: bytes = b""  # Received and not yet read
    begun_for: str | None = None  # The recipient of an envelope that was sent ahead of its letter

    def reset(self) -> bool:
        """After a refusal. Whether it is ready for the next letter, which saves a login."""
        with suppress(OSError):
            return self.begun_for is not None or self.client.rset()[0] == 250
        return False

    def hang_up(self) -> None:
        """A relay that is waiting for a letter's text would read QUIT as that. Without a final dot it sends nothing."""
        if self.begun_for is None:
            with suppress(OSError):
                self.client.quit()
        self.client.close()


class Refusal(NamedTuple):
    step: str  # MAIL, RCPT, DATA or the final dot
    code: int
    said: str  # The code and the words of every line


class Handover:
    def __init__(self, connection: Connection, sender: str, recipient: str, raw: bytes, following: str | None) -> None:
        """`following` is the recipient of the letter that is likely to come next."""
        assert connection.client.sock
        self._connection, self._socket, self._answer_due = connection, connection.client.sock, 0.0
        self._pipelines = connection.client.has_extn("pipelining")
        self._following = following if self._pipelines else None
        envelope = _envelope(sender, recipient)
        text = raw.replace(b"\n.", b"\n..") + b".\r\n"  # RFC 5321, 4.5.2. A letter ends with a line end.
        if self._pipelines:
            envelope = [b"" if connection.begun_for else b"".join(envelope), b"", b""]
        if self._following:
            text += b"".join(_envelope(sender, self._following))
        # Each step's name, what is written before its answer is read, and the codes that mean yes.
        names, good = ("MAIL", "RCPT", "DATA", "dot"), ((250,), (250, 251), (354,), (250,))
        self._steps = list(zip(names, [*envelope, text], good, strict=True))
        self.refusal: Refusal | None = None
        connection.begun_for = None

    @property
    def step(self) -> str:
        return self.refusal.step if self.refusal else self._steps[0][0]

    def advance(self, patience: float) -> bool:
        """Go on until it is over, or an answer takes more than `patience` seconds. Raises OSError if the line fails."""
        while self._steps:
            step, data, good = self._steps[0]
            if not self._answer_due:
                self._socket.settimeout(accounts.TIMEOUT if step == "dot" else patience)
                self._socket.sendall(data)
                self._answer_due = time.monotonic() + (DOT_TIMEOUT if step == "dot" else accounts.TIMEOUT)
            if not (lines := self._listen(patience)):
                return False
            del self._steps[0]
            if step == "dot":
                self._connection.begun_for = self._following
            if (code := int(lines[-1][:3])) not in good:
                self._give_up(Refusal(step, code, " ".join([str(code), *(line[4:] for line in lines)])))
        return True

    def _give_up(self, refusal: Refusal) -> None:
        """The commands that were sent together are all answered. If DATA is agreed to, a lone dot must end it."""
        self.refusal, self._following = self.refusal or refusal, None
        if self._pipelines and refusal.step in ("MAIL", "RCPT") and refusal.code != _CLOSING:
            self._steps[-1] = ("dot", b".\r\n", (250,))
        else:
            self._steps = []

    def _listen(self, patience: float) -> list[str] | None:
        """The lines of the relay's next answer, or None if it is not complete yet."""
        connection = self._connection
        self._socket.settimeout(patience)
        while not (reply := _REPLY.match(connection.heard)):
            if time.monotonic() > self._answer_due:
                raise TimeoutError("no answer came in time")
            try:
                data = self._socket.recv(4096)
            except TimeoutError:
                return None
            if not data or len(connection.heard) > _LONGEST_REPLY:
                raise ConnectionError("the connection was closed")
            connection.heard += data
        connection.heard, self._answer_due = connection.heard[reply.end() :], 0.0
        lines = reply[0].decode(errors="replace").splitlines()
        if not re.match("[0-9]{3}", lines[-1]):
            raise ConnectionError("the answer is not SMTP")
        return lines


def _envelope(sender: str, recipient: str) -> list[bytes]:
    return [f"MAIL FROM:<{sender}>\r\n".encode(), f"RCPT TO:<{recipient}>\r\n".encode(), b"DATA\r\n"]
