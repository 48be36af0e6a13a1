import pytest

from ketchup_pbem.incoming import read
from ketchup_pbem.model.commands import Play, Say
from ketchup_pbem.tokens import CLOSING, OPENING, TALK

TOKEN = "ku1" + "a" * 17
MARK, REF = f"{TALK} {TOKEN}", f"{CLOSING} {TOKEN}"
PLACES = [
    f"{{}}\n{MARK}\n\n",
    f"{{}}{MARK}",
    f"\n{MARK}{{}}",
    f"\n{MARK}\n\n{{}}",
    f"{{}}\n{MARK}\n\n-- \nAnn Lee\n555 123456",
    f"{{}}\n{MARK}\n\nSent from my phone",
    f"\n{MARK}\n\n{{}}\n\nRegards,\nAnn",
    f"-- \nAnn Lee\n{MARK}\n{{}}",
    f"{{}}\nKetch Up\nchat\n{TOKEN}",
    f"{{}}%0D%0A{MARK.replace(' ', '%20')}%0D%0A",
    # The button of version 0.1
    f"{{}}say \n\n{REF}",
    f"{{}}\nsay \n\n{REF}",
    f"say {{}}\n\n{REF}",
    f"say \n{{}}\n{REF}",
    f"say \n\n{REF}{{}}",
    f"say \n\n{REF}\n{{}}\n\nSent from my phone",
]


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("typed", ["Good luck", "3 5", "resign", "Thanks", "👍", "Bob wrote:", "two\nlines"])
def test_whatever_is_typed_into_the_buttons_mail_is_talk(raw_mail, place, typed):
    text = place.format(typed)
    for raw in (raw_mail(text), raw_mail(text.replace("\n", "<br>"), Content_Type="text/html")):
        reading = read(raw)
        assert (reading.commands, reading.robot) == ((Say(typed.replace("\n", " ")),), None)


@pytest.mark.parametrize("body", [f"\n{MARK}\n\n", f"{MARK}\n\nSent from my phone", f"say \n\n{REF}"])
def test_a_button_with_nothing_typed_says_nothing(raw_mail, body):
    assert read(raw_mail(body)).commands == (Say(""),)


def test_talk_may_be_below_the_phones_own_line(raw_mail):
    assert read(raw_mail(f"\n{MARK}\n\nSent from my phone\nnice one")).commands == (Say("nice one"),)


@pytest.mark.parametrize(
    "quote",
    [
        f"> {MARK}\n> hello",
        f"On 3 May 2027, Ann wrote:\n\n{MARK}\nhello",
        f"{OPENING}\nTalk <mailto:k@g.example?body={MARK}>\n{REF}",
        f"{OPENING}\n{MARK}\n{REF}",
        f"{OPENING}\nsay\n{REF}",
    ],
)
def test_a_quote_that_holds_the_button_is_not_its_mail(raw_mail, quote):
    assert read(raw_mail(f"3 5\n\n{quote}")).commands == (Play((3, 5)),)


def test_say_beside_a_move_button_is_one_line_of_talk(raw_mail):
    assert read(raw_mail(f"say hello\n3 5\n\n{REF}")).commands == (Say("hello"), Play((3, 5)))
    assert read(raw_mail(f"3 5\n\n{REF}say hello")).commands == (Play((3, 5)), Say("hello"))
