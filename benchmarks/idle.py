"""What it costs to have nothing to do, with a backlog under a daily cap and with deadlines on hold.

Run: python -m benchmarks.idle
"""

import tempfile
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from statistics import median

from sqlmodel import insert

from benchmarks.scale import scaled
from ketchup_pbem import tokens
from ketchup_pbem.service import ticking
from ketchup_pbem.store.tables import Game, Letter, Player, Seat
from ketchup_pbem.usecases.chores import due_jobs
from tests.support.club import Club

LETTERS, PLAYERS, CAP, GAMES = scaled((10_000, 500, 450, 1000), (100, 5, 45, 10))


def cpu_ms(job):
    def once():
        began = time.process_time()
        job()
        return 1000 * (time.process_time() - began)

    job()
    return median(once() for _ in range(9))


def copy(session, row, changes):
    values = {name: value for name, value in row if name != "id"}
    session.connection().execute(insert(type(row)), [values | each for each in changes])


def backlog(club):
    """Only the tenth of the cap that is kept for turns is left, so the whole backlog is searched for a turn mail."""
    club.configure(send={"daily_cap": CAP})
    club.start("ann", "bot")
    empty = cpu_ms(lambda: ticking.tick(club.office))
    with club.office.database.write() as session:
        copy(session, session.get(Player, 1), [{"address": f"p{n}@players.test"} for n in range(PLAYERS)])
        letter, waiting = session.get(Letter, 1), {"state": "waiting", "done_at": None, "urgent": False}
        copy(session, letter, [{"token": tokens.mint()} for _ in range(CAP - CAP // 10)])
        copy(
            session, letter, [waiting | {"token": tokens.mint(), "player_id": 2 + n % PLAYERS} for n in range(LETTERS)]
        )
    full = cpu_ms(lambda: ticking.tick(club.office))
    print(f"An idle tick: {empty:.0f} ms of CPU, and {full:.0f} ms with {LETTERS:,} letters waiting under a cap")


def held_deadlines(club):
    club.start("ann", "bob")
    club.tick("1d")
    club.now += timedelta(days=3)
    with club.office.database.write() as session:
        copy(session, session.get(Game, 1), [{}] * (GAMES - 1))
        for seat in (session.get(Seat, 1), session.get(Seat, 2)):
            copy(session, seat, [{"game_id": number} for number in range(2, GAMES + 1)])
    postponed = due_jobs.Postponed()
    each = cpu_ms(lambda: due_jobs.keep(club.office, None, club.now, postponed))
    print(f"serve's look at the clocks, once a second: {each:.0f} ms of CPU with {GAMES:,} deadlines on hold")


if __name__ == "__main__":
    for measure in (backlog, held_deadlines):
        with tempfile.TemporaryDirectory() as folder, closing(Club(Path(folder))) as club:
            measure(club)
