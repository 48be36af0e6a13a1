"""No accepted move and no owed mail is ever lost, and none is handled or sent twice."""

from datetime import datetime, timedelta
from unittest import mock

import pytest
from sqlalchemy.exc import OperationalError

from ketchup_pbem.handler import receiving
from tests.support.moody import moody_relay

HANDS = ["3 4 4 7 7 6 5", "5 6 7 6 5 7 4"]


@pytest.fixture
def pair(club):
    return club.start("ann", "bob", hands=HANDS)


def database_fault(sqlstate):
    return OperationalError("", None, mock.Mock(sqlstate=sqlstate))


def park(club, person, typed):
    """Have the reply crash the handler, and return its number."""
    with mock.patch.object(receiving, "screen", side_effect=KeyError):
        assert person.reply(typed) is None
    return max(message["id"] for message in club.json("inbox") if message["state"] == "parked")


@pytest.mark.parametrize("sqlstate", ["40P01", "08006"], ids=["deadlock", "lost connection"])
def test_a_move_that_the_database_keeps_failing_on_is_not_acknowledged(club, pair, sqlstate):
    message = pair[0].last.answer("3")
    with mock.patch.object(receiving, "screen", side_effect=database_fault(sqlstate)), pytest.raises(OperationalError):
        club.receive(message)
    club.deliver(message)
    assert club.moves == 1


def test_a_move_that_meets_one_deadlock_is_played(club, pair):
    ann, bob = pair
    screen, faults = receiving.screen, [database_fault("40P01")]

    def deadlocked_once(*arguments):
        outcome = screen(*arguments)
        if faults:
            raise faults.pop()
        return outcome

    with mock.patch.object(receiving, "screen", deadlocked_once):
        ann.reply("3")
    assert (faults, club.moves, bob.kinds()) == ([], 1, ["turn"])


def test_a_parked_move_holds_the_deadline_of_its_own_game_only(club, pair):
    cy, _ = club.start("cy", "dee", hands=HANDS)
    park(club, cy, "3")
    club.tick("1d")
    club.tick("2d")
    assert (club.show(1)["moves"], club.show(2)["moves"]) == (1, 0)


def test_the_host_retries_only_the_message_named_and_only_once(club, pair):
    cy, _ = club.start("cy", "dee", hands=HANDS)
    anns, _ = park(club, pair[0], "3"), park(club, cy, "3")
    club.run("inbox", "retry", anns)
    assert (club.show(1)["moves"], club.show(2)["moves"]) == (1, 0)
    assert club.invoke("inbox", "retry", anns).exit_code != 0


def test_a_parked_move_that_the_host_drops_is_never_played_and_frees_the_deadline(club, pair):
    club.run("inbox", "drop", park(club, pair[0], "3"))
    club.run("inbox", "retry")
    club.tick("1d")
    assert club.moves == 0
    club.tick("2d")
    assert club.moves == 1


def test_a_letter_that_has_arrived_is_not_sent_again(club):
    with moody_relay(club):
        ann, bob = club.start("ann", "bob")
        assert club.invoke("outbox", "retry", 1).exit_code != 0
        club.tick()
    assert ann.unread() == bob.unread() == []


def test_a_turn_mail_that_still_waits_is_not_sent_after_stop(club):
    ann, bob, _ = club.start("ann", "bob", "cy", hands=[*HANDS, "3 5 7"])
    first = bob.last
    club.receive(ann.last.answer("3", date=club.now))
    club.receive(first.answer("stop", date=club.now))
    club.tick()
    assert club.moves == 2 and "turn" not in bob.kinds()


def test_the_clock_starts_when_a_player_is_back_whose_turn_mail_never_left(club):
    ann = club.start("ann", "bot", hands=HANDS)
    first = ann.last
    club.receive(first.answer("3", date=club.now))
    club.deliver(first.answer("stop", date=club.now))
    club.wait("1d")
    ann.reply("back", to=first)
    club.wait("1d")
    assert datetime.fromisoformat(club.show()["deadline_at"]) - club.now == timedelta(days=2)


def test_whoever_asked_for_an_undo_hears_that_it_has_lapsed_even_with_less_mail(club):
    ann, bob, _ = club.start("ann", "bob", "cy", hands=[*HANDS, "3 5 7"])
    status, turn = ann.reply("3"), bob.last
    ann.reply("mail turns", to=status)
    ann.reply("undo", to=status)
    bob.reply("5", to=turn)
    assert club.moves == 2 and len(ann.unread()) == 1
