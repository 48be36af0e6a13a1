"""The soak in small. `make soak` runs it at full size, and plants a fault for each of its referee's checks."""

from contextlib import closing

import pytest

from benchmarks.soak.host import PEOPLE
from benchmarks.soak.planting import start_small_season
from benchmarks.soak.referee import Referee
from benchmarks.soak.run import Soak
from benchmarks.soak.server import Server


@pytest.fixture(scope="module")
def server():
    with closing(Server()) as server:
        yield server


@pytest.mark.both_databases
def test_a_few_kills_lose_nothing_and_show_nothing(server, tmp_path, database_url):
    soak = Soak(server, tmp_path, database_url, seed=1)
    soak.host.start_game([*PEOPLE[1:3], "bot"], first_to=15)
    soak.host.start_game(PEOPLE[:4], first_to=15, quick=True)
    start_small_season(soak)
    referee = Referee(soak.run(kills=10, games_at_once=0))
    assert referee.complaints == {}
    assert [referee.counts[name] for name in ("kills: in all", "games", "mails owed: result")] == [10, 4, 10]
