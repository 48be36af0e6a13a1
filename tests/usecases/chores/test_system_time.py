"""A system clock that is wrong for a moment, and deadlines that are held for long."""

from contextlib import contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import event

from ketchup_pbem.service import ticking
from ketchup_pbem.service.server import Server
from ketchup_pbem.usecases.chores import due_jobs
from ketchup_pbem.usecases.chores.system_time import LONGEST_GAP

pytestmark = pytest.mark.both_databases

HANDS = ["3 3 5 7 7", "4 6 7 4 4"]


@pytest.fixture(autouse=True)
def cron_never_stops():
    """Here it does: this takes the place of the fixture that hides gaps."""
    assert timedelta(days=1) == LONGEST_GAP


def daily_ticks(club, days):
    for _ in range(days):
        club.tick("1d")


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
    ("days", "hours"), [(365, 5), (40, 5), (-20_000, 4), (-40, 8)]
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


@pytest.mark.parametrize("days", [4, 100, 365])
def test_one_tick_under_a_clock_that_is_ahead_does_nothing_that_cannot_be_undone(club, days):
    club.start("cy", "dee", options=["--invite"])
    away, _ = club.start("eve", "fay")
    away.reply("away 3d")
    ann, _ = club.start("ann", "bob")
    daily_ticks(club, 1)
    before = club.json("games"), club.json("players")
    with wrong_by(club, days):
        club.tick()
        club.tick("10m")
    assert (club.json("games"), club.json("players")) == before and ann.kinds() == ["reminder"]
    daily_ticks(club, 2)
    assert club.moves == 1


def test_after_a_true_gap_a_second_run_an_hour_later_judges_the_deadline(club):
    club.start("ann", "bob")
    daily_ticks(club, 1)
    club.tick("10d")
    club.tick("59m")
    assert club.moves == 0
    club.tick("1m")
    assert club.moves == 1


@pytest.mark.parametrize("hours", [24, 25, 48])
def test_a_host_who_ticks_once_a_day_or_less_still_gets_deadlines(club, hours):
    club.start("ann", "bob")
    for _ in range(4):
        club.tick(f"{hours}h")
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
    daily_ticks(club, 2)
    assert club.moves == 2


def test_held_deadlines_are_not_loaded_again_until_something_may_have_changed(club):
    for name in ("ann", "bob", "cy"):
        club.start(name, "bot")
    club.tick("1d")
    club.wait("2d")
    postponed, commits = due_jobs.Postponed(), []
    for _ in range(2):
        due_jobs.keep(club.office, None, club.now, postponed)
    event.listen(club.office.database.engine, "commit", commits.append)
    for _ in range(5):
        club.wait("1m")
        due_jobs.keep(club.office, None, club.now, postponed)
    assert commits == []
    due_jobs.keep(club.office, club.now, club.now, postponed)
    assert [game["moves"] for game in club.json("games")] == [2, 2, 2]


@pytest.mark.parametrize("days", [0.8, 4])
def test_a_clock_that_is_behind_for_some_hours_shortens_no_deadline(club, days):
    club.start("ann", "bob")
    promised = club.show()["deadline_at"]
    club.tick()
    with wrong_by(club, -days):
        for _ in range(3):
            club.tick("1h")
    assert club.show()["deadline_at"] == promised
