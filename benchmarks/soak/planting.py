"""Show that each of the referee's checks can fail: python -m benchmarks.soak.planting"""

import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path
from random import Random

from benchmarks.soak.host import PEOPLE
from benchmarks.soak.plants import PLANTS
from benchmarks.soak.referee import Referee
from benchmarks.soak.run import Soak
from benchmarks.soak.server import Server
from ketchup_pbem import engine

# No set can be made in the first round, and the seats hold different cards.
HANDS = (3, 4, 5, 4, 5, 6, 6, 7, 7)
DECK = (*(Counter(engine.shuffled(Random(1))) - Counter(HANDS)).elements(), *HANDS)


def start_small_season(soak):
    soak.host.start_season(PEOPLE[3:5], table=2, games=2, first_to=3, at_once=1)


def is_found(server, fault):
    with tempfile.TemporaryDirectory() as folder:
        soak = Soak(server, Path(folder), "sqlite:///ketchup.db", seed=1, plant=fault)
        if "table" in fault:
            start_small_season(soak)
        else:
            soak.host.start_game([*PEOPLE[1:3], "bot"], deck=DECK, first_to=3)
        complaints = Referee(soak.run(kills=0, patience=6)).complaints
    return any(PLANTS[fault].words in line for line in complaints.get(PLANTS[fault].check, ()))


if __name__ == "__main__":
    with closing(Server()) as server:
        missed = [fault for fault in PLANTS if not is_found(server, fault)]
    print(f"The referee found {len(PLANTS) - len(missed)} of {len(PLANTS)} planted faults.", *missed, sep="\n")
    sys.exit(bool(missed))
