"""Whatever is scheduled counts from its own time, however late the host's machine wakes. It is Monday at noon."""

from datetime import timedelta

import pytest

from ketchup_pbem.usecases.chores import system_time

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]


@pytest.fixture(autouse=True)
def gaps_are_noticed(cron_never_stops, monkeypatch):
    monkeypatch.setattr(system_time, "LONGEST_GAP", timedelta(days=1))


def wake_after(club, sleep):
    for wait in (sleep, "61m", "61m"):
        club.tick(wait)


@pytest.mark.both_databases
@pytest.mark.parametrize("sleep", ["2d", "3d", "4d"])
def test_an_absence_that_was_slept_through_adds_its_own_length(club, sleep):
    ann, _ = club.start("ann", "bob")
    ann.reply("away from 2 March to 3 March")
    wake_after(club, sleep)
    club.tick("1d" if sleep == "2d" else "1m")
    assert (club.moves, club.show()["deadline_at"]) == (0, "2027-03-06T11:59:00+00:00")
    assert "Saturday 6 March, 12:59" in ann.last.text
    assert not any("Thursday 4 March" in mail.text for mail in ann.mails[2:]), "no mail names the old deadline"


def test_two_absences_in_one_sleep_both_count(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away 1d")
    ann.reply("away from 3 March to 3 March")
    wake_after(club, "4d")
    assert club.show()["deadline_at"] == "2027-03-06T11:59:00+00:00"


def test_whoever_returns_to_a_deadline_that_has_passed_still_gets_an_hour(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away from 2 March to 2 March")
    club.tick("9d")
    club.tick("61m")
    club.tick("59m")
    assert (club.moves, ann.last.kind) == (0, "turn")
    wake_after(club, "2m")
    assert club.moves == 1


@pytest.mark.parametrize("line", ["away 1d bot", "away from 2 March to 2 March bot"])
def test_no_bot_plays_for_someone_who_is_back_though_we_have_not_seen_it(club, line):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    bob.reply(line)
    club.wait("60h")
    ann.reply("3")
    wake_after(club, "1m")
    assert (club.moves, bob.last.kind) == (1, "turn")


def test_a_new_plan_does_not_wipe_out_the_absence_that_was_slept_through(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away from 2 March to 3 March")
    club.wait("70h")
    assert "called off" not in ann.reply("away from 20 March to 21 March").text
    assert club.show()["deadline_at"] == "2027-03-06T11:59:00+00:00"


def test_a_tournament_counts_only_the_time_that_was_spent_away(club):
    people = [club.person(name) for name in ("ann", "bob")]
    club.run("tournament", "new", "Cup", *(one.address for one in people), "--games", 1, "--deadline", "30d")
    club.run("tournament", "start", "Cup")
    mover = next(one for one in people if one.last.kind == "turn")
    mover.reply("away 2d")
    wake_after(club, "10d")
    assert "cannot wait" not in mover.reply("away 4d").text
    wake_after(club, "3d")
    assert club.show(1)["moves"] == 0


@pytest.mark.parametrize("line", ["away from 2 March to 3 March", "away 47h"])
def test_an_absence_that_was_mailed_in_time_counts_though_it_is_read_late_and_counts_once(club, line):
    ann, _ = club.start("ann", "bob")
    wishes = [ann.last.answer(line, date=club.now + timedelta(minutes=late)) for late in (1, 2, 3)]
    club.wait("4d")
    for wish in wishes:
        club.deliver(wish)
    wake_after(club, "1m")
    assert club.moves == 0 and club.show()["deadline_at"].startswith("2027-03-06T11")


def test_nobody_is_asked_for_a_move_in_an_absence_that_we_have_not_seen_begin(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    bob.reply("away from 2 March to 6 March")
    club.wait("2d")
    ann.reply("3")
    assert club.show()["deadline_at"] is None
