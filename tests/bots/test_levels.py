from random import Random

import pytest

from ketchup_pbem.bots import LEVELS, choose, normal
from ketchup_pbem.bots.simulation import Entrant, simulate
from ketchup_pbem.engine import legal_moves, play, resign, view
from tests.engine.notation import cards, position, random_game, rows, seen


def move(level, **parts):
    return choose(level, seen(**parts), Random(0))


def win_rate(level, others, games):
    entrants = [Entrant(each) for each in (level, *others)]
    return sum(outcome.wins[0] for outcome in simulate(entrants, games, Random(7))) / games


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("level", LEVELS)
def test_a_bot_makes_a_legal_move_from_the_first_turn_to_the_last(level, players):
    rng = Random(0)
    for now in random_game(players, seed=0)[1][:-1]:
        assert choose(level, view(now, now.to_move), rng) in legal_moves(now)


def test_an_unknown_level_is_refused_by_name():
    with pytest.raises(ValueError, match="no bot called 'expert'"):
        move("expert")


def test_easy_picks_any_legal_move():
    mine, rng = seen(table="3 3", hands="3 4 5"), Random(0)
    assert {choose("easy", mine, rng) for _ in range(100)} == set(mine.moves)


@pytest.mark.parametrize(
    ("table", "played", "worth"),
    [
        ("3 3", "3", 3 - 0.01),
        ("7 7 7 7 7", "7", -7 * 0.49 - 0.01),
        ("7 7 7", "7 7", -7 * 0.10 - 0.02),
        ("7", "7 7 7", -7 * 0.008 - 0.03),
        ("4 4 4", "7", -4 * 0.49 - 0.01),
    ],
)
def test_normal_counts_points_less_cards_played_and_rows_left_in_reach(table, played, worth):
    empty_threes = 3 * 0.008  # An empty row of 3s is three cards short.
    assert normal.worth(rows(table), cards(played)) == pytest.approx(worth - empty_threes)


def test_normal_collects_all_that_it_can_and_keeps_the_rest():
    assert move("normal", table="3 3 5 5 5 5", hands="3 5 7") == cards("3 5")


def test_normal_plays_where_it_offers_least():
    assert move("normal", table="3 4 4", hands="3 4 7") == cards("7")


def test_normal_offers_the_cheapest_row_when_it_must_offer_one():
    assert move("normal", table="4 4 5 5 5 7 7 7 7 7", hands="4 5 7") == cards("4")


def test_normal_beats_easy_about_99_times_in_100():
    assert win_rate("normal", ["easy"], games=300) >= 0.97


def test_hard_beats_normal():
    assert win_rate("hard", ["normal"], games=150) >= 0.6


@pytest.mark.parametrize(("players", "rate"), [(3, 0.40), (4, 0.33), (5, 0.25)])
def test_hard_wins_more_than_its_share_at_a_table_of_normals(players, rate):
    assert win_rate("hard", ["normal"] * (players - 1), games=120) >= rate


def test_hard_leaves_nothing_to_chance():
    rng = Random(0)
    before = rng.getstate()
    assert choose("hard", seen(), rng) == choose("hard", seen(), Random(1))
    assert rng.getstate() == before


def test_hard_goes_out_when_that_wins():
    assert move("hard", hands="4 6 7 | 5 5 5", piles="| 5 5 5", won="4 | 3") == cards("4 6 7")


def test_hard_plays_on_when_going_out_would_lose():
    assert move("hard", table="6 6 6", hands="6 7 | 5 5 5", piles="| 5 5 5", won="3 | 4") != cards("6 7")


def test_hard_does_not_chase_a_leader_who_has_resigned():
    now = position("6 6 6", hands="6 7 | 5 5 5 | 4 4 4", piles="| 5 | 4", won="4 | 3 | 5")
    assert choose("hard", view(now, 0), Random(0)) != cards("6 7")
    assert choose("hard", view(resign(now, 2), 0), Random(0)) == cards("6 7")


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_hard_collects_all_that_it_can_so_it_never_misses_the_target_of_a_short_game(players):
    for seed in range(3):
        for now in random_game(players, seed)[1][:-1]:
            mine = view(now, now.to_move)
            assert mine.points(choose("hard", mine, Random(0))) == max(map(mine.points, mine.moves))


def test_hard_never_passes_up_a_certain_win():
    chances = 0
    for seed in range(60):
        for now in random_game(2 + seed % 3, seed)[1][-8:-1]:
            wins = [move for move in legal_moves(now) if play(now, now.to_move, move).winners == (now.to_move,)]
            chances += bool(wins)
            assert not wins or choose("hard", view(now, now.to_move), Random(0)) in wins
    assert chances > 20
