import json
import subprocess
import sys

import pytest

from benchmarks.guess_examples import digest
from ketchup_pbem import incoming
from ketchup_pbem.incoming.guessing.classifier import WEIGHTS
from tests.support.club import SERVICE, compose


def read(text):
    return incoming.read(compose("ann@players.test", SERVICE, "Re: Ketch Up", text).as_bytes())


def test_the_weights_were_made_from_the_present_examples():
    with WEIGHTS.open("rb") as file:
        assert json.loads(file.readline())["examples"] == digest(), "run `make guesses`"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Who is winning?", "status"),
        ("We're off to Spain for two weeks, can the game wait?", "away for two weeks"),
        ("Vom 12.7. bis 26.7. sind wir an der Ostsee.", "away Vom 12.7. bis 26.7."),
        ("Je pars en Bretagne du 5 au 19 juillet, sans ordinateur.", "away du 5 au 19 juillet"),
        ("I shall be travelling for a few days", "away 7d"),
        ("I am on holiday next week", "away next week"),
        ("I am going on holiday on Friday", "away from on Friday for 7d"),
        ("Going away to France on 12 March, back on the 20th", "away from on 12 March until on the 20th"),
        ("Please let me resign from game 2", "game 2: resign"),
        ("I'd like to start a game with Bob and my neighbour sue@example.org", 'new "Bob" sue@example.org'),
        ("I would like to play with my sister, zoe@example.org.", "new zoe@example.org"),
        ("Hello,\nCould the others see me as Grandpa Jim instead?\nJim", "name Grandpa Jim"),
        ("Die Uhrzeiten stimmen bei mir nicht, ich wohne in Chicago.", "timezone America/Chicago"),
        ("Pas de rappels entre 22 h et 8 h, merci.", "quiet 22 h et 8 h"),
        ("Too many mails! Please stop", "mail turns"),
        ("I'm in hospital, can you ring me?", "host: I'm in hospital, can you ring me?"),
    ],
)
def test_a_request_is_guessed_with_its_details(text, line):
    reading = read(text)
    assert (reading.commands, reading.doubt, reading.request.options[0].line) == ((), None, line)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Hilfe", "de"),
        ("aide", "fr"),
        ("Ich möchte auch mitspielen", "de"),
        ("new li@example.org", "en"),
        ("help", "en"),
    ],
)
def test_the_language_is_told_by_the_words(text, code):
    assert incoming.language_of(text) == code


def test_a_move_does_not_load_the_weights():
    script = (
        "from ketchup_pbem import incoming; from ketchup_pbem.incoming.guessing import classifier\n"
        "assert incoming.read(b'From: a@b.test\\n\\nI play the 5, thanks').move\n"
        "assert not classifier._model.cache_info().currsize"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("text", "move", "suggests"),
    [
        ("ich leg 4 und 7, die 6 behalte ich", None, (4, 7)),
        ("I lay the 4 and the 6 I keep", None, (4,)),
        ("Le 4 de Nicole ne me fait pas peur : cinq et sept.", None, (5, 7)),
        ("Bien joué le coup du 4 !", None, None),
        ("Bien joué ! Le 4 !", None, (4,)),
        ("I'll play 4 and 7 to keep things moving", None, (4, 7)),
        ("4 [and the seven too while I am at it]", None, (4, 7)),
        ("Bien joué, je mets le 4", (4,), None),
        ("3 5\nWe had a wonderful walk along the river.", (3, 5), None),
        ("3 5\nMy grandson had my phone this morning.", None, (3, 5)),
        ("3 5\n[image: garden (6).jpg]", (3, 5), None),
        ("6\n[A dog with 3 puppies on a lawn]", (6,), None),
        ("6 [no wait, the 5]", None, (5,)),
        ("3 5<BR><BR>Ketch Up ref ku1n4a23hhzxund6mqie", (3, 5), None),
    ],
)
def test_the_cards_that_are_meant(text, move, suggests):
    reading = read(text)
    assert (reading.move, reading.suggests) == (move, suggests)


@pytest.mark.parametrize(("name", "kind"), [("ATT00001.txt", "plain"), ("Unbenannte Anlage 00012.htm", "html")])
def test_text_that_a_server_made_an_attachment_is_read_on(name, kind):
    message = compose("ann@players.test", SERVICE, "Re: Ketch Up", "3")
    message.add_attachment("No wait, the 5", subtype=kind, filename=name)
    assert incoming.read(message.as_bytes()).suggests == (5,)


def test_a_person_who_quotes_us_is_no_robot_for_a_turn_of_phrase():
    reading = read("Thanks for your email.\nI have got my ticket!\n\n> [Ketch Up] · game 1\n> Your hand: 3 5 7")
    assert reading.robot is None
