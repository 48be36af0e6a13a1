"""Behind a real Postfix, by LMTP and by pipe; and what its refusals are taken to mean."""

import re
import smtplib
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from ketchup_pbem.cli import ketchup
from tests.support import nobody
from tests.support.club import Club, compose
from tests.support.machine import eventually
from tests.support.ports import free_port
from tests.support.postfix import Postfix, StockPostfix
from tests.support.serving import Serve, in_real_time, play_to_the_end

ANN = "ann@players.test"
# With a back-off of one second, Postfix may find the message still locked and skip it for a minute.
RETRY_SOON = {"minimal_backoff_time": "2s", "maximal_backoff_time": "2s", "queue_run_delay": "1s"}


@pytest.fixture
def open_folder():
    """Unlike tmp_path, other users can get to it."""
    with tempfile.TemporaryDirectory(prefix="ketchup-") as name:
        yield Path(name)


def test_a_whole_game_by_lmtp(live_club, dovecot):
    club, port = live_club, free_port()
    route = f"inline:{{ ketchup@game.test=lmtp:inet:127.0.0.1:{port} }}"
    with Postfix(dovecot, transport_maps=route) as postfix:
        club.configure(listen={"protocol": "lmtp"}, send=postfix.relay())
        with Serve(club, port):
            club.start("ann", "bot", "bot")
            play_to_the_end(lambda: dovecot.letters(ANN), postfix.post)
            assert club.invoke("doctor").exit_code == 0
    assert club.show()["status"] == "finished"


def test_a_whole_game_by_pipe_though_the_config_is_broken_at_first(open_folder, dovecot):
    pipe = (
        "ketchup unix - n n - 1 pipe flags=R user=nobody null_sender= "
        f"argv={open_folder}/ketchup --config {open_folder}/config.toml "
        "receive --sender=${sender} --recipient=${recipient}"
    )
    route = {"transport_maps": "inline:{ ketchup@game.test=ketchup: }", "ketchup_destination_recipient_limit": 1}
    with Postfix(dovecot, pipe, **route, **RETRY_SOON) as postfix, closing(in_real_time(Club(open_folder))) as club:
        nobody.install(open_folder)
        club.configure(send=postfix.relay())
        club.start("ann", *["bot"] * 4)
        subprocess.run(["chown", "-R", "nobody", open_folder], check=True)
        (first,) = eventually(lambda: dovecot.letters(ANN))

        def send(reply):
            if reply["In-Reply-To"] == first.id:
                club.config_file.write_text("[broken")
                postfix.post(reply)
                eventually(lambda: "status=deferred" in postfix.log)
                club.configure()
            else:
                postfix.post(reply)

        play_to_the_end(lambda: dovecot.letters(ANN), send)
        postfix.post(first.answer("status"), sender="")
        eventually(lambda: any(each["outcome"] == "ignored: automatic mail" for each in club.json("inbox")))
        assert club.show()["status"] == "finished" and "status=bounced" not in postfix.log


def recipes():
    """The manual's lines for LMTP; and for a pipe, its lines of main.cf and of master.cf."""
    manual = (Path(__file__).parents[2] / "docs/servers.md").read_text(encoding="utf-8")
    lmtp, pipe = re.findall(r"(?s)```text\n(.*?)```", manual.replace("games.example", "game.test"))[:2]
    return lmtp, *pipe.split("# master.cf\n")


@pytest.mark.parametrize("domain", ["new", "in mydestination"])
def test_the_lmtp_recipe_works_as_printed_on_a_stock_postfix(live_club, dovecot, domain):
    club, port, lines = live_club, free_port(), recipes()[0]
    ann, _ = club.start("ann", "bob")
    options = ["init", "--contact", "hal@game.test", "--address", "ketchup@game.test", "--provider", "server"]
    assert lines in CliRunner().invoke(ketchup, options).stdout
    if domain != "new":
        lines = "mydestination = game.test\n" + lines.partition("# Leave")[0]
    club.configure(listen={"protocol": "lmtp"})
    with StockPostfix(dovecot, lines.replace("8025", str(port))) as postfix, Serve(club, port):
        postfix.post(ann.last.answer(ann.last.moves[0]))
        eventually(lambda: club.moves == 1)
        with pytest.raises(smtplib.SMTPRecipientsRefused, match="User unknown"):
            postfix.post(compose(ANN, "other@game.test", "Hello", "Anyone?"))


def test_the_pipe_recipe_works_as_printed_on_a_stock_postfix(open_folder, dovecot):
    common, main, master = recipes()
    master = master.replace("/PATH", str(open_folder)).replace("user=ketchup", "user=nobody")
    with StockPostfix(dovecot, common + main, master) as postfix, closing(in_real_time(Club(open_folder))) as club:
        nobody.install(open_folder)
        ann, _ = club.start("ann", "bob")
        subprocess.run(["chown", "-R", "nobody", open_folder], check=True)
        postfix.post(ann.last.answer(ann.last.moves[0]))
        eventually(lambda: club.moves == 1)


@pytest.mark.parametrize("name", ["gone", "sender"])
def test_an_unknown_recipient_is_marked_and_holds_nobody_up(live_club, dovecot, name):
    with Postfix(dovecot, virtual_mailbox_maps=f"inline:{{ {ANN}=yes }}") as postfix:
        live_club.configure(send=postfix.relay())
        said = live_club.invoke("new", f"{name}@players.test", ANN).stderr
        assert f"{name}@players.test is refused (550 5.1.1" in said
        eventually(lambda: dovecot.letters(ANN))


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"smtpd_relay_restrictions": "reject_unauth_destination"}, "554 5.7.1"),
        ({"smtpd_relay_restrictions": "defer_unauth_destination"}, "454 4.7.1"),
        ({"smtpd_sender_restrictions": "reject"}, "Sender address rejected"),
        ({"smtpd_sender_restrictions": "reject", "smtpd_delay_reject": "no"}, "Sender address rejected"),
        ({"smtpd_helo_restrictions": "check_helo_access static:{504 5.5.2 need a better name}"}, "Helo command"),
        ({"smtpd_tls_security_level": "encrypt"}, "STARTTLS"),
    ],
)
def test_a_refusal_of_us_keeps_the_mail_blames_no_player_and_is_told_at_once(live_club, dovecot, settings, words):
    club = live_club
    club.configure(send={"host": "127.0.0.1", "port": free_port(), "security": "none"})
    club.start("ann@elsewhere.test", "bot")
    with Postfix(dovecot, **settings) as postfix:
        club.configure(send=postfix.relay())
        club.wait("1d")
        (said,) = club.invoke("tick").stderr.splitlines()
    assert words in said and "[send]" in said
    assert {letter["state"] for letter in club.json("outbox")} == {"waiting"}
    assert "addresses that fail" not in club.invoke("doctor").stdout
