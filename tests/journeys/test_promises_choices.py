"""No card is played that its owner did not choose, except by a rule that they were told of."""

from datetime import datetime, timedelta

import pytest

from ketchup_pbem.usecases.core import history
from tests.support.shortcuts import last_move

HANDS = ["3 4 4 7 7 6 5", "5 6 7 6 5 7 4"]
TWO_THREES_EACH = ["3 3 5 7 7", "3 3 7 4 4"]


@pytest.fixture
def pair(club):
    return club.start("ann", "bob", hands=HANDS)


def time_left(club):
    return datetime.fromisoformat(club.show()["deadline_at"]) - club.now


def test_no_card_is_played_in_a_game_that_was_cancelled(club, pair):
    ann, _ = pair
    turn = ann.last
    club.run("cancel", 1)
    ann.reply("3", to=turn)
    assert (club.moves, club.show()["status"]) == (0, "cancelled")


def test_a_queued_move_is_played_in_a_later_round_too_and_only_once(club, pair):
    ann, bob = pair
    ann.reply("3")
    bob.reply("5")
    bob.reply("next 6")
    ann.reply("4")
    assert club.moves == 4 and last_move(club, "Bob") == "6"
    ann.reply("7")
    assert club.moves == 5 and "6" in bob.last.moves


def test_next_in_reply_to_a_mail_from_before_the_last_move_queues_nothing(club, pair):
    ann, bob = pair
    first = bob.last
    ann.reply("3")
    bob.reply("5")
    assert bob.reply("next 6", to=first).kind == "refusal"
    ann.reply("4")
    assert club.moves == 3


def test_a_move_can_be_queued_from_the_mail_of_another_game(club, pair):
    ann, bob = pair
    ann.reply("3")
    bob.reply("5")
    turn = ann.last
    club.start("cy", "bob")
    bob.reply("game 1: next 6")
    ann.reply("4", to=turn)
    assert club.show(1)["moves"] == 4


def test_a_queued_move_that_arrives_after_it_was_taken_back_is_not_played(club, pair):
    ann, bob = pair
    delayed = bob.last.answer("next 5", date=club.now)
    club.wait("1h")
    bob.reply("next off")
    bob.send(delayed)
    ann.reply("3")
    assert club.moves == 1


def test_an_order_for_all_games_that_arrives_after_it_was_ended_plays_in_no_new_game(club):
    _, bob = club.start("ann", "bob")
    delayed = bob.last.answer("auto take all", date=club.now)
    club.wait("1h")
    bob.reply("auto off all")
    bob.send(delayed)
    cy, _ = club.start("cy", "bob", hands=TWO_THREES_EACH)
    cy.reply("3 3")
    assert (club.moves, bob.last.kind) == (1, "turn")


@pytest.mark.parametrize(("answered", "moves"), [("before", 1), ("after", 2)])
def test_only_an_order_given_after_an_undo_makes_the_move_that_was_taken_back(club, answered, moves):
    ann, bob = club.start("ann", "bob", hands=TWO_THREES_EACH)
    ann.reply("3 3")
    before = bob.last
    bob.reply("7")
    bob.reply("undo")
    ann.tap("yes")
    assert club.moves == 1
    bob.reply("auto take", to=before if answered == "before" else bob.last)
    assert club.moves == moves


def test_a_queued_move_is_the_one_that_undo_takes_back(club, pair):
    ann, bob = pair
    bob.reply("next 5")
    ann.reply("3")
    bob.reply("undo")
    ann.reply("yes")
    assert (club.moves, bob.last.hand) == (1, "5 6 7")


def test_even_in_a_quick_game_no_undo_takes_back_what_another_person_chose(club):
    ann, bob = club.start("ann", "bob", hands=HANDS, options=["--quick"])
    first = ann.last
    ann.reply("auto off")
    ann.reply("3", to=first)
    bob.reply("5")
    assert ann.reply("undo").kind == "refusal" and bob.unread() == [] and club.moves == 2


def test_nothing_is_taken_back_while_the_game_is_paused(club):
    ann = club.start("ann", "bot", hands=HANDS)
    turn = ann.reply("3")
    club.run("pause", 1)
    assert ann.reply("undo", to=turn).kind == "refusal" and club.moves == 2


def test_after_an_undo_the_asker_has_the_whole_time_and_not_the_rest_of_anothers(club, pair):
    ann, bob = pair
    status = ann.reply("3")
    club.tick("2d")
    ann.reply("undo", to=status)
    bob.tap("yes")
    assert (club.moves, time_left(club)) == (0, timedelta(days=3))


def test_the_last_warning_plays_no_card_and_the_deadline_does(club, pair):
    ann, _ = pair
    club.tick("1d")
    club.tick("41h")
    club.tick("419m")
    assert (ann.kinds(), club.moves) == (["reminder", "reminder"], 0)
    club.tick("1m")
    assert club.moves == 1


def test_a_move_at_the_deadline_is_told_even_to_someone_who_wants_only_their_turns(club, pair):
    ann, _ = pair
    ann.reply("mail turns")
    club.tick("1d")
    ann.unread()
    club.tick("2d")
    assert club.moves == 1 and len(ann.unread()) == 1


def test_a_move_that_was_made_for_the_reader_is_news_that_no_letter_may_cut(club):
    ann, bob = club.start("ann", "bob", hands=TWO_THREES_EACH)
    bob.reply("auto take")
    ann.reply("3 3")
    club.tick("1d")
    club.tick("2d")
    with club.office.look() as look:
        match = look.peek(1)
        moves = history.standing_moves(history.events(look, match))[:3]
        anns, bobs = ([line.vital for line in history.lines(look, match, moves, one)] for _, one in match.people())
    assert (anns, bobs) == ([False, False, True], [False, True, False])
