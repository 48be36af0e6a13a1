"""Headers, encodings, tokens, limits and fingerprints."""

import base64
from datetime import UTC, datetime

import pytest

from ketchup_pbem.incoming import MAX_BYTES, fingerprint, read
from ketchup_pbem.incoming.message import limits
from ketchup_pbem.model.commands import Say

TOKENS = tuple("ku1" + letter * 17 for letter in "abcdefgh")


@pytest.mark.parametrize(
    ("header", "sender", "name"),
    [
        ("Lee, Ann <Ann@X.example>", "ann@x.example", "Lee, Ann"),
        ('"bob@y" <ann@x>', "ann@x", "bob@y"),
        ("ann@x (Ann)", "ann@x", "Ann"),
        ("=?iso-8859-1?q?Zo=E9=0A?= <zoe@bücher.example>", "zoe@xn--bcher-kva.example", "Zoé"),
        ("ann@x, Bob <bob@y>", "", ""),
        ("ann@x\r\nFrom: bob@y", "", ""),
        ("<ann@", "", ""),
        ("(" * 600, "", ""),
    ],
)
def test_the_sender_is_one_address_or_none(raw_mail, header, sender, name):
    reading = read(raw_mail("3", From=header))
    assert (reading.sender, reading.sender_name, reading.move) == (sender, name, (3,))


def test_the_date_is_aware_or_missing(raw_mail):
    assert read(raw_mail(Date="4 May 2027 09:00 -0000")).date == datetime(2027, 5, 4, 9, tzinfo=UTC)
    assert read(raw_mail(Date="soon")).date is None


@pytest.mark.parametrize("label", ["", "utf-8", "us-ascii", "x-unknown", "idna", "base64", "é"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_without_a_usable_label_text_is_unicode(raw_mail, label, encoding):
    body = base64.b64encode("say café".encode(encoding)).rstrip(b"=")
    raw = raw_mail(body, Content_Type=f"text/plain; charset={label}", Content_Transfer_Encoding="base64")
    assert read(raw).commands == (Say("café"),)


@pytest.mark.parametrize("label", ["koi8-r", "iso-2022-jp", "gb2312"])
def test_a_right_charset_label_is_used(raw_mail, label):
    raw = raw_mail("say привет".encode(label), Content_Type=f"text/plain; charset={label}")
    assert read(raw).commands == (Say("привет"),)


@pytest.mark.parametrize("kind", ["text/plain; charset*", "multipart/mixed; boundary=lost", "multipart/mixed", "?"])
def test_a_broken_content_type_is_read_as_text(raw_mail, kind):
    assert read(raw_mail("3 5", Content_Type=kind)).move == (3, 5)


def test_tokens_come_most_trusted_first(raw_mail):
    a, b, c, d, e, f, g, h = TOKENS
    raw = raw_mail(
        f'<a href="mailto:k+{h}@g">x</a><blockquote>{g} {a}</blockquote>',
        Content_Type="text/html",
        Subject=f,
        References=f"<ref.{e}@g>\r\n <{d}@g>",
        In_Reply_To=f"<{c}@g>",
        To=f"k+{b.upper()}@g",
    )
    reading = read(raw, [f"k+{a}@g"])
    assert reading.tokens == TOKENS
    assert "ku1" not in " ".join(reading.why)


def test_past_a_limit_only_the_headers_are_read(raw_mail):
    nested = "".join(f"--{n}.\nContent-Type: multipart/mixed; boundary={n + 1}.\n\n" for n in range(1000))
    to = {"To": f"k+{TOKENS[0]}@g"}
    for limit, raw in {
        "size": raw_mail(b"3\n" + b"x" * MAX_BYTES, **to),
        "depth": raw_mail(nested, Content_Type="multipart/mixed; boundary=0.", **to),
        "parts": raw_mail([("text/plain", "3")] * (limits.MAX_PARTS + 1), **to),
        "text": raw_mail("3\n" + "more\n" * limits.WHOLE.typed_lines, **to),
        "commands": raw_mail("".join(f"say {n}\n" for n in range(limits.MAX_COMMANDS + 1)), **to),
    }.items():
        reading = read(raw)
        assert (reading.over_limit, reading.commands) == (limit, ())
        assert (reading.sender, reading.tokens) == ("ann@x.example", TOKENS[:1])


def test_a_fingerprint_survives_the_journey(raw_mail):
    raw = raw_mail("3 5\n", Message_ID="<1@x>")
    arrived = b"From ann@x Tue May  4 09:00:00 2027\nReceived: by\n g\n" + raw.replace(b"\r\n", b"\n")
    assert fingerprint(raw) == fingerprint(arrived, [f"k+{TOKENS[0]}@g"])
    assert fingerprint(raw) != fingerprint(raw_mail("3 6\n", Message_ID="<1@x>"))
    assert fingerprint(raw) != fingerprint(raw_mail("3 5\n", Message_ID="<2@x>"))


def test_without_a_message_id_the_envelope_tells_messages_apart(raw_mail):
    assert fingerprint(raw_mail("3"), TOKENS[:1]) != fingerprint(raw_mail("3"), TOKENS[1:2])


def test_fingerprints_never_change_between_releases():
    assert fingerprint(b"From: ann@x\n\n3 5\n") == "067aaf081cecd350672db42655cc1e1179c994d46f2be61fd664a06ea57caedf"
