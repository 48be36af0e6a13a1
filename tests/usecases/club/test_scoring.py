"""Points, tie-breaks and divisions."""

from ketchup_pbem.store.club import Entry, Tournament
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club.scoring import Finish, promote, standings
from ketchup_pbem.usecases.club.season import Season
from ketchup_pbem.usecases.host.tournaments import fields


def table_of(*games, size):
    """A game is written `a9 b3 c5!`: each player, their cards, and `!` if they gave up."""
    results = [[Finish(ord(w[0]), int(w[1:].rstrip("!")), "!" in w) for w in game.split()] for game in games]
    players = sorted({finish.player for result in results for finish in result})
    return " ".join(f"{s.place}.{chr(s.player)}={float(s.points):g}" for s in standings(players, results, size))


def test_an_opponent_beaten_is_a_point_and_one_tied_is_half():
    assert table_of("a9 b5 c5 d0", size=4) == "1.a=3 2.b=1.5 2.c=1.5 4.d=0"


def test_a_win_at_a_short_table_is_worth_as_much():
    assert table_of("a9 b5 c0", size=4) == "1.a=3 2.b=1.5 3.c=0"


def test_someone_left_alone_wins():
    assert table_of("a0", size=4) == "1.a=3"


def test_whoever_gives_up_comes_last_with_any_score():
    assert table_of("a30! b5 c0", size=3) == "1.b=2 2.c=1 3.a=0"


def test_results_between_the_tied_count_before_cards():
    assert table_of("a3 b4", "a40 c0", size=2) == "1.b=1 2.a=1 3.c=0"


def test_cards_part_those_who_are_still_tied():
    assert table_of("a3 c0", "b9 d4", size=2) == "1.b=1 2.a=1 3.d=0 4.c=0"


def test_divisions_are_equal_and_the_upper_ones_take_the_rest():
    entries = {number: Entry(player_id=number, seed=number) for number in range(8)}
    players = {number: Player(id=number, address=f"{number}@x") for number in range(8)}
    assert fields(Season(Tournament(divisions=3), entries, players, [])) == [[0, 1, 2], [3, 4, 5], [6, 7]]


def test_the_top_and_bottom_of_each_division_change_places():
    assert promote([[0, 1, 2], [3, 4, 5], [6, 7]]) == [[0, 1, 3], [2, 4, 6], [5, 7]]
    upper, lower = promote([range(10), range(10, 20)])
    assert upper == [*range(8), 10, 11] and lower == [8, 9, *range(12, 20)]


def test_nobody_moves_to_or_from_a_division_that_has_emptied():
    assert promote([[0, 1], []]) == [[0, 1], []]
