"""Quick games, and standing orders for all of a player's games."""

import re
from datetime import timedelta

import pytest

from tests.support.shortcuts import played_for_reader, said

QUICK = "we make the routine moves for everyone"
TAKES = ["3 3 3", "3 3 3"]


def play_out(club, game):
    """Answer each turn mail with its first choice."""
    while (shown := club.show(game))["to_move"]:
        mover = club.person(shown["seats"][shown["to_move"] - 1]["address"])
        mover.tap(mover.last.moves[0])


def orders(club, game):
    with club.office.look() as look:
        return [seat.order for seat in look.peek(game).seats]


@pytest.mark.both_databases
def test_in_a_quick_game_people_collect_their_own_sets_in_few_mails(club):
    people = club.start("ann", "bob", "cy", "dee", options=["--quick", "--seed", 1])
    assert club.show()["quick"] and club.moves == 0
    play_out(club, 1)
    assert club.show()["status"] == "finished" and sum(len(one.mails) for one in people) <= 40
    for seat, one in enumerate(people):
        assert QUICK in said(one.mails[0]) and "“auto off”" in said(one.mails[0])
        assert [mail.kind for mail in one.mails[1:]] == ["turn"] * (len(one.mails) - 2) + ["result"]
        asked = sum(mail.kind == "turn" for mail in one.mails)
        assert asked + sum(map(played_for_reader, one.mails)) == len(range(seat, club.moves, 4))
        own_sets = [int(points) for mail in one.mails for points in re.findall(r"★ You collected (\d+)", mail.text)]
        assert sum(own_sets) == club.show()["seats"][seat]["score"]


def test_a_game_that_ends_before_a_players_first_turn_has_still_told_them_the_terms(club):
    ann, bob = club.start("ann", "bob", hands=["3 3 3", "4 5 6"], options=["--quick", "--first-to", 3])
    ann.reply("3 3 3")
    assert [mail.kind for mail in bob.mails] == ["status", "result"] and QUICK in said(bob.mails[0])


def test_auto_off_ends_it_for_one_player_and_brings_no_status_mails(club):
    ann, bob = club.start("ann", "bob", options=["--quick", "--seed", 2])
    ann.reply("auto off")
    bob.reply("auto off")
    mover, other = (ann, bob) if club.show()["to_move"] == 1 else (bob, ann)
    move, before = mover.turn.moves[0], club.moves
    assert mover.reply(move) is None and club.moves == before + 1
    other.reply(other.last.moves[0])
    assert mover.last.kind == "turn" and "We played" not in mover.last.text and club.moves == before + 2


def test_quick_by_mail_is_said_in_the_confirmation_and_the_invitation_and_a_rematch_keeps_it(club):
    ann, bob = club.start("ann", "bob")
    assert "routine moves made for everyone" in said(ann.write("new bob@players.test quick"))
    ann.reply("yes")
    assert bob.last.kind == "invitation" and QUICK in said(bob.last)
    bob.reply("yes")
    assert club.show(2)["quick"] and not club.show(1)["quick"] and QUICK in said(ann.last)
    play_out(club, 2)
    ann.reply("rematch")
    assert club.show(3)["quick"] and QUICK in said(bob.last)


def test_an_invitee_can_turn_it_off_before_the_deal(club):
    ann, bob = club.start("ann", "bob", options=["--quick", "--invite"])
    assert ann.reply("yes\nauto off").kind != "refusal"
    bob.reply("yes")
    assert QUICK in said(bob.last) and QUICK not in said(ann.last)
    assert set(orders(club, 1)) == {None, "routine"}


def test_a_substitute_is_told_too(club):
    ann, _ = club.start("ann", "bob", options=["--quick", "--seed", 1])
    ann.reply("auto off")
    club.run("replace", 1, 1, "cy@players.test")
    assert QUICK in said(club.person("cy").mails[0]) and orders(club, 1) == ["routine", "routine"]


def test_an_order_for_all_games_holds_in_present_and_future_ones_and_each_first_mail_says_so(club):
    ann, bob = club.start("ann", "bob", hands=["3 3 4", "5 6 7"])
    club.start("bob", "ann", hands=["3 3 4", "5 6 7"])
    ann.reply("auto take all", to=ann.write("help"))
    assert (orders(club, 1), orders(club, 2)) == (["take", None], [None, "take"])
    club.start("ann", "bob", hands=TAKES)
    assert club.moves == 1 and "“auto off all”" in said(ann.last) and "auto off all" not in said(bob.last)
    ann.reply("auto off all")
    club.start("ann", "bob", hands=TAKES)
    assert club.moves == 0 and {order for game in range(1, 5) for order in orders(club, game)} == {None}


def test_of_two_orders_the_one_written_later_stands(club):
    ann, _ = club.start("ann", "bob", hands=["3 3 4", "5 6 7"])
    first = ann.last
    club.start("bob", "ann", hands=["3 3 4", "5 6 7"])
    club.wait("1h")
    ann.reply("auto off", to=first)
    ann.reply("auto take all", to=first, date=club.now - timedelta(minutes=5))
    assert (orders(club, 1), orders(club, 2)) == ([None, None], [None, "take"])


@pytest.mark.both_databases
def test_a_restore_turns_every_order_off_and_says_how_to_go_on(club):
    ann, _ = club.start("ann", "bob", options=["--quick", "--seed", 1])
    ann.reply("auto safe all")
    club.run("restore", "--in-place", "--yes")
    assert orders(club, 1) == [None, None] and "routine moves made again" in said(ann.last) and club.show()["quick"]
    club.start("ann", "bob", hands=TAKES)
    assert club.moves == 0
