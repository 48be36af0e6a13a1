"""Each check of `doctor`, passing and failing."""

import json
import shlex
from contextlib import closing

import pytest
from click.testing import CliRunner

from ketchup_pbem.cli import ketchup
from ketchup_pbem.handler import receiving
from ketchup_pbem.outgoing.sources import BUILT_IN
from ketchup_pbem.usecases.chores import upkeep
from tests.support.club import SERVICE, Club
from tests.support.dovecot import PASSWORD, Dovecot
from tests.support.machine import eventually
from tests.support.ports import free_port
from tests.support.postfix import Postfix
from tests.support.serving import Relay, Serve, in_real_time


@pytest.fixture
def club(small_club):
    return in_real_time(small_club)


@pytest.fixture
def dovecot():
    with Dovecot() as server:
        yield server


def examine(club, wait=30):
    """Each check's verdict and text."""
    result = club.invoke("doctor", "--json", "--wait", wait)
    found = {each["check"]: f"{each['verdict']} {each['text']}" for each in json.loads(result.stdout)}
    assert result.exit_code == any(line.startswith("FAIL") for line in found.values())
    return found


def says(line, verdict, words=""):
    return line.startswith(verdict) and words in line


def test_with_no_config_it_says_what_is_missing():
    result = CliRunner().invoke(ketchup, ["doctor"])
    assert result.exit_code == 0
    assert all(words in result.output for words in ("ketchup init", "schedule `ketchup tick`", "set send.host"))


def test_a_wrong_key_is_named(club):
    club.config_file.write_text("[service]\nadress = 'x'")
    assert says(examine(club)["config"], "FAIL", "did you mean service.address?")


def test_a_password_that_all_can_read_is_noted(club):
    club.configure(send={"username": "hal", "password": "hunter2"})
    club.config_file.chmod(0o644)
    assert says(examine(club)["config"], "note", "chmod 600")
    club.config_file.chmod(0o600)
    assert says(examine(club)["config"], "ok")


@pytest.mark.parametrize("offset", [0, -4096])
def test_a_damaged_database_points_to_a_restore(club, offset):
    club.close()
    with open(club.folder / "ketchup.db", "r+b") as file:
        file.seek(offset, 2 if offset else 0)
        file.write(b"?" * 4096)
    assert says(examine(club)["database"], "FAIL", "restore")


def test_postgresql_up_and_down(tmp_path, postgres):
    url = postgres.new_database()
    with closing(Club(tmp_path, url)) as club:
        assert examine(club)["database"] == "ok PostgreSQL"
        club.config_file.write_text(f'database.url = "postgresql://hal:hunter2@127.0.0.1:{free_port()}/games"')
        found = examine(club)["database"]
    assert says(found, "FAIL", "check database.url") and "hunter2" not in found


@pytest.mark.parametrize(
    ("name", "addition", "verdict", "words"),
    [
        ("layout.txt.j2", "", "ok", "mine"),
        ("layout.txt.j2", "{% if %}", "FAIL", "layout.txt.j2, line"),
        ("gmae.txt.j2", "", "FAIL", "not the name of a template"),
    ],
)
def test_template_overrides_are_tried(club, name, addition, verdict, words):
    (club.folder / "mine").mkdir()
    (club.folder / "mine" / name).write_bytes((BUILT_IN / "layout.txt.j2").read_bytes() + addition.encode())
    club.configure(service={"templates": "mine"})
    assert says(examine(club)["templates"], verdict, words)


def test_the_clocks_must_have_run_lately(club):
    club.tick()
    assert says(examine(club)["clocks"], "ok", "last ran")
    club.wait("3h")
    assert says(examine(club)["clocks"], "FAIL", "schedule `ketchup tick`")
    with club.office.work() as work:
        upkeep.serve_is_up(work)
    club.tick("1h")
    assert says(examine(club)["clocks"], "FAIL", "`ketchup serve` stopped")


def test_parked_messages_and_stuck_letters_are_shown(club, monkeypatch):
    ann = club.start("ann", "bot")
    monkeypatch.setattr(receiving, "screen", lambda *_: 1 / 0)
    ann.reply("status")
    club.configure(send={"host": "127.0.0.1", "port": free_port()})
    club.start("bob", "bot")
    found = examine(club)
    assert says(found["inbox"], "FAIL", "ketchup inbox") and says(found["outbox"], "note", "ketchup outbox")


@pytest.mark.parametrize(
    ("change", "remedy"), [({"password": "hunter2"}, "app password"), ({"folder": "No"}, "imap.folder")]
)
def test_one_run_shows_the_faults_of_both_logins(club, dovecot, change, remedy):
    club.configure(send={"host": "127.0.0.1", "port": free_port()}, imap=dovecot.account(**change))
    found = examine(club)
    assert says(found["sending"], "FAIL", "[send] host, port") and says(found["mailbox"], "FAIL", remedy)
    assert "probe" not in found


def test_a_probe_that_does_not_return_fails(club, dovecot):
    with Relay() as relay:
        club.configure(send=relay.settings)
        assert says(examine(club, wait=0)["probe"], "FAIL", "start `ketchup serve`")
        club.configure(imap=dovecot.account())
        assert says(examine(club, wait=0)["probe"], "FAIL", "check that [imap] is")


def test_the_probe_returns_through_serve(club):
    port = free_port()
    club.configure(send={"host": "127.0.0.1", "port": port, "security": "none"})
    with Serve(club, port):
        found = examine(club)
    assert says(found["probe"], "ok") and found["plus"] == "ok plus addresses work"


def test_from_init_to_a_first_mail_at_a_provider(club, dovecot, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.ca_file))
    with Postfix(dovecot) as postfix:
        servers = ["--imap-host", f"127.0.0.1:{dovecot.tls_port}", "--smtp-host", f"127.0.0.1:{postfix.starttls_port}"]
        club.run(
            "init",
            "--force",
            "--contact",
            "hal@players.test",
            "--address",
            SERVICE,
            *servers,
            "--password-command",
            f"echo {shlex.quote(PASSWORD)}",
        )
        found = examine(club)
        assert all(says(found[check], "ok") for check in ("config", "database", "sending", "mailbox", "probe"))
        assert says(found["plus"], "note", "plus_addressing = true")
        assert dovecot.contents() == []
        club.run("new", "ann@players.test", "bot")
        eventually(lambda: dovecot.letters("ann@players.test"))


def test_a_provider_with_no_plus_addresses(club, dovecot):
    with Postfix(dovecot, recipient_delimiter="", virtual_mailbox_maps=f"inline:{{ {SERVICE}=yes }}") as postfix:
        club.configure(send=postfix.account(), imap=dovecot.account())
        assert says(examine(club)["plus"], "FAIL", "plus_addressing = false")
        club.configure(service={"plus_addressing": False})
        assert says(examine(club)["plus"], "ok", "are off")
        club.configure(service={"address": "typo@game.test"})
        assert says(examine(club)["probe"], "FAIL", "check service.address")
        club.start("gone", "bot")
        assert says(examine(club)["players"], "note", "ketchup players")


@pytest.mark.parametrize(
    ("header", "verdict", "words"),
    [("X-Apple-Action: MOVE_TO_FOLDER/INBOX", "ok", "reads as"), ("X-Autoreply: yes", "FAIL", "x-autoreply header")],
)
def test_the_probe_is_read_with_the_headers_that_the_provider_adds(club, dovecot, header, verdict, words):
    with Postfix(dovecot, header_checks=f"regexp:{{ {{ /^Subject:/ PREPEND {header} }} }}") as postfix:
        club.configure(send=postfix.account(), imap=dovecot.account())
        assert says(examine(club)["probe"], verdict, words)


def test_a_probe_that_lands_in_the_junk_folder_is_found_and_noted(club):
    junk = "namespace {\ninbox = yes\nmailbox Junk {\nauto = create\n}\n}"
    with Dovecot(f"{junk}\nlmtp_save_to_detail_mailbox = yes") as dovecot:
        into_junk = f"inline:{{ {SERVICE}={SERVICE.replace('@', '+Junk@')} }}"
        with Postfix(
            dovecot,
            recipient_canonical_maps=into_junk,
            propagate_unmatched_extensions="",
            recipient_canonical_classes="envelope_recipient",
        ) as postfix:
            club.configure(send=postfix.account(), imap=dovecot.account())
            assert says(examine(club)["probe"], "note", "came back in Junk")
