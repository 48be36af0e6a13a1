import pytest

from ketchup_pbem.model.events import seen_by_others


def test_a_new_kind_of_event_shows_others_nothing():
    assert seen_by_others("drew", {"cards": [7]}) is None


def test_a_new_detail_shows_others_nothing():
    assert seen_by_others("talk", {"text": "hi", "hand": [7]}) == {"text": "hi"}


@pytest.mark.parametrize(("by", "seen"), [("queue", "player"), ("take", "player"), ("deadline", "deadline")])
def test_others_cannot_tell_an_order_from_a_players_own_move(by, seen):
    assert seen_by_others("move", {"cards": [3], "points": 0, "by": by})["by"] == seen
