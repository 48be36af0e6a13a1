"""The chance of winning, luck, and the bot that adapts."""

from dataclasses import replace
from random import Random
from statistics import median

import numpy as np
import pytest

from benchmarks import coach, train_hard_bot
from ketchup_pbem import bots, engine
from ketchup_pbem.bots import hard

HARD = coach.bot("hard")


def a_game(players, first_to=None):
    return next(coach.games(1, [HARD] * players, first_to))


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_the_chance_starts_near_a_fair_share_and_ends_at_the_result(players):
    _, positions, won = a_game(players)
    assert max(bots.chances(engine.view(positions[0], 0)).values()) == pytest.approx(1 / players, abs=0.1)
    last = positions[-1].turns[-1]
    assert bots.chances(engine.view(positions[-2], last.seat))[last.cards] == won[last.seat]


def test_the_chance_is_true_in_short_games_too():
    assert coach.mean_error(300, 2, first_to=20) < 0.06


def test_the_chance_uses_only_what_the_seat_may_see():
    _, positions, _ = a_game(3)
    position = positions[30]
    swapped = replace(
        position, hands=(position.hands[0], *position.hands[:0:-1]), piles=tuple(each[::-1] for each in position.piles)
    )
    assert bots.chances(engine.view(swapped, 0)) == bots.chances(engine.view(position, 0))


def test_a_seat_that_has_resigned_has_no_chance_and_the_others_gain():
    view = engine.view(engine.deal(engine.shuffled(Random(1)), 3), 0)
    assert set(bots.chances(replace(view, resigned=frozenset({0}))).values()) == {0}
    assert max(bots.chances(replace(view, resigned=frozenset({1}))).values()) > 0.4


@pytest.mark.parametrize("players", [2, 4])
def test_luck_sums_to_nothing_and_explains_most_of_a_result(players):
    rests = []
    for deck, positions, won in coach.games(6, [HARD] * players):
        luck = bots.luck(deck, players, [turn.cards for turn in positions[-1].turns])
        assert sum(luck) == pytest.approx(0)
        rests += [abs(result - each - 1 / players) for result, each in zip(won, luck, strict=True)]
    assert median(rests) < 0.2


def test_the_even_bot_collects_when_it_can_and_gives_a_beginner_a_game():
    def even(view, rng):
        cards = bots.choose("even", view, rng)
        assert view.points(cards) or not any(map(view.points, view.moves))
        return cards

    assert 0.3 < coach.wins(60, [coach.learner(0), even]) < 0.7


@pytest.mark.parametrize("players", [2, 5])
def test_training_builds_the_same_inputs_as_play(players):
    rng, first = np.random.default_rng(1), np.array([0])
    batch, network = train_hard_bot.Games(players, rng), train_hard_bot.Network.stored(players)
    position = engine.deal((batch.decks[0] + 3).tolist(), players)
    while (seat := position.to_move) is not None:
        moves, table, move, _ = batch.hard_moves(first, seat, network, rng)
        cards, view = tuple(train_hard_bot.VALUES.repeat(moves[0]).tolist()), engine.view(position, seat)
        lead = view.scores[seat] + view.points(cards) - max(hard.rival_scores(view))
        assert table[0].tolist() == pytest.approx(hard.table_inputs(view), abs=1e-5)
        assert move[0].tolist() == pytest.approx(hard.move_inputs(view, cards, lead), abs=1e-5)
        batch.play(first, seat, moves)
        position = engine.play(position, seat, cards)


@pytest.mark.parametrize("players", [2, 3, 5])
def test_there_is_a_chance_in_every_position_whoever_has_passed_the_target(players):
    for _, positions, _ in coach.games(3, [coach.bot("easy")] * players):
        for number, position in enumerate(positions[:-1]):
            view = replace(engine.view(position, number % players), first_to=1 + number // 3)
            assert all(0 <= chance <= 1 for chance in bots.chances(view).values())
