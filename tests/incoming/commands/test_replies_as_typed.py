"""The three outcomes, over several hundred replies in three languages."""

from pathlib import Path
from random import Random

import pytest

from ketchup_pbem.incoming.commands.meaning import of_lines
from ketchup_pbem.incoming.message.lines import Line
from ketchup_pbem.model.commands import Play
from tests.support.replies import load, outcome

REPLIES = load(Path(__file__).with_name("replies.txt"))
UNKNOWN = ["zagrywam", "Qwyzl", "ehkä", "BLORP", "może", "いいえ", "Ktoś"]


def test_no_reply_does_harm_and_no_move_is_missed():
    assert [(reply.text, found) for reply in REPLIES if (found := outcome(reply)) in ("harm", "missed")] == []


@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_four_in_five_clear_moves_are_played_at_once(language):
    clear = [outcome(reply) for reply in REPLIES if reply.is_clear and reply.language == language]
    assert clear.count("played") >= 0.8 * len(clear) > 40


def commands_in(text):
    return of_lines([Line(line.strip()) for line in text.splitlines() if line.strip()]).commands


@pytest.mark.parametrize("seed", range(4))
def test_unknown_words_never_change_a_move_into_another_nor_make_a_grave_command(seed):
    rng = Random(seed)
    for text in [reply.text for reply in REPLIES] + ["resign\nJust kidding", "Stop!", "leave it", "don't resign"] * 20:
        words = text.replace("\n", " \n ").split(" ")
        for _ in range(rng.randint(1, 3)):
            words.insert(rng.randint(0, len(words)), rng.choice(UNKNOWN))
        before, after = commands_in(text), commands_in(" ".join(words))
        moves = {command for command in before + after if isinstance(command, Play)}
        assert len(moves) <= 1, words
        assert all(command in before for command in after if command.facts.grave), words
