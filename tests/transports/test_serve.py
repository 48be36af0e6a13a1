"""`serve` and `receive` as real processes."""

import os
import pty
import socket
import subprocess
import threading
from contextlib import suppress

import pytest

from ketchup_pbem import tokens
from ketchup_pbem.service.server import serving
from tests.support.club import toml
from tests.support.machine import eventually, need
from tests.support.ports import free_port
from tests.support.serving import KETCHUP, Serve, next_mail

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]


def run(config, *words, message=b"Subject: hello\n\n3\n"):
    return subprocess.run([*KETCHUP, "--config", config, *words], input=message, capture_output=True, timeout=60)


def test_a_taken_port_is_one_line_and_makes_no_database(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as other:
        settings = {"listen": {"port": other.getsockname()[1]}, "database": {"url": "sqlite:///new.db"}}
        (tmp_path / "config.toml").write_text(toml(settings))
        done = run(tmp_path / "config.toml", "serve")
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode == 1 and "already in use" in line and "listen.port" in line
    assert not (tmp_path / "new.db").exists()


def test_the_log_has_a_line_for_each_message_and_letter_and_no_secret(live_club):
    ann, bob = live_club.start("ann", "bob", hands=HANDS)
    with Serve(live_club) as serve:
        serve.post(ann.last.answer("3 3"))
        serve.post(next_mail(bob).answer("5 5"))
        next_mail(bob)
        assert serve.stop() == 0
    first_words = sorted(line.split()[3] for line in serve.lines)
    assert first_words == ["in", "in", "out", "out", "out", "serving", "stopped"]
    assert not tokens.find(serve.log)
    assert not any(mail.hand in serve.log for mail in ann.mails + bob.mails)


def test_sigterm_finishes_the_letters_in_hand(live_club, relay):
    ann, _ = live_club.start("ann", "bob", hands=HANDS)
    live_club.configure(send=relay.settings)
    relay.stalled = True
    with Serve(live_club) as serve:
        serve.post(ann.last.answer("3"))
        eventually(lambda: relay.mails)
        serve.process.terminate()
        relay.stalled = False
        assert serve.wait() == 0
    live_club.tick()
    assert sorted(mail.kind for mail in relay.mails) == ["status", "turn"]
    assert serve.log.count(": sent") == 2


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({"service": {"adress": "x"}}, []),
        ({}, ["--no-such-option"]),
        ({"database": {"url": "sqlite:///config.toml"}}, []),
        ({"database": {"url": "postgresql://ketchup:hunter2@127.0.0.1:PORT/ketchup"}}, []),
    ],
    ids=["config", "usage", "not a database", "database down"],
)
def test_receive_asks_to_be_tried_again_whatever_went_wrong(tmp_path, settings, options):
    (tmp_path / "config.toml").write_text(toml(settings).replace("PORT", str(free_port())))
    done = run(tmp_path / "config.toml", "receive", *options)
    (line,) = done.stderr.decode().splitlines()
    assert done.returncode == 75 and "hunter2" not in line


def test_receive_succeeds_once_the_move_is_stored_though_the_relay_is_down(live_club):
    ann, _ = live_club.start("ann", "bob", hands=HANDS)
    live_club.configure(send={"host": "127.0.0.1", "port": free_port()})
    done = run(live_club.config_file, "receive", message=ann.last.answer("3").as_bytes())
    assert (done.returncode, live_club.moves) == (0, 1)


def test_a_reply_written_in_mutt_is_played(live_club, tmp_path):
    mutt = need("mutt", "mutt")
    ann, _ = live_club.start("ann", "bob", hands=HANDS)
    for part in ("new", "cur", "tmp"):
        (tmp_path / "inbox" / part).mkdir(parents=True)
    (tmp_path / "inbox/new/1").write_bytes(ann.last.raw)
    (tmp_path / "editor").write_text('{ printf "3 5\\n\\n"; cat "$1"; } > typed && cp typed "$1"\n')
    with Serve(live_club) as serve:
        (tmp_path / "muttrc").write_text(
            f"set from={ann.address} hostname=players.test smtp_url=smtp://127.0.0.1:{serve.port}\n"
            "set ssl_starttls=no ssl_force_tls=no copy=no folder=. tmpdir=. editor='sh editor'\n"
            "set fast_reply=yes include=yes reply_to=yes abort_unmodified=no quit=yes\n"
            "push <reply><send-message><exit>\n"
        )
        keyboard, terminal = pty.openpty()
        command, env = [mutt, "-n", "-F", "muttrc", "-f", "inbox"], os.environ | {"TERM": "vt100", "LC_ALL": "C.UTF-8"}
        with subprocess.Popen(command, cwd=tmp_path, env=env, stdin=terminal, stdout=terminal) as process:
            os.close(terminal)
            threading.Thread(target=ignore_screen, args=(keyboard,)).start()
            try:
                assert next_mail(ann).kind == "status"
            finally:
                process.kill()
    assert "> Your hand: 3 3 5" in (tmp_path / "typed").read_text(encoding="utf-8")
    assert live_club.json("log", live_club.game)[0]["cards"] == [3, 5]


def ignore_screen(descriptor):
    with suppress(OSError), open(descriptor, "rb", buffering=0) as screen:
        while screen.read(4096):
            pass


def test_with_a_mailbox_no_port_is_opened_unless_one_is_set(small_club):
    mailbox = {"host": "127.0.0.1", "port": free_port(), "username": "ketchup", "password": "secret"}
    small_club.configure(imap=mailbox)
    with serving(small_club.office.config) as server:
        assert server.port == 0
    small_club.configure(listen={"port": (port := free_port())})
    with serving(small_club.office.config):
        socket.create_connection(("127.0.0.1", port)).close()
