"""Swapping players between tables until all pairs meet equally often, by a tabu search."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise
from random import Random

# The search is bounded by the swaps that it weighs, not by time, so every machine finds the same schedule.
_WEIGHINGS = 250_000
_TABLES_TRIED = 40  # In one step.
_UPHILL = 0.3  # The chance of taking a swap that costs one, to get out of a dead end.
_Swap = tuple[int, int, int, int]  # A player and their table, twice.


def spread_meetings(players: int, tables: list[list[int]], rounds: list[int], rng: Random) -> list[list[int]]:
    """The most even tables found. Table sizes stay, as do each player's games; short tables stay fairly shared.

    Swaps within a round are tried first, since the tables of one round can be played side by side. The first
    round keeps a seat for everyone, so that all can begin at once, unless that would stand in a perfect design's way.
    """
    meetings = sum(len(table) * (len(table) - 1) for table in tables)
    groups = [min(each, 1) for each in rounds]
    if players % len(tables[0]) == 0:
        tables = _Search(players, tables, rounds, rng).run()
    elif meetings % (players * (players - 1)) == 0:
        groups = [0] * len(tables)
    return _Search(players, tables, groups, rng).run()


class _Search:
    def __init__(self, players: int, tables: list[list[int]], groups: list[int], rng: Random) -> None:
        self.tables, self.groups, self.rng = [list(table) for table in tables], groups, rng
        self.full = max(map(len, tables))
        self.met = [[0] * players for _ in range(players)]
        self.sits_at: list[list[int]] = [[] for _ in range(players)]
        self.short = [0] * players  # How many short tables each player has.
        self.members = defaultdict(list)
        for number, table in enumerate(tables):
            self.members[groups[number]].append(number)
            for one in table:
                self.sits_at[one].append(number)
                self.short[one] += len(table) < self.full
            for one, other in combinations(table, 2):
                self.met[one][other] = self.met[other][one] = self.met[one][other] + 1
        meetings, pairs = sum(map(sum, self.met)), players * (players - 1)
        self.least, self.most = meetings // pairs, -(-meetings // pairs)
        # Straying to the side that is farther from the mean costs more, which keeps the range of meetings narrow.
        lean = 2 * meetings - (self.least + self.most) * pairs
        below, above = (4, 1) if lean > 0 else (1, 4) if lean < 0 else (1, 1)
        counts = range(max(map(len, self.sits_at)) + 2)
        costs = [below * max(0, self.least - count) ** 2 + above * max(0, count - self.most) ** 2 for count in counts]
        self.one_more = [after - before for before, after in pairwise(costs)]
        self.uneven = {
            (one, other)
            for one, other in combinations(range(players), 2)
            if not self.least <= self.met[one][other] <= self.most
        }

    def run(self) -> list[list[int]]:
        best, cost, lowest = [list(table) for table in self.tables], 0, 0
        barred_until: dict[tuple[int, int], int] = {}  # A player may not return to a table at once.
        weighed = step = 0
        # A small field soon has its best tables, even where perfect ones do not exist.
        enough = min(_WEIGHINGS, sum(map(len, self.tables)) ** 3)
        while self.uneven and weighed < enough:
            step += 1
            swaps = [(self._cost(*swap), self.rng.random(), swap) for swap in self._remedies()]
            weighed += len(swaps) + 5
            allowed = [
                (change, luck, (one, here, other, there))
                for change, luck, (one, here, other, there) in swaps
                if cost + change < lowest
                or max(barred_until.get((one, there), 0), barred_until.get((other, here), 0)) < step
            ]
            if not allowed:
                continue
            change, _, (one, here, other, there) = min(allowed)
            if change > 0 and self.rng.random() > _UPHILL**change:
                continue
            if change > 0 and cost == lowest:
                best = [list(table) for table in self.tables]
            self._replace(here, one, other)
            self._replace(there, other, one)
            barred_until[one, here] = barred_until[other, there] = step + self.rng.randint(2, 6)
            cost += change
            lowest = min(lowest, cost)
        return self.tables if cost == lowest else best

    def _remedies(self) -> Iterator[_Swap]:
        """Swaps that part a pair who meet too often, or bring together a pair who meet too seldom."""
        one, rival = self.rng.sample(self.rng.choice(tuple(self.uneven)), 2)
        if self.met[one][rival] > self.most:
            here = self.rng.choice([number for number in self.sits_at[one] if rival in self.tables[number]])
            moves = [(here, there) for there in self._some(self.members[self.groups[here]])]
        else:
            here = self.rng.choice(self.sits_at[one])
            moves = [(here, there) for there in self.sits_at[rival] if self.groups[here] == self.groups[there]]
        for here, there in moves:
            if one not in self.tables[there]:
                shrinks = len(self.tables[here]) - len(self.tables[there])
                for other in self.tables[there]:
                    fair = not shrinks or shrinks * (self.short[other] - self.short[one]) > 0
                    if fair and other not in self.tables[here]:
                        yield one, here, other, there

    def _some(self, numbers: list[int]) -> list[int]:
        return numbers if len(numbers) <= _TABLES_TRIED else self.rng.sample(numbers, _TABLES_TRIED)

    def _cost(self, one: int, here: int, other: int, there: int) -> int:
        """What the swap adds to the cost of all pairs' meetings."""
        ones, others, left, joined = self.met[one], self.met[other], self.tables[here], self.tables[there]
        change, one_more = 0, self.one_more
        for third in left:
            if third != one and third not in joined:
                change += one_more[others[third]] - one_more[ones[third] - 1]
        for third in joined:
            if third != other and third not in left:
                change += one_more[ones[third]] - one_more[others[third] - 1]
        return change

    def _replace(self, number: int, leaver: int, comer: int) -> None:
        table = self.tables[number]
        table.remove(leaver)
        for player, change in ((leaver, -1), (comer, 1)):
            self.short[player] += change * (len(table) + 1 < self.full)
            for third in table:
                count = self.met[player][third] = self.met[third][player] = self.met[player][third] + change
                pair = (min(player, third), max(player, third))
                (self.uneven.discard if self.least <= count <= self.most else self.uneven.add)(pair)
        table.append(comer)
        self.sits_at[leaver].remove(number)
        self.sits_at[comer].append(number)
