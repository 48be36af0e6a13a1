"""What `serve` says on the wire."""

import smtplib
import socket
import ssl
import threading
import time
from contextlib import ExitStack, closing, suppress

import pytest

from ketchup_pbem.incoming import MAX_BYTES
from ketchup_pbem.transports.listener import Listener
from tests.support import certificates
from tests.support.club import SERVICE
from tests.support.machine import eventually
from tests.support.ports import free_port

ANN = "ann@players.test"
NOTE = b"Subject: hello\r\n\r\n3\r\n"


@pytest.fixture
def taken():
    return []


@pytest.fixture
def listen(small_club, taken):
    """Start a listener with these settings. Returns a way to connect to it."""
    with ExitStack() as stack:

        def start(receive=lambda *message: taken.append(message), connections=100, **settings):
            small_club.configure(listen={"port": free_port(), **settings}, limits={"connections": connections})
            listener = stack.enter_context(closing(Listener(small_club.office.config)))
            stack.enter_context(listener.running(receive))
            kind = smtplib.LMTP if settings.get("protocol") == "lmtp" else smtplib.SMTP
            return lambda: closing(kind("127.0.0.1", listener.port, "players.test", timeout=60))

        yield start


def broken(*_):
    raise OSError("Your hand: 3 4 5")


def lmtp_answers(client, raw):
    """The codes after a message for two recipients, and then that of a NOOP."""
    client.ehlo()
    client.mail(ANN)
    assert [client.rcpt(to)[0] for to in (SERVICE, "other@game.test", "ketchup+x@game.test")] == [250, 550, 250]
    first = client.data(raw)[0]
    client.putcmd("NOOP")
    client.putcmd("QUIT")
    return [first, *(client.getreply()[0] for _ in range(3))]


@pytest.mark.parametrize(
    "to", ["ann@game.test", "ketchup@elsewhere.test", "ketchups@game.test", "postmaster@elsewhere.test", "ketchup"]
)
def test_other_recipients_are_refused_before_the_message(listen, to):
    with listen()() as client, pytest.raises(smtplib.SMTPRecipientsRefused, match="550"):
        client.sendmail(ANN, [to], NOTE)


def test_the_envelope_is_passed_on(listen, taken):
    with listen()() as client:
        client.sendmail("", ["Ketchup+ABC@Game.Test"], NOTE)
    ((raw, envelope),) = taken
    assert (raw, envelope.sender, envelope.recipients) == (NOTE, "", ["Ketchup+ABC@Game.Test"])


@pytest.mark.parametrize(
    ("typed", "sender"),
    [
        (f"FROM:<{ANN}>", ANN),
        (f"from:<{ANN}> size=100 BODY=8BITMIME", ANN),
        (f"FROM: <{ANN}> BODY=7BIT", ANN),
        ("FROM:<SRS0=a+b=c.test=ann@players.test>", "SRS0=a+b=c.test=ann@players.test"),
        ("FROM:<o'neil@players.test>", "o'neil@players.test"),
        ("FROM:<zoë@players.test> SMTPUTF8", "zoë@players.test"),
    ],
)
@pytest.mark.parametrize("to", [f"TO:<{SERVICE}>", f"to: {SERVICE}"])
def test_plain_and_unusual_envelopes_are_read_alike(listen, taken, typed, sender, to):
    with listen()() as client:
        client.ehlo()
        client.command_encoding = "utf-8"
        assert [client.docmd("MAIL", typed)[0], client.docmd("RCPT", to)[0], client.data(NOTE)[0]] == [250] * 3
    assert [(envelope.sender, envelope.recipients) for _, envelope in taken] == [(sender, [SERVICE])]


def test_commands_out_of_order_are_refused(listen):
    with listen()() as client:
        assert client.mail(ANN)[0] == 503
        client.ehlo()
        assert [client.rcpt(SERVICE)[0], client.mail(ANN)[0], client.mail(ANN)[0]] == [503, 250, 503]
        assert client.help().split()[2:] == b"AUTH DATA EHLO HELO HELP MAIL NOOP QUIT RCPT RSET VRFY".split()


def test_a_very_long_line_is_taken(listen, taken):
    raw = NOTE + b"x" * 3_000_000 + b"\r\n"
    with listen()() as client:
        client.sendmail(ANN, [SERVICE], raw)
    assert taken[0][0] == raw


def test_the_size_limit_is_announced_and_is_25_mb(listen, taken):
    line = b"x" * (1024 * 1024 - 2) + b"\r\n"
    with listen()() as client:
        with pytest.raises(smtplib.SMTPSenderRefused, match="552"):
            client.sendmail(ANN, [SERVICE], line * 25 + NOTE)
        client.sendmail(ANN, [SERVICE], line * 24 + NOTE)
    assert (len(taken), client.esmtp_features["size"]) == (1, str(25 * 1024 * 1024))


@pytest.mark.parametrize(
    ("receive", "size", "code"), [(lambda *_: None, 0, 250), (broken, 0, 451), (lambda *_: None, MAX_BYTES, 552)]
)
def test_lmtp_answers_once_for_each_recipient(listen, receive, size, code):
    with listen(receive, protocol="lmtp")() as client:
        assert lmtp_answers(client, NOTE + (b"x" * 65534 + b"\r\n") * (size // 65536)) == [code, code, 250, 221]


def test_a_fault_is_a_451_that_quotes_nothing_and_leaves_the_session_usable(listen):
    with listen(broken)() as client:
        client.ehlo()
        for _ in range(2):
            assert (client.mail(ANN)[0], client.rcpt(SERVICE)[0]) == (250, 250)
            assert client.data(NOTE) == (451, b"4.3.0 Please try again later")


def is_let_in(connect):
    with suppress(smtplib.SMTPConnectError), connect():
        return True
    return False


def test_a_connection_past_the_limit_is_asked_to_come_back(listen):
    connect = listen(connections=2)
    with connect(), connect(), pytest.raises(smtplib.SMTPConnectError, match="421"):
        connect()
    eventually(lambda: is_let_in(connect))


def test_as_the_mx_it_offers_starttls_and_a_failed_handshake_frees_its_place(listen, taken, tmp_path, caplog):
    ca_file, certificate = certificates.issue(tmp_path)
    connect = listen(connections=1, certificate=str(certificate))
    with connect() as client, pytest.raises(ssl.SSLCertVerificationError):
        client.starttls(context=ssl.create_default_context())

    def deliver():
        with suppress(smtplib.SMTPConnectError), connect() as client:
            client.starttls(context=ssl.create_default_context(cafile=ca_file))
            client.sendmail(ANN, [SERVICE], NOTE)
        return taken

    eventually(deliver)
    assert "put off" not in caplog.text


def test_stopping_answers_the_message_in_hand(small_club):
    small_club.configure(listen={"port": free_port()})
    in_hand, codes = threading.Event(), []

    def refuses_connections():
        try:
            socket.create_connection(("127.0.0.1", listener.port)).close()
        except ConnectionError:
            return True

    def receive(*_):
        in_hand.set()
        eventually(refuses_connections)

    def send():
        with closing(smtplib.SMTP("127.0.0.1", listener.port, "players.test", timeout=60)) as client:
            codes.append(client.sendmail(ANN, [SERVICE], NOTE))

    sender = threading.Thread(target=send)
    with closing(Listener(small_club.office.config)) as listener, listener.running(receive):
        sender.start()
        assert in_hand.wait(60)
    sender.join()
    assert codes == [{}]


@pytest.mark.parametrize("to", ["postmaster", "PostMaster@game.test"])
def test_mail_for_the_postmaster_is_taken(listen, taken, to):
    with listen()() as client:
        client.sendmail(ANN, [to], NOTE)
    assert taken[0][1].recipients == [to]


@pytest.mark.parametrize("raw", [b".\r\n", b"..\r\n.a\r\nb.\r\n.\r\n", b"a\n.\r\nb\r\n", b"\r\n" * 500_000], ids=len)
def test_dots_and_blank_lines_arrive_as_they_were_sent(listen, taken, raw):
    with listen()() as client:
        client.ehlo()
        client.mail(ANN)
        client.rcpt(SERVICE)
        assert client.docmd("DATA")[0] == 354
        client.send((b"\r\n" + raw).replace(b"\r\n.", b"\r\n..")[2:] + b".\r\n")
        assert client.getreply()[0] == 250
    assert taken[0][0] == raw


@pytest.mark.parametrize("pieces", [[b".\r\nNOOP\r\n"], [b"3\r", b"\n", b".", b"\r", b"\nNO", b"OP\r\n"]])
def test_the_final_dot_is_found_however_it_is_cut_and_the_next_command_is_kept(listen, taken, pieces):
    with listen()() as client:
        client.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.ehlo()
        client.mail(ANN)
        assert client.docmd("DATA")[0] == 503
        client.rcpt(SERVICE)
        client.docmd("DATA")
        for piece in pieces:
            client.send(piece)
            time.sleep(0.01)
        assert [client.getreply()[1] for _ in range(2)] == [b"2.0.0 Stored", b"OK"]
    assert taken[0][0] == b"".join(pieces).partition(b".")[0]
