"""One letter's conversation with the relay. It can be left while the relay thinks, and taken up again later."""

import socket
import time
from typing import NamedTuple

from ketchup_pbem.transports import accounts

DOT_TIMEOUT = 600  # RFC 5321, 4.5.3.2.6. To give up sooner and try again makes duplicates.
_LONGEST_REPLY = 65536


class Refusal(NamedTuple):
    step: str  # MAIL, RCPT, DATA or the final dot
    code: int
    said: str  # The code and the words of every line


class Handover:
    """It writes to the socket itself: `sendmail` cannot be resumed, and spends as long again on parsing."""

    def __init__(self, line: socket.socket, sender: str, recipient: str, raw: bytes) -> None:
        self._line, self._heard, self._answer_due = line, b"", 0.0
        self._steps = [
            ("MAIL", f"MAIL FROM:<{sender}>\r\n".encode(), (250,)),
            ("RCPT", f"RCPT TO:<{recipient}>\r\n".encode(), (250, 251)),
            ("DATA", b"DATA\r\n", (354,)),
            ("dot", raw.replace(b"\n.", b"\n..") + b".\r\n", (250,)),  # RFC 5321, 4.5.2. A letter ends with a line end.
        ]
        self.refusal: Refusal | None = None

    @property
    def step(self) -> str:
        return self._steps[0][0]

    def advance(self, patience: float) -> bool:
        """Go on until it is over, or an answer takes more than `patience` seconds. Raises OSError if the line fails."""
        while self._steps:
            step, data, good = self._steps[0]
            if not self._answer_due:
                self._wait_at_most(accounts.TIMEOUT if step == "dot" else patience)
                self._line.sendall(data)
                self._answer_due = time.monotonic() + (DOT_TIMEOUT if step == "dot" else accounts.TIMEOUT)
            if not (lines := self._listen(patience)):
                return False
            if (code := int(lines[-1][:3])) not in good:
                self.refusal = Refusal(step, code, " ".join([str(code), *(line[4:] for line in lines)]))
                break
            del self._steps[0]
        return True

    def _listen(self, patience: float) -> list[str] | None:
        """The lines of the relay's answer, or None if it is not complete yet."""
        self._wait_at_most(patience)
        while not (self._heard.endswith(b"\n") and self._heard.splitlines()[-1][3:4] != b"-"):
            if time.monotonic() > self._answer_due:
                raise TimeoutError("no answer came in time")
            try:
                data = self._line.recv(4096)
            except TimeoutError:
                return None
            if not data or len(self._heard) > _LONGEST_REPLY:
                raise ConnectionError("the connection was closed")
            self._heard += data
        lines, self._heard, self._answer_due = self._heard.decode(errors="replace").splitlines(), b"", 0.0
        # A relay may add "421" to its answer as it hangs up. The first complete answer is the one to our command.
        lines = lines[: next(number for number, line in enumerate([*lines, ""], 1) if line[3:4] != "-")]
        if not (lines[-1][:3].isascii() and lines[-1][:3].isdigit()):
            raise ConnectionError("the answer is not SMTP")
        return lines

    def _wait_at_most(self, seconds: float) -> None:
        if self._line.gettimeout() != seconds:
            self._line.settimeout(seconds)
