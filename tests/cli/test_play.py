"""The host's `play`, and a failure that must not pass for `receive`'s."""

import os
import pty
import subprocess
import sys
from contextlib import contextmanager

import pytest

HANDS = ["3 3 5 6 7", "3 6 7 4 4"]


def command(club, *words):
    return [sys.executable, "-m", "ketchup_pbem", "--config", str(club.config_file), *words]


@contextmanager
def on_a_terminal(club, *words):
    """Yields the question that the command asks, and a function that answers it and returns the exit code."""
    ours, theirs = pty.openpty()
    with subprocess.Popen(command(club, *words), stdin=theirs, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        asked = b""
        while b"[y/N]" not in asked:
            asked += os.read(ours, 1000)
        yield asked.decode(), lambda typed: os.write(ours, typed) and process.wait(60)
    os.close(ours)


@pytest.mark.parametrize(("typed", "moves"), [(b"y\n", 2), (b"\n", 1)])
def test_on_a_terminal_it_names_the_player_and_asks(small_club, typed, moves):
    ann, _ = small_club.start("ann", "bob", hands=HANDS)
    ann.reply("3")
    with on_a_terminal(small_club, "play", "1", "3") as (asked, answer):
        answer(typed)
    assert "Play 3 for Bob?" in asked and small_club.moves == moves


def test_a_move_that_comes_while_it_asks_stops_it(small_club):
    ann, _ = small_club.start("ann", "bob", hands=HANDS)
    with on_a_terminal(small_club, "play", "1", "3") as (_, answer):
        ann.reply("3")
        assert answer(b"y\n") == 1
    assert small_club.moves == 1


@pytest.mark.parametrize(
    ("words", "code"), [(["players", "forget", "receive"], 1), (["--nonsense", "receive"], 75), (["receive", "x"], 75)]
)
def test_only_receive_exits_75_and_holds_the_deadlines(small_club, words, code):
    done = subprocess.run(command(small_club, *words), input=b"n\n", capture_output=True)
    assert (done.returncode, any(small_club.folder.glob("*put-off"))) == (code, code == 75)
