"""A system clock that is wrong for a moment, and deadlines that are held for long."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import event

from ketchup_pbem.service import ticking
from ketchup_pbem.service.server import Server
from ketchup_pbem.usecases.chores import due_jobs

pytestmark = pytest.mark.both_databases

HANDS = ["3 3 5 7 7", "4 6 7 4 4"]


@contextmanager
def wrong_by(club, days):
    club.now += timedelta(days=days)
    yield
    club.now -= timedelta(days=days)


def serve_for(club, server, hours):
    for _ in range(hours * 6):
        club.wait("10m")
        server._keep_clocks(None)
        ticking.send(club.office, patient=True)
    club.collect()


@pytest.mark.parametrize(
    ("days", "hours"), [(365, 4), (40, 4), (-20_000, 4), (-40, 8)]
)  # The last looks like an outage.
def test_under_serve_a_moment_of_wrong_time_neither_stops_nor_hastens_a_deadline(club, days, hours):
    club.start("ann", "bob", options=["--remind", "1h", "--deadline", "4h"])
    server = Server(club.office, 0)
    server._keep_clocks(None)
    with wrong_by(club, days):
        server._keep_clocks(None)
        ticking.send(club.office, patient=True)
    serve_for(club, server, 3)
    assert club.moves == 0
    serve_for(club, server, hours - 2)
    assert club.moves == 1


def test_a_tick_a_year_ahead_moves_for_nobody_and_erases_nothing(club):
    ann, _ = club.start("ann", "bob")
    club.tick("1d")
    with wrong_by(club, 365):
        assert "hard to believe" in club.invoke("tick").stderr
    assert (club.moves, ann.kinds()) == (0, ["reminder"])
    club.tick("2d")
    assert club.moves == 1


def test_a_leap_that_lasts_is_believed(club):
    ann, _ = club.start("ann", "bob")
    club.tick()
    club.tick("365d")
    club.tick("10m")
    assert ann.kinds() == ["reminder"]


def test_mail_that_was_handled_a_year_ahead_leaves_clocks_and_settings_working(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    with wrong_by(club, 365):
        ann.reply("3\nname Annie")
    assert "clock has gone back" in club.invoke("tick").stderr
    club.wait("1m")
    assert ann.reply("name Anna").kind != "refusal" and club.invoke("tick").stderr == ""
    bob.unread()
    club.tick("1d")
    assert bob.kinds() == ["reminder"]
    club.tick("2d")
    assert club.moves == 2


def test_held_deadlines_are_not_loaded_again_until_something_may_have_changed(club):
    for name in ("ann", "bob", "cy"):
        club.start(name, "bot")
    club.tick("1d")
    club.wait("2d")
    held, commits = due_jobs.Held(), []
    due_jobs.keep(club.office, None, held)
    due_jobs.keep(club.office, None, held)
    event.listen(club.office.database.engine, "commit", commits.append)
    for _ in range(5):
        club.wait("1m")
        due_jobs.keep(club.office, None, held)
    assert commits == []
    due_jobs.keep(club.office, club.now, held)
    assert [game["moves"] for game in club.json("games")] == [2, 2, 2]
