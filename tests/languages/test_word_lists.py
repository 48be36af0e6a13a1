from datetime import timedelta

import pytest

from ketchup_pbem import languages
from ketchup_pbem.incoming.commands import grammar
from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.incoming.commands.meaning import of_lines
from ketchup_pbem.incoming.message.lines import Line
from ketchup_pbem.languages import vocabulary
from ketchup_pbem.model import commands as c
from ketchup_pbem.model import dates

ENGLISH = languages.word_list("en")
WITH_ARGUMENTS = [
    *("3 5", "game 11: 3 5", "game 5: 3", "game 11: resign", "status 11", "history 11", "review 11", "say Good luck"),
    *("next 6", "away", "away until 2027-01-10 bot", "away until 2027-01-10", "name Ann Lee", "remove old@example.org"),
    *('new bob@example.org "Cy Miller" bot bot:hard quick first to 30 remind 12h deadline 2d', "new bot short"),
    *("new bot deadline none", "mail daily", "mail daily 08:00", "language", "language de", "language fr", "timezone"),
    *("timezone America/New_York", "quiet 21-8", "quiet 21:00-08:00", "join Winter", "leave Winter", "standings"),
    *("standings Winter", "seek", "seek 4", "watch 11", "watch 11 off"),
]


@pytest.mark.parametrize("code", languages.available())
@pytest.mark.parametrize("line", [*ENGLISH["commands"], *WITH_ARGUMENTS])
def test_a_command_means_the_same_as_each_language_spells_it(code, line):
    assert of_lines([Line(languages.spell(code, line))]).commands == [parse_line(line)]


@pytest.mark.parametrize("code", languages.available())
@pytest.mark.parametrize(("length", "hours"), [("1h", 1), ("12h", 12), ("1d", 24), ("5d", 120)])
def test_an_absence_is_as_long_in_each_language(code, length, hours):
    (away,) = of_lines([Line(languages.spell(code, f"away {length} bot"))]).commands
    assert away.bot and dates.duration(away.when) == timedelta(hours=hours)


def test_spelling_uses_the_languages_own_words_and_leaves_the_players_alone():
    assert languages.spell("de", "game 11: auto safe") == "Spiel 11: auto sicher"
    assert languages.spell("fr", "away until 10 January bot") == "absent jusqu'au 10 janvier robot"
    assert languages.spell("de", 'new "R 2d" remind 1h deadline 2d') == 'neu "R 2d" Erinnerung 1 Stunde Frist 2 Tage'
    assert languages.spell("fr", "away 5d") == "absent 5 jours"
    assert languages.spell("de", "say quick bot") == "sag quick bot"
    assert [languages.own_name(code) for code in languages.available()[:3]] == ["English", "Deutsch", "Français"]


@pytest.mark.parametrize("code", languages.available())
def test_every_language_has_the_entries_of_the_english_list(code):
    words = languages.word_list(code)
    assert words.keys() == ENGLISH.keys()
    for table in ("commands", "perhaps", "openers", "options", "months", "weekdays", "kinds"):
        assert words[table].keys() == ENGLISH[table].keys(), table
    assert words["commands"].keys() == grammar.COMMANDS.keys()


@pytest.mark.parametrize("table", ["commands", "perhaps", "openers", "numbers", "durations", "months", "weekdays"])
def test_no_phrase_has_two_meanings(table):
    assert {phrase: each for phrase, each in vocabulary.section(table).meanings.items() if len(each) > 1} == {}


def test_a_phrase_with_two_meanings_would_be_asked_about(monkeypatch):
    monkeypatch.setitem(vocabulary.section("commands").meanings, "flunk", {"resign", "rules"})
    assert grammar.other_than_a_move("flunk") == (c.Resign(), "words with several meanings")


@pytest.mark.parametrize(
    ("text", "played"), [("4 Sept", False), ("le sept", True), ("hier 3", False), ("hier die 3", True)]
)
def test_a_word_of_two_languages_is_doubted_unless_its_line_shows_which(text, played):
    assert bool(of_lines([Line(text)]).commands) is played
