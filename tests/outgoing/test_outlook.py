"""What a choice is said to do must be what the engine then does."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from ketchup_pbem import engine
from ketchup_pbem.model import card_counting


def view(hand, rows=(0, 0, 0, 0, 0), **fields):
    start = engine.view(engine.deal(engine.DECK, 2), 0)
    return replace(start, hand=hand, rows=rows, **fields)


@pytest.mark.parametrize("first_to", [None, 20])
@pytest.mark.parametrize("players", [2, 3, 5])
def test_choices_and_counts_agree_with_the_engine_through_whole_games(players, first_to):
    for seed in range(5):
        rng = Random(seed)
        position = engine.deal(engine.shuffled(rng), players, first_to)
        if seed == 0 and players > 2:
            position = engine.resign(position, 1)
        while (seat := position.to_move) is not None:
            seen = engine.view(position, seat)
            others = [hand for number, hand in enumerate(position.hands) if number != seat]
            hidden = Counter(card for cards in (*position.piles, *others) for card in cards)
            assert card_counting.unseen(seen) == tuple(hidden[value] for value in engine.VALUES)
            choices = card_counting.choices(seen)
            assert sorted(choice.cards for choice in choices) == sorted(engine.legal_moves(position))
            assert [choice.points for choice in choices] == sorted(map(seen.points, seen.moves), reverse=True)
            for choice in choices if seat not in position.resigned else ():
                after = engine.play(position, seat, choice.cards)
                won = "win" if after.winners == (seat,) else "share" if seat in after.winners else "lose"
                assert choice.end == (won if after.over else None)
            position = engine.play(position, seat, rng.choice(choices).cards)


def test_moves_that_collect_come_first_and_the_rest_in_the_order_of_their_cards():
    choices = card_counting.choices(view((4, 5, 6), (0, 2, 0, 5, 0)))
    assert [choice.cards for choice in choices] == [(4, 5, 6), (4, 6), (5, 6), (6,), (4,), (4, 5), (5,)]


def test_a_choice_names_only_the_rows_that_its_own_cards_leave_one_short():
    choices = card_counting.choices(view((5, 6), (2, 0, 0, 4, 0)))
    assert [(choice.cards, choice.made_short) for choice in choices] == [((5,), ()), ((5, 6), (6,)), ((6,), (6,))]


def test_a_row_that_no_unseen_card_can_fill_is_not_open():
    last_sevens = view((7, 7), (0, 0, 0, 0, 5), sets=((7,), (7,)))
    assert [choice.one_short for choice in card_counting.choices(last_sevens)] == [(), ()]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"pile_sizes": (9, 4)}, None),
        ({"pile_sizes": (9, 3)}, (1, 6, False)),
        ({"first_to": 20, "scores": (12, 3)}, None),
        ({"first_to": 20, "scores": (13, 3)}, (0, 7, True)),
    ],
)
def test_the_end_is_near_within_two_turns_of_cards_or_one_set_of_points(fields, expected):
    assert card_counting.near_end(view((3, 4, 5), **fields)) == expected


def test_even_the_shortest_game_does_not_open_with_its_end():
    assert card_counting.near_end(view((3, 4, 5), first_to=3)) is None
