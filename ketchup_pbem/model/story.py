"""What is worth telling of a finished game."""

from dataclasses import dataclass

from ketchup_pbem.engine import Turn, View


@dataclass(frozen=True)
class Story:
    standings: list[tuple[int, int]]  # Place and seat, best first. Equal scores share a place.
    leads: list[tuple[int, int]]  # Each time that someone took the lead alone: the move's number, and the seat.
    best: tuple[int, Turn] | None  # The first of the turns that collected most, with its number.


def places(view: View) -> list[int]:
    """Each seat's place, from 1. Whoever cannot win comes after everyone who can."""
    merit = [(seat not in view.cannot_win, score) for seat, score in enumerate(view.scores)]
    return [1 + sum(other > mine for other in merit) for mine in merit]


def tell(view: View) -> Story:
    scores = [0] * len(view.scores)
    leads: list[tuple[int, int]] = []
    for number, turn in enumerate(view.turns, 1):
        scores[turn.seat] += sum(turn.sets)
        alone = scores[turn.seat] == max(scores) and scores.count(max(scores)) == 1
        if alone and (not leads or leads[-1][1] != turn.seat):
            leads.append((number, turn.seat))
    collecting = [(number, turn) for number, turn in enumerate(view.turns, 1) if turn.sets]
    best = max(collecting, key=lambda each: sum(each[1].sets), default=None)
    return Story(sorted((place, seat) for seat, place in enumerate(places(view))), leads, best)
