import textwrap
from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from ketchup_pbem.incoming import read
from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.model.dates import parse_when
from ketchup_pbem.tokens import CLOSING, OPENING

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
WORDS = [
    "new",
    "away",
    "until",
    "next",
    "name",
    "deadline",
    "bot",
    "a@b",
    "2",
    "3",
    "x",
    "d",
    "/",
    ".",
    "jan",
    "²",
    "İ",
]
phrases = st.lists(st.sampled_from([*WORDS, *(word + " " for word in WORDS)]), max_size=8).map("".join) | st.text()


@seeded
@given(phrases)
def test_no_line_makes_the_grammar_raise(line):
    parse_line(line)
    assert len(parse_when(line, datetime(2027, 1, 1, tzinfo=UTC))) <= 2


@seeded
@given(
    inside=st.lists(st.sampled_from(["3", "play 4 6", "resign", "yes", "say hi", "", "--", "Your hand: 3 4 7"])),
    header=st.sampled_from(["", "Ketch Up wrote:", "From: Ketch Up\nTo: Ann", "something unheard of"]),
    mark=st.sampled_from(["", "> ", ">> ", "| ", "\t"]),
    width=st.integers(6, 80),
    place=st.sampled_from(["{quote}", "3 5\n\n{quote}", "{quote}\n\n3 5"]),
)
def test_only_the_move_outside_a_quote_is_read(inside, header, mark, width, place):
    ours = [OPENING + ", game 12", *inside, f"{CLOSING} ku1{'a' * 17}"]
    wrapped = [mark + piece for line in ours for piece in textwrap.wrap(line, width, break_long_words=False) or [""]]
    reading = read(b"From: ann@x\n\n" + place.format(quote="\n".join([header, *wrapped])).encode())
    assert [command.typed for command in reading.commands] == (["3 5"] if "3 5" in place else [])
