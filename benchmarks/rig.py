"""A relay, a running service and its players, all on loopback and as light as they can be."""

import binascii
import hashlib
import queue
import re
import smtplib
import socketserver
import subprocess
import sys
import threading
import time
import uuid
from collections import defaultdict
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from ketchup_pbem import config
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting
from ketchup_pbem.usecases.office import Office
from tests.support.machine import eventually
from tests.support.ports import free_port

KETCHUP = str(Path(sys.executable).with_name("ketchup"))


class _Conversation(socketserver.StreamRequestHandler):
    """It answers all that has come at once, after the time that a round trip takes."""

    disable_nagle_algorithm = True

    def handle(self):
        self._to, self._ending, heard = "", b"\r\n", b""
        self._answer([b"220 relay\r\n"])
        while more := self.request.recv(1 << 20):
            heard, answers = heard + more, []
            while self._ending in heard:
                said, _, heard = heard.partition(self._ending)
                answers.append(self._take(said))
            if answers:
                self._answer(answers)

    def _take(self, said):
        if self._ending != b"\r\n":
            self._ending = b"\r\n"
            self.server.box(self._to).put(said)
        elif (verb := said[:4].upper()) == b"RCPT":
            self._to = re.search(rb"<(.*)>", said)[1].decode()
        elif verb == b"DATA":
            self._ending = b"\r\n.\r\n"
            return b"354 go on\r\n"
        elif verb == b"EHLO":
            return b"250-relay\r\n250 PIPELINING\r\n" if self.server.pipelines else b"250 relay\r\n"
        return b"250 ok\r\n"

    def _answer(self, answers):
        time.sleep(self.server.round_trip)
        self.wfile.write(b"".join(answers))


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    round_trip = 0  # Seconds
    pipelines = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Conversation)
        self.port, self._boxes, self._lock = self.server_address[1], defaultdict(queue.SimpleQueue), threading.Lock()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def box(self, address):
        with self._lock:
            return self._boxes[address]


class Service:
    def __init__(self, folder, relay, url="sqlite:///ketchup.db", web=False):
        folder.mkdir()
        self.web_port = free_port()
        self.folder, self.relay, self.file = folder, relay, folder / "config.toml"
        self.file.write_text(
            f'[service]\naddress = "ketchup@game.test"\n[database]\nurl = "{url}"\n'
            f'[send]\nhost = "127.0.0.1"\nport = {relay.port}\nsecurity = "none"\n'
            + f'[web]\nurl = "http://127.0.0.1:{self.web_port}"\nport = {self.web_port}\n'
            * web
        )
        self.office = Office(config.load(self.file, environ={}))
        self.command = [KETCHUP, "--config", str(self.file)]

    @contextmanager
    def serving(self):
        """Yields the port and the process id."""
        port = free_port()
        log = self.folder / f"{port}.log"
        with log.open("wb") as output:
            process = subprocess.Popen([*self.command, "serve"], stderr=output, env={"KETCHUP_LISTEN__PORT": str(port)})
        try:
            eventually(lambda: "serving" in log.read_text())
            yield port, process.pid
        finally:
            process.terminate()
            process.wait()


class Table:
    """Four people who always play one card, and start a new game when theirs is over."""

    def __init__(self, service):
        self.service, self.turn = service, None
        self.players = [f"{name}.{uuid.uuid4().hex[:8]}@players.test" for name in ("ann", "bob", "cy", "dee")]

    def deal(self):
        with self.service.office.work() as work:
            starting.start_for_host(work, starting.parse_entrants(self.players), Terms.of(work.config.games))

    def collect(self):
        mails = [self.service.relay.box(player).get(timeout=60) for player in self.players]
        self.turn = next((mail for mail in mails if b"X-Ketchup-Mail: turn" in mail), None)
        assert self.turn or all(b"X-Ketchup-Mail: result" in mail for mail in mails)

    def reply(self):
        """The sender, recipient and bytes of the next move, which quotes its turn mail."""
        if self.turn is None:
            self.deal()
            self.collect()
        sender, to = (re.search(pattern, self.turn)[1].decode() for pattern in (rb"To: (\S+)", rb"Reply-To: .*<(.*)>"))
        text = binascii.a2b_qp(self.turn.split(b"--=_ketchup")[1].partition(b"\r\n\r\n")[2])
        card = re.search(rb"Your hand: (\d)", text)[1]
        head = (
            f"From: {sender}\r\nTo: {to}\r\nSubject: Re: Ketch Up\r\nMessage-ID: <{uuid.uuid4().hex}@players.test>\r\n"
            "MIME-Version: 1.0\r\nContent-Type: text/plain; charset=utf-8\r\n\r\n"
        )
        quote = b"\r\n\r\nOn Monday, Ketch Up wrote:\r\n> " + text.replace(b"\r\n", b"\r\n> ")
        return sender, to, head.encode() + card + quote

    def move(self, port):
        """Seconds until the relay holds all four mails. Each reply opens its own connection, as mail servers do."""
        sender, to, raw = self.reply()
        began = time.perf_counter()
        deliver(port, sender, to, raw)
        self.collect()
        return time.perf_counter() - began


def cookie_of(who):
    return {"Cookie": f"ketchup={hashlib.sha256(who.encode()).hexdigest()[:32]}"}


def play_on_the_web(link, who, game, version, cards):
    """Where the table sends the browser next, or None if it has refused the move."""
    url = urlsplit(link)
    form = urlencode({"do": "play", "game": game, "version": version, "card": cards}, doseq=True)
    with closing(HTTPConnection(url.netloc, timeout=60)) as connection:
        connection.request("POST", url.path, form, {"Origin": f"http://{url.netloc}", **cookie_of(who)})
        return connection.getresponse().getheader("Location")


def deliver(port, sender, to, raw):
    with smtplib.SMTP("127.0.0.1", port, "players.test", timeout=60) as client:
        client.sendmail(sender, [to], raw)
