"""What the draws of a game gave each player, or cost them, as GNU Backgammon judges the dice."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement
from math import comb, prod

from ketchup_pbem import engine
from ketchup_pbem.bots.odds import chances
from ketchup_pbem.engine import DECK, VALUES, Cards, Position, View
from ketchup_pbem.engine.position import without


def luck(deck: Sequence[int], players: int, moves: Iterable[Sequence[int]]) -> tuple[float, ...]:
    """For each seat, the chance of winning that all the draws together gave it or cost it. The figures sum to 0."""
    positions = [engine.deal(deck, players)]
    for number, cards in enumerate(moves):
        positions.append(engine.play(positions[-1], number % players, cards))
    gains = luck_by_turn(tuple(positions[:-1]))
    return tuple(sum(turn[seat] for turn in gains) for seat in range(players))


@lru_cache(maxsize=16)  # It takes half a second, and each visit to a review on the web asks for it.
def luck_by_turn(turns: tuple[Position, ...]) -> Sequence[Sequence[float]]:
    """What each seat gained by the draw before each of these turns, which are all of a game's, from the first.

    A draw is judged at its owner's next turn: the chance with the cards that came, less the mean of all draws.
    What one seat gains the others lose, each in proportion to its chance.
    """
    standing: dict[int, float] = {}
    gains = []
    for number, position in enumerate(turns):
        players = len(position.hands)
        view = engine.view(position, seat := number % players)
        kept = () if number < players else without(turns[number - players].hands[seat], view.turns[-players].cards)
        likelihoods = dict(_hands(view, kept))
        best = {hand: max(chances(replace(view, hand=hand)).values()) for hand in likelihoods}
        standing[seat] = best[view.hand]
        gain = best[view.hand] - sum(best[hand] * likelihood for hand, likelihood in likelihoods.items())
        stakes = [0 if other == seat else standing.get(other, 1 / players) + 1e-9 for other in range(players)]
        gains.append([gain if other == seat else -gain * stake / sum(stakes) for other, stake in enumerate(stakes)])
    return gains


def _hands(view: View, kept: Cards) -> Iterator[tuple[Cards, float]]:
    """Each hand that the draw could have made, and how likely it was."""
    unseen = Counter(DECK) - Counter([*kept, *(card for turn in view.turns for card in turn.cards)])
    size = len(view.hand) - len(kept)
    for drawn in combinations_with_replacement(VALUES, size):
        if ways := prod(comb(unseen[value], count) for value, count in Counter(drawn).items()):
            yield tuple(sorted(kept + drawn)), ways / comb(unseen.total(), size)
