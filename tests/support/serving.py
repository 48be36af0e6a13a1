"""`ketchup serve` as a process of its own, and a relay for it to send to."""

import asyncio
import smtplib
import subprocess
import sys
import threading
from datetime import UTC, datetime

from aiosmtpd.controller import Controller

from tests.support.club import Mail
from tests.support.machine import eventually
from tests.support.ports import free_port

KETCHUP = [sys.executable, "-m", "ketchup_pbem"]


def in_real_time(club):
    """Other processes cannot be given the club's clock, so it takes theirs."""
    club.now = datetime.now(UTC)
    return club


class Serve:
    def __init__(self, club, port=None):
        self.club, self.port, self.lines = club, port or free_port(), []

    def __enter__(self):
        self.club.configure(listen={"port": self.port})
        command = [*KETCHUP, "--config", self.club.config_file, "serve"]
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        self._reader = threading.Thread(target=self._read)
        self._reader.start()
        eventually(lambda: "serving" in self.log or self.process.poll())
        assert self.process.poll() is None, self.log
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.wait()

    @property
    def log(self):
        return "".join(self.lines)

    def wait(self):
        """Its exit code, once the log is complete."""
        self._reader.join(60)
        return self.process.wait(60)

    def stop(self):
        self.process.terminate()
        return self.wait()

    def post(self, message):
        return post(self.port, message)

    def _read(self):
        with self.process.stderr as stream:
            for line in stream:
                self.lines.append(line)


def post(port, message):
    """The code with which the listener answers the message."""
    with smtplib.SMTP("127.0.0.1", port, "players.test", timeout=60) as client:
        try:
            client.sendmail(message["From"], [message["To"]], message.as_bytes())
        except smtplib.SMTPDataError as refused:
            return refused.smtp_code
    return 250


def next_mail(person):
    """Wait until the person has a mail that they have not read, and return the newest."""
    return eventually(lambda: person.club.collect() or person.unread())[-1]


def play_to_the_end(mails, send):
    """Answer each turn until the result comes. `mails` gives all that the one human player has had."""
    answered = 0
    while (mail := eventually(lambda n=answered: mails()[n:])[0]).kind == "turn":
        send(mail.answer(mail.moves[-1]))
        answered += 1
    assert mail.kind == "result"
    return answered


class Relay:
    """Keeps what it is sent. While `stalled`, it leaves the sender waiting for its answer."""

    def __init__(self, **options):
        self.mails, self.stalled, self.port = [], False, free_port()
        self.settings = {"host": "127.0.0.1", "port": self.port, "security": "none"}
        self._controller = Controller(self, "127.0.0.1", self.port, server_hostname="relay.test", **options)

    def __enter__(self):
        self._controller.start()
        return self

    def __exit__(self, *_):
        self._controller.stop()

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(Mail(envelope.content))
        while self.stalled:
            await asyncio.sleep(0.02)
        return "250 OK"
