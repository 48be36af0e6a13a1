"""Emptying the outbox. No transaction is open while a letter travels."""

import logging
import math
import time
from collections.abc import Callable

from ketchup_pbem.outgoing.assembly import addressed
from ketchup_pbem.store.tables import Letter
from ketchup_pbem.transports.faults import Barred, Deferred, Fault, Rejected
from ketchup_pbem.transports.relays import Pending, relay_for
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import blame, outbox, rewriting, undelivered
from ketchup_pbem.usecases.delivery.blame import Blame
from ketchup_pbem.usecases.delivery.outbox import Parcel
from ketchup_pbem.usecases.office import Office

PATIENCE = 3.0  # Seconds that we wait for an answer before the other letters go on over a new connection.
_MOST_CONNECTIONS = 3  # Microsoft allows no more.
_FAREWELL = 20  # Seconds that slow letters get once we are told to stop.
_RECORD_AFTER = 0.05  # Seconds of sending. A crash repeats the letters that are not yet recorded as sent.
_ALIKE = 3  # When this many new letters in a row are put off, and not for their readers' sake, the relay is at fault.
log = logging.getLogger(__name__)


class Courier:
    """With `patient`, a fault is left to the alerts. Without it, someone is watching and is warned at once."""

    def __init__(self, office: Office, patient: bool) -> None:
        self.office, self.patient, self.relay = office, patient, relay_for(office.config)
        self._slow: dict[Parcel, Pending] = {}
        self._unrecorded: list[tuple[Parcel, Fault | None]] = []
        self._was_failing = True  # As far as we know
        self._refused_alike = 0
        # An envelope that is sent ahead is lost with the connection of a letter that hangs, and a new one must be made.
        self._sends_ahead = True

    def deliver(self, wait: float = 10, stopping: Callable[[], bool] = lambda: False) -> None:
        """Send all that may leave. If another process is sending for longer than `wait`, it takes ours too."""
        with self.office.database.sole_sender(wait) as ours:
            leave_at = math.inf
            if ours and self._unrecorded:  # The database failed last time. Until it works, we would only repeat them.
                self._record()
            while ours and time.monotonic() < leave_at:
                has_room = leave_at == math.inf and len(self._slow) < _MOST_CONNECTIONS
                batch, was_slow = self.due() if has_room else [], bool(self._slow)
                self._send(batch)
                self._listen_to_slow(0.01 if batch else 0.25)
                self.relay.withdraw()
                if self._unrecorded:
                    self._record()
                if not batch and not was_slow:
                    self._sends_ahead = True
                    break
                if stopping():
                    leave_at = min(leave_at, time.monotonic() + _FAREWELL)

    def due(self) -> list[Parcel]:
        office, busy = self.office, [parcel.player_id for parcel in self._slow]
        with office.database.read_rows() as connection:
            return outbox.next_batch(connection, office.clock(), office.config.send.daily_cap, busy)

    @property
    def is_busy(self) -> bool:
        return bool(self._slow or self._unrecorded)

    def close(self) -> None:
        while self._slow:
            self._slow.popitem()[1].abandon()
        self.relay.close()

    def _send(self, batch: list[Parcel]) -> None:
        troubled = {parcel.player_id for parcel in batch if parcel.attempts}  # They go last, in case they fail again.
        held: set[int] = set()
        recorded_at = time.monotonic()
        batch = sorted(batch, key=lambda parcel: parcel.player_id in troubled)
        for number, parcel in enumerate(batch, 1):
            if parcel.player_id in held:
                continue
            if self._unrecorded and not held and time.monotonic() - recorded_at > _RECORD_AFTER:
                self._record()
                recorded_at = time.monotonic()
            ahead = batch[number:] if self._sends_ahead else ()
            following = next((each.address for each in ahead if each.player_id not in held), None)
            try:
                pending = self.relay.offer(parcel.address, addressed(parcel.raw, parcel.address), PATIENCE, following)
            except Fault as fault:
                if not self._note(parcel, fault):
                    return
                held.add(parcel.player_id)
                continue
            if pending is None:
                self._note(parcel, None)
                continue
            level = logging.INFO if self.patient else logging.WARNING
            log.log(level, "the relay is slow to take the mail to %s; we wait up to ten minutes", parcel.address)
            self._slow[parcel], self._sends_ahead = pending, False
            held.add(parcel.player_id)
            if len(self._slow) == _MOST_CONNECTIONS:
                return

    def _listen_to_slow(self, patience: float) -> None:
        for parcel, pending in list(self._slow.items()):
            try:
                if not pending.advance(patience):
                    continue
                self._note(parcel, None)
            except Fault as fault:
                self._note(parcel, fault)
            del self._slow[parcel]

    def _note(self, parcel: Parcel, fault: Fault | None) -> bool:
        """Keep the outcome for the next commit. False if no other letter should be tried now."""
        if fault is None:
            self._refused_alike = 0
        elif fault.may_be_the_text and self._rewrite(parcel, blame.judge(str(fault)) is Blame.POLICY):
            return False  # The other letters of this batch may hold the same words, and are looked at afresh.
        elif isinstance(fault, Deferred) and not fault.is_personal and not parcel.attempts:
            self._refused_alike += 1
            if self._refused_alike >= _ALIKE:
                fault = Barred(str(fault), fault.needs_host)
        self._unrecorded.append((parcel, fault))
        return fault is None or isinstance(fault, Deferred | Rejected)

    def _rewrite(self, parcel: Parcel, is_filtered: bool) -> bool:
        """Write the letter anew without the players' words. Unless a filter clearly refused it, only links count."""
        with self.office.work() as work:
            letter = work.session.get(Letter, parcel.id) if outbox.is_unchanged(work, parcel) else None
            is_new = letter is not None and rewriting.without_talk(work, letter, only_links=not is_filtered)
        if is_new:
            log.info("out %d, %s to %s: refused, and written anew", parcel.id, parcel.kind, parcel.address)
        return is_new

    def _record(self) -> None:
        sent = [parcel for parcel, fault in self._unrecorded if fault is None]
        with self.office.work() as work:
            if sent:
                outbox.mark_sent(work, sent)
            if sent and self._was_failing:
                undelivered.relay_works(work)
            complaints = [
                _record_failure(work, parcel, fault)
                for parcel, fault in self._unrecorded
                if fault and outbox.is_unchanged(work, parcel)
            ]
        for parcel, outcome in self._unrecorded:
            log.info("out %d, %s to %s: %s", parcel.id, parcel.kind, parcel.address, outcome or "sent")
        for complaint in () if self.patient else complaints:
            log.warning("%s", complaint)
        self._unrecorded, self._was_failing = [], len(sent) < len(self._unrecorded)


def _record_failure(work: Work, parcel: Parcel, fault: Fault) -> str:
    if isinstance(fault, Rejected):
        return undelivered.refused(work, parcel.id, str(fault))
    if isinstance(fault, Deferred):
        return undelivered.deferred(work, parcel.id, str(fault), fault.needs_host)
    is_barred = isinstance(fault, Barred)
    # Providers lock an account that keeps trying a wrong password, so that pauses sending too.
    pause, culprit = is_barred or fault.needs_host, parcel.id if is_barred else None
    return undelivered.relay_failed(work, str(fault), fault.needs_host, pause, culprit)
