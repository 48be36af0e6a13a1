"""Points, tie-breaks and divisions. Players are any whole numbers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple


class Finish(NamedTuple):
    """How one player ended one game."""

    player: int
    cards: int
    gave_up: bool = False  # Resigned, was replaced or chose no move, and so comes last and gets nothing.


class Score(NamedTuple):
    place: int  # Shared by those whom no tie-break parts.
    player: int
    played: int
    points: Fraction
    cards: int


def standings(players: Sequence[int], results: Iterable[Sequence[Finish]], table: int) -> list[Score]:
    """Best first: by points, then by points against those on equal points, then by cards.

    An opponent beaten is a point and one tied is half, scaled so that a win at any table is worth `table - 1`.
    Someone whose opponents have all left wins unplayed.
    """
    played, cards = dict.fromkeys(players, 0), dict.fromkeys(players, 0)
    points = dict.fromkeys(players, Fraction())
    against: dict[int, list[tuple[int, Fraction]]] = defaultdict(list)
    for result in results:
        for finish in result:
            played[finish.player] += 1
            cards[finish.player] += finish.cards
        if len(result) == 1:
            points[result[0].player] += table - 1
        for one, other, won in duels(result, table):
            points[one] += won
            against[one].append((other, won))
    rank = {
        one: (points[one], sum(won for other, won in against[one] if points[other] == points[one]), cards[one])
        for one in players
    }
    scores: list[Score] = []
    for place, each in enumerate(sorted(players, key=rank.__getitem__, reverse=True), 1):
        shared = scores and rank[scores[-1].player] == rank[each]
        scores.append(Score(scores[-1].place if shared else place, each, played[each], points[each], cards[each]))
    return scores


def duels(result: Sequence[Finish], table: int) -> Iterator[tuple[int, int, Fraction]]:
    """For each player of one game and each opponent, the points taken from that opponent."""
    for one, other in permutations(result, 2):
        halves = 0 if one.gave_up else (_merit(one) > _merit(other)) + (_merit(one) >= _merit(other))
        yield one.player, other.player, Fraction(halves * (table - 1), 2 * (len(result) - 1))


def _merit(finish: Finish) -> int:
    return -1 if finish.gave_up else finish.cards


def promote(divisions: Sequence[Sequence[int]]) -> list[list[int]]:
    """Next season's divisions, from this season's final tables. A fifth go up and down, and at least one."""
    following = [list(division) for division in divisions]
    for upper in range(len(divisions) - 1):
        above, below = divisions[upper], divisions[upper + 1]
        smaller = min(len(above), len(below))
        moving = min(max(1, smaller // 5), smaller // 2)
        if moving:
            following[upper][-moving:], following[upper + 1][:moving] = below[:moving], above[-moving:]
    return following
