"""Fuzzing of the message reader, the HTML reader and the grammar.

Seeded and quick as a test. `make fuzz` sets FUZZ_SECONDS: then the inputs are new each time, and one in twenty is
also blown up to show any pattern that is slow on it.
"""

import base64
import os
import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ketchup_pbem import languages, tokens
from ketchup_pbem.incoming import fingerprint, read, skim

SECONDS = float(os.environ.get("FUZZ_SECONDS", 0))
BLOWN_UP_BYTES, SLOW_SECONDS = 30_000, 1.5
TOKEN = "ku1" + "a" * 17
HEAD = b"From: Ann Lee <ann@x.example>\nTo: k@g.example\nSubject: Re: Ketch Up\n"

HEADERS = [
    *("From: ", "From: a@", "From: MAILER-DAEMON", "Date: 1 Jan 99999 1:1 +9999", "Return-Path: <>", "List-Id: x", ""),
    *("Subject: =?utf-7?q?+2AA-?=", "Subject: Undeliverable", "To: k+" + TOKEN, "Content-Disposition: reaction"),
    *("Content-Type: text/html; charset=", "Content-Type: text/plain; format=flowed; charset=utf-7", "--b", "--b--"),
    *("Content-Type: multipart/mixed; boundary=b", "Content-Type: message/delivery-status", "Action: failed"),
    *("Content-Transfer-Encoding: base64", "Content-Transfer-Encoding: quoted-printable", "say ", "+2AA-", "=", "3"),
]
MARKUP = [
    *("<", ">", "</", "<a ", "<p>", "</p>", "<br>", "<s>", "</s>", "<pre>", "<blockquote>", "</blockquote>", "<hr>"),
    *("<!--", "-->", "<style>", "</style>", ".x{", "}", "class=x", "=", '"', "'", "text-decoration", "line-through"),
    *("display:none", "border-left:", "href=mailto:", "&#", "&#xD800;", "&amp", "9999999", "3", " ", "\n", "base64,"),
]
TYPING = [
    *(
        "\n",
        "\n\n",
        " ",
        ", ",
        ".",
        ":",
        "?",
        "-",
        "--",
        "-----",
        "_",
        "/",
        "> ",
        "<",
        ">",
        "(",
        '"',
        "x",
        "²",
        "İ",
        "👍",
    ),
    *("3", "5", "31", "12:30", "2027-05-04", "4 May 2027", "On ", "wrote:", "From: ", "Ketch Up", "a@b.example", "Ann"),
    *(tokens.OPENING, f"{tokens.CLOSING} {TOKEN}", f"{tokens.TALK} {TOKEN}", "Sent from ", "external", "\u0336", "%20"),
]
WINMAIL = bytes.fromhex(
    "789f3e220100 01 0c800200 04000000 33203500 0000"
    "01 03900600 30000000 02000000 1f100080 00000000000000000000000000000000"
    "00000000 01000000 00000000 02011310 01000000 0000"
)
SIGNED = bytes.fromhex(
    "3080 06092a864886f70d010702 a080 3080 020101 3100 3080 06092a864886f70d010701 a080 2480 04020a33"
)
SIGNED += bytes(6) + b"\x31\x00" + bytes(6)


def vocabulary(table):
    if isinstance(table, dict):
        return [phrase for value in table.values() for phrase in vocabulary(value)]
    return [phrase.strip() + " " for phrase in str(table).split(",")]


def mixtures(pieces, odd, most=25):
    return st.lists(st.sampled_from(pieces) | odd, max_size=most).map("".join).map(str.encode)


def damaged(kind, sample):
    """Mail with a wrapped part, some of whose bytes are changed."""

    def build(changes):
        data = bytes(changes.get(at, byte) for at, byte in enumerate(sample))
        return f"Content-Type: {kind}\nContent-Transfer-Encoding: base64\n\n".encode() + base64.encodebytes(data)

    return st.dictionaries(st.integers(0, len(sample)), st.integers(0, 255), max_size=4).map(build)


WORDS = sorted({phrase for code in languages.available() for phrase in vocabulary(languages.word_list(code))})
header_lines = st.tuples(st.sampled_from(HEADERS).map(str.encode), st.just(b"") | st.binary(max_size=12)).map(b"".join)
messages = st.one_of(
    st.lists(header_lines).map(b"\n".join),
    st.binary(),
    damaged("application/ms-tnef", WINMAIL),
    damaged("application/pkcs7-mime", SIGNED),
)


def assert_sound(raw):
    """What the handler relies on, whatever came in."""
    reading = read(raw)
    stored = [reading.sender, reading.sender_name, reading.subject, reading.first_line, reading.diagnosis, reading.rest]
    stored += [command.typed for command in reading.commands]
    assert b"\0" not in "".join(stored).encode(), "no database stores a NUL or a lone surrogate"
    assert not tokens.find(" ".join([*stored[3:], *reading.why])), "what is quoted back or logged has no token"
    assert not ((reading.robot or reading.over_limit) and (reading.commands or reading.doubt))
    assert all(3 <= card <= 7 for card in reading.move or ())
    assert skim(raw).whole().commands == reading.commands
    assert len(fingerprint(raw)) == 64


@pytest.mark.parametrize(
    ("head", "inputs"),
    [
        (b"", messages),
        (HEAD + b"Content-Type: text/html\n\n", mixtures(MARKUP, st.text(max_size=3))),
        (HEAD + b"\n", mixtures(TYPING, st.text(max_size=3))),
        (HEAD + b"\n", mixtures(TYPING[:30], st.sampled_from(WORDS), most=10)),
    ],
    ids=["message", "html", "quotes", "grammar"],
)
def test_any_input_gives_a_sound_reading(head, inputs, request):
    count, slowest = 0, (0.0, b"")

    @settings(
        derandomize=not SECONDS, deadline=None, database=None, max_examples=200, suppress_health_check=list(HealthCheck)
    )
    @given(inputs, st.integers(1, 40))
    def fuzz(data, tail):
        nonlocal count, slowest
        count += 1
        assert_sound(head + data)
        if SECONDS and data and count % 20 == 0:
            unit = data[-tail:]
            start = time.process_time()
            read(head + data + unit * (BLOWN_UP_BYTES // len(unit)))
            slowest = max(slowest, (time.process_time() - start, unit))

    until = time.monotonic() + SECONDS / 4
    fuzz()
    while time.monotonic() < until:
        fuzz()
    print(f"{request.node.callspec.id}: {count} inputs; slowest {slowest[0]:.2f} s, on many {slowest[1]!r}", flush=True)
    assert slowest[0] < SLOW_SECONDS
