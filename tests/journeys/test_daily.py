"""One mail a day. The club starts on Monday 1 March 2027 at 13:00 in Vienna, and Ann's mail is due at 18:00."""

import re
from datetime import datetime
from html import unescape
from urllib.parse import unquote

import pytest
from sqlmodel import select

from ketchup_pbem.store.tables import Letter
from tests.journeys.test_time import at, due
from tests.support.club import compose
from tests.support.moody import moody_relay

HANDS = ["7 7 7 7 7 7", "3 4 5"]


def games_with_bob(club, count, options=()):
    """Games in which Bob moves first, against an Ann who gets one mail a day. Returns the two, and Bob's turn mails."""
    turns = []
    for _ in range(count):
        bob, ann = club.start("bob", "ann", hands=HANDS, options=options)
        turns.append(bob.last)
    assert "one mail a day, at 18:00" in ann.reply("mail daily 18:00").text
    return ann, bob, turns


def days(club, person, count):
    """The hour and kind of each mail that the person gets in so many days of hourly ticks."""
    got = []
    for _ in range(24 * count):
        club.tick("1h")
        got += [f"{club.now.astimezone(club.office.config.service.zone):%a %H} {kind}" for kind in person.kinds()]
    return got


@pytest.mark.both_databases
def test_one_mail_has_every_waiting_game_with_its_news_and_its_own_buttons(club):
    ann, bob, turns = games_with_bob(club, 4)
    for number, turn in enumerate(turns[:3], 1):
        bob.reply(f"7\nsay Hello in {number}", to=turn)
    assert not ann.unread()
    at(club, "2027-03-01T18:00+01:00")
    (daily,) = ann.unread()
    assert (daily.kind, daily.game) == ("daily", None) and "3 games are waiting for you" in daily.text
    for part in (daily.text, daily.html):
        assert re.findall(r"Game (\d) with Bob: your turn, until Thursday 4 March, 18:00", part) == ["1", "2", "3"]
        assert re.findall(r"Hello in (\d)", part) == ["1", "2", "3"] and part.count("You hold 3 4 5") == 3
    links = re.findall(r'href="mailto:([^?]+)\?subject=([^&]*)&body=(4%0D[^"]*)"', unescape(daily.html))
    assert ann.send(compose(ann.address, *map(unquote, links[2]), club.now)) is None
    assert ann.reply("game 1: 5", to=daily) is None
    assert [club.show(game)["moves"] for game in (1, 2, 3, 4)] == [2, 1, 2, 0]


def test_a_bare_move_counts_only_if_one_game_waits(club):
    ann, bob, turns = games_with_bob(club, 2)
    for turn in turns:
        bob.reply("7", to=turn)
    at(club, "2027-03-01T18:00+01:00")
    club.deliver(ann.last.answer("3", date=club.now))
    assert [club.show(game)["moves"] for game in (1, 2)] == [1, 1]
    ann.reply("game 1: 3")
    club.run("pause", 1)
    assert days(club, ann, 1) == ["Tue 18 reminder"]
    assert ann.last.game == "2" and "Game 1 with Bob: paused" in ann.last.text
    ann.reply("3")
    assert club.show(2)["moves"] == 2


def test_the_clock_starts_with_the_daily_mail_which_is_the_only_reminder(small_club):
    ann, bob, (turn,) = games_with_bob(small_club, 1)
    bob.reply("7", to=turn)
    assert due(ann.reply("status")) == "Thursday 4 March, 18:00 Vienna time"
    assert days(small_club, ann, 5) == ["Mon 18 turn", "Tue 18 reminder", "Wed 18 reminder", "Thu 18 notice"]
    assert "bot" in ann.last.text and small_club.moves == 2


def test_a_short_deadline_still_leaves_a_day_and_a_daily_mail_waits_for_one_that_is_at_hand(small_club):
    club = small_club
    ann, bob, (turn,) = games_with_bob(club, 1, ["--deadline", "1h"])
    bob.reply("7", to=turn)
    at(club, "2027-03-01T18:05+01:00")
    assert ann.kinds() == ["turn"] and due(ann.last) == "Tuesday 2 March, 18:05 Vienna time"
    at(club, "2027-03-02T18:00+01:00")
    assert not ann.unread() and club.moves == 1
    club.tick("5m")
    assert ann.kinds() == ["notice"] and club.moves == 2


def test_nothing_is_sent_on_a_day_with_nothing_to_tell(small_club):
    ann, bob, (turn,) = games_with_bob(small_club, 1, ["--deadline", "none"])
    assert days(small_club, ann, 1) == []
    bob.reply("7", to=turn)
    assert days(small_club, ann, 1) == ["Tue 18 turn"]
    ann.reply("3")
    assert days(small_club, ann, 2) == []


def test_invitations_first_mails_and_results_come_at_once_and_later_talk_with_the_daily_mail(small_club):
    ann, bob, _ = games_with_bob(small_club, 1)
    bob.reply("new Ann")
    assert ann.kinds() == ["invitation"]
    assert ann.reply("yes").kind in ("turn", "status")
    bob.reply("game 1: resign")
    assert ann.kinds() == ["result"]
    bob.reply("say Well played")
    assert not ann.unread()
    at(small_club, "2027-03-01T18:00+01:00")
    (daily,) = ann.unread()
    assert "Well played" in daily.text


def test_switching_in_mid_turn_leaves_this_turns_deadline(club):
    ann, _ = club.start("ann", "bob", options=["--deadline", "2h"])
    club.tick("115m")
    assert due(ann.reply("mail daily 18:00\nstatus")) == "Monday 1 March, 15:07 Vienna time"
    club.tick("12m")
    assert club.moves == 1


def test_ending_the_daily_mail_sends_what_was_kept_for_it(small_club):
    ann, bob, turns = games_with_bob(small_club, 3)
    bob.reply("7", to=turns[0])
    small_club.run("pause", 2)
    small_club.deliver(ann.last.answer("mail all", date=small_club.now))
    assert {mail.game: mail.kind for mail in ann.unread()} == {"1": "turn", "2": "notice", "3": "receipt"}


@pytest.mark.both_databases
def test_forgetting_a_player_erases_the_daily_mails_that_quoted_them(club):
    ann, bob, turns = games_with_bob(club, 2)
    for turn in turns:
        bob.reply("7\nsay Sesame", to=turn)
    at(club, "2027-03-01T18:00+01:00")
    assert "Sesame" in ann.last.text
    club.run("players", "forget", "Bob", "--yes")
    with club.office.look() as look:
        assert look.session.exec(select(Letter.raw).where(Letter.kind == "daily")).all() == [None]


def test_no_clock_starts_during_an_absence(small_club):
    ann, bob, (turn,) = games_with_bob(small_club, 1, ["--deadline", "1d"])
    ann.reply("away 3d")
    bob.reply("7", to=turn)
    assert days(small_club, ann, 3) == ["Mon 18 notice", "Thu 13 turn"]
    assert small_club.moves == 1 and due(ann.last) == "Friday 5 March, 13:00 Vienna time"


def test_games_that_do_not_fit_follow_in_a_further_mail(small_club):
    ann, _, turns = games_with_bob(small_club, 18)
    for turn in turns:
        small_club.deliver(turn.answer("7", date=small_club.now))
    at(small_club, "2027-03-01T18:00+01:00")
    mails = ann.unread()
    assert len(mails) == 2 and all(len(mail.raw) < 96_000 for mail in mails)
    assert [int(game) for mail in mails for game in re.findall(r"game (\d+): 3 4 5 →", mail.text)] == [*range(1, 19)]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2027-03-26T12:00+01:00", ["03-27T02:30+01:00", "03-28T03:30+02:00", "03-29T02:30+02:00"]),
        ("2027-10-29T12:00+02:00", ["10-30T02:30+02:00", "10-31T02:30+02:00", "11-01T02:30+01:00"]),
    ],
)
def test_there_is_one_mail_on_a_day_when_the_clocks_change(small_club, start, expected):
    at(small_club, start)
    ann, bob, (turn,) = games_with_bob(small_club, 1, ["--deadline", "none"])
    ann.reply("mail daily 2:30")
    bob.reply("7", to=turn)
    sent = []
    for _ in range(3 * 48):
        small_club.tick("30m")
        sent += [small_club.now for _ in ann.unread()]
    assert sent == [datetime.fromisoformat(f"2027-{each}") for each in expected]


def test_a_substitute_does_not_inherit_the_daily_mail(club):
    _, bob, _ = games_with_bob(club, 1)
    bob.reply("7")
    club.run("replace", 1, 2, "dee@players.test")
    dee = club.person("dee")
    club.tick("6h")
    assert dee.kinds() == ["turn"]


def test_switching_off_and_on_in_one_mail_does_not_put_a_waiting_turn_off(club):
    ann, bob, (turn,) = games_with_bob(club, 1, ["--deadline", "2h"])
    bob.reply("7", to=turn)
    assert due(ann.reply("mail all\nmail daily 12:00")) == "Tuesday 2 March, 18:00 Vienna time"


def test_after_an_absence_no_bot_moves_before_the_mail_that_ends_it_has_left(club):
    with moody_relay(club) as relay:
        ann, bob, (turn,) = games_with_bob(club, 1)
        bob.reply("7", to=turn)
        club.tick("5h")
        ann.reply("away 2d")
        relay.to_sender = "451 4.3.0 Try again later"
        for _ in range(8):
            club.tick("1d")
    assert club.moves == 1
