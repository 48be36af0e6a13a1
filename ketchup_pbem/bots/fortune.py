"""What the draws of a game gave each player, or cost them, as GNU Backgammon judges the dice."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from math import comb, prod

from ketchup_pbem import engine
from ketchup_pbem.bots.odds import chances
from ketchup_pbem.engine import DECK, VALUES, Cards, Position, View
from ketchup_pbem.engine.position import without


def luck(deck: Sequence[int], players: int, moves: Iterable[Sequence[int]]) -> tuple[float, ...]:
    """For each seat, the chance of winning that all the draws together gave it or cost it. The figures sum to 0."""
    return luck_in(_positions(engine.deal(deck, players), moves), players)


def _positions(first: Position, moves: Iterable[Sequence[int]]) -> list[Position]:
    """The position before each move."""
    found = [first]
    for number, cards in enumerate(moves):
        found.append(engine.play(found[-1], number % len(first.hands), cards))
    return found[:-1]


def luck_in(turns: Sequence[Position], players: int, since: int = 0) -> tuple[float, ...]:
    """A draw is judged at its owner's next turn: the chance with the cards that came, less the mean of all draws.

    `turns` has the position before each move. What one seat gains, the others lose, each in proportion to its chance.
    """
    total, standing = [0.0] * players, [1 / players] * players
    for number, position in list(enumerate(turns))[since:]:
        seat = number % players
        view = engine.view(position, seat)
        kept = without(turns[number - players].hands[seat], view.turns[-players].cards) if number >= players else ()
        best = {hand: (max(chances(replace(view, hand=hand)).values()), odds) for hand, odds in _hands(view, kept)}
        standing[seat] = best[view.hand][0]
        gain = standing[seat] - sum(chance * odds for chance, odds in best.values())
        stakes = [0.0 if other == seat else chance + 1e-9 for other, chance in enumerate(standing)]
        for other, stake in enumerate(stakes):
            total[other] += gain if other == seat else -gain * stake / sum(stakes)
    return tuple(total)


def _hands(view: View, kept: Cards) -> Iterator[tuple[Cards, float]]:
    """Each hand that the draw could have made, and how likely it was."""
    unseen = Counter(DECK) - Counter([*kept, *(card for turn in view.turns for card in turn.cards)])
    size = len(view.hand) - len(kept)
    for drawn in combinations_with_replacement(VALUES, size):
        if ways := prod(comb(unseen[value], count) for value, count in Counter(drawn).items()):
            yield tuple(sorted(kept + drawn)), ways / comb(unseen.total(), size)
