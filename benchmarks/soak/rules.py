"""The rules once more, so that the referee owes nothing to the engine."""

from collections import Counter
from typing import NamedTuple

VALUES = (3, 4, 5, 6, 7)


class Table(NamedTuple):
    piles: tuple[tuple[int, ...], ...]  # For each seat, all of its cards. The first three are its hand.
    rows: Counter
    scores: tuple[int, ...]
    played: Counter

    def hand(self, seat):
        return tuple(sorted(self.piles[seat][:3]))

    def holds(self, seat, cards):
        return Counter(cards) <= Counter(self.hand(seat))

    def after(self, seat, cards):
        piles, rows, scores = [list(pile) for pile in self.piles], self.rows.copy(), list(self.scores)
        for card in cards:
            piles[seat].remove(card)
            rows[card] = (rows[card] + 1) % card
            scores[seat] += card * (rows[card] == 0)
        return Table(tuple(map(tuple, piles)), rows, tuple(scores), self.played + Counter(cards))

    def is_routine(self, seat, cards):
        """Whether `auto routine` may play these: no set is on offer, and they leave no row of theirs one card short."""
        can_collect = self.after(seat, self.hand(seat)).scores != self.scores
        return not can_collect and all(card - self.after(seat, cards).rows[card] > 1 for card in cards)

    def is_over(self, first_to):
        return not all(self.piles) or (first_to is not None and max(self.scores) >= first_to)


def deal(deck, players):
    piles = tuple(tuple(map(int, reversed(deck[seat::players]))) for seat in range(players))
    return Table(piles, Counter(), (0,) * players, Counter())
