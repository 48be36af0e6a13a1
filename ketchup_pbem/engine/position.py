"""The whole truth about a game, and how a move changes it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from ketchup_pbem.engine.cards import DECK, HAND_SIZE, VALUES, Cards, Rows, check_deck, lay, moves_from
from ketchup_pbem.engine.refusals import BadPlayerCount, GameOver, NoCards, NotInHand, NotYourTurn, TooManyCards

PLAYERS = range(2, 6)


@dataclass(frozen=True, slots=True)
class Turn:
    """A move that was made, and the sets that it collected."""

    seat: int
    cards: Cards
    sets: Cards


@dataclass(frozen=True, slots=True, repr=False)  # No repr: a traceback must not print hands.
class Position:
    hands: tuple[Cards, ...]
    piles: tuple[Cards, ...]  # The top card is last.
    rows: Rows
    sets: tuple[Cards, ...]
    turns: tuple[Turn, ...] = ()
    first_to: int | None = None
    resigned: frozenset[int] = frozenset()
    barred: frozenset[int] = frozenset()  # Seats that play on, but cannot win as things stand
    is_final: bool = False  # The game has ended here, whatever has become of its seats since.

    @property
    def contenders(self) -> dict[int, int]:
        """The score of each seat that can win."""
        return {seat: score for seat, score in enumerate(self.scores) if seat not in self.resigned | self.barred}

    @property
    def scores(self) -> tuple[int, ...]:
        return tuple(map(sum, self.sets))

    @property
    def over(self) -> bool:
        return (
            self.is_final
            or not all(self.hands)
            or len(self.hands) - len(self.resigned) < 2
            or (self.first_to is not None and max(self.contenders.values(), default=0) >= self.first_to)
        )

    @property
    def to_move(self) -> int | None:
        return None if self.over else len(self.turns) % len(self.hands)

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the top score among those that can win; none until the game is over."""
        scores = self.contenders if self.over else {}
        return tuple(seat for seat, score in scores.items() if score == max(scores.values()))


def deal(deck: Sequence[int], players: int, first_to: int | None = None) -> Position:
    """Deal `deck`, first card first. `first_to` is the house rule that ends the game at that score."""
    if players not in PLAYERS:
        raise BadPlayerCount(f"a game needs 2 to 5 players, not {players}")
    check_deck(deck)
    dealt = [tuple(deck[seat::players]) for seat in range(players)]
    return Position(
        hands=tuple(tuple(sorted(pile[-HAND_SIZE:])) for pile in dealt),
        piles=tuple(pile[:-HAND_SIZE] for pile in dealt),
        rows=(0,) * len(VALUES),
        sets=((),) * players,
        first_to=first_to,
    )


def legal_moves(position: Position) -> tuple[Cards, ...]:
    seat = position.to_move
    return () if seat is None else moves_from(position.hands[seat])


def without(hand: Cards, cards: Sequence[int]) -> Cards:
    """What is left of `hand` after playing `cards`, or the Refusal that says why they are no move."""
    if not cards:
        raise NoCards
    if len(cards) > HAND_SIZE:
        raise TooManyCards
    kept = list(hand)
    for card in cards:
        if card not in kept:
            raise NotInHand
        kept.remove(card)
    return tuple(kept)


def play(position: Position, seat: int, cards: Sequence[int]) -> Position:
    """The position after `seat` has played `cards` and drawn. Raises a Refusal if the rules forbid it."""
    to_move = position.to_move
    if to_move is None:
        raise GameOver
    if seat != to_move:
        raise NotYourTurn
    kept, pile = without(position.hands[seat], cards), position.piles[seat]
    move = tuple(sorted(cards))
    rows, sets = lay(position.rows, move)
    return Position(
        hands=_put(position.hands, seat, tuple(sorted(kept + pile[-len(move) :]))),
        piles=_put(position.piles, seat, pile[: -len(move)]),
        rows=rows,
        sets=_put(position.sets, seat, position.sets[seat] + sets) if sets else position.sets,
        turns=(*position.turns, Turn(seat, move, sets)),
        first_to=position.first_to,
        resigned=position.resigned,
        barred=position.barred,
    )


def resign(position: Position, seat: int) -> Position:
    """The seat still takes its turns, but cannot win, nor end a short game. With one player left the game is over."""
    return replace(position, resigned=position.resigned | {seat})


def replay(deck: Sequence[int], players: int, moves: Iterable[Sequence[int]], first_to: int | None = None) -> Position:
    position = deal(deck, players, first_to)
    for number, cards in enumerate(moves):
        position = play(position, number % players, cards)
    return position


def redeal(position: Position, rng: Random) -> Cards:
    """A deck from which the same moves can be replayed, with every card that is still unplayed shuffled afresh."""
    unplayed = [card for cards in (*position.hands, *position.piles) for card in cards]
    rng.shuffle(unplayed)
    players, deck = len(position.hands), [0] * len(DECK)
    for seat in range(players):
        played = [card for turn in position.turns if turn.seat == seat for card in turn.cards]
        fresh = [unplayed.pop() for _ in (*position.hands[seat], *position.piles[seat])]
        deck[seat::players] = reversed([*played, *fresh])  # The last card dealt is drawn first.
    return tuple(deck)


def _put(each: tuple[Cards, ...], seat: int, cards: Cards) -> tuple[Cards, ...]:
    return (*each[:seat], cards, *each[seat + 1 :])
