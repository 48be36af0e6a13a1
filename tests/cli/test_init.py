"""`init` writes a config. Nothing here connects to the servers that it names."""

import os
import plistlib
import pty
import re
import select
import shlex
import subprocess

import pytest
from click.testing import CliRunner

from ketchup_pbem import config
from ketchup_pbem.cli import ketchup
from ketchup_pbem.cli.providers import PROVIDERS, guess
from tests.support.serving import KETCHUP

SERVER = ["--address", "ketchup@game.test", "--provider", "server"]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "Hal's 100% $games" / "config.toml"


def init(file, *options, input=None):
    options = [*["--contact", "hal@home.test"] * ("--address" in options), *options]
    return CliRunner().invoke(ketchup, ["--config", str(file), "init", *options], input=input, catch_exceptions=False)


def test_a_capped_provider_is_known_by_the_address(file):
    result = init(file, "--address", "Our.Games@gmail.com", "--name", "Zoë", input='pass "word" \\\n')
    written = config.load(file)
    assert (written.service.address, written.service.host_name) == ("our.games@gmail.com", "Zoë")
    assert (written.imap.host, written.send.host) == ("imap.gmail.com", "smtp.gmail.com")
    assert (written.send.daily_cap, written.games.mail) == (450, "turns")
    assert {each.password.get_secret_value() for each in (written.imap, written.send)} == {'pass "word" \\'}
    assert "app password" in result.output and "Sent folder" in result.output and '"word"' not in result.output
    assert file.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("name", PROVIDERS)
def test_every_provider_gives_an_encrypted_login(file, name):
    init(file, "--address", "hal@game.test", "--provider", name, "--password-command", "cat secret")
    written = config.load(file)
    assert (written.imap.security, written.imap.port) == ("tls", None)
    assert (written.send.security, written.send.port) in (("starttls", None), ("tls", 465))
    assert (written.imap.username, written.send.username) == (
        "hal" if name == "icloud" else "hal@game.test",
        "hal@game.test",
    )


def test_servers_that_are_named_win_and_their_ports_choose_the_security(file):
    init(file, "--address", "hal@gmail.com", "--imap-host", "in.test:143", "--smtp-host", "out.test:465", input="pw")
    written = config.load(file)
    assert (written.imap.host, written.imap.security, written.send.security) == ("in.test", "starttls", "tls")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([], "give --address"),
        (["--address", "hal"], "not a plain address"),
        ([*SERVER, "--timezone", "Xqzzy"], "not a time zone"),
        ([*SERVER, "--language", "xx"], "not one of our languages: en, de, fr"),
        ([*SERVER, "--database", "mysql://x/y"], "database.url"),
        ([*SERVER, "--web-url", "http://pi.local:99999"], "correct --web-url"),
        ([*SERVER, "--web-url", "http://hal@pi.local"], "should be an address such as"),
        ([*SERVER, "--contact", "Ring Hal"], "give it with --contact"),
        (["--address", "hal@game.test"], "--password-command"),
        (["--address", "hal@game.test", "--imap-host", "in.test:x", "--password-command", "x"], "imap.port"),
    ],
)
def test_a_wrong_answer_is_one_line_and_leaves_nothing(file, tmp_path, options, words):
    (line,) = init(file, *options).stderr.splitlines()
    assert words in line and not any(path.is_file() for path in tmp_path.rglob("*"))


def test_a_config_is_replaced_only_with_force(file):
    init(file, *SERVER, "--name", "Hal")
    assert "--force" in init(file, *SERVER, "--name", "Ann").stderr
    assert config.load(file).service.host_name == "Hal"
    init(file, *SERVER, "--name", "Ann", "--force")
    assert (config.load(file).service.host_name, config.load(file).listen.protocol) == ("Ann", "lmtp")


def test_at_a_terminal_it_asks_and_asks_again_after_a_slip(file):
    talk = [
        ("write to: ", "hal"),
        ("write to: ", "hal@game.test"),
        ("[other]: ", ""),
        ("players: ", "Hal"),
        ("alerts: ", ""),
        ("alerts: ", "hal@home.test"),
        ("[en]: ", "xx"),
        ("[en]: ", "de"),
        ("]: ", "Xqzzy"),
        ("]: ", "Europe/Vienna"),
        ("[imap.game.test]: ", ""),
        ("[smtp.game.test]: ", "out.game.test"),
        ("[hal@game.test]: ", "hal"),
        ("(not shown): ", "hunter2"),
        ("mail alone: ", "https://club.test/play"),
        ("bob@example.org`.", ""),
    ]
    keyboard, terminal = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process, screen = subprocess.Popen([*KETCHUP, "--config", file, "init"], start_new_session=True, **streams), ""
    try:
        for prompt, answer in talk:
            seen = len(screen)
            while not screen[seen:].rstrip("\r\n").endswith(prompt):
                assert select.select([keyboard], [], [], 30)[0], screen
                screen += os.read(keyboard, 4096).decode()
            os.write(keyboard, f"{answer}\n".encode())
        assert process.wait(30) == 0
    finally:
        process.kill()
        os.close(keyboard)
        os.close(terminal)
    written = config.load(file)
    assert (written.service.timezone, written.send.host, written.imap.username) == (
        "Europe/Vienna",
        "out.game.test",
        "hal",
    )
    assert (written.service.host_contact, written.service.language) == ("hal@home.test", "de")
    assert written.web.path == "/play" and "must pass https://club.test/play to 127.0.0.1:8080" in screen
    assert written.imap.password.get_secret_value() == "hunter2" and "hunter2" not in screen


def test_the_cron_line_runs_with_no_environment_and_finds_the_same_games(file, tmp_path):
    (line,) = re.findall(r"(?m)^\*/2 \* \* \* \* (.*)$", init(file, *SERVER, "--scheduler", "cron").output)
    assert not re.search(r"(?<!\\)%", line)  # Cron would end the command there.
    command, env = ["/bin/sh", "-c", line.replace("\\%", "%")], {"HOME": str(tmp_path / "elsewhere")}
    done = subprocess.run(command, env=env, cwd="/", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert config.load(file).database.file.exists()


def test_the_other_schedulers_are_given_the_same_command(file):
    def said(scheduler):
        return init(file, *SERVER, "--force", "--scheduler", scheduler).output

    command = [*KETCHUP, "--config", str(file), "tick"]
    (start,) = re.findall("ExecStart=(.*)", said("systemd"))
    assert shlex.split(start) == [word.replace("%", "%%").replace("$", "$$") for word in command]
    job = plistlib.loads(re.search(r"(?s)<\?xml.*</plist>", said("launchd"))[0].encode())
    assert (job["ProgramArguments"], job["StartInterval"]) == (command, 120)
    assert job["StandardErrorPath"] == str(file.with_name("ketchup.log"))
    windows, quoted = said("windows"), str(file).replace("'", "''")
    assert f"""-Argument '-m ketchup_pbem --config "{quoted}" tick'\n""" in windows
    assert "-AllowStartIfOnBatteries -DontStopIfGoingOnBatteries" in windows and job["StandardErrorPath"] in windows


def test_the_schedule_can_be_printed_again_and_the_config_stays(file):
    first, written = init(file, *SERVER, "--scheduler", "cron").output, file.read_bytes()
    assert "init --scheduler" in init(file).stderr
    again = init(file, "--scheduler", "cron")
    assert again.exit_code == 0 and "*/2" in again.output and again.output in first and file.read_bytes() == written


@pytest.mark.parametrize(
    ("domain", "provider"),
    [
        *(("outlook.de", "outlook"), ("hotmail.co.uk", "outlook"), ("yahoo.de", "yahoo"), ("web.de", "web.de")),
        *(("aol.com", "aol"), ("posteo.net", "posteo"), ("yahoo.co.jp", None), ("live.example.org", None)),
    ],
)
def test_a_provider_is_known_in_each_of_its_countries(domain, provider):
    assert guess(f"hal@{domain}") == provider


def test_outlook_is_set_up_for_login_and_asks_for_no_password(file):
    said = init(file, "--address", "hal@outlook.de", "--client-id", "my-app").output
    written = config.load(file)
    assert written.imap.uses_stored_login and written.send.uses_stored_login and written.oauth.client_id == "my-app"
    assert " login`." in said and said.index("may not work") < said.index("Wrote ")


def test_a_new_config_mails_turns_only_and_an_old_one_every_move(file):
    init(file, *SERVER)
    assert config.load(file).games.mail == "turns"
    file.write_text("[games]\n")
    assert config.load(file).games.mail == "all"


def test_a_second_config_is_warned_before_it_shares_a_database(file, tmp_path):
    assert init(file, *SERVER).stderr == init(file, *SERVER, "--force").stderr == ""
    assert f"is also the database of {file}" in init(tmp_path / "second.toml", *SERVER).stderr
    assert init(tmp_path / "third.toml", *SERVER, "--database", str(tmp_path / "own.db")).stderr == ""
    assert config.load(tmp_path / "third.toml").database.file == tmp_path / "own.db"


def test_games_from_an_unknown_set_up_are_warned_of_too(file):
    CliRunner().invoke(ketchup, ["games"])
    assert "an earlier set-up" in init(file, *SERVER).stderr
    assert CliRunner().invoke(ketchup, ["init", *SERVER, "--contact", "hal@home.test"]).stderr.startswith("Warning")


def test_only_what_was_chosen_is_written_and_a_city_gives_its_zone(file):
    assert init(file, *SERVER, "--timezone", "Leeds").exit_code == 0
    assert config.load(file, environ={}).service.timezone == "Europe/London"
    assert len(file.read_text().splitlines()) < 30 and "limits" not in file.read_text()


@pytest.mark.parametrize(
    ("url", "listens", "advice"),
    [
        ("http://192.168.1.5", ("http://192.168.1.5:8080", "192.168.1.5", 8080), "needs no proxy"),
        ("http://pi.local:9000/play", ("http://pi.local:9000/play", "0.0.0.0", 9000), "needs no proxy"),
        ("http://Pi.local:80", ("http://pi.local", "0.0.0.0", 80), "needs no proxy"),
        ("http://[::1]/", ("http://[::1]:8080", "::1", 8080), "on this machine only"),
        ("https://club.example", ("https://club.example", "127.0.0.1", 8080), "Caddy must pass"),
    ],
)
def test_a_web_table_listens_where_its_address_needs_it(file, url, listens, advice):
    said = init(file, *SERVER, "--web-url", url).output
    web = config.load(file, environ={}).web
    assert (web.url, web.host, web.port) == listens and advice in said


@pytest.mark.parametrize(
    ("scheduler", "restarts"),
    [("cron", "Restart=always"), ("systemd", "Restart=always"), ("launchd", "KeepAlive"), ("windows", "IgnoreNew")],
)
def test_a_web_table_comes_with_what_keeps_serve_running(file, scheduler, restarts):
    init(file, *SERVER)
    assert restarts not in init(file, "--scheduler", scheduler).output
    init(file, *SERVER, "--force", "--web-url", "https://club.example")
    assert restarts in init(file, "--scheduler", scheduler).output
