"""Judge each move by a small network, which benchmarks/train_hard_bot.py taught by playing.

A move is worth the points that it collects plus the network's estimate of the rest of the game: the points still to
be gained on the average rival, and WIN more for winning. The training script builds the same inputs in arrays,
and a test holds the two against each other.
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
NO_TARGET = len(DECK) + 1  # A score that nobody reaches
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
    rivals, expected = rival_scores(view), estimates(view, len(view.scores))

    def merit(cards: Cards) -> tuple[bool, float]:
        points, goes_out = view.points(cards), len(cards) == cards_left(view, view.seat)
        score = view.scores[view.seat] + points
        wins_outright = (goes_out or score >= (view.first_to or NO_TARGET)) and score > max(rivals)
        # Going out ends the game: there is nothing to estimate.
        rest = WIN * share_of_the_win(score, rivals) if goes_out else expected[cards]
        return wins_outright, points + rest

    return max(view.moves, key=merit)


def estimates(view: View, players: int) -> dict[Cards, float]:
    """What the network for that many players expects of the rest of the game, after each legal move."""
    network, lead = _networks()[players], view.scores[view.seat] - max(rival_scores(view))
    table = _weigh(table_inputs(view), network.table)

    def estimate(cards: Cards) -> float:
        move = _weigh(move_inputs(view, cards, lead + view.points(cards)), network.move)
        first = [max(a + b, 0.0) for a, b in zip(table, move, strict=True)]
        return sum(map(mul, layer(first, network.second, network.second_bias), network.output), 0.0)

    return {cards: estimate(cards) for cards in view.moves}


def layer(inputs: Vector, units: list[Vector], biases: Vector) -> Vector:
    return [max(sum(map(mul, inputs, unit), bias), 0.0) for unit, bias in zip(units, biases, strict=True)]


def share_of_the_win(score: int, rivals: list[int]) -> float:
    return 1 / (1 + rivals.count(score)) if score >= max(rivals) else 0


def rival_scores(view: View) -> list[int]:
    """The scores of the others who can still win."""
    return [score for seat, score in enumerate(view.scores) if seat != view.seat and seat not in view.resigned]


def table_inputs(view: View) -> Vector:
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

    end = nearest_end(view)
    return [*rows, *drawn, *waits, *(_ramp(share, 1) for share in shares), _ramp(end, 50), _ramp(end, 8)]


def move_inputs(view: View, cards: Cards, lead: int) -> Vector:
    """What the move leaves: each row with the cards kept for it, the lead, and the race to go out."""
    rows = [0.0] * (3 * LENGTHS)
    for value, start, length in zip(VALUES, ROW_STARTS, lay(view.rows, cards)[0], strict=True):
        rows[3 * (start + length) + view.hand.count(value) - cards.count(value)] = 1
    left = cards_left(view, view.seat) - len(cards)
    race = left - nearest_end(view)
    return [*rows, _ramp(lead, 40), _ramp(lead, 8), _ramp(left, 50), _ramp(left, 8), _ramp(race, 10)]


def _played_since(value: int, moves: list[Cards]) -> int:
    count = 0
    for cards in reversed(moves):
        if value in cards:
            break
        count += len(cards)
    return count


def cards_left(view: View, seat: int) -> int:
    return view.hand_sizes[seat] + view.pile_sizes[seat]


def nearest_end(view: View) -> int:
    """The fewest cards that any other player has left."""
    return min(cards_left(view, seat) for seat in range(len(view.scores)) if seat != view.seat)


def _ramp(number: float, limit: float) -> float:
    return max(-1.0, min(number / limit, 1.0))


def _weigh(inputs: Vector, weights: Iterable[Vector]) -> Vector:
    terms = [each if x == 1 else [x * weight for weight in each] for x, each in zip(inputs, weights, strict=True) if x]
    return list(map(sum, zip(*terms, strict=True)))


@cache
def _networks() -> dict[int, Network]:
    """One for each number of players."""
    return {int(players): Network(**layers) for players, layers in json.loads(WEIGHTS.read_bytes()).items()}
