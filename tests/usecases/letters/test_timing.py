from datetime import UTC, datetime

import pytest

from ketchup_pbem.usecases.core.answers import Answer, tell
from ketchup_pbem.usecases.core.tellings import Telling, Why
from ketchup_pbem.usecases.letters.routing import Owed
from ketchup_pbem.usecases.letters.timing import Reader, Timing, when

DAILY, TABLE = (datetime(2027, 3, day, tzinfo=UTC) for day in (2, 1))
TELLINGS = {
    **{why.name.lower(): Telling(why, None) for why in (Why.MOVE, Why.END, Why.EVENT, Why.POSITION)},
    "words": Telling(Why.POSITION, None, says=tell("resent")),
    "answer": Telling(Why.ANSWER, None, says=tell("said")),
    "own-move": Telling(Why.ANSWER, None, says=Answer(played=True)),
}
READERS = {
    "-": {},
    "all": {"wants_each_move": True},
    "deaf": {"is_listening": False},
    "turn": {"needs_turn_mail": True},
    "over": {"is_over": True},
    "new": {"is_welcomed": False},
    "order": {"has_an_order": True},
    "daily": {"daily_mail": DAILY, "turn_can_wait_for_it": True},
    "table": {"at_table_until": TABLE},
}
WHEN = {"never": Timing.NEVER, "now": Timing.NOW, "capped": Timing.NOW_UNLESS_CAPPED, "daily": DAILY, "table": TABLE}
# What is owed, how things stand for the reader, and when they are written to.
CASES = """
    move           -                never
    move           all              now
    move           turn             now
    move,own-move  -                never
    move,own-move  all              now
    event          -                capped
    event          over             now
    end            -                now
    position       -                now
    end            deaf             never
    answer         deaf             now
    move           turn,daily       daily
    event          daily            daily
    move,own-move  turn,daily       now
    end            daily            now
    position       daily,new        now
    words          daily            now
    answer         daily            now
    move           turn,table       table
    end            table            table
    position       table,new        table
    position       table,new,order  now
    words          table            now
    answer         table            now
"""


@pytest.mark.parametrize("row", [" ".join(row.split()) for row in CASES.strip().splitlines()])
def test_when_a_reader_is_written_to(row):
    tellings, facts, expected = row.split()
    owed, reader = Owed(), Reader()
    for name in tellings.split(","):
        owed = owed.plus(TELLINGS[name])
    for name in facts.split(","):
        reader = reader._replace(**READERS[name])
    assert when(owed, reader) == WHEN[expected]
