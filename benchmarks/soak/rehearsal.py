"""A few games in a scratch folder, so that no server has to import a module or load a template for itself."""

import importlib
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from random import Random
from types import SimpleNamespace

from benchmarks.rig import Service
from benchmarks.soak.clock import Winder
from benchmarks.soak.host import PEOPLE, Host
from benchmarks.soak.players import Players
from benchmarks.soak.relay import Taken
from ketchup_pbem.handler import receiving
from ketchup_pbem.outgoing.assembly import addressed
from ketchup_pbem.service import ticking
from ketchup_pbem.usecases.delivery import outbox


def warmed_renderer():
    """The renderer is all that is kept. The scratch database is closed and gone."""
    for module in ("psycopg", "sqlalchemy.dialects.postgresql"):
        with suppress(ImportError):
            importlib.import_module(module)
    with tempfile.TemporaryDirectory() as folder:
        office = Service(Path(folder, "service"), SimpleNamespace(port=1)).office  # Nothing is sent.
        with closing(office.database):
            _play(office, Winder(Path(folder, "clock"), Random(0)))
    return office.renderer


def _play(office, clock):
    office.clock, host, players = clock, Host(office, Random(0)), Players(Random(0), clock)
    players.calm_down()
    host.start_game([PEOPLE[1], "bot:easy", PEOPLE[2], "bot:hard"])
    host.start_season(PEOPLE[1:3], table=2, games=1, first_to=3, quick=True)
    for step in range(22):
        with office.work() as work:
            parcels = outbox.next_batch(work.session.connection(), work.now, cap=None)
            if parcels:
                outbox.mark_sent(work, parcels)
        for parcel in parcels:
            players.read(Taken(parcel.address, addressed(parcel.raw, parcel.address), 0))
        for reply in players.replies[-2:] if step < 4 or step > 18 else ():  # The pause brings on a deadline.
            receiving.receive(office, reply.raw, receiving.Envelope(reply.sender, [reply.to]))
        clock.step(may_jump=False)
        trusted = ticking.check_time(office)
        ticking.tidy(office, trusted)
        ticking.keep_clocks(office, None, trusted)
