"""What one player can see at the table. Bots and mail are given this and never a Position."""

from dataclasses import dataclass, field

from ketchup_pbem.engine.cards import Cards, Rows, lay, moves_from
from ketchup_pbem.engine.position import Position, Turn


@dataclass(frozen=True, slots=True)
class View:
    seat: int
    hand: Cards = field(repr=False)
    rows: Rows
    sets: tuple[Cards, ...]
    scores: tuple[int, ...]
    hand_sizes: tuple[int, ...]
    pile_sizes: tuple[int, ...]
    turns: tuple[Turn, ...]
    to_move: int | None
    winners: tuple[int, ...]
    first_to: int | None
    resigned: frozenset[int]
    barred: frozenset[int] = frozenset()

    @property
    def cannot_win(self) -> frozenset[int]:
        return self.resigned | self.barred

    @property
    def moves(self) -> tuple[Cards, ...]:
        """The moves that the hand allows, whoever's turn it is."""
        return moves_from(self.hand)

    def points(self, cards: Cards) -> int:
        """What playing `cards` would collect from the rows as they lie."""
        return sum(lay(self.rows, cards)[1])


def view(position: Position, seat: int) -> View:
    """Built from what may be seen, so that a new secret in Position stays hidden by default."""
    return View(
        seat=seat,
        hand=position.hands[seat],
        rows=position.rows,
        sets=position.sets,
        scores=position.scores,
        hand_sizes=tuple(map(len, position.hands)),
        pile_sizes=tuple(map(len, position.piles)),
        turns=position.turns,
        to_move=position.to_move,
        winners=position.winners,
        first_to=position.first_to,
        resigned=position.resigned,
        barred=position.barred,
    )
