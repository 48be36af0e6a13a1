"""The soak in small: a few kills, and a planted fault for each of its referee's checks."""

from collections import Counter
from contextlib import closing
from random import Random

import pytest

from benchmarks.soak.host import PEOPLE
from benchmarks.soak.plants import PLANTS
from benchmarks.soak.referee import Referee
from benchmarks.soak.run import Soak
from benchmarks.soak.server import Server
from ketchup_pbem import engine

# No set can be made in the first round, and the seats hold different cards.
HANDS = (3, 4, 5, 4, 5, 6, 6, 7, 7)
DECK = (*(Counter(engine.shuffled(Random(1))) - Counter(HANDS)).elements(), *HANDS)


@pytest.fixture(scope="module")
def server():
    with closing(Server()) as server:
        yield server


def start_small_season(soak):
    soak.host.start_season(PEOPLE[3:5], table=2, games=2, first_to=3, at_once=1)


def test_a_few_kills_lose_nothing_and_show_nothing(server, tmp_path, database_url):
    soak = Soak(server, tmp_path, database_url, seed=1)
    soak.host.start_game([*PEOPLE[1:3], "bot"], first_to=15)
    soak.host.start_game(PEOPLE[:4], first_to=15, quick=True)
    start_small_season(soak)
    referee = Referee(soak.run(kills=10, games_at_once=0))
    assert referee.complaints == {}
    assert [referee.counts[name] for name in ("kills: in all", "games", "mails owed: result")] == [10, 4, 10]


@pytest.mark.parametrize("fault", PLANTS)
def test_the_referee_finds_a_planted_fault(server, tmp_path, fault):
    soak = Soak(server, tmp_path, "sqlite:///ketchup.db", seed=1, plant=fault)
    if "table" in fault:
        start_small_season(soak)
    else:
        soak.host.start_game([*PEOPLE[1:3], "bot"], deck=DECK, first_to=3)
    referee = Referee(soak.run(kills=0, patience=2))
    assert any(PLANTS[fault].words in line for line in referee.complaints[PLANTS[fault].check])
