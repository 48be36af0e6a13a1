"""Time zones, quiet hours and `settings`. The club starts on Monday 1 March 2027 at 13:00 in Vienna."""

import re
from datetime import UTC, datetime

import pytest


def due(mail):
    return re.search(r"[Mm]ove by (.*)\.", mail.text)[1]


def at(club, moment):
    """Turn the clock to this moment, and tick."""
    club.now = datetime.fromisoformat(moment).astimezone(UTC)
    club.tick()


@pytest.mark.both_databases
def test_deadlines_and_absences_are_in_each_players_own_zone(club):
    ann, bob = club.start("ann", "bob")
    assert "Monday 1 March, 21:00 Tokyo time" in bob.reply("timezone Tokio").text
    ann.tap(ann.last.moves[0])
    assert due(bob.last) == "Thursday 4 March, 21:00 Tokyo time"
    assert "until Wednesday 10 March, 23:59 Tokyo time" in bob.reply("away until 10 March").text
    assert "Wednesday 10 March, 15:59 Vienna time" in ann.last.text and "Tokyo" not in ann.last.text


def test_an_unclear_place_changes_nothing_and_its_buttons_work(small_club):
    ann = small_club.start("ann", "bot")
    assert "no such place" in ann.reply("timezone Xyzzy").text
    assert ann.reply("timezone Cambridge").kind == "refusal"
    assert small_club.json("players")[0]["timezone"] == "Europe/Vienna"
    ann.tap("timezone Europe/London")
    assert due(ann.reply("status")) == "Thursday 4 March, 12:00 London time"


@pytest.mark.parametrize(
    ("start", "plain", "quiet", "end"),
    [
        ("2027-03-25T02:30+01:00", "Sunday 28 March, 03:30", "Sunday 28 March, 08:00", "2027-03-28T08:00+02:00"),
        ("2027-10-28T03:30+02:00", "Sunday 31 October, 02:30", "Sunday 31 October, 08:00", "2027-10-31T08:00+01:00"),
    ],
)
def test_the_nights_on_which_the_clocks_change(small_club, start, plain, quiet, end):
    club = small_club
    at(club, start)
    bob, ann = club.start("bob", "ann")
    assert due(bob.last) == f"{plain} Vienna time"
    ann.reply("quiet 21-8")
    bob.tap(bob.last.moves[0])
    assert due(ann.last) == f"{quiet} Vienna time"
    while club.moves == 1:
        club.tick("30m")
    assert club.now == datetime.fromisoformat(end)


def test_an_absence_ends_by_the_players_own_clocks_after_they_have_changed(small_club):
    ann, _ = small_club.start("ann", "bob")
    ann.reply("timezone New York\naway until 14 March")  # The clocks go forward there that morning.
    assert small_club.json("players")[0]["away_until"].startswith("2027-03-15T03:59")


def test_an_hour_is_explained_by_the_settings_that_hold_after_the_whole_mail(small_club):
    ann = small_club.start("ann", "bot")
    text = ann.reply("mail daily 7:00\nquiet 21-8").text
    assert text.count("That is Vienna time") == text.count("daily mail to 08:00") == 1
    text = ann.reply("quiet 21-7\ntimezone Leeds").text
    assert "That is" not in text and "instead" not in text


def test_no_reminder_and_no_deadline_falls_in_quiet_hours(club):
    ann, bob = club.start("ann", "bob")
    assert "between 21:00 and 08:00" in bob.reply("quiet 21-8").text
    at(club, "2027-03-01T23:00+01:00")
    ann.tap(ann.last.moves[0])
    assert [due(mail) for mail in bob.unread()] == ["Friday 5 March, 08:00 Vienna time"]
    got = []
    while not got or got[-1][1] == "reminder":
        club.tick("1h")
        got += [(f"{club.now.astimezone(club.office.config.service.zone):%a %H}", kind) for kind in bob.kinds()]
    assert got == [("Wed 08", "reminder"), ("Thu 20", "reminder"), ("Fri 08", "status")]
    assert {due(mail) for mail in bob.mails if mail.kind == "reminder"} == {"Friday 5 March, 08:00 Vienna time"}


def test_a_tick_that_runs_late_into_the_quiet_hours_waits_for_their_end(small_club):
    club = small_club
    bob, ann = club.start("bob", "ann")
    ann.reply("quiet 21-8")
    bob.tap(bob.last.moves[0])
    ann.unread()
    at(club, "2027-03-02T22:00+01:00")
    assert not ann.unread()
    at(club, "2027-03-03T08:00+01:00")
    assert ann.kinds() == ["reminder"] and due(ann.last) == "Thursday 4 March, 13:00 Vienna time"
    at(club, "2027-03-04T23:00+01:00")
    assert club.moves == 1
    at(club, "2027-03-05T08:00+01:00")
    assert club.moves == 2


@pytest.mark.parametrize("typed", ["quiet 20-9", "quiet 8-21"])
def test_quiet_hours_last_twelve_hours_at_most(small_club, typed):
    ann = small_club.start("ann", "bot")
    assert ann.reply(typed).kind == "refusal" and "12 hours at most" in ann.last.text
    assert ann.reply("quiet 20-8").kind != "refusal"


def test_quiet_hours_apply_from_the_next_turn(small_club):
    at(small_club, "2027-03-01T23:00+01:00")
    ann = small_club.start("ann", "bot", options=["--deadline", "1d"])
    assert due(ann.reply("quiet 21-8\nstatus")) == "Tuesday 2 March, 23:00 Vienna time" and "next turn" in ann.last.text
    assert (
        due(ann.tap(ann.last.moves[0])) == due(ann.reply("quiet off\nstatus")) == "Wednesday 3 March, 08:00 Vienna time"
    )


@pytest.mark.parametrize(
    "trick",
    [
        lambda hour: f"quiet {hour}-{(hour + 12) % 24}\ntimezone UTC",
        lambda hour: f"away 1h\nquiet {hour}-{(hour + 12) % 24}\ntimezone UTC\nback",
        lambda hour: f"quiet 0-12\ntimezone Etc/GMT{(hour + 11) % 24 - 12:+d}",
        lambda hour: f"timezone UTC\nmail daily {(hour + 23) % 24}:00",
        lambda hour: "mail daily" if hour % 2 else "mail all",
        lambda hour: "mail daily\naway 1h" if hour % 2 else "back",
    ],
    ids=["quiet hours", "quiet hours while away", "zone", "daily time", "daily on and off", "short absences"],
)
def test_changing_a_setting_again_and_again_does_not_keep_the_deadline_off(small_club, trick):
    club = small_club
    ann, _ = club.start("ann", "bob", options=["--deadline", "12h", "--remind", "4h"])
    hours = 0
    while not club.moves and hours < 80:
        assert ann.reply(trick(club.now.hour)).kind != "refusal"
        club.tick("2h")
        club.tick("1h")
        hours += 3
    assert 12 <= hours < 80


@pytest.mark.parametrize("language", ["de", "fr"])
def test_the_lines_that_settings_shows_work_in_each_language(small_club, language):
    ann = small_club.start("ann", "bot", options=["--language", language])
    rows = [row for row in ann.write("settings").text.splitlines() if "→" in row]
    lines = [line.strip() for row in rows for line in re.findall("[“„«](.*?)[”“»]", row)]
    assert len(lines) >= 12
    for line in lines:
        small_club.deliver(ann.mails[0].answer(line, date=small_club.now))
    assert {message["outcome"] for message in small_club.json("inbox", "--last", len(lines))} == {"carried out"}


def test_settings_shows_each_preference_with_lines_that_change_it(club):
    ann = club.start("ann", "bot")
    ann.reply("name Annie\ntimezone Leeds\nquiet 22:30-7\nmail daily 18:00\nauto take all\naway 2d")
    ann.reply("list me\nspectators off")
    text = ann.write("settings").text
    for now in (
        "Name: Annie",
        "English",
        "zone: London",
        "22:30 to 07:00",
        "at 18:00",
        "can collect",
        "3 March",
    ):
        assert now in text
    assert "can find your name" in text and "Spectators: not allowed" in text
    lines = [line for row in re.findall(r"(?m)→ (“.*)$", text) for line in re.findall("“(.*?)”", row)]
    assert len(lines) >= 14
    for line in lines:
        club.deliver(ann.mails[0].answer(line, date=club.now))
    assert {message["outcome"] for message in club.json("inbox", "--last", len(lines))} == {"carried out"}


@pytest.mark.both_databases
def test_the_host_sees_the_settings_and_forgetting_erases_them(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("language fr\ntimezone Leeds\nquiet 21-8\nmail daily")
    expected = {"language": "fr", "timezone": "Europe/London", "quiet": "21:00-08:00", "daily_at": "08:00"}
    assert expected.items() <= club.json("players")[0].items()
    club.run("players", "forget", "Ann", "--yes")
    with club.office.look() as look:
        match = look.peek(club.game)
        seat, player = match.people()[0]
        kept = player.model_dump(include={"language", "zone", "mail", "daily_at", "quiet_from", "quiet_until"})
        assert set(kept.values()) == {None} and seat.mail_due is None and match.game.clock.quiet.begin.hour == 0


def test_an_absence_is_added_to_the_deadline_that_quiet_hours_had_put_off(club):
    at(club, "2027-03-01T22:00+01:00")
    bob, ann = club.start("bob", "ann")
    ann.reply("quiet 21-8")
    bob.tap(bob.last.moves[0])
    at(club, "2027-03-02T23:00+01:00")
    at(club, "2027-03-03T08:00+01:00")
    at(club, "2027-03-05T07:30+01:00")
    ann.reply("away 1d")
    club.wait("50m")
    assert due(ann.reply("back")) == "Friday 5 March, 08:50 Vienna time"


def test_a_reminder_that_goes_early_with_another_does_not_bring_the_deadline_forward(club):
    at(club, "2027-03-01T00:00+01:00")
    bob, ann = club.start("bob", "ann", options=["--deadline", "1d"])
    ann.reply("quiet 21-8")
    bob.tap(bob.last.moves[0])
    promised = club.show(1)["deadline_at"]
    at(club, "2027-03-01T12:00+01:00")
    club.start("ann", "cy", options=["--remind", "6h"])
    club.tick("6h")
    assert ann.last.kind == "reminder" and club.show(1)["deadline_at"] == promised
