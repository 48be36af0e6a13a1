from dataclasses import replace

import pytest

from ketchup_pbem.bots.orders import by_order, still_best
from ketchup_pbem.engine import Turn
from tests.engine.notation import cards, seen


def under_way(**position):
    return replace(seen(**position), turns=(Turn(0, (7,), ()), Turn(1, (7,), ())))


@pytest.mark.parametrize(
    ("table", "hand", "move"),
    [("3 3", "3 5 7", None), ("3 4 4 5 5", "3 4 5", "5"), ("3 4 4 5 5 5", "3 4 5", None), ("3 3", "7 7 7", "7")],
)
def test_routine_moves_only_when_nothing_can_be_collected_and_no_row_is_left_one_short(table, hand, move):
    assert by_order("routine", under_way(table=table, hands=hand)) == (move and cards(move))


def test_routine_leaves_the_first_move_to_the_player():
    assert by_order("routine", seen(hands="7 7 7")) is None


@pytest.mark.parametrize("order", ["take", "safe"])
def test_either_order_collects_as_normal_would(order):
    assert by_order(order, seen(table="3 3 5 5 5 5", hands="3 5 7")) == cards("3 5")


def test_take_asks_when_nothing_can_be_collected():
    assert by_order("take", seen(table="3 3", hands="5 6 7")) is None


def test_safe_plays_the_least_risky_move():
    assert by_order("safe", seen(table="3 4 4", hands="3 4 7")) == cards("7")


def test_safe_asks_rather_than_leave_a_row_two_cards_short():
    assert by_order("safe", seen(table="3 4 4 5 5", hands="3 4 5")) is None


def test_safe_asks_when_every_move_leaves_a_row_one_card_short():
    assert by_order("safe", seen(table="3 4 4 5 5 5", hands="3 4 5")) is None


def test_safe_does_not_mind_a_row_that_the_move_does_not_touch():
    assert by_order("safe", seen(table="3 3", hands="7 7 7")) == cards("7")


def test_a_queued_move_stands_while_no_other_collects_more():
    assert still_best(seen(table="", hands="3 5 7"), cards("7"))
    assert still_best(seen(table="3 3", hands="3 5 7"), cards("3 7"))


def test_a_queued_move_falls_when_another_would_collect_more():
    assert not still_best(seen(table="3 3", hands="3 5 7"), cards("7"))
    assert not still_best(seen(table="3 3 5 5 5 5", hands="3 5 7"), cards("5"))


def test_a_queued_move_falls_when_its_cards_are_not_in_the_hand():
    assert not still_best(seen(hands="3 5 7"), cards("6"))
