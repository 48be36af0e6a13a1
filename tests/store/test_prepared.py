from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy.exc import IntegrityError
from sqlmodel import bindparam, insert, select

from ketchup_pbem.model.states import Handling
from ketchup_pbem.store.prepared import Prepared
from ketchup_pbem.store.tables import Arrival

MOMENT = datetime(2027, 3, 1, 14, tzinfo=timezone(timedelta(hours=2)))
ROW = {"received_at": MOMENT, "state": Handling.PARKED, "envelope": {"to": ["é"]}, "raw": b"\0secret"}


@pytest.mark.both_databases
def test_it_stores_and_reads_the_same_values_as_the_models(club):
    query = select(Arrival.received_at, Arrival.state, Arrival.envelope, Arrival.raw, Arrival.outcome)
    query = query.where(Arrival.received_at == bindparam("at"), Arrival.fingerprint != "b")
    with club.office.database.write() as session:
        Prepared(insert(Arrival)).run(session.connection(), [ROW | {"fingerprint": each} for each in "ab"])
        session.add(Arrival(fingerprint="c", **ROW))
        expected = [(MOMENT.astimezone(UTC), Handling.PARKED, {"to": ["é"]}, b"\0secret", "")] * 2
        assert list(map(tuple, session.exec(query, params={"at": MOMENT}))) == expected
        assert list(map(tuple, Prepared(query).rows(session.connection(), at=MOMENT))) == expected


@pytest.mark.both_databases
def test_it_raises_sqlalchemys_errors_and_shows_no_value(club):
    with pytest.raises(IntegrityError) as raised, club.office.database.write() as session:
        Prepared(insert(Arrival)).run(session.connection(), [ROW | {"fingerprint": "a"}] * 2)
    assert "secret" not in str(raised.value)


def test_changes_to_a_game_and_its_seats_are_written_and_nothing_else(club):
    club.start("ann", "bob")
    with club.office.work() as work:
        match = work.match(1)
        match.game.ended_at, match.game.wake_at = MOMENT, None
        match.seats[0].stamps, match.seats[1].misses = {"next": [1.5]}, 2
    with club.office.look() as look:
        match = look.peek(1)
        assert (match.game.ended_at, match.game.wake_at, match.game.dealt) == (MOMENT, None, True)
        assert [(seat.stamps, seat.misses) for seat in match.seats] == [({"next": [1.5]}, 0), ({}, 2)]
