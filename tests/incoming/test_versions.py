"""A text part and an HTML part that differ; and bodies too long to read whole."""

import pytest

from ketchup_pbem.incoming import read, skim
from ketchup_pbem.model.commands import Play, Say
from ketchup_pbem.tokens import OPENING

WROTE = "On 3 May 2027, Ketch Up <k@g.example> wrote:"
LONG = 400_000


@pytest.mark.parametrize(
    "struck",
    [
        "<s>3</s>",
        "<DEL>3</DEL>",
        "<strike><b>3</b></strike>",
        '<span style="text-decoration: underline line-through">3</span>',
        "<span style='color:red;text-decoration-line:line-through'>3</span>",
        '<style>p {margin: 0} span.gone {text-decoration: line-through}</style><span class="a gone">3</span>',
    ],
)
def test_what_the_html_strikes_out_is_not_played(raw_mail, struck):
    assert read(raw_mail([("text/plain", "3 5"), ("text/html", f"{struck} 5")])).move == (5,)
    assert read(raw_mail([("text/plain", "3"), ("text/html", struck)])).commands == ()


def test_a_stroke_through_a_character_strikes_it_out(raw_mail):
    assert read(raw_mail("3\u0336 \u03365")).move == (5,)


def test_the_html_gives_back_line_breaks_that_the_text_has_lost(raw_mail):
    def commands(text, html):
        header = "-------- Original message --------"
        return read(raw_mail([("text/plain", f"{text}{header}From: K"), ("text/html", f"{html}<p>{header}")])).commands

    assert commands("say hello3 5", "say hello<br>3 5") == (Say("hello"), Play((3, 5)))
    assert commands("3say hello", "3<br>say hello") == (Play((3,)), Say("hello"))
    assert Play((3, 5)) not in commands("35", "3<br>5")


@pytest.mark.parametrize(
    "parts",
    [
        [("text/plain", "3 5\n" + "> old words\n" * LONG)],
        [("text/plain", "> old words\n" * LONG + "\n3 5")],
        [("text/plain", "3 5" + "\n" * LONG)],
        [("text/plain", f"3 5\n\n{WROTE}\n{OPENING}\n" + "4\n" * LONG)],
        [("text/plain", "3 5\n-- \n" + "small print\n" * LONG)],
        [("text/html", "3 5<blockquote>" + "<p>4</p>" * LONG)],
        [("text/html", f'<img src="data:image/png;base64,{"ABCD" * LONG}"><p>3 5</p>')],
        [("text/plain", "3 5"), ("image/png", "ABCD\n" * LONG)],
    ],
    ids=lambda parts: parts[-1][1][:20],
)
def test_a_short_move_beside_something_huge_plays(raw_mail, parts):
    assert skim(raw_mail(parts)).whole().move == (3, 5)


def test_a_correction_below_a_huge_quote_is_seen(raw_mail):
    assert skim(raw_mail("3\n" + "> old words\n" * LONG + "no wait, 5")).whole().move != (3,)


@pytest.mark.parametrize("typing", ["word\n" * 501, "word " * 7000, "word\n" * LONG], ids=len)
def test_too_much_typing_is_refused_whole(raw_mail, typing):
    reading = read(raw_mail(f"3 5\n{typing}"))
    assert (reading.over_limit, reading.commands) == ("text", ())


def test_a_skim_reads_only_the_start_of_a_long_mail_and_all_of_a_short_one(raw_mail):
    long, short = skim(raw_mail("help\n" + "word\n" * 40 + "status")), skim(raw_mail("help\nstatus"))
    assert [command.typed for command in long.commands] == ["help"]
    assert long.whole().commands == short.commands
    assert short.whole() is short
