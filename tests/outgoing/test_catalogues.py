"""Every message has its words in every language. `make catalogues` brings the files up to date."""

import pytest

from ketchup_pbem import languages
from ketchup_pbem.outgoing import catalogues


@pytest.mark.parametrize("code", languages.available()[1:])
def test_every_message_is_translated_and_none_is_left_over(code):
    catalogue = catalogues.read(code)
    translated = {each.id for each in catalogue if each.id and not each.fuzzy and all(catalogues.forms(each.string))}
    assert translated == {message.id for message in catalogues.extract() if message.id}, (
        f"run `make catalogues`, and translate what is new in languages/{code}/messages.po"
    )
