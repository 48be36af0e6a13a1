"""A clock cannot be wound back by the player that it runs against."""

from random import Random

import pytest

from tests.journeys.test_time import at
from tests.support.shortcuts import answer_later, pass_hours

HANDS = ["3 3 5 7 7", "3 6 7 4 4"]
TRICKS = (
    *("mail daily", "mail daily 12:50", "mail all", "mail turns", "quiet 13-23", "quiet off", "timezone Tokyo"),
    *("status", "history", "rules", "hint", "games", "settings", "paly 5", "what?", "no", "undo", "say wait", "back"),
    *("away 1d\nback", "name Annie", "language en", "next off", "auto off", "6 6 6", "game 1: status", "list me"),
)


@pytest.mark.parametrize("seed", range(8))
def test_no_series_of_commands_lengthens_a_turn_by_more_than_an_hour(small_club, seed):
    club, rng = small_club, Random(seed)
    ann, _ = club.start("ann", "bob", hands=HANDS, options=["--deadline", "2h"])
    for minute in range(0, 181, 10):
        assert club.moves == 0 or minute > 120
        for typed in rng.sample(TRICKS, rng.randrange(3)):
            club.deliver(ann.last.answer(typed, date=club.now))
        club.tick("10m")
    assert club.moves == 1


@pytest.mark.both_databases
def test_asking_for_the_status_does_not_prolong_an_invitation(club):
    ann = club.start("ann", "bot", options=["--invite"])
    for _ in range(2):
        club.tick("1d")
        assert ann.reply("status").kind == "invitation"
    club.tick("1d")
    assert club.show()["status"] == "cancelled"


def test_away_and_back_again_and_again_leave_the_deadline_where_it_was(club):
    ann, _ = club.start("ann", "bob")
    for _ in range(5):
        club.tick("12h")
        ann.reply("away 5d")
        assert "Thursday 4 March, 13:00" in ann.reply("back").text
    for _ in range(23):
        club.tick("30m")
    assert club.moves == 0
    club.tick("1h")
    assert club.moves == 1


def test_after_an_absence_the_clock_goes_on_from_where_it_stopped(club):
    ann, _ = club.start("ann", "bob")
    club.tick("1d")
    ann.reply("away 5d")
    club.tick("5d")
    assert ann.last.kind == "turn" and "Tuesday 9 March, 13:00" in ann.last.text


def test_an_absence_that_runs_out_leaves_time_to_read_the_mail(club):
    ann, _ = club.start("ann", "bob", options=["--deadline", "50h"])
    club.tick("1d")
    club.wait("1559m")
    ann.reply("away 2d")
    club.tick("2d")
    club.tick("59m")
    assert club.moves == 0
    club.tick("1m")
    assert club.moves == 1


def test_coming_back_in_between_does_not_renew_the_longest_absence(club):
    club.configure(games={"max_away": "10d"})
    ann, _ = club.start("ann", "bob")
    ann.reply("away 10d")
    club.tick("9d")
    ann.reply("back")
    assert ann.reply("away 10d").kind == "refusal"
    assert ann.reply("away 2d").kind != "refusal"


def test_stop_and_back_do_not_restart_the_clock(club):
    ann = club.start("ann", "bot")
    club.tick("1d")
    turn = ann.last
    ann.reply("stop")
    assert "Thursday 4 March, 13:00" in ann.reply("back", to=turn).text


def test_the_next_turn_has_the_whole_time_again(club):
    ann = club.start("ann", "bot")
    club.tick("1d")
    ann.reply("away 1d")
    ann.reply("back")
    assert "Friday 5 March, 13:00" in ann.tap(ann.last.moves[0]).text


def test_a_short_absence_at_the_hour_of_the_daily_mail_does_not_put_the_turn_off_for_ever(small_club):
    club = small_club
    bob, ann = club.start("bob", "ann", hands=HANDS, options=["--deadline", "1d"])
    ann.reply("mail daily 18:00")
    bob.reply("5")
    for day in range(1, 5):
        at(club, f"2027-03-{day:02}T17:55+01:00")
        answer_later(club, ann.last, "away 1d")
        club.tick("10m")
        answer_later(club, ann.last, "back")
    assert club.moves == 2


def test_away_and_back_do_not_renew_the_hour_after_a_question(small_club):
    club = small_club
    ann, _ = club.start("ann", "bob", hands=HANDS, options=["--deadline", "2h"])
    for minutes in (115, 55, 55):
        for _ in range(minutes // 5):
            club.tick("5m")
        answer_later(club, ann.last, "away 1d\nback")
        answer_later(club, ann.last, "paly 5")
    assert club.moves == 1


def test_an_absence_does_not_use_up_that_hour(small_club):
    club = small_club
    ann, _ = club.start("ann", "bob", hands=HANDS, options=["--deadline", "2h"])
    answer_later(club, ann.last, "paly 5")
    answer_later(club, ann.last, "away 1d\nback")
    for _ in range(23):
        club.tick("5m")
    answer_later(club, ann.last, "paly 5")
    club.tick("55m")
    assert club.moves == 0
    club.tick("10m")
    assert club.moves == 1


def test_quiet_hours_cannot_be_saved_up_as_time_to_move(small_club):
    club = small_club
    ann, _ = club.start("ann", "bob")
    pass_hours(club, 70)
    for span in ("12-0", "23-11", "10-22", "21-9", "8-20", "19-7"):
        answer_later(club, ann.last, f"quiet {span}")
        answer_later(club, ann.last, "away 1d\nback")
    pass_hours(club, 2 + 13)  # The time that was left, and the longest quiet hours
    assert club.moves == 1
