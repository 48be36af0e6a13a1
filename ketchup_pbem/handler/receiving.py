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
from ketchup_pbem.handler import retention
from ketchup_pbem.handler.screening import may_be_a_players, screen
from ketchup_pbem.model.states import Handling
from ketchup_pbem.store.database import PASSING_FAULTS, is_deadlock
from ketchup_pbem.store.tables import PARKED, Arrival, Token
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.office import Office

_Row = dict[str, Any]  # Of an Arrival. Every move stores one, and the object would take several times as long.
_ADD = insert(Arrival)
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Envelope:
    sender: str | None = None  # "" is the null sender; None is not known.
    recipients: Sequence[str] = ()


def receive(office: Office, raw: bytes, envelope: Envelope) -> None:
    """Handle one message. When this returns it is safe on disk; if it raises, the sender must try again."""
    fingerprint, received, reading = incoming.fingerprint(raw, envelope.recipients), office.clock(), None

    def arrival() -> _Row:
        # If the reader itself has failed, the token still says whose deadline must wait.
        found = reading.tokens if reading else tokens.find(f"{envelope.recipients} {raw[:50_000].decode('latin-1')}")
        return {
            "fingerprint": fingerprint,
            "received_at": received,
            "sender": one_line(reading.sender, 254) if reading else "",
            "token": next(iter(found), None),
            "envelope": {"sender": envelope.sender, "recipients": list(envelope.recipients)},
            "raw": raw,
        }

    try:
        reading = _read(office, raw, envelope)
        for tries_left in (2, 1, 0):
            try:
                return _store_and_handle(office, reading, arrival())
            except OperationalError as error:
                if not (tries_left and is_deadlock(error)):
                    raise
    except PASSING_FAULTS:
        raise
    except Exception as error:
        _park(office, Arrival(**arrival(), state=Handling.PARKED), error)


def retry_parked(office: Office, ids: Sequence[int]) -> list[int]:
    """Handle these parked messages, or all of them, again. Returns those that were tried."""
    with office.look() as look:
        ids = [_parked(look, each).id for each in ids] or sorted(look.session.exec(select(Arrival.id).where(PARKED)))
    for arrival_id in ids:
        try:
            with office.work() as work:
                arrival = _parked(work, arrival_id, lock=True)
                if arrival.raw is not None:  # Else it is still in the mailbox, which is asked for it at every fetch.
                    envelope = arrival.envelope
                    reading = incoming.read(arrival.raw, envelope["recipients"], envelope["sender"])
                    row = {"received_at": arrival.received_at, "envelope": envelope, "raw": arrival.raw}
                    arrival.sqlmodel_update(_handled(work, reading, row))
        except (HostError, *PASSING_FAULTS):
            raise
        except Exception as error:
            with office.work() as work:
                arrival = _parked(work, arrival_id, lock=True)
                arrival.outcome = _where(error)
            _log_crash(arrival, error)
    return list(ids)


def drop_parked(office: Office, ids: Sequence[int]) -> None:
    with office.work() as work:
        for arrival_id in ids:
            arrival = _parked(work, arrival_id, lock=True)
            arrival.state, arrival.outcome = Handling.HANDLED, "dropped by the host"
            arrival.raw = arrival.raw and retention.headers(arrival.raw)


def _read(office: Office, raw: bytes, envelope: Envelope) -> incoming.Reading:
    """Of a stranger's long mail only the start is read. No lock is held while a player's is read to its end."""
    reading = incoming.skim(raw, envelope.recipients, envelope.sender)
    if not reading.read_on:
        return reading
    with office.look() as look:
        worth_reading = may_be_a_players(look, reading)
    return reading.whole() if worth_reading else reading


def _store_and_handle(office: Office, reading: incoming.Reading, arrival: _Row) -> None:
    """The message, its outcome, the move and the letters commit together. A repeat's fingerprint undoes them all."""
    with office.work() as work:
        row = _handled(work, reading, arrival)
        (number,) = work.session.connection().execute(_ADD, row).inserted_primary_key or (0,)
    log.info("in %d from %s: %s", number, tokens.redact(row["sender"]) or "nobody", row["outcome"])


def _handled(work: Work, reading: incoming.Reading, arrival: _Row) -> _Row:
    """Handle the message, and return its row with what came of it."""
    outcome = screen(work, reading, arrival["received_at"], arrival["envelope"]["recipients"])
    return arrival | {
        "outcome": outcome.outcome,
        "player_id": outcome.player_id,
        "game_id": outcome.game_id,
        "state": Handling.HANDLED,
        "result": outcome.result,
        "raw": retention.headers_and_text(arrival["raw"]) if outcome.keeps_text else retention.headers(arrival["raw"]),
    }


def _park(office: Office, arrival: Arrival, error: Exception) -> None:
    try:
        with office.work() as work:
            arrival.game_id = work.session.exec(select(Token.game_id).where(Token.value == arrival.token)).first()
            arrival.outcome = _where(error)
            work.session.add(arrival)
    except IntegrityError:
        log.info("in: a repeat of a message that we have")
    else:
        _log_crash(arrival, error)


def _log_crash(arrival: Arrival, error: Exception) -> None:
    about = f"in {arrival.id}, game {arrival.game_id}" if arrival.game_id else f"in {arrival.id}"
    log.error("%s: parked after %s; `ketchup inbox retry` tries it again", about, _where(error))
    for line in trace(error):
        log.error("%s: %s", about, line)


def _parked(work: Work, arrival_id: int, lock: bool = False) -> Arrival:
    arrival = work.session.get(Arrival, arrival_id, with_for_update=lock or None)
    if arrival is None or arrival.state != Handling.PARKED:
        raise HostError(f"message {arrival_id} is not parked; `ketchup inbox` lists them")
    return arrival


def _where(error: Exception) -> str:
    """Where it failed. The error's own words are left out, since they could quote a hand."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"
