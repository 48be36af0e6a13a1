"""The manual must be true, and must leave nothing out."""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

from ketchup_pbem.cli import ketchup
from ketchup_pbem.config.loading import SECTIONS
from ketchup_pbem.config.schema import Config
from ketchup_pbem.incoming.commands.grammar import parse_line, unchecked_line
from ketchup_pbem.model.commands import BY_NAME
from ketchup_pbem.outgoing import Envelope, Renderer
from ketchup_pbem.outgoing.compose import Seen
from ketchup_pbem.outgoing.renderer import render
from tests.support.dovecot import Dovecot
from tests.support.letters import draft_of
from tests.support.postfix import Postfix

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", read(name))


def commands(group=ketchup, path="ketchup"):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield f"{path} {name}", command
        if isinstance(command, click.Group):
            yield from commands(command, f"{path} {name}")


def test_every_command_is_documented_and_has_an_example():
    for path, command in commands():
        program, name, *below = path.split()
        row = f"`{program} {name}`" + "".join(f" with .*`{each}`" for each in below)
        assert re.search(row, read("docs/command-line.md")), path
        assert re.search(r"Example.*ketchup ", command.help), path
        assert all(option.help for option in command.params if isinstance(option, click.Option)), path


def test_every_config_key_is_in_the_example():
    example = tomllib.loads(re.sub(r"(?m)^#(?=\S)", "", read("config.example.toml")))
    assert {name: set(keys) for name, keys in example.items()} == {
        name: set(section.model_fields) for name, section in SECTIONS.items()
    }


def test_the_example_shows_the_true_defaults():
    shown = tomllib.loads(re.sub(r"(?m)^#(?=\S)", "", read("config.example.toml")))
    assert Config(games=shown["games"], limits=shown["limits"]) == Config()


@pytest.mark.parametrize("place", ["docs/playing.md", "docs/languages.md", "templates/words/help.j2"])
def test_every_mail_command_is_documented(place):
    if place.endswith(".md"):
        found = re.findall(r"`([^`]+)`", read(place))
    else:
        renderer = Renderer(Config().service)
        pages, _ = render(
            renderer.templates(renderer.built_in),
            draft_of(Seen(), "help", topics={"help", "commands"}),
            Envelope("token"),
        )
        found = [*re.findall(r"(?m)^• (.*) → ", pages), "yes", "revoke"]  # Each is named in the mail that it answers.
    examples = [each for line in found for each in line.split(", ")]
    documented = {type(parse_line(example) or unchecked_line(example)) for example in examples}
    missing = [name for name, kind in BY_NAME.items() if kind.facts.typed and kind not in documented]
    assert not missing, f"give an example in {place}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")([^)"#]*)#?([^)"]*)', page.read_text(encoding="utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in file.read_text(encoding="utf-8").lower(), anchor


def test_the_python_example_plays_a_game(capsys):
    exec(blocks("docs/architecture.md", "python")[0], {})
    assert re.fullmatch(r"\(\d+, \d+\) \([01, ]+\)\n", capsys.readouterr().out)


def test_the_readme_has_the_caddy_recipe_that_is_tested():
    assert blocks("README.md", "caddy") == blocks("docs/web.md", "caddy")


def test_the_readmes_make_targets_exist():
    for target in re.findall(r"(?m)^make (\w+)", read("README.md")):
        subprocess.run(["make", "--dry-run", target], cwd=ROOT, check=True, capture_output=True)


def test_the_readmes_set_up_hosts_a_game_and_the_backup_commands_restore_it(private_home):
    private_home.mkdir()
    lines = "".join(blocks("README.md", "sh") + blocks("docs/hosting.md", "sh")).splitlines()
    with Dovecot() as dovecot, Postfix(dovecot) as postfix:
        # The answers that a person would type. The environment then points both servers at loopback.
        answers = ["--address", "ketchup@game.test", "--imap-host", "127.0.0.1", "--smtp-host", "127.0.0.1"]
        answers += ["--contact", "hal@players.test"]
        accounts = {"IMAP": dovecot.account(), "SEND": postfix.account()}
        env = {
            f"KETCHUP_{name}__{key.upper()}": str(value)
            for name, keys in accounts.items()
            for key, value in keys.items()
        }
        said = {}
        for _, command, *words in (shlex.split(line) for line in lines if line.startswith("ketchup ")):
            words = answers if command == "init" else [word.replace("example.org", "players.test") for word in words]
            done = subprocess.run(
                [sys.executable, "-m", "ketchup_pbem", command, *words],
                input="y\n",
                cwd=private_home,
                env=os.environ | env,
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0 and "Warning" not in done.stderr, done.stdout + done.stderr
            said[command] = done.stdout
    assert "crontab" in said["init"] and "came back" in said["doctor"]
    assert "Ann" in said["new"] and "All is well" in said["status"] and "position: 1" in said["restore"]
