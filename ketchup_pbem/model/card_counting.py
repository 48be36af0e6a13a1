"""What a player who counts cards would know, worked out from their view alone."""

from itertools import chain
from operator import sub
from typing import Literal, NamedTuple

from ketchup_pbem.engine import DECK, VALUES, Cards, View, lay

_COPIES = [DECK.count(value) for value in VALUES]
_FEW_CARDS = 6  # Two turns can be enough to play them.
_SEVERAL = 3
_FEW_POINTS = max(VALUES)  # One set can be enough to collect them.

End = Literal["win", "share", "lose"]


class Choice(NamedTuple):
    """A move and what it does. `end` is None when the game goes on after it."""

    cards: Cards
    points: int
    one_short: Cards  # The values whose rows it leaves one card short of a set.
    two_short: Cards
    end: End | None

    @property
    def made_short(self) -> Cards:
        """The rows that its own cards leave one short."""
        return tuple(value for value in self.one_short if value in self.cards)


class NearEnd(NamedTuple):
    """The seat that is closest to ending the game, and how many cards, or points, it is away from that."""

    seat: int
    left: int
    by_points: bool


def unseen(view: View) -> tuple[int, ...]:
    """How many cards of each value have been neither played nor drawn by this player, in the order of VALUES."""
    counts = list(_COPIES)
    for value in chain.from_iterable(view.sets):
        counts[value - VALUES[0]] -= value
    for value in view.hand:
        counts[value - VALUES[0]] -= 1
    return tuple(map(sub, counts, view.rows))


def choices(view: View) -> list[Choice]:
    """Each legal move: those that collect first, and otherwise in the order of their cards, which is no advice."""
    hidden = unseen(view)
    return sorted((_choice(view, hidden, cards) for cards in view.moves), key=lambda each: (-each.points, each.cards))


def had_dull_turns(view: View) -> bool:
    """Whether the player can collect nothing now, and collected nothing in their last few turns."""
    own = [turn for turn in view.turns if turn.seat == view.seat][-_SEVERAL:]
    return len(own) == _SEVERAL and not any(turn.sets for turn in own) and not any(map(view.points, view.moves))


def near_end(view: View) -> NearEnd | None:
    """Who could end the game within about two turns, if anyone."""
    scores = [0 if seat in view.resigned else score for seat, score in enumerate(view.scores)]
    if view.first_to and any(scores) and 0 < view.first_to - max(scores) <= _FEW_POINTS:
        return NearEnd(scores.index(max(scores)), view.first_to - max(scores), True)
    left = [hand + pile for hand, pile in zip(view.hand_sizes, view.pile_sizes, strict=True)]
    return NearEnd(left.index(min(left)), min(left), False) if min(left) <= _FEW_CARDS else None


def _choice(view: View, hidden: tuple[int, ...], cards: Cards) -> Choice:
    rows, sets = lay(view.rows, cards)
    short: dict[int, Cards] = {1: (), 2: ()}
    for value, lying, elsewhere in zip(VALUES, rows, hidden, strict=True):
        needed = value - lying
        if needed in short and needed <= elsewhere:  # A row that nobody else can fill is not open.
            short[needed] += (value,)
    return Choice(cards, sum(sets), short[1], short[2], _end(view, cards, sum(sets)))


def _end(view: View, cards: Cards, points: int) -> End | None:
    score = view.scores[view.seat] + points
    out = len(cards) == len(view.hand) and not view.pile_sizes[view.seat]
    if not out and not (view.first_to and score >= view.first_to):
        return None
    best = max((each for seat, each in enumerate(view.scores) if seat not in {view.seat, *view.cannot_win}), default=-1)
    return "win" if score > best else "share" if score == best else "lose"
