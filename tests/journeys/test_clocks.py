"""Reminders and deadlines. The defaults are a reminder after 1 day and a deadline after 3."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from unittest.mock import Mock

import pytest

from ketchup_pbem.handler import receiving
from ketchup_pbem.service import ticking
from ketchup_pbem.service.server import Server
from ketchup_pbem.usecases.chores import upkeep
from tests.support.machine import eventually

HANDS = ["3 3 3", "4 6 7"]


def miss_a_turn(club):
    club.tick("1d")
    club.tick("2d")


@pytest.mark.both_databases
def test_one_reminder_one_warning_and_then_a_bot_moves(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert "by Thursday 4 March, 13:00 Vienna time" in ann.last.text
    heard = []
    for hour in range(1, 73):
        club.tick("1h")
        heard += [(hour, kind) for kind in ann.kinds()]
    assert heard == [(24, "reminder"), (65, "reminder"), (72, "status")]
    assert "last reminder" in ann.mails[2].text and "last reminder" not in ann.mails[1].text
    assert "Time ran out, so a bot played three 3s for you and collected 3" in ann.last.text
    assert bob.kinds() == ["turn"] and "a bot played three 3s for Ann" in bob.last.text


def test_a_reminder_can_be_answered(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.tick("1d")
    assert (ann.last.kind, ann.last.hand) == ("reminder", "3 3 3")
    ann.tap("3 3")
    assert club.moves == 1


def test_a_late_reminder_comes_alone_and_leaves_an_hour(club):
    ann, _ = club.start("ann", "bob")
    club.tick("10d")
    club.tick()
    assert (ann.kinds(), club.moves) == (["reminder"], 0)
    assert "by Thursday 11 March, 14:00" in ann.last.text
    club.tick("59m")
    assert club.moves == 0
    club.tick("1m")
    assert club.moves == 1


def test_a_deadline_shorter_than_the_reminder_still_gets_one_warning(club):
    ann, _ = club.start("ann", "bob", options=["--deadline", "10h"])
    for _ in range(19):
        club.tick("30m")
    assert ann.kinds() == ["reminder"] and "last reminder" in ann.last.text
    club.tick("30m")
    assert club.moves == 1


def test_without_a_deadline_there_is_one_reminder_and_no_move(club):
    club.configure(games={"deadline": "none", "remind": "2d"})
    ann, _ = club.start("ann", "bob")
    club.tick("1d")
    assert ann.kinds() == []
    for _ in range(3):
        club.tick("100d")
    assert (ann.kinds(), club.moves) == (["reminder"], 0)


def test_a_deadline_is_72_hours_across_the_start_of_summer_time(club):
    club.now = datetime(2027, 3, 26, 12, tzinfo=UTC)
    ann, _ = club.start("ann", "bob")
    assert "by Monday 29 March, 14:00 Vienna time" in ann.last.text
    club.tick("1d")
    club.tick("2879m")
    assert club.moves == 0
    club.tick("1m")
    assert club.moves == 1


def test_the_clock_starts_when_the_relay_takes_the_turn_mail(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    club.receive(ann.last.answer("3"))
    for _ in range(3):
        club.wait("5d")
        ticking.keep_clocks(club.office, None, club.now)
    club.tick()
    assert (bob.kinds(), club.moves) == (["turn"], 1)
    club.tick("23h")
    assert bob.kinds() == []
    club.tick("1h")
    assert bob.kinds() == ["reminder"]


def test_no_clock_runs_on_a_maildir_that_the_host_did_not_choose(club):
    del club.settings["send"]
    club.configure()
    club.start("ann", "bob")
    for _ in range(5):
        club.tick("2d")
    assert club.moves == 0 and [letter["kind"] for letter in club.json("outbox")] == ["turn", "status"]


@pytest.mark.both_databases
def test_clocks_that_run_at_once_do_each_thing_once(club):
    ann, bob = club.start("ann", "bob")
    for wait in ("1d", "2d"):
        club.wait(wait)
        with ThreadPoolExecutor() as pool:
            list(pool.map(ticking.tick, [club.office] * 4))
    club.collect()
    assert (ann.kinds(), bob.kinds(), club.moves) == (["reminder", "status"], ["turn"], 1)


def test_a_dry_run_says_what_would_happen_and_does_none_of_it(club):
    ann, _ = club.start("ann", "bob")
    assert club.run("tick", "--dry-run") == "Nothing is due.\n"
    club.wait("1d")
    assert club.run("tick", "--dry-run") == "game 1: a reminder goes to Ann\n"
    assert ann.kinds() == [] and club.invoke("tick").output == "" and ann.kinds() == ["reminder"]
    club.wait("2d")
    assert "a bot moves for Ann" in club.run("tick", "--dry-run")
    assert club.moves == 0


def test_several_games_make_one_digest_whose_buttons_work(club):
    ann = club.start("ann", "bot", hands=HANDS)
    club.wait("2h")
    club.start("ann", "bob", hands=["5 5 5", "4 6 7"])
    club.tick("22h")
    club.tick("3h")
    (digest,) = ann.unread()
    assert (digest.kind, digest.game) == ("reminder", None)
    club.deliver(digest.answer("3"))
    assert [(mail.kind, mail.game) for mail in ann.unread()] == [("turn", "1"), ("turn", "2")]
    assert "nothing was done" in ann.last.text and club.show(1)["moves"] == 0
    ann.tap("5 5", on=digest)
    ann.tap("3", on=digest)
    assert (club.show(1)["moves"], club.show(2)["moves"]) == (2, 1)


def test_after_three_misses_a_bot_keeps_the_seat_until_the_player_is_back(club):
    ann, bob = club.start("ann", "bob")
    for _ in range(3):
        miss_a_turn(club)
        bob.tap(bob.last.moves[0])
    assert (club.moves, bob.last.kind) == (7, "turn")
    assert "A bot is playing for you" in ann.last.text
    ann.tap("back")
    bob.tap(bob.last.moves[0])
    assert (club.moves, ann.last.kind) == (8, "turn")


def test_a_move_of_ones_own_ends_a_run_of_misses(club):
    ann = club.start("ann", "bot")
    for _ in range(2):
        miss_a_turn(club)
        miss_a_turn(club)
        ann.tap(ann.last.moves[0])
    assert (club.moves, ann.last.kind) == (12, "turn")


def test_with_no_person_left_the_game_pauses_and_any_move_wakes_it(club):
    ann = club.start("ann", "bot")
    for _ in range(3):
        miss_a_turn(club)
    assert (club.show()["status"], club.moves) == ("paused", 5) and "30 days" in ann.last.text
    club.tick("29d")
    ann.reply("3 4 5 6")
    assert (club.show()["status"], club.moves) == ("playing", 6) and ann.last.moves


def test_a_deserted_game_is_cancelled_after_thirty_days(club):
    ann = club.start("ann", "bot")
    for _ in range(3):
        miss_a_turn(club)
    club.tick("30d")
    assert club.show()["status"] == "cancelled" and "cancelled" in ann.last.text


@pytest.mark.parametrize(("away", "grace"), [("15m", 120), ("3d", 420)])
def test_no_deadline_is_judged_while_serve_is_down_or_until_senders_have_tried_again(club, away, grace):
    def beat():
        with club.office.work() as work:
            upkeep.serve_is_up(work)

    club.start("ann", "bob")
    club.tick("1d")
    club.wait("2d")
    beat()
    club.tick(away)
    beat()
    for _ in range(grace // 10 - 1):
        club.tick("10m")
        beat()
    assert club.moves == 0
    club.tick("10m")
    assert club.moves == 1


def test_the_hosts_pause_outlasts_a_return_to_a_deserted_game(club):
    ann = club.start("ann", "bot")
    for _ in range(3):
        miss_a_turn(club)
    club.run("pause", "--all")
    ann.reply("back")
    club.tick("40d")
    assert (club.show()["status"], club.moves) == ("paused", 5)


def test_going_away_takes_the_seat_back_from_the_bot(club):
    ann = club.start("ann", "bot")
    for _ in range(3):
        miss_a_turn(club)
    assert ann.reply("away 5d").moves and club.show()["status"] == "playing"


def test_after_answering_451_serve_waits_an_hour_for_the_move_to_come_again(club, monkeypatch):
    ann, _ = club.start("ann", "bob")
    club.tick("1d")
    club.wait("2d")
    server = Server(club.office, port=0)
    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(receiving, "receive", Mock(side_effect=OSError("No space left on device")))
        server.receive(ann.last.answer("3").as_bytes(), receiving.Envelope())
    with server.running():
        eventually(lambda: "last ran 0 seconds" in club.invoke("doctor").output)
    club.tick("5m")
    assert club.moves == 0
