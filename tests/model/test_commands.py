"""Each fact that a command declares is true of it, and no step of adding a command or an event has been forgotten."""

from dataclasses import fields

import pytest

from ketchup_pbem import languages
from ketchup_pbem.incoming.commands.grammar import parse_line, unchecked_line
from ketchup_pbem.model.commands import BY_NAME, Command, NewGame
from ketchup_pbem.model.events import _PUBLIC, Happened
from ketchup_pbem.usecases.player.acting import USE_CASES

EXAMPLES = {
    "play": "3", "ask": "rules", "say": "say Hello", "host": "host: Hello", "next": "next 3", "auto": "auto safe",
    "new": "new bot", "yesno": "yes", "remove": "remove old@players.test", "join": "join Cup", "leave": "leave Cup",
}  # fmt: skip


def having(fact):
    names = [name for name, kind in BY_NAME.items() if getattr(kind.facts, fact) and kind.facts.typed]
    return pytest.mark.parametrize("line", [EXAMPLES.get(name, name) for name in names])


@pytest.fixture
def ann(small_club):
    small_club.run("tournament", "new", "Cup")
    return small_club.start("ann", "bob", hands=["3 4 4", "5 6 7"])[0]


def state(club):
    return club.json("games"), club.json("players"), club.json("log", 1)


def test_every_command_is_declared_and_has_a_use_case():
    declared = {*Command.__subclasses__(), *NewGame.__subclasses__()} - {NewGame}
    assert declared == set(BY_NAME.values()), "mark it with @command in model/commands.py"
    assert set(BY_NAME.values()) == set(USE_CASES), "list it in USE_CASES in usecases/player/acting.py"


def test_a_command_without_arguments_says_that_it_is_bare():
    forgotten = [kind for kind in BY_NAME.values() if kind.facts.typed and len(fields(kind)) == len(fields(Command))]
    assert all(kind.facts.bare for kind in forgotten), "give it bare=True in model/commands.py"


def test_every_event_says_what_others_may_see_of_it():
    assert set(Happened) == set(_PUBLIC), "list it in _PUBLIC in model/events.py"


@having("bare")
@pytest.mark.parametrize("code", languages.available())
def test_a_bare_command_is_its_name_in_every_language(line, code):
    assert line in languages.word_list(code)["commands"], f"list it under [commands] in languages/{code}/words.toml"
    assert parse_line(languages.spell(code, line)) == BY_NAME[line]()


def test_a_command_that_is_not_typed_cannot_be():
    names = [name for name, kind in BY_NAME.items() if not kind.facts.typed]
    assert names and not any(unchecked_line(name.replace("_", " ")) for name in names)


@having("harmless")
def test_a_harmless_command_changes_nothing_and_needs_no_token(small_club, ann, line):
    before = state(small_club)
    assert ann.write(line).kind == line and state(small_club) == before


@having("grave")
def test_a_grave_command_is_not_carried_out_among_other_words(small_club, ann, line):
    before = small_club.show()["status"], small_club.json("players")
    answer = ann.reply(f"{line}\nThat is what my neighbour keeps on telling me to write to you.")
    assert answer.kind == "refusal" and (small_club.show()["status"], small_club.json("players")) == before


@having("plays_cards")
def test_a_command_that_plays_cards_can_be_taken_back_in_the_same_mail(small_club, ann, line):
    ann.reply(f"{line}\nNo wait, that is wrong")
    assert small_club.moves == 0


@having("checks_first")
@pytest.mark.parametrize("ending", [" 3", " 4 4 4", " 7"])
def test_a_command_that_checks_first_changes_nothing_when_it_is_refused(small_club, ann, line, ending):
    ann.reply("status")  # So that she has replied before.
    before = state(small_club)
    assert ann.reply(line + ending).kind == "refusal" and state(small_club) == before


@having("shows_game")
def test_the_answer_shows_the_game(ann, line):
    assert ann.reply(line).hand


@having("once_a_mail")
def test_two_that_contradict_each_other_do_nothing(small_club, ann, line):
    assert (
        ann.reply(f"{line}\n{line.replace('3', '4').replace('yes', 'no')}").kind == "refusal" and not small_club.moves
    )


@having("passes_words")
def test_the_question_about_words_quotes_them(ann, line):
    question = ann.reply(f"{line} there,\nand what a lovely day it is for a game")
    assert "yes" in question.buttons and "lovely day" in question.text


@having("for_newcomers")
def test_a_stranger_is_asked_to_confirm(small_club, ann, line):
    small_club.configure(service={"signup": "open"})
    assert small_club.person("zed").write(line).kind == "confirmation" and len(small_club.json("games")) == 1


@pytest.mark.parametrize("kind", [kind for kind in BY_NAME.values() if kind.facts.plays_cards], ids=str)
def test_a_question_about_playing_cards_ends_with_the_turn(kind):
    assert kind.facts.ends_with_turn and kind.facts.needs_plain_yes
