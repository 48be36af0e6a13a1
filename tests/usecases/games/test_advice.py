from dataclasses import replace
from random import Random

import pytest

from ketchup_pbem import engine
from ketchup_pbem.bots import choose
from ketchup_pbem.usecases.games import advice
from tests.engine.notation import cards, random_game, seen


def reshuffled(position, seat, rng):
    """The same table and hand, with every card that this seat cannot see dealt anew."""
    hidden = [card for each, hand in enumerate(position.hands) if each != seat for card in hand]
    hidden += [card for pile in position.piles for card in pile]
    rng.shuffle(hidden)

    def anew(old):
        return tuple(hidden.pop() for _ in old)

    hands = tuple(hand if each == seat else tuple(sorted(anew(hand))) for each, hand in enumerate(position.hands))
    return replace(position, hands=hands, piles=tuple(map(anew, position.piles)))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_advice_is_the_hard_bots_move_with_a_reason_whatever_the_hidden_cards_are(players):
    rng = Random(players)
    for now in random_game(players, seed=1)[1][:-1]:
        mine, other = (engine.view(each, now.to_move) for each in (now, reshuffled(now, now.to_move, rng)))
        given = advice.advise(mine)
        assert given == advice.advise(other) and given.cards == choose("hard", mine, rng) and given.reasons
        assert advice.cost(mine, given.cards) == 0 <= advice.cost(mine, mine.moves[0])
        assert advice.cost(mine, mine.moves[0]) == advice.cost(other, mine.moves[0])


@pytest.mark.parametrize(
    ("parts", "move", "first_reason"),
    [
        ({"table": "3 3 5 5 5 5", "hands": "3 5 7"}, "3 5", "why_collects"),
        ({"table": "3 4 4", "hands": "3 4 7"}, "7", "why_two_short"),
        ({"table": "4 4 5 5 5 7 7 7 7 7", "hands": "4 5 7"}, "4", "why_one_short"),
        ({"hands": "4 6 7 | 5 5 5", "piles": "| 5 5 5", "won": "4 | 3"}, "4 6 7", "why_end"),
        ({"hands": "4 | 5 5 5", "piles": "| 5 5 5"}, "4", "why_only"),
    ],
)
def test_the_first_reason_is_the_weightiest_fact(parts, move, first_reason):
    given = advice.advise(seen(**parts))
    assert given.reasons[0].code == first_reason and set(cards(move)) <= set(given.cards)


def test_passing_up_a_set_costs_more_than_its_points():
    assert advice.cost(seen(table="7 7 7 7 7 7", hands="4 5 7"), cards("4")) > 7


def test_a_winning_move_costs_nothing_and_passing_it_up_does():
    mine = seen(hands="4 6 7 | 5 5 5", piles="| 5 5 5", won="7 7 7 6 6 | 3")
    assert advice.cost(mine, cards("4 6 7")) == 0 and advice.cost(mine, cards("7")) >= 1
