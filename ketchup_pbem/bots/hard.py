"""Judge each move by a small network, which benchmarks/train_hard_bot.py taught by playing.

A move is worth the points that it collects plus the network's estimate of the rest of the game: the points still to
be gained on the average rival, and WIN more for winning. The training script builds the same inputs in the same
order, so change the two together and train again.
"""

import json
from collections.abc import Iterable
from functools import cache
from operator import mul
from pathlib import Path
from typing import NamedTuple

from ketchup_pbem.engine import DECK, VALUES, Cards, View, lay

WEIGHTS = Path(__file__).with_name("hard.json")
WIN = 15
# Where each row starts in a list of all the lengths that the rows can have.
ROW_STARTS = tuple(sum(VALUES[:row]) for row in range(len(VALUES)))
LENGTHS = sum(VALUES)

Vector = list[float]


class Network(NamedTuple):
    """Two layers of rectified units. The first layer's weights are kept by input, since most inputs are zero."""

    table: list[Vector]
    move: list[Vector]
    second: list[Vector]  # By unit.
    second_bias: Vector
    output: Vector


def best(view: View) -> Cards:
    """The move that is worth most. A certain win comes first, even if playing on promises more points."""
    worth = worths(view)
    return max(worth, key=lambda cards: (wins_outright(view, cards), worth[cards]))


def wins_outright(view: View, cards: Cards) -> bool:
    """Whether the move ends the game with this player alone in front."""
    score = view.scores[view.seat] + view.points(cards)
    ends = len(cards) == _cards_left(view, view.seat) or score >= (view.first_to or len(DECK) + 1)
    return ends and score > max(_rivals(view))


def worths(view: View) -> dict[Cards, float]:
    """What each legal move is worth, in points. Only the differences mean anything."""
    network = _networks()[len(view.scores)]
    table = _weigh(_table_inputs(view), network.table)
    rivals = _rivals(view)

    def worth(cards: Cards) -> float:
        points = view.points(cards)
        score = view.scores[view.seat] + points
        lead = score - max(rivals)
        if len(cards) == _cards_left(view, view.seat):  # Going out ends the game: there is nothing to estimate.
            return points + (WIN / (1 + rivals.count(score)) if lead >= 0 else 0)
        move = _weigh(_move_inputs(view, cards, lead), network.move)
        first = [max(a + b, 0.0) for a, b in zip(table, move, strict=True)]
        second = [
            max(sum(map(mul, first, unit), bias), 0.0)
            for unit, bias in zip(network.second, network.second_bias, strict=True)
        ]
        return points + sum(map(mul, second, network.output), 0.0)

    return {cards: worth(cards) for cards in view.moves}


def _rivals(view: View) -> list[int]:
    """The scores of the others who can still win."""
    return [score for seat, score in enumerate(view.scores) if seat != view.seat and seat not in view.resigned]


def _table_inputs(view: View) -> Vector:
    """What is the same for every move: the cards not yet seen, and hints about the next player's hand."""
    seen = [card for turn in view.turns for card in turn.cards] + list(view.hand)
    unseen = max(len(DECK) - len(seen), 1)
    shares = [(DECK.count(value) - seen.count(value)) / unseen * len(VALUES) - 1 for value in VALUES]

    players = len(view.scores)
    theirs = [turn.cards for turn in view.turns[(view.seat + 1) % players :: players]]
    last = theirs[-1] if theirs else ()
    # Someone who left a row nearly full probably could not fill it.
    rows = [0.0] * (2 * LENGTHS)
    for value, start, length in zip(VALUES, ROW_STARTS, view.rows, strict=True):
        rows[2 * (start + length) + (value in last)] = 1
    # Someone who has long played none of a value may be saving it up.
    waits = [_ramp(_played_since(value, theirs), 8) for value in VALUES]
    drawn = [float(len(last) == size) for size in range(4)]

    end = _nearest_end(view)
    return [*rows, *drawn, *waits, *(_ramp(share, 1) for share in shares), _ramp(end, 50), _ramp(end, 8)]


def _move_inputs(view: View, cards: Cards, lead: int) -> Vector:
    """What the move leaves: each row with the cards kept for it, the lead, and the race to go out."""
    rows = [0.0] * (3 * LENGTHS)
    for value, start, length in zip(VALUES, ROW_STARTS, lay(view.rows, cards)[0], strict=True):
        rows[3 * (start + length) + view.hand.count(value) - cards.count(value)] = 1
    left = _cards_left(view, view.seat) - len(cards)
    race = left - _nearest_end(view)
    return [*rows, _ramp(lead, 40), _ramp(lead, 8), _ramp(left, 50), _ramp(left, 8), _ramp(race, 10)]


def _played_since(value: int, moves: list[Cards]) -> int:
    count = 0
    for cards in reversed(moves):
        if value in cards:
            break
        count += len(cards)
    return count


def _cards_left(view: View, seat: int) -> int:
    return view.hand_sizes[seat] + view.pile_sizes[seat]


def _nearest_end(view: View) -> int:
    """The fewest cards that any other player has left."""
    return min(_cards_left(view, seat) for seat in range(len(view.scores)) if seat != view.seat)


def _ramp(number: float, limit: float) -> float:
    return max(-1.0, min(number / limit, 1.0))


def _weigh(inputs: Vector, weights: Iterable[Vector]) -> Vector:
    terms = [each if x == 1 else [x * weight for weight in each] for x, each in zip(inputs, weights, strict=True) if x]
    return list(map(sum, zip(*terms, strict=True)))


@cache
def _networks() -> dict[int, Network]:
    """One for each number of players."""
    return {int(players): Network(**layers) for players, layers in json.loads(WEIGHTS.read_bytes()).items()}
