"""Ordering each table so that every player has each seat as evenly as possible."""

from collections import Counter, defaultdict
from itertools import permutations


def spread_seats(tables: list[list[int]]) -> None:
    """Reorder each table in place. At equal tables, a player's counts of any two seats differ by one at most."""
    seats = range(max(map(len, tables)))
    while sum(_even_out(tables, often, seldom) for often, seldom in permutations(seats, 2)):
        pass


def _even_out(tables: list[list[int]], often: int, seldom: int) -> bool:
    """Help those who have the seat `often` more than the seat `seldom`. Returns whether anything changed."""
    surplus = Counter(table[often] for table in tables if often < len(table))
    surplus.subtract(table[seldom] for table in tables if seldom < len(table))
    holding = defaultdict(list)  # For each player, the tables with both seats at which they have `often`.
    for table in tables:
        if max(often, seldom) < len(table):
            holding[table[often]].append(table)
    changed = False
    for player in list(surplus):
        while surplus[player] > 1 and (chain := _chain(player, holding, surplus, seldom)):
            changed = True
            for table in chain:
                giver, taker = table[often], table[seldom]
                holding[giver] = [other for other in holding[giver] if other is not table]
                holding[taker].append(table)
                table[often], table[seldom] = taker, giver
                surplus[giver] -= 2
                surplus[taker] += 2
    return changed


def _chain(start: int, holding: dict[int, list[list[int]]], surplus: Counter[int], seldom: int) -> list[list[int]]:
    """Tables whose swaps pass one seat from `start` to someone who lacks it, at no cost to those between."""
    chains: dict[int, list[list[int]]] = {start: []}
    queue = [start]
    for player in queue:
        if surplus[start] - surplus[player] > 2:
            return chains[player]
        for table in holding[player]:
            if table[seldom] not in chains:
                chains[table[seldom]] = [*chains[player], table]
                queue.append(table[seldom])
    return []
