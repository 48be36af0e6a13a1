"""A seat that changes hands."""

import pytest

from tests.support.seasons import move


@pytest.mark.parametrize(
    ("first", "before", "after", "rated"),
    [("bob", 4, 2, {"Ann", "Bob"}), ("bob", 2, 4, {"Ann", "Cy"}), ("bob", 0, 0, {"Ann", "Cy"}), ("bot", 2, 2, set())],
)
def test_only_whoever_made_most_of_the_seats_moves_is_rated(small_club, first, before, after, rated):
    club, ann, cy = small_club, small_club.person("ann"), small_club.person("cy")
    club.start("ann", first)
    for _ in range(before):
        move(club, 1)
    club.run("replace", 1, 2, cy.address)
    for _ in range(after):
        move(club, 1)
    ann.reply("resign")
    assert {row["name"] for row in club.json("ratings")} == rated
    if "Bob" in rated:
        assert str(club.json("ratings")[0]["rating"]) not in cy.last.text


def test_the_others_subjects_name_the_substitute(small_club):
    ann, _ = small_club.start("ann", "bob")
    small_club.run("replace", 1, "Bob", "cy@players.test")
    assert "Cy" in ann.last.message["Subject"] and "Bob" not in ann.last.message["Subject"]
