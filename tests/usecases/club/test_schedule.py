"""The schedule is fair."""

from collections import Counter
from itertools import combinations

import pytest

from ketchup_pbem.usecases.club import meetings
from ketchup_pbem.usecases.club.schedule import make_schedule, nearby, table_sizes


def meeting_counts(tables, players):
    met = Counter(pair for table in tables for pair in combinations(sorted(table), 2))
    return {met[pair] for pair in combinations(range(players), 2)}


def seat_counts(tables, player, size):
    return [sum(table[seat : seat + 1] == [player] for table in tables) for seat in range(size)]


def spread(counts):
    return max(counts) - min(counts)


def test_seven_players_meet_each_rival_twice_and_take_each_seat_once():
    tables = make_schedule(7, 4, 4)
    assert len(tables) == 7 and meeting_counts(tables, 7) == {2}
    assert all(seat_counts(tables, player, 4) == [1, 1, 1, 1] for player in range(7))


@pytest.mark.parametrize(
    ("players", "table", "games", "each"),
    [(7, 3, 3, 1), (9, 3, 4, 1), (8, 4, 7, 3), (13, 4, 4, 1), (16, 4, 5, 1), (11, 5, 5, 2), (20, 2, 19, 1)],
)
def test_known_perfect_designs_are_found(players, table, games, each):
    assert meeting_counts(make_schedule(players, table, games), players) == {each}


@pytest.mark.parametrize("players", range(2, 61))
def test_any_field_is_treated_evenly(players, monkeypatch):
    monkeypatch.setattr(meetings, "_WEIGHINGS", 12_500)  # A twentieth of the real search must already do this well.
    for table in range(2, 6):
        for games in (1, 3, 4, 6):
            if not (sizes := table_sizes(players, table, games)):
                continue
            tables = make_schedule(players, table, games)
            equal = players * games % table == 0
            assert sorted(len(set(each)) for each in tables) == sorted(sizes)
            assert set(sizes) == {table} if equal else set(sizes) <= {table, table - 1}
            assert Counter(one for each in tables for one in each) == dict.fromkeys(range(players), games)
            assert spread([sum(one in each for each in tables if len(each) < table) for one in range(players)]) <= 1
            assert spread(meeting_counts(tables, players)) <= (1 if players > 45 or table == 2 else 2)
            assert max(spread(seat_counts(tables, one, table)) for one in range(players)) <= (1 if equal else 2)


def test_five_hundred_players_never_meet_twice():
    assert meeting_counts(make_schedule(500, 4, 8), 500) == {0, 1}


def test_each_round_can_be_played_side_by_side():
    tables = make_schedule(16, 4, 5)
    assert all(len({one for table in tables[at : at + 4] for one in table}) == 16 for at in range(0, 20, 4))


@pytest.mark.parametrize(
    ("players", "table", "games", "instead"),
    [(5, 2, 3, [(2, 4), (2, 2), (3, 3)]), (3, 4, 4, [(3, 4), (3, 5), (3, 3)]), (6, 5, 1, [(4, 2), (5, 5), (3, 1)])],
)
def test_impossible_numbers_have_neighbours_that_work(players, table, games, instead):
    with pytest.raises(ValueError, match="cannot have"):
        make_schedule(players, table, games)
    assert nearby([players], table, games) == instead
