"""Signing in to a real Dovecot and a real Postfix. The same settings mean the same for both."""

import shlex
import socketserver
import threading
import uuid

import pytest
from aiosmtpd.smtp import AuthResult

from ketchup_pbem.config import Account, Config
from ketchup_pbem.transports import accounts
from tests.support import certificates
from tests.support.dovecot import ACCENTED_PASSWORD, ACCENTED_USER, PASSWORD, Dovecot
from tests.support.machine import eventually
from tests.support.postfix import Postfix
from tests.support.serving import Relay

PRINT_IT = {"password": None, "password_command": f"echo {shlex.quote(PASSWORD)}; echo notes"}


@pytest.fixture(scope="module")
def dovecot():
    with Dovecot() as server:
        yield server


@pytest.fixture(scope="module")
def postfix(dovecot):
    with Postfix(dovecot) as server:
        yield server


class Fetching:
    def __init__(self, club, dovecot):
        self.club, self.server = club, dovecot
        self.ports = {"starttls": dovecot.port, "tls": dovecot.tls_port}

    def attempt(self, security="tls", **changes):
        """Whether it worked, and all that was printed."""
        self.club.configure(imap=self.server.account(security=security, port=self.ports[security], **changes))
        said = self.club.invoke("tick", "--verbose").output
        return "no mail can be fetched" not in said, said


class Sending:
    def __init__(self, club, postfix):
        self.club, self.server = club, postfix
        self.ports = {"starttls": postfix.starttls_port, "tls": postfix.tls_port}

    def attempt(self, security="tls", **changes):
        self.club.configure(send=self.server.account(security=security, port=self.ports[security], **changes))
        player = f"{uuid.uuid4().hex}@players.test"
        said = self.club.invoke("new", player, "bot").stderr
        if not said:
            return bool(eventually(lambda: self.server.dovecot.letters(player))), said
        assert [letter["state"] for letter in self.club.json("outbox")] == ["waiting"]
        return False, said + self.club.run("outbox")


@pytest.fixture(params=["imap", "smtp"])
def login(request, live_club, dovecot):
    if request.param == "imap":
        return Fetching(live_club, dovecot).attempt
    return Sending(live_club, request.getfixturevalue("postfix")).attempt


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"security": "starttls"},
        PRINT_IT,
        PRINT_IT | {"auth": "xoauth2"},
        {"user": ACCENTED_USER, "password": ACCENTED_PASSWORD},
    ],
    ids=["tls", "starttls", "command", "xoauth2", "accents"],
)
def test_each_way_in_works_with_a_private_ca(login, settings):
    assert login(**settings) == (True, "")


@pytest.mark.parametrize("security", ["tls", "starttls"])
def test_a_certificate_from_another_authority_is_refused(login, tmp_path, security):
    worked, said = login(security, ca_file=None if security == "tls" else str(certificates.issue(tmp_path)[0]))
    assert (
        not worked
        and "is not trusted" in said
        and ("ca_file" if security == "tls" else "is the CA that signed it") in said
    )


def test_tls_at_a_starttls_port_names_the_setting(live_club, dovecot):
    live_club.configure(imap=dovecot.account(port=dovecot.port))
    assert 'security = "starttls"' in live_club.invoke("tick", "--verbose").stderr


def test_a_certificate_for_another_name_is_refused(login):
    worked, said = login(host="localhost")
    assert not worked and "mismatch" in said


@pytest.mark.parametrize(("auth", "remedy"), [("password", "app password"), ("xoauth2", "token")])
def test_a_refused_login_is_told_with_its_remedy_and_without_the_secret(login, auth, remedy):
    worked, said = login(password="hunter2", auth=auth)
    assert not worked and "refused the login" in said and remedy in said
    assert "hunter2" not in said and "b'" not in said


def test_a_failing_command_is_told_without_its_words(login):
    worked, said = login(password=None, password_command="echo hunter2; echo hunter2 >&2; exit 3")
    assert not worked and "password_command" in said and "exit 3" in said and "hunter2" not in said


@pytest.mark.parametrize(
    ("reason", "remedy"),
    [
        ("SmtpClientAuthentication is disabled for the Mailbox.", "Authenticated SMTP"),
        ("basic authentication is disabled.", "`ketchup login`"),
        ("the request did not meet the criteria to be authenticated successfully.", "Authenticated SMTP"),
    ],
)
def test_microsofts_5_7_139_does_not_ask_for_a_new_password(live_club, reason, remedy):
    def refuse(*_):
        return AuthResult(success=False, handled=False, message=f"535 5.7.139 Authentication unsuccessful, {reason}")

    with Relay(authenticator=refuse, auth_require_tls=False) as relay:
        live_club.configure(send=relay.settings | {"username": "hal", "password": "hunter2"})
        said = live_club.invoke("new", "ann@players.test", "bot").stderr
    assert "5.7.139" in said and remedy in said and "app password" not in said


def test_a_password_that_microsoft_refuses_points_to_login():
    account = Account(host="outlook.office365.com", username="hal", password="hunter2")
    assert "`ketchup login`" in str(accounts.login_fault("LOGIN failed.", "hunter2", "imap", account, Config()))


def test_a_relay_that_hangs_up_after_a_wrong_password_is_not_called_a_network_fault(live_club):
    def refuse_and_hang_up(server, *_):
        server.transport.write(b"535 5.7.8 Wrong password\r\n")
        server.transport.close()
        return AuthResult(success=False)

    with Relay(authenticator=refuse_and_hang_up, auth_require_tls=False) as relay:
        live_club.configure(send=relay.settings | {"username": "hal", "password": "hunter2"})
        said = live_club.invoke("new", "ann@players.test", "bot").stderr
    assert "refused the login" in said and "network" not in said


@pytest.mark.parametrize("words", ["[LIMIT] Rate limit hit", "[ALERT] Too many simultaneous connections. (Failure)"])
def test_a_throttled_imap_login_is_no_wrong_password(live_club, words):
    class Throttling(socketserver.StreamRequestHandler):
        def handle(self):
            self.wfile.write(b"* OK [CAPABILITY IMAP4rev1] Ready\r\n")
            for tag, verb, *_ in map(bytes.split, self.rfile):
                done = f"NO {words}".encode() if verb == b"LOGIN" else b"OK Done"
                self.wfile.write(b"* CAPABILITY IMAP4rev1\r\n" + tag + b" " + done + b"\r\n")

    with socketserver.TCPServer(("127.0.0.1", 0), Throttling) as server:
        threading.Thread(target=server.handle_request).start()
        login = {"security": "none", "username": "hal", "password": "hunter2"}
        live_club.configure(imap={"host": "127.0.0.1", "port": server.server_address[1], **login})
        said = live_club.invoke("tick", "--verbose").stderr
    assert "takes no login just now" in said and "password" not in said and "WARNING" not in said
