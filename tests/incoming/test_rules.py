import pytest

from ketchup_pbem import incoming
from ketchup_pbem.incoming.commands.certainty import RULES
from tests.support.club import SERVICE, compose


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.name)
def test_each_rule_decides_its_own_example_and_is_named(rule):
    reading = incoming.read(compose("ann@players.test", SERVICE, "Re: Ketch Up", rule.example).as_bytes())
    assert reading.move is None and f"a question: {rule.name}." in reading.why[-1]
