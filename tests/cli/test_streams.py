"""Terminals that cannot show a name, and schedulers that give a program no streams."""

import os
import subprocess
import sys

import pytest

from tests.support.ports import free_port
from tests.support.serving import KETCHUP

WITHOUT_STREAMS = "import sys; sys.stdout = sys.stderr = None; from ketchup_pbem.cli import main; main()"


@pytest.mark.parametrize(("encoding", "shown"), [("cp1251", "Zo?"), ("cp1252", "Zoë")])
def test_a_name_is_printed_as_far_as_the_terminal_can(small_club, encoding, shown):
    def run(*words):
        command, env = [*KETCHUP, "--config", small_club.config_file, *words], {"PYTHONIOENCODING": encoding}
        done = subprocess.run(command, env=os.environ | env, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode(encoding)

    for said in (run("new", "Zoë <zoe@players.test>", "李明 <li@players.test>"), run("players")):
        assert shown in said and "??" in said


def test_with_no_streams_warnings_and_errors_go_to_a_log(small_club):
    def run(*words):
        command = [sys.executable, "-c", WITHOUT_STREAMS, "--config", small_club.config_file, *words]
        return subprocess.run(command).returncode

    log = small_club.folder / "ketchup.log"
    log.write_text("old\n" * 300_000)
    small_club.configure(send={"host": "127.0.0.1", "port": free_port()})
    assert run("new", "ann@players.test", "bot") == run("tick", "--verbose") == 0
    small_club.config_file.write_text("[broken")
    assert run("tick") == 1
    said = log.read_text(encoding="utf-8")
    assert "WARNING mail waits in the outbox" in said and "is not valid TOML" in said and "old\n" not in said
