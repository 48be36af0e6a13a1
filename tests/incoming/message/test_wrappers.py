import base64
import struct
import subprocess

import pytest

from ketchup_pbem.incoming import read, skim
from tests.support import certificates
from tests.support.machine import need


@pytest.fixture
def smime(tmp_path):
    """Wraps a part with OpenSSL."""
    certificate = certificates.issue(tmp_path)[1]

    def wrap(part, *options):
        options = [str(certificate) if option == "KEY" else option for option in options]
        done = subprocess.run(
            [need("openssl", "openssl"), "cms", *options], input=part, capture_output=True, check=True
        )
        return b"From: ann@x.example\n" + done.stdout

    return wrap


def winmail(raw_mail, *attributes, text=""):
    data = b"\x78\x9f\x3e\x22\x01\x00"
    for name, value in attributes:
        data += struct.pack("<BHHI", 1, name, 2, len(value)) + value + struct.pack("<H", sum(value) % 65536)
    packed = "application/ms-tnef; name=winmail.dat\nContent-Transfer-Encoding: base64"
    return raw_mail([("text/plain", text), (packed, base64.encodebytes(data).decode())])


def properties(kind, name, value):
    """A number, a named text, and then this one."""
    number = struct.pack("<HHI", 3, 0x3FDE, 65001)
    named = struct.pack("<HH16sII4sII4s", 0x1E, 0x8000, b"", 1, 2, b"x", 1, 2, b"4")
    return 0x9003, struct.pack("<I", 3) + number + named + struct.pack("<HHII", kind, name, 1, len(value)) + value


@pytest.mark.parametrize("options", [["-nodetach"], ["-nodetach", "-stream"], []])
@pytest.mark.parametrize(
    "part", [b"Content-Type: text/plain\n\n3 5\n", b"Content-Type: text/html\n\n<p>3 5</p>" + b" " * 60_000], ids=len
)
def test_signed_mail_is_read(smime, options, part):
    assert skim(smime(part, "-sign", "-signer", "KEY", *options)).whole().move == (3, 5)


def test_encrypted_mail_is_refused_as_sealed(smime, raw_mail):
    for raw in (
        smime(b"Content-Type: text/plain\n\n3 5\n", "-encrypt", "-aes256", "KEY"),
        raw_mail([("application/pgp-encrypted", "Version: 1"), ("application/octet-stream", "3")]),
        raw_mail("-----BEGIN PGP MESSAGE-----\n\n345\n"),
        raw_mail("junk", Content_Type="application/pkcs7-mime"),
    ):
        assert (read(raw).over_limit, read(raw).commands) == ("sealed", ())


@pytest.mark.parametrize(
    "attribute",
    [
        (0x800C, b"3 5\r\n\0"),
        properties(0x1E, 0x1000, b"3 5\0"),
        properties(0x1F, 0x1000, "3 5\0".encode("utf-16-le")),
        properties(0x102, 0x1013, b"<p>3 5</p><blockquote>4</blockquote>"),
    ],
    ids=["attribute", "text", "unicode", "html"],
)
def test_winmail_is_read_if_there_is_no_other_text(raw_mail, attribute):
    assert read(winmail(raw_mail, attribute)).move == (3, 5)
    assert read(winmail(raw_mail, attribute, text="7")).move == (7,)


@pytest.mark.parametrize(
    "attribute", [properties(0x102, 0x1009, b"LZFu"), (0x9003, b"\xff" * 40)], ids=["rtf", "damaged"]
)
def test_winmail_with_no_text_that_we_can_read_is_refused_as_sealed(raw_mail, attribute):
    assert read(winmail(raw_mail, attribute)).over_limit == "sealed"
