"""`login` against an OAuth server on loopback, whose tokens a real Dovecot checks for IMAP and for Postfix."""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from ketchup_pbem.transports import oauth
from tests.support.authority import CLIENT_ID, Authority
from tests.support.club import SERVICE
from tests.support.dovecot import Dovecot
from tests.support.machine import eventually
from tests.support.postfix import Postfix
from tests.support.serving import KETCHUP, in_real_time

STORED_LOGIN = {"password": None, "auth": "xoauth2"}


@pytest.fixture
def authority(tmp_path, monkeypatch):
    with Authority(tmp_path) as server:
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(server.ca_file))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


@pytest.fixture
def dovecot(authority):
    with tempfile.NamedTemporaryFile("w", prefix="ketchup-") as settings:
        settings.write(
            f"introspection_mode = post\nintrospection_url = {authority.introspection_url}\n"
            "username_attribute = username\nactive_attribute = active\nactive_value = true\n"
        )
        settings.flush()
        Path(settings.name).chmod(0o644)
        with Dovecot(f"passdb {{\ndriver = oauth2\nmechanisms = xoauth2\nargs = {settings.name}\n}}") as server:
            yield server


@pytest.fixture
def club(small_club, authority, dovecot):
    small_club.configure(
        oauth={"client_id": CLIENT_ID, "authority": authority.url}, imap=dovecot.account(**STORED_LOGIN)
    )
    return in_real_time(small_club)


def log_in(club, authority, user=SERVICE, agree=True):
    """Do at the web page what the terminal asks for. Returns the exit code and all that was printed."""
    command = [*KETCHUP, "--config", club.config_file, "login"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        first = process.stdout.readline()
        assert f"{authority.url}/device" in first
        authority.verdicts[re.search(r"the code (\S+)", first)[1]] = user, agree
        said = first + process.stdout.read()
    return process.returncode, said


def kept(club):
    return json.loads(oauth.token_file(club.office.config).read_text())


def let_the_token_age(club):
    oauth.token_file(club.office.config).write_text(json.dumps(kept(club) | {"issued": 0}))


def test_one_login_serves_fetching_and_sending(club, authority, dovecot):
    assert "run `ketchup login`" in club.invoke("tick").stderr
    code, said = log_in(club, authority)
    tokens = kept(club)
    assert code == 0 and tokens["access_token"] not in said and tokens["refresh_token"] not in said
    assert oauth.token_file(club.office.config).stat().st_mode & 0o777 == 0o600
    assert {*oauth.SCOPES, "offline_access"} <= set(authority.access_tokens[tokens["access_token"]].scope.split())
    with Postfix(dovecot) as postfix:
        club.configure(send=postfix.account(**STORED_LOGIN))
        club.start("ann", "bot")
        (turn,) = eventually(lambda: dovecot.letters("ann@players.test"))
        dovecot.put(turn.answer(turn.moves[0]))
        assert club.invoke("tick").output == ""
    assert (club.moves, authority.refreshes) == (2, 0)


def test_the_refresh_token_is_replaced_at_each_use(club, authority):
    log_in(club, authority)
    seen = {kept(club)["refresh_token"]}
    for _ in range(3):
        let_the_token_age(club)
        assert club.invoke("tick").output == ""
        seen.add(kept(club)["refresh_token"])
    assert (len(seen), authority.refreshes) == (4, 3)
    assert oauth.token_file(club.office.config).stat().st_mode & 0o777 == 0o600


def test_a_503_from_the_token_server_passes_by_itself(club, authority):
    log_in(club, authority)
    let_the_token_age(club)
    authority.is_down = True
    assert "cannot talk to" in club.invoke("tick", "--verbose").stderr
    authority.is_down = False
    assert club.invoke("tick").output == "" and authority.refreshes == 1


def test_processes_that_need_a_token_at_once_share_one_refresh(club, authority):
    log_in(club, authority)
    let_the_token_age(club)
    authority.refresh_takes = 1
    script = (
        "import pathlib, sys; from ketchup_pbem import config; from ketchup_pbem.transports import oauth\n"
        "print(flush=True); input(); print(oauth.access_token(config.load(pathlib.Path(sys.argv[1]))))"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", script, club.config_file], **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        print(file=process.stdin, flush=True)
    assert {process.communicate()[0].strip() for process in processes} == {kept(club)["access_token"]}
    assert authority.refreshes == 1


def test_a_revoked_access_token_is_renewed_and_a_revoked_sign_in_needs_the_host(club, authority):
    log_in(club, authority)
    authority.access_tokens.clear()
    assert "refused the login" in club.invoke("tick").stderr
    assert club.invoke("tick").output == "" and authority.refreshes == 1
    authority.refresh_tokens.clear()
    let_the_token_age(club)
    said = club.invoke("tick").stderr
    assert "invalid_grant" in said and "run `ketchup login`" in said


def test_an_authority_that_is_away_costs_no_token_and_no_complaint(club, authority):
    log_in(club, authority)
    let_the_token_age(club)
    before = kept(club)
    authority.__exit__()
    assert club.invoke("tick").output == "" and kept(club) == before
    assert "check the network" in club.error("login")


def test_signing_in_as_someone_else_is_named(club, authority):
    log_in(club, authority, user="hal@home.test")
    assert f"sign in as {SERVICE}" in club.invoke("tick").stderr


def test_a_declined_sign_in_keeps_nothing(club, authority):
    code, said = log_in(club, authority, agree=False)
    assert code == 1 and "access_denied" in said and not oauth.token_file(club.office.config).exists()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"oauth": {"client_id": "another"}}, "check oauth.client_id"),
        ({"oauth": {"client_id": ""}}, "set oauth.client_id"),
        ({"oauth": {"token_file": "config.toml/token"}}, "check oauth.token_file"),
        ({"imap": {"password": "hunter2"}}, "no use for a sign-in"),
    ],
)
def test_a_wrong_setting_is_named(club, change, words):
    club.configure(**change)
    assert words in club.error("login")


def test_without_the_extra_it_says_what_to_install(club, monkeypatch):
    monkeypatch.setitem(sys.modules, "msal", None)
    assert 'pip install ".[oauth]"' in club.error("login")


def test_a_damaged_token_file_asks_for_a_new_login(club):
    oauth.token_file(club.office.config).write_text('{"access_token": "x"}')
    assert "is damaged; run `ketchup login`" in club.invoke("tick").stderr
