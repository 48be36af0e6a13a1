from datetime import UTC, datetime

import pytest

from ketchup_pbem.model.zones import find

NOW = datetime(2027, 1, 15, tzinfo=UTC)
SURE = {
    "Europe/Vienna": "Europe/Vienna|europe/vienna|Wien|Vienne|Europe/Wien|Salzburg|St. Pölten|Österreich|Vienna time",
    "Europe/London": "London|Londres|Leeds|Leeds, UK|Birmingham|Scotland|Cambridge (England)",
    "Europe/Berlin": "Köln|Koeln|koln|Cologne|München|Munich|Deutschland|MEZ",
    "America/New_York": "America/New York|new york|Boston|EST|Eastern Standard Time",
    "Asia/Kolkata": "India|Mumbai",
    "Asia/Tokyo": "Tokio|Japon",
    "Etc/GMT-2": "Etc/GMT-2",
    "UTC": "utc",
}


@pytest.mark.parametrize(("zone", "places"), SURE.items())
def test_a_zone_a_city_or_a_country_names_its_zone(zone, places):
    assert {place: find(place, NOW) for place in places.split("|")} == dict.fromkeys(places.split("|"), ([zone], True))


@pytest.mark.parametrize(
    ("place", "offered"),
    [
        ("Europe/Viena", {"Europe/Vienna"}),
        ("Cambridge", {"Europe/London", "America/New_York"}),
        ("Paris, Texas", {"America/Chicago"}),
        ("Paris, Kentucky", {"Europe/Paris"}),
        ("USA", {"America/New_York", "America/Chicago", "America/Denver", "America/Los_Angeles"}),
        ("GMT", {"UTC", "Europe/London"}),
        ("UTC+5:30", {"Asia/Kolkata"}),
        ("near Leeds", {"Europe/London"}),
    ],
)
def test_an_unclear_place_gets_the_nearest_matches(place, offered):
    found = find(place, NOW)
    assert not found.sure and offered <= set(found.zones)


@pytest.mark.parametrize("place", ["", "xyzzy", "../../etc/passwd", "localtime", "Europe", "UTC+99", "\0"])
def test_nonsense_names_no_zone(place):
    assert not find(place, NOW).sure
