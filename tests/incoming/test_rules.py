import pytest

from ketchup_pbem import incoming
from ketchup_pbem.incoming.commands.certainty import RULES
from ketchup_pbem.model.commands import YesNo
from tests.support.club import SERVICE, compose


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_decides_its_own_example_and_is_named(rule):
    reading = incoming.read(compose("ann@players.test", SERVICE, "Re: Ketch Up", rule.example).as_bytes())
    assert reading.move is None and f"a question: {rule.name}." in reading.why[-1]


def read(typed):
    return incoming.read(compose("ann@players.test", SERVICE, "Re: Ketch Up", typed).as_bytes())


CONDITIONS = (
    "Only if Tom agrees.",
    "And only if Tom agrees, of course.",
    "Provided the row is still there.",
    "(OK, only if Tom, Ann and Bob all agree, otherwise leave it.)",
    "If Tom agrees.",
    "Aber nur, wenn Tom einverstanden ist.",
    "Nur wenn Tom einverstanden ist.",
    "Vorausgesetzt, Tom ist einverstanden.",
    "Seulement si Tom est d'accord.",
    "À condition que Tom soit d'accord.",
)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_move_is_asked_about_if_a_condition_stands_before_or_after_it(condition):
    for typed in (f"{condition}\n\nI play the 6.", f"I play the 6.\n\n{condition}"):
        assert (read(typed).commands, read(typed).suggests) == ((), (6,)), typed
    for command in ("next 6", "yes"):
        assert read(f"{condition}\n\n{command}").commands == read(f"{command}\n\n{condition}").commands == ()


@pytest.mark.parametrize(
    "typed", ["No thanks. Once is enough!", "no\nIf only I had the time!", "non\nSi possible en mai"]
)
def test_a_no_is_not_put_in_doubt_by_what_sounds_like_a_condition(typed):
    assert read(typed).commands == (YesNo(False),)


NO_CONDITIONS = (
    "If it rains on Sunday, we will stay at home.",
    "If you see Tom, say hello.",
    "Wenn es regnet, bleiben wir zu Hause.",
    "Sorry if I am late.",
    "S'il vous plaît.",
)


@pytest.mark.parametrize("news", NO_CONDITIONS)
def test_a_condition_with_a_main_clause_of_its_own_is_only_news(news):
    assert read(f"{news}\n\nI play the 6.").move == (6,)


def test_a_name_that_spells_a_condition_in_another_language_is_a_name():
    assert read("6\nSolange").move == (6,)
