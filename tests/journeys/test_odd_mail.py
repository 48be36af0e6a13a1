"""Mail that is long, sealed, a reaction, or not for the game at all."""

from unittest import mock

import pytest

from ketchup_pbem.incoming import reader
from ketchup_pbem.incoming.message.limits import BRIEF
from tests.support.club import SERVICE, compose

HANDS = ["3 3 5", "4 6 7"]
LONG = "We had a lovely time at the seaside.\n" * 100


@pytest.mark.both_databases
def test_a_players_long_mail_is_read_to_its_end_and_a_strangers_is_not(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    with mock.patch.object(reader, "best_version", wraps=reader.best_version) as read_body:
        assert club.person("zed").write(LONG) is None
        assert [call.args[-1] for call in read_body.call_args_list] == [BRIEF]
    ann.reply(f"{LONG}\nplay 3 3")
    assert club.moves == 1


def test_too_much_text_and_encrypted_mail_are_refused_with_the_reason(small_club):
    ann, _ = small_club.start("ann", "bob", hands=HANDS)
    assert "too much text" in ann.reply("3\n" + LONG * 6).text
    assert "encrypt" in ann.reply("-----BEGIN PGP MESSAGE-----\n\n3").text
    assert small_club.moves == 0


def test_a_reaction_gets_no_answer(small_club):
    ann, _ = small_club.start("ann", "bob", hands=HANDS)
    assert ann.reply("[like] Ann reacted to your message:") is None
    assert small_club.json("inbox")[-1]["outcome"] == "ignored: reaction mail"


def test_mail_for_the_postmaster_is_shown_to_the_host_and_plays_nothing(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.deliver(compose("admin@elsewhere.test", SERVICE, "Your DNS", "Please fix it."), to="postmaster@game.test")
    assert club.json("inbox")[-1]["outcome"] == "for the postmaster: Your DNS: Please fix it."
    club.deliver(ann.last.answer("3"), to="postmaster")
    assert (club.moves, ann.unread()) == (0, [])
