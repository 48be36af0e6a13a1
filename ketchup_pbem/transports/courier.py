"""Emptying the outbox. No transaction is open while a letter travels."""

import logging
from collections.abc import Callable

from ketchup_pbem.outgoing.mime import addressed
from ketchup_pbem.transports.faults import Deferred, Fault, Rejected
from ketchup_pbem.transports.relays import relay_for
from ketchup_pbem.usecases.chores import upkeep
from ketchup_pbem.usecases.letters import outbox
from ketchup_pbem.usecases.letters.outbox import Parcel
from ketchup_pbem.usecases.office import Office

log = logging.getLogger(__name__)


class Courier:
    """With `patient`, a fault is reported only once it has lasted or needs the host."""

    def __init__(self, office: Office, patient: bool) -> None:
        self.office, self.patient, self.relay = office, patient, relay_for(office.config)
        self._unrecorded: list[tuple[Parcel, Fault | None]] = []
        self._was_failing = True  # As far as we know

    def deliver(self, wait: float = 10, stopping: Callable[[], bool] = lambda: False) -> None:
        """Send all that may leave. If another process is sending for longer than `wait`, it takes ours too."""
        with self.office.database.sole_sender(wait) as ours:
            if ours and self._unrecorded:  # The database failed last time. Until it works, we would only repeat them.
                self._record()
            while ours and (batch := self.due()):
                self._send(batch)
                self._record()
                if stopping():
                    break

    def due(self) -> list[Parcel]:
        with self.office.look() as look:
            return outbox.next_batch(look)

    def _send(self, batch: list[Parcel]) -> None:
        held: set[int] = set()
        for parcel in batch:
            if parcel.player_id in held:
                continue
            try:
                self.relay.send(parcel.address, addressed(parcel.raw, parcel.address))
            except Fault as fault:
                self._unrecorded.append((parcel, fault))
                if isinstance(fault, Deferred):
                    held.add(parcel.player_id)
                elif not isinstance(fault, Rejected):
                    return
            else:
                self._unrecorded.append((parcel, None))

    def _record(self) -> None:
        sent = [parcel.id for parcel, fault in self._unrecorded if fault is None]
        failures = [(parcel, fault) for parcel, fault in self._unrecorded if fault]
        complaints = []
        with self.office.work() as work:
            if sent:
                outbox.mark_sent(work, sent)
            if sent and self._was_failing:
                upkeep.clear_fault(work, "relay")
            for parcel, fault in failures:
                if isinstance(fault, Rejected):
                    outbox.mark_refused(work, parcel.id, str(fault))
                    complaints.append(f"{parcel.address} is refused ({fault}); `ketchup players address` changes it")
                elif isinstance(fault, Deferred):
                    if not outbox.defer(work, parcel.id, str(fault)):
                        complaints.append(f"letter {parcel.id} was not taken for a week; see `ketchup outbox`")
                    elif not self.patient or (fault.needs_host and upkeep.note_fault(work, "letters", at_once=True)):
                        complaints.append(f"mail to {parcel.address} waits in the outbox: {fault}")
                else:
                    outbox.defer_all(work, parcel.id, str(fault))
                    if not self.patient or upkeep.note_fault(work, "relay", fault.needs_host):
                        complaints.append(f"mail waits in the outbox: {fault}")
        for parcel, outcome in self._unrecorded:
            log.info("out %d, %s to %s: %s", parcel.id, parcel.kind, parcel.address, outcome or "sent")
        for complaint in complaints:
            log.warning("%s", complaint)
        self._unrecorded, self._was_failing = [], bool(failures)
