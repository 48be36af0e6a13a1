"""A relay on loopback that often fails, and keeps each mail that it takes."""

import re
import socketserver
import threading
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

_ODDS = {  # For each letter
    "down": 0.001,
    "account limit": 0.0007,
    "4xx at RCPT": 0.003,
    "4xx after the dot": 0.002,
    "dropped after the dot, mail kept": 0.004,
    "dropped after the dot, mail lost": 0.002,
}
_SPELLS = ("down", "account limit")  # These last for the next few tries.


class Taken(NamedTuple):
    to: str
    raw: bytes
    at: float  # In lived seconds


class _Conversation(socketserver.StreamRequestHandler):
    disable_nagle_algorithm = True

    def handle(self):
        if not self.server.is_down():
            with suppress(OSError):  # The server has been killed.
                self._converse()

    def _converse(self):
        self.wfile.write(b"220 relay\r\n")
        for line in self.rfile:
            verb, answer = line[:4].upper(), "250 ok"
            if verb == b"EHLO":
                answer = "250-relay\r\n250 PIPELINING"
            elif verb == b"RCPT":
                to, fault = re.search(rb"<(.*)>", line)[1].decode(), self.server.next_fault()
                answer = {"down": None, "4xx at RCPT": "450 4.2.1 Try again later"}.get(fault, answer)
            elif verb == b"DATA" and fault == "4xx at RCPT":
                answer = "554 5.5.1 No valid recipients"
            elif verb == b"DATA" and fault == "account limit":
                answer = "550 5.4.5 Daily user sending limit exceeded"
            elif verb == b"DATA":
                answer = self._take(to, fault)
            if answer is None:
                return
            self.wfile.write(f"{answer}\r\n".encode())

    def _take(self, to, fault):
        """The answer to the final dot, or None to hang up."""
        self.wfile.write(b"354 go on\r\n")
        lines = []
        while (line := self.rfile.readline()) != b".\r\n":
            if not line:
                return None
            lines.append(line.removeprefix(b"."))
        if fault in (None, "dropped after the dot, mail kept"):
            self.server.keep(to, b"".join(lines))
        return {None: "250 taken", "4xx after the dot": "451 4.3.0 Try again later"}.get(fault)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, rng, clock, deliver):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.port, self.taken, self.faults, self.is_moody = self.server_address[1], [], Counter(), True
        self._rng, self._clock, self._deliver, self._lock, self._spell = rng, clock, deliver, threading.Lock(), []
        threading.Thread(target=self.serve_forever, args=(0.1,), daemon=True).start()

    def is_down(self):
        with self._lock:
            return self._spell[:1] == ["down"] and self._spell.pop()

    def next_fault(self):
        with self._lock:
            if self._spell:
                return self._spell.pop()
            fault = self._rng.choices([*_ODDS, None], [*_ODDS.values(), 1 - sum(_ODDS.values())])[0]
            if fault is None or not self.is_moody:
                return None
            self.faults[fault] += 1
            if fault in _SPELLS:
                self._spell = [fault] * self._rng.randint(0, 3)
            return fault

    def keep(self, to, raw):
        with self._lock:
            self.taken.append(Taken(to, raw, self._clock.lived()))
            self._deliver(self.taken[-1])

    def close(self):
        self.shutdown()
        self.server_close()
