"""The network's second output: the chance of winning, with good play on all sides.

A small layer turns the hard bot's estimate, the scores and the cards to go into a chance. benchmarks/train_chances.py
taught it from the hard bot's games against itself.
"""

import json
import math
from functools import cache
from operator import mul
from pathlib import Path
from typing import Any, NamedTuple

from ketchup_pbem.bots import hard
from ketchup_pbem.bots.hard import NO_TARGET, Vector
from ketchup_pbem.engine import Cards, View

WEIGHTS = Path(__file__).with_name("odds.json")


class Head(NamedTuple):
    units: list[Vector]
    biases: Vector
    output: Vector


def chances(view: View) -> dict[Cards, float]:
    """Each legal move's chance of winning, from 0 to 1. A shared win counts as its share.

    Seats that have resigned are left out, as if the game were one for fewer players.
    """
    rivals = hard.rival_scores(view)
    if view.seat in view.resigned or not rivals:
        return dict.fromkeys(view.moves, float(view.seat not in view.resigned))
    head, estimates = _heads()[len(rivals) + 1], hard.estimates(view, len(rivals) + 1)
    target, held, end = view.first_to or NO_TARGET, hard.cards_left(view, view.seat), hard.nearest_end(view)
    top = min(max(rivals), target - 1)  # In a tournament, a seat that cannot win may pass the target.

    def chance(cards: Cards) -> float:
        score, left = view.scores[view.seat] + view.points(cards), held - len(cards)
        if not left or score >= target:
            return hard.share_of_the_win(score, rivals)
        known = inputs(estimates[cards], score, top, sum(rivals) / len(rivals), left, end, target)
        odds = sum(map(mul, hard.layer(known, head.units, head.biases), head.output), 0.0)
        return (1 + math.tanh(odds / 2)) / 2

    return {cards: chance(cards) for cards in view.moves}


def inputs(estimate: Any, score: Any, top: Any, mean: Any, left: Any, end: Any, target: Any) -> list[Any]:
    """After a move. `top` and `mean` are of the rivals' scores. It is plain arithmetic, so training can pass arrays."""
    to_go = 1 / (1 / left + 1 / end + 1 / (target - score) + 1 / (target - top))  # Mostly the nearest of the four ends
    spread = (to_go + 1) ** 0.5
    leads = [score - top, score - mean, estimate]
    return [
        *(each / 20 for each in leads),
        *(each / (8 * spread) for each in leads),
        spread / 3,
        *(3 / (each + 2) for each in (left, end)),
        *(8 / (target - each + 7) for each in (score, top)),
        (score - top) / (abs(score - top) + 2),
        (left - end) / (abs(left - end) + 4),
    ]


@cache
def _heads() -> dict[int, Head]:
    """One for each number of players."""
    return {int(players): Head(**layers) for players, layers in json.loads(WEIGHTS.read_bytes()).items()}
