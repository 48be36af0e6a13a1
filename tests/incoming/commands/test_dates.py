from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from ketchup_pbem.model.dates import parse_when

NOW = datetime(2026, 12, 25, 9, 0, tzinfo=ZoneInfo("Europe/Vienna"))  # A Friday.
DAYS = {
    "2027-01-10": ["until 2027-01-10", "10 Jan", "January 10th, 2027", "the 10th of January", "10.1.", "10.01.27"],
    "2027-03-01": ["bis zum 1. März", "1 Maerz 2027", "jusqu'au 1er mars", "1 Mar", "Mar 1", "lundi 1 mars"],
    "2027-01-25": ["25/1", "1/25", "Mon 25 Jan", "25-Jan-2027"],
    "2027-01-10 2027-10-01": ["10/1"],
    "2027-01-02 2027-02-01": ["01/02/2027"],
    "2026-12-25": ["today", "25 Dec"],
    "2026-12-26": ["tomorrow", "bis morgen", "demain"],
    "2026-12-28": ["Monday", "next mon", "nächsten Montag", "lundi prochain", "the 28th"],
    "2027-01-01": ["Friday", "1/1"],
    "2028-02-29": ["29 Feb"],
    "2020-05-01": ["2020-05-01"],
    "": ["", "soon", "5", "31 Feb", "2027-13-01", "9999-12-31", "999999 months"],
}


@pytest.mark.parametrize(("text", "days"), [(text, days) for days, texts in DAYS.items() for text in texts])
def test_a_date_means_the_end_of_that_day(text, days):
    ends = [datetime.fromisoformat(f"{day} 23:59").replace(tzinfo=NOW.tzinfo) for day in days.split()]
    assert list(parse_when(text, NOW)) == ends


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("5d", 120),
        ("for 2 weeks", 336),
        ("a week", 168),
        ("zwei Wochen", 336),
        ("pendant quinze jours", 360),
        ("un mois", 720),
        ("36h", 36),
        ("1d 6h", 30),
        ("36s", 0.01),
    ],
)
def test_a_duration_counts_from_now(text, hours):
    assert parse_when(text, NOW) == (NOW + timedelta(hours=hours),)


def test_a_reading_in_the_past_gives_way_to_one_ahead():
    assert [end.month for end in parse_when("01/06/2027", NOW.replace(year=2027, month=3))] == [6]


def test_hours_are_real_hours_when_summer_time_begins():
    eve = NOW.replace(year=2027, month=3, day=27)
    assert parse_when("24h", eve)[0].astimezone(UTC) - eve.astimezone(UTC) == timedelta(hours=24)
