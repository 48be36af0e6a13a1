"""How long a tournament's schedule takes to make, in CPU seconds: python -m benchmarks.schedule"""

import time
from collections import Counter
from itertools import combinations

from benchmarks.scale import scaled
from ketchup_pbem.usecases.club.schedule import make_schedule

SEASONS = [(7, 4, 4), (20, 4, 6), (60, 4, 20), (500, 4, 4), (500, 5, 20), (500, 2, 20)]

for players, table, games in scaled(SEASONS, SEASONS[:2]):
    began = time.process_time()
    tables = make_schedule(players, table, games)
    seconds = time.process_time() - began
    met = Counter(pair for each in tables for pair in combinations(sorted(each), 2))
    counts = [met[pair] for pair in combinations(range(players), 2)]
    print(f"{players} players, {games} games at {table}: {seconds:.1f} s; pairs meet {min(counts)}-{max(counts)} times")
