from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from ketchup_pbem.model import card_words, spans

WEDNESDAY = datetime(2026, 12, 30, 10, tzinfo=ZoneInfo("Europe/Vienna"))
READINGS = {
    "01-04 01-10": ["next week", "for next week", "nächste Woche", "la semaine prochaine", "from Monday to Sunday"],
    "01-05 01-12": [
        *("from 5 January to 12 January", "5 January to 12 January", "5-12 January", "5 - 12 Jan", "from 5 to 12 Jan"),
        *("vom 5. bis 12. Januar", "von 5.1. bis 12.1.", "du 5 au 12 janvier", "from 2027-01-05 until 2027-01-12"),
        *("from January 5th to January 12th", "for a week from 5 January", "ab 5. Januar für eine Woche"),
    ],
    "01-28 02-03": ["from the 28th to 3 February"],
    "01-02 01-03": ["this weekend", "übers Wochenende", "ce week-end"],
    "01-01 01-31": ["next month"],
    "now 01-03": ["this week", "until Sunday", "from today until Sunday"],
    "now 01-06": ["a week", "for the next week", "7d"],
    "now 01-10": ["from 28 December to 10 January"],
    "now 01-01, 01-06 01-08": ["from Wednesday to Friday"],
    "01-11 01-17": ["the week after next"],
    "now 01-04": ["until next Monday"],
    "now 01-01, now 01-08": ["until next Friday"],
    "now 01-03, now 01-10": ["until next week"],
    "01-02 01-03, 01-09 01-10": ["next weekend"],
    "": ["from Monday", "from my desk", "to the shops and back"],
}


@pytest.mark.parametrize(("text", "expected"), [(text, key) for key, texts in READINGS.items() for text in texts])
def test_span(text, expected):
    found = spans.parse(text, WEDNESDAY)
    assert ", ".join(f"{f'{begin:%m-%d}' if begin else 'now'} {end:%m-%d}" for begin, end in found) == expected


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("I hold 3, 5 and a seven", "I hold #, # and a #"),
        ("zwei Fünfen, 4er, deux sept, 2x6, 357", "zwei #, #, deux #, #, #"),
        ("345 6677 or +44 20 7946 0456, not 3 5 7", "345 6677 or +44 20 7946 0456, not # # #"),
        ("Ring 0555 34 56 7 after 18:30, ward 12", "Ring 0555 34 56 7 after 18:30, ward 12"),
    ],
)
def test_card_values_are_masked_and_other_numbers_are_not(text, shown):
    assert card_words.masked(text) == shown
