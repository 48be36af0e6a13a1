"""A tournament's schedule: how many tables, who sits where, and in which order. Players are numbers from 0."""

from collections import Counter
from random import Random

from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.usecases.club.meetings import spread_meetings
from ketchup_pbem.usecases.club.seating import spread_seats

MOST_GAMES = 100
Tables = list[list[int]]


def usual_table(players: int) -> int:
    return min(4, players)


def usual_games(table: int) -> int:
    """A number of games that gives any field equal tables, and everyone each seat equally often."""
    return 4 if table == 2 else table


def table_sizes(players: int, table: int, games: int) -> list[int] | None:
    """The size of each table, or None if the numbers cannot work. The fewest possible are one player short."""
    count = -(-players * games // table)
    short = count * table - players * games
    if players < table or short > count or (short and table - 1 not in PLAYERS):
        return None
    return [table] * (count - short) + [table - 1] * short


def nearby(fields: list[int], table: int, games: int) -> list[tuple[int, int]]:
    """Up to three choices of (table, games) that give equal tables in every field, the nearest first."""
    choices = [
        (size, number)
        for size in PLAYERS
        for number in range(1, MOST_GAMES + 1)
        if all(players >= size and players * number % size == 0 for players in fields)
    ]
    return sorted(choices, key=lambda each: (2 * abs(each[0] - table) + abs(each[1] - games), -each[1]))[:3]


def make_schedule(players: int, table: int, games: int) -> Tables:
    """Each table's players in seat order, the tables in the order of play. The same numbers give the same result.

    Everyone has `games` games. Raises ValueError where `table_sizes` gives None.
    """
    sizes = table_sizes(players, table, games)
    if sizes is None:
        raise ValueError(f"{players} players cannot have {games} games each at tables of {table}")
    rng = Random(0)
    tables, rounds = _deal_out(players, sizes, rng)
    tables = spread_meetings(players, tables, rounds, rng)
    spread_seats(tables)
    opening = rounds.count(0)
    return _side_by_side(tables[:opening]) + _side_by_side(tables[opening:])


def _deal_out(players: int, sizes: list[int], rng: Random) -> tuple[Tables, list[int]]:
    """Fill the tables from one shuffled round of the players after another. Returns them, and each one's round."""
    tables: Tables = []
    rounds: list[int] = []
    waiting: list[int] = []
    seated = 0
    for size in sizes:
        table: list[int] = []
        while len(table) < size:
            waiting = waiting or rng.sample(range(players), players)
            table.append(next(one for one in waiting if one not in table))
            waiting.remove(table[-1])
        tables.append(table)
        rounds.append(seated // players)
        seated += size
    return tables, rounds


def _side_by_side(tables: Tables) -> Tables:
    """The tables in waves that share no player, with those who have played least served first."""
    ordered: Tables = []
    played: Counter[int] = Counter()
    while tables:
        busy: set[int] = set()
        later = []
        for table in sorted(tables, key=lambda table: max(played[one] for one in table)):
            if busy.isdisjoint(table):
                busy.update(table)
                ordered.append(table)
            else:
                later.append(table)
        played.update(busy)
        tables = later
    return ordered
