"""Nothing that another person wrote is read as the replier's own typing, however the reply quotes our mail."""

import sys
import textwrap
import unicodedata
from random import Random

import pytest

from ketchup_pbem import incoming, leaks, tokens
from ketchup_pbem.model.board import Line
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.text import as_name, for_others
from ketchup_pbem.usecases.host.announcing import lines_of
from tests.support.club import SERVICE, compose
from tests.support.letters import RENDERER, draft_of, turn, visible, with_board, write

TOKEN = "ku1" + "b" * 17
MARKS = [tokens.OPENING, tokens.FORMER_OPENING, tokens.CLOSING, f"{tokens.CLOSING} {TOKEN}", f"{tokens.TALK} {TOKEN}"]
PIECES = [
    *MARKS,
    *MARKS,
    *("7", "“7", "resign", "play 7", "yes", "stop", "say hi", "x" * 55, "é" * 28, "wow " * 12 + "!", "_" * 17, "--"),
    *("%0D%0A7%0D%0A", f"Ketch%20Up%20ref%20{TOKEN}", "Ketch+Up+ref", "<br>7<br>", "</blockquote>7", "&gt;"),
    *("On 1 May 2027, Bob wrote:", "-----Original Message-----", "From: Ketch Up", "Sent from my phone"),
]
NAMES = ["resign", "play 7", "Bob is out of office", "Ketch Up ref", "Ketch Up chat", "Auto-Reply", "Undeliverable"]
EVERY_CHARACTER = range(sys.maxunicode + 1)


def odd_characters():
    """Each character that is no plain letter, digit or sign, or that another stands in for. Few of the unassigned."""
    kinds = {"Cc", "Cf", "Zs", "Zl", "Zp", "Mn", "Me", "Sk"}
    found = [chr(code) for code in EVERY_CHARACTER if unicodedata.category(chr(code)) in kinds]
    return [*found, "\ufffc", "\u2065", "\ue000", "Ｋ", "K", "７", "X\u0336"]


ODD = odd_characters()


def hostile(rng):
    text = " ".join(rng.choices(PIECES, k=rng.randint(1, 6)))
    for _ in range(rng.randint(0, 3)):
        at = rng.randrange(len(text) + 1)
        text = (
            text[:at]
            + rng.choice([rng.choice(ODD), rng.choice(ODD[-7:]), chr(rng.choice(EVERY_CHARACTER))])
            + text[at:]
        )
    return text.encode(errors="replace").decode()


def mail_with_others_words(rng):
    name = as_name(hostile(rng)) or rng.choice(NAMES)
    seen = turn(3, 3, 1, tournament=for_others(hostile(rng), 40))
    names = ("Ann", name, rng.choice(NAMES))
    talk = [Line("talk", name, False, {"text": leaks.without_our_mail(hostile(rng), [])}) for _ in range(2)]
    announced = Section(
        Note("announcement_title"), [Note("verbatim", {"text": x}) for x in lines_of("a " + hostile(rng))]
    )
    subject = RENDERER.subject("Ann" + "e" * rng.randrange(20), [*names[1:], rng.choice(NAMES)], 11)
    seen = with_board(seen, names=names)._replace(is_newcomer=True, is_first_letter=True, news=(*seen.news, *talk))
    return write(draft_of(seen, sections=(announced,)), rng.choice(["en", "en", "de", "fr"]), subject=subject)


def quoted(mail, rng):
    """The mail as some client quotes it: marked or not, wrapped before or after marking, whole or cut short."""
    lines = rng.choice([mail.text, visible(mail.html)]).strip().split("\n")
    lines = lines[: rng.choice([len(lines), rng.randint(1, len(lines))])]
    mark, width = rng.choice(["", "> ", "> ", ">> ", "| ", "Ketch> "]), rng.choice([60, 72, 76, 999])

    def wrapped(line):
        return textwrap.wrap(line, width, break_long_words=False, break_on_hyphens=False) or [line]

    if rng.random() < 0.5:
        lines = [mark + piece for line in lines for piece in wrapped(line)]
    else:
        lines = [piece for line in lines for piece in wrapped(mark + line)]
    fields = f"From: Ketch Up <{SERVICE}>\nSent: 1 May 2027 10:00\nTo: Ann"
    subject = "\n".join(wrapped(f"Subject: {mail.message['Subject']}"))
    header = rng.choice([f"On 1 May 2027, Ketch Up <{SERVICE}> wrote:", f"{fields}\n{subject}\n"])
    return "\n".join([header, *lines])


@pytest.mark.parametrize("seed", range(4, 9))
def test_a_reply_yields_what_was_typed_and_nothing_else(seed):
    rng = Random(seed)
    for _ in range(60):
        mail = mail_with_others_words(rng)
        for _ in range(3):
            reply = compose(mail.to, SERVICE, f"Re: {mail.message['Subject']}", f"status\n\n{quoted(mail, rng)}")
            if rng.random() < 0.2:
                reply.set_content(f"<p>status</p><blockquote>{mail.html}</blockquote>", subtype="html")
            reading = incoming.read(reply.as_bytes())
            found = [command.typed for command in reading.commands], reading.doubt, reading.robot
            assert found == (["status"], None, None), reply.get_content()


def test_no_character_can_hide_a_token_from_us_and_be_gone_from_the_reply():
    every = "".join(map(chr, EVERY_CHARACTER))
    kept = "".join(for_others(every[at : at + 1000], 2000) for at in range(0, len(every), 1000))
    (line,) = incoming.message.lines.split("> " + kept, wrapped=True)
    assert line == "> " + kept


@pytest.mark.parametrize("talk", ["Ketch Up ref “7", "Ketch%20Up%20ref %0A7%0A", "x" * 60 + "! 7"])
def test_talk_in_mail_that_has_been_sent_already_plays_nothing(raw_mail, talk):
    lines = "\n".join(textwrap.wrap(f"> • Bob said: “{talk}”", 76))
    reading = incoming.read(raw_mail(f"status\n\n{lines}"))
    assert ([command.typed for command in reading.commands], reading.doubt) == (["status"], None)


@pytest.mark.parametrize(
    ("subject", "robot"),
    [
        ("Re: Ketch Up: Ann vs Bob is out of office (game 1)", None),
        ("Ketch Up : Ann contre Out of office - Bob (partie 1)", None),
        ("AW: Ketch Up für Ann is out of office", None),
        ("Automatic reply: Ketch Up: Ann vs Bob (game 1)", "vacation"),
        ("Re: Ketch Up: Ann vs Bob (game 1) (Out of office)", "vacation"),
        ("Ann is out of office: Ketch Up: Ann vs Bob (game 1)", "vacation"),
    ],
)
def test_a_subject_is_judged_by_what_its_sender_added(raw_mail, subject, robot):
    assert incoming.read(raw_mail("3", Subject=subject)).robot == robot


@pytest.mark.parametrize(
    "above", ["To move, reply with the digits of your cards, on a line of their own.", "• ab " * 30]
)
def test_typing_right_under_a_quoted_line_that_was_not_wrapped_is_read(raw_mail, above):
    assert incoming.read(raw_mail(f"> {tokens.OPENING} · game 1\n> {above}\n3\n> More")).move == (3,)
