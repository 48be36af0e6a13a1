"""Storing a message and handling it, exactly once."""

import logging
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy.exc import IntegrityError, OperationalError
from sqlmodel import insert, select

from ketchup_pbem import incoming, tokens
from ketchup_pbem.errors import HostError, trace
from ketchup_pbem.handler.retention import trimmed
from ketchup_pbem.handler.screening import Outcome, may_be_a_players, screen
from ketchup_pbem.model.states import Handling
from ketchup_pbem.store.database import PASSING_FAULTS, is_deadlock
from ketchup_pbem.store.prepared import Prepared
from ketchup_pbem.store.tables import PARKED, Arrival, Token
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.office import Office

log = logging.getLogger(__name__)
_STORE = Prepared(insert(Arrival))


@dataclass(frozen=True)
class Envelope:
    sender: str | None = None  # "" is the null sender; None is not known.
    recipients: Sequence[str] = ()


def receive(office: Office, raw: bytes, envelope: Envelope) -> None:
    """Handle one message. When this returns it is safe on disk; if it raises, the sender must try again."""
    arrival: dict[str, Any] = {
        "fingerprint": incoming.fingerprint(raw, envelope.recipients),
        "received_at": office.clock(),
        "envelope": {"sender": envelope.sender, "recipients": list(envelope.recipients)},
        "raw": raw,
        "sender": "",
    }
    try:
        reading = _read(office, raw, envelope)
        arrival |= {"sender": one_line(reading.sender, 254), "token": next(iter(reading.tokens), None)}
        _handle(office, reading, arrival)
    except PASSING_FAULTS:
        raise
    except Exception as error:
        _park(office, arrival, error)


def retry_parked(office: Office, ids: Sequence[int]) -> list[int]:
    """Handle these parked messages, or all of them, again. Returns those that were tried."""
    with office.look() as look:
        ids = [_parked(look, each).id for each in ids] or sorted(look.session.exec(select(Arrival.id).where(PARKED)))
    for arrival_id in ids:
        try:
            with office.work() as work:
                arrival = _parked(work, arrival_id, lock=True)
                if arrival.raw is None:  # It is still in the mailbox, which is asked for it at every fetch.
                    continue
                reading = incoming.read(arrival.raw, arrival.envelope["recipients"], arrival.envelope["sender"])
                outcome = screen(work, reading, arrival.received_at, arrival.envelope["recipients"])
                arrival.sqlmodel_update(outcome._asdict() | {"state": Handling.HANDLED})
                arrival.raw = trimmed(arrival.raw, arrival.outcome)
        except (HostError, *PASSING_FAULTS):
            raise
        except Exception as error:
            with office.work() as work:
                arrival = _parked(work, arrival_id, lock=True)
                arrival.outcome = _where(error)
            _log_crash(arrival_id, arrival.game_id, error)
    return list(ids)


def drop_parked(office: Office, ids: Sequence[int]) -> None:
    with office.work() as work:
        for arrival_id in ids:
            arrival = _parked(work, arrival_id, lock=True)
            arrival.state, arrival.outcome = Handling.HANDLED, "dropped by the host"
            arrival.raw = arrival.raw and trimmed(arrival.raw, arrival.outcome)


def _read(office: Office, raw: bytes, envelope: Envelope) -> incoming.Reading:
    """Of a stranger's long mail only the start is read. No lock is held while a player's is read to its end."""
    reading = incoming.skim(raw, envelope.recipients, envelope.sender)
    if not reading.read_on:
        return reading
    with office.look() as look:
        worth_reading = may_be_a_players(look, reading)
    return reading.whole() if worth_reading else reading


def _handle(office: Office, reading: incoming.Reading, arrival: dict[str, Any], tries: int = 3) -> None:
    """The message, its outcome, the move and the letters commit together. A repeat's fingerprint undoes them all."""
    try:
        with office.work() as work:
            outcome = screen(work, reading, arrival["received_at"], arrival["envelope"]["recipients"])
            kept = arrival | {"raw": trimmed(arrival["raw"], outcome.outcome)}
            arrival_id = _store(work, kept, Handling.HANDLED, outcome)
    except OperationalError as error:
        if tries > 1 and is_deadlock(error):
            return _handle(office, reading, arrival, tries - 1)
        raise
    log.info("in %d from %s: %s", arrival_id, tokens.redact(arrival["sender"]) or "nobody", outcome.outcome)


def _park(office: Office, arrival: dict[str, Any], error: Exception) -> None:
    if "token" not in arrival:  # The reader itself failed. The token says whose deadline must wait.
        found = tokens.find(" ".join(arrival["envelope"]["recipients"]) + arrival["raw"][:50_000].decode("latin-1"))
        arrival["token"] = next(iter(found), None)
    try:
        with office.work() as work:
            game_id = work.session.exec(select(Token.game_id).where(Token.value == arrival["token"])).first()
            arrival_id = _store(work, arrival, Handling.PARKED, Outcome(_where(error), game_id=game_id))
    except IntegrityError:
        log.info("in: a repeat of a message that we have")
    else:
        _log_crash(arrival_id, game_id, error)


def _log_crash(arrival_id: int, game_id: int | None, error: Exception) -> None:
    about = f"in {arrival_id}, game {game_id}" if game_id else f"in {arrival_id}"
    log.error("%s: parked after %s; `ketchup inbox retry` tries it again", about, _where(error))
    for line in trace(error):
        log.error("%s: %s", about, line)


def _store(work: Work, arrival: dict[str, Any], state: Handling, outcome: Outcome) -> int:
    return _STORE.insert(work.connection, {**arrival, **outcome._asdict(), "state": state})


def _parked(work: Work, arrival_id: int, lock: bool = False) -> Arrival:
    arrival = work.session.get(Arrival, arrival_id, with_for_update=lock or None)
    if arrival is None or arrival.state != Handling.PARKED:
        raise HostError(f"message {arrival_id} is not parked; `ketchup inbox` lists them")
    return arrival


def _where(error: Exception) -> str:
    """Where it failed. The error's own words are left out, since they could quote a hand."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"
