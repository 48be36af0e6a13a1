"""`status --check`, and the mail that a host gets without looking."""

import shutil
from unittest import mock

import pytest

from ketchup_pbem.store import backups
from tests.support.ports import free_port
from tests.support.shortcuts import start_cup


@pytest.fixture
def hal(club):
    club.configure(service={"host_contact": "hal@players.test"})
    return club.person("hal")


def is_green(club):
    return club.invoke("status", "--check").exit_code == 0


def attention(club):
    return " ".join(each["text"] for each in club.json("status")["attention"])


def test_a_players_trouble_is_no_fault_of_the_service_but_a_stopped_tick_is(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away 5d")
    club.tick()
    assert "away" in attention(club) and is_green(club)
    club.wait("3h")
    assert not is_green(club) and club.invoke("status").exit_code == 0


def test_a_relay_that_is_down_fails_the_check_until_mail_leaves(club):
    club.configure(send={"via": "smtp", "host": "127.0.0.1", "port": free_port(), "security": "none"})
    club.start("ann", "bob")
    assert not is_green(club)
    club.configure(send={"via": "maildir"})
    club.run("outbox", "retry")
    assert is_green(club)


def test_mail_that_nothing_sends_is_stuck(club):
    ann, _ = club.start("ann", "bob")
    club.tick("1m")
    club.wait("1m")
    club.receive(ann.last.answer("status"))
    club.wait("20m")
    assert "No letter has left" in attention(club) and not is_green(club)


def test_a_disk_that_is_nearly_full_fails_the_check(small_club):
    with mock.patch("shutil.disk_usage", return_value=shutil.disk_usage(".")._replace(free=1000)):
        assert "0 MB left" in attention(small_club) and not is_green(small_club)


def test_a_table_that_nobody_serves_fails_the_check_and_is_mailed_after_an_hour(club, hal):
    club.configure(web={"url": "https://club.test"})
    club.start("ann", "bob")
    club.tick()
    assert "nobody serves" in attention(club) and not is_green(club) and hal.unread() == []
    for _ in range(6):
        club.tick("25m")
    assert ["nobody serves" in mail.text for mail in hal.unread()] == [True]


def test_what_is_new_is_mailed_once_and_at_most_once_a_day(club, hal):
    club.run("tournament", "new", "Winter")
    club.person("lena").write("join Winter", subject="Ketch Up")
    club.tick()
    assert ["lena@players.test wants to join" in mail.text for mail in hal.unread()] == [True]
    club.person("max").write("join Winter", subject="Ketch Up")
    club.person("nina").write("new bot", subject="Ketch Up")
    club.tick("12h")
    assert hal.unread() == []
    club.tick("13h")
    (mail,) = hal.unread()
    assert "max@" in mail.text and "nina@" in mail.text and "lena@" not in mail.text
    club.run("players", "add", "lena@players.test")
    club.tick("23h")
    club.tick("2h")
    assert hal.unread() == [] and "lena@" not in attention(club)


def test_each_call_for_the_host_has_a_mail_of_its_own_that_a_reply_answers(club, hal):
    for person in club.start("dee", "eve"):
        person.reply("host: Please ring me")
        person.reply("yes")
    club.person("lena").write("new bot", subject="Ketch Up")
    club.tick()
    named = [
        (mail.reply_to, [name for name in ("dee@", "eve@", "lena@") if name in mail.text]) for mail in hal.unread()
    ]
    assert named == [("dee@players.test", ["dee@"]), ("eve@players.test", ["eve@"]), ("", ["lena@"])]


def test_a_dead_address_leaves_status_once_its_player_is_substituted(club):
    start_cup(club, "ann", "bob")
    with club.office.edit() as work:
        work.match(1).players[1].mail_problem = "refused: 550"
    assert "ann@players.test> fails" in attention(club)
    club.run("tournament", "substitute", "Cup", "Ann", "cy@players.test")
    assert "fails" not in attention(club)


def test_someone_whom_slow_tables_leave_without_a_game_is_named(club):
    members = [f"{name}@players.test" for name in ("ann", "bob", "cy")]
    club.run("tournament", "new", "Cup", *members, "--table", 2, "--games", 2, "--at-once", 1, "--deadline", "none")
    club.run("tournament", "start", "Cup")
    club.tick("2d")
    assert "has had no game" not in attention(club)
    club.tick("2d")
    assert attention(club).count("has had no game of Cup for 4 days") == 1


def test_in_a_running_season_the_commands_point_to_substitute_and_take_the_names_that_lists_show(club):
    club.run("tournament", "new", "Cup", "Ann Lee <ann@x.test>", "Bob Day <bob@x.test>", "Cy Orr <cy@x.test>")
    club.run("tournament", "start", "Cup")
    assert "tournament substitute Cup" in club.error("tournament", "add", "Cup", "dee@x.test")
    assert "substitute" in club.run("replace", 1, "Bob", "bot")
    assert "substitute" in club.run("tournament", "drop", "Cup", "Ann")


def test_the_site_marks_an_annulled_game(club):
    start_cup(club, "ann", "bob")
    club.deliver(club.person("ann").last.answer("resign"))
    club.run("tournament", "annul", "Cup", 1, "--reason", "A mix-up")
    club.run("site", club.folder / "site")
    assert all("annulled" in (club.folder / "site" / page).read_text() for page in ("game-1.html", "index.html"))


def test_a_sound_database_that_cannot_be_written_to_is_not_called_damaged(small_club):
    small_club.start("ann", "bob")
    small_club.close()
    with mock.patch("os.access", return_value=False):
        assert backups.is_sound(small_club.folder / "ketchup.db")
        report = small_club.invoke("doctor").output
    assert "cannot be written to" in report and "damaged" not in report


def test_a_clock_that_crashes_is_a_fault_until_it_works_again(club, hal):
    club.start("ann", "bob")
    club.tick("1d")
    with mock.patch("ketchup_pbem.usecases.games.turns.miss_turn", side_effect=ZeroDivisionError):
        for _ in range(4):
            club.tick("20h")
    assert not is_green(club) and sum("clock of game 1 has failed" in mail.text for mail in hal.unread()) == 1
    club.tick("2m")
    assert is_green(club) and club.moves == 1


def test_someone_who_asks_twice_or_is_puzzled_for_days_is_mailed_of_once(club, hal):
    ann, _ = club.start("ann", "bob", options=["--deadline", "none", "--remind", "4w"])
    for day in range(9):
        if day in (0, 3):
            club.person("lena").write("Hello, can I join your club?", subject="Ketch Up")
            ann.reply(f"xq{'z' * day}v wrtk")
        club.tick("23h")
        club.tick("1h")
    told = " ".join(mail.text for mail in hal.unread())
    assert (told.count("wants to join"), told.count("was not understood")) == (1, 1)
