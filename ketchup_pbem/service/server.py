"""`serve`: the listener, the courier and the clocks, each in a thread."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime, timedelta

from ketchup_pbem.config import Config, Imap
from ketchup_pbem.handler import receiving
from ketchup_pbem.service import host_alerts, outages, ticking
from ketchup_pbem.transports.courier import Courier
from ketchup_pbem.transports.faults import Fault
from ketchup_pbem.transports.listener import Listener
from ketchup_pbem.usecases.chores import due_jobs, reviewing, upkeep
from ketchup_pbem.usecases.office import Office

_BEAT = timedelta(minutes=1)
_IDLE_FOR = 15  # Seconds. With a mailbox the clocks are kept after each fetch, so this is their pace.
_KEEP_RELAY_FOR = 5
log = logging.getLogger(__name__)


class Server:
    def __init__(self, office: Office, port: int) -> None:
        self.office, self.port = office, port
        self._stopping, self._mail_queued = threading.Event(), threading.Event()
        self._courier = Courier(office, patient=True)
        self._last_beat: datetime | None = None
        self._last_sent = self._next_outage_check = 0.0
        self._mailbox_failures = 0
        self._trusted: datetime | None = None
        self._postponed = due_jobs.Postponed()
        self._put_off = False  # We turned something away, and could not even note that in a file.

    def receive(self, raw: bytes, envelope: receiving.Envelope) -> None:
        try:
            receiving.receive(self.office, raw, envelope)
        except Exception:
            self.note_turned_away()
            raise
        self._mail_queued.set()

    def note_turned_away(self) -> None:
        """Something that may be a move was refused through our fault, so the deadlines must wait."""
        self._put_off |= not outages.note_put_off(self.office.config)

    def note_mail(self) -> None:
        self._mail_queued.set()

    @contextmanager
    def running(self) -> Iterator[None]:
        imap = self.office.config.imap
        jobs = {"courier": self._send, "clocks": (lambda: self._watch(imap)) if imap else self._pace}
        threads = [threading.Thread(target=self._repeat, args=(job,), name=name) for name, job in jobs.items()]
        self._mail_queued.set()  # Letters may be left from before a crash.
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            self._stopping.set()
            self._mail_queued.set()
            for thread in threads:
                thread.join()
            self._attempt(self._send_the_rest)

    def _repeat(self, job: Callable[[], None]) -> None:
        while not self._stopping.is_set():
            if not self._attempt(job):
                self._stopping.wait(2)

    def _attempt(self, job: Callable[[], None]) -> bool:
        """A full disk or a lost database must heal without a restart."""
        try:
            job()
        except Exception as error:
            name = threading.current_thread().name
            log.error("the %s failed, and will try again: %s", name, outages.reason(error))
            if name == "clocks" and time.monotonic() >= self._next_outage_check:
                self._next_outage_check = time.monotonic() + 600
                outages.failed(self.office.config, "serve", error)
            return False
        return True

    def _send(self) -> None:
        # Other processes queue letters too, and retries fall due, so we also look once a second.
        woken = self._mail_queued.wait(1)
        self._mail_queued.clear()
        if woken or self._courier.is_busy or self._courier.due():
            self._courier.deliver(wait=1, stopping=self._stopping.is_set)
            self._last_sent = time.monotonic()
        elif time.monotonic() - self._last_sent > _KEEP_RELAY_FOR:
            self._courier.relay.close()

    def _send_the_rest(self) -> None:
        until = time.monotonic() + 5
        with closing(self._courier):
            self._courier.deliver(wait=1, stopping=lambda: time.monotonic() > until)

    def _pace(self) -> None:
        self._keep_clocks(None)
        self._stopping.wait(1)

    def _watch(self, account: Imap) -> None:
        from ketchup_pbem.transports.mailbox import Mailbox

        try:
            with Mailbox(self.office, account) as mailbox:
                working = False
                while not self._stopping.is_set():
                    heard = mailbox.fetch(self._stopping.is_set)
                    if not working:  # A login alone does not show that.
                        ticking.note_fetch(self.office, None)
                    working, self._mailbox_failures = True, 0
                    self._mail_queued.set()
                    self._keep_clocks(heard)
                    self._mail_queued.set()
                    mailbox.wait(_IDLE_FOR, self._stopping.is_set)
        except Fault as fault:
            ticking.note_fetch(self.office, fault)
            self._keep_clocks(None)
            # Providers lock an account that keeps trying a wrong password.
            self._stopping.wait(300 if fault.needs_host else min(2**self._mailbox_failures, 60))
            self._mailbox_failures += 1

    def _keep_clocks(self, fetched: datetime | None) -> None:
        now = self.office.clock()
        if self._put_off:
            with self.office.work() as work:
                upkeep.start_grace(work)
            self._put_off = False
        if self._last_beat is None or abs(now - self._last_beat) >= _BEAT:
            self._beat()
            self._last_beat = now
        if self._trusted:
            ticking.keep_clocks(self.office, fetched, self._trusted, self._postponed)
        if reviewing.write_those_asked_for(self.office):
            self._mail_queued.set()
        host_alerts.announce(self.office)

    def _beat(self) -> None:
        self._trusted = ticking.check_time(self.office)
        if self._trusted:
            with self.office.work() as work:  # First, so that a long stop is known before a deadline is judged.
                upkeep.serve_is_up(work)
            ticking.tidy(self.office, self._trusted)
        outages.worked(self.office.config)
        self._next_outage_check = 0.0


@contextmanager
def serving(config: Config, open_office: Callable[[Config], Office] = Office) -> Iterator[Server]:
    """Serve while the block runs. At its end the work in hand is finished."""
    with ExitStack() as stack:
        listener = stack.enter_context(closing(Listener(config))) if config.listens else None
        server = Server(open_office(config), listener.port if listener else 0)
        stack.callback(server.office.database.close)
        stack.enter_context(server.running())
        if listener:
            stack.enter_context(listener.running(server.receive))
        if config.web:
            from ketchup_pbem.web.serving import running

            stack.enter_context(running(server.office, config.web, server.note_mail, server.note_turned_away))
        yield server
