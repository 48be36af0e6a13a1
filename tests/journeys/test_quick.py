"""Quick games, and standing orders for all of a player's games."""

import re
from collections import Counter

QUICK = "safe moves are made for everyone"
RISKY = ["3 3 3", "3 3 3"]


def said(mail):
    return " ".join(mail.text.split())


def play_out(club, game):
    """Answer each turn mail with its first choice."""
    while (shown := club.show(game))["to_move"]:
        mover = club.person(shown["seats"][shown["to_move"] - 1]["address"])
        mover.tap(mover.last.moves[0])


def orders(club, game):
    with club.office.look() as look:
        return [seat.order for seat in look.peek(game).seats]


def test_a_quick_game_sends_a_first_mail_turns_and_a_result_and_they_tell_every_move(club):
    people = club.start("ann", "bob", "cy", "dee", options=["--quick", "--seed", 1])
    assert club.show()["quick"] and club.moves > 0
    play_out(club, 1)
    moves = [" ".join(map(str, event["cards"])) for event in club.json("log", 1) if event["kind"] == "move"]
    assert club.show()["status"] == "finished" and sum(len(one.mails) for one in people) < len(moves)
    for one in people:
        assert QUICK in said(one.mails[0]) and "“auto off”" in said(one.mails[0])
        assert [mail.kind for mail in one.mails[1:]] == ["turn"] * (len(one.mails) - 2) + ["result"]
        told = [cards for mail in one.mails for cards in re.findall(r"(?m)^• .* played (\d(?: \d)*)", mail.text)]
        assert not Counter(moves) - Counter(told)


def test_a_game_that_ends_before_its_first_mail_still_says_why(club):
    for one in club.start("ann", "bob", hands=["3 3 3", "4 5 6"], options=["--quick", "--first-to", 3]):
        assert [mail.kind for mail in one.mails] == ["result"] and QUICK in said(one.last)


def test_auto_off_ends_it_for_one_player_and_brings_no_status_mails(club):
    ann, bob = club.start("ann", "bob", options=["--quick", "--seed", 2])
    ann.reply("auto off")
    bob.reply("auto off")
    mover, other = (ann, bob) if club.show()["to_move"] == 1 else (bob, ann)
    move, before = mover.last.moves[0], club.moves
    assert mover.reply(move) is None and club.moves == before + 1
    other.reply(other.last.moves[0])
    assert f"You played {move}" in mover.last.text


def test_an_invitee_can_turn_it_off_before_the_deal(club):
    ann, bob = club.start("ann", "bob", options=["--quick", "--invite"])
    assert ann.reply("yes\nauto off").kind != "refusal"
    bob.reply("yes")
    assert QUICK in said(bob.last) and QUICK not in said(ann.last)
    assert set(orders(club, 1)) == {None, "safe"}


def test_a_substitute_is_told_too(club):
    ann, _ = club.start("ann", "bob", options=["--quick", "--seed", 1])
    ann.reply("auto off")
    club.run("replace", 1, 1, "cy@players.test")
    assert QUICK in said(club.person("cy").mails[0]) and orders(club, 1) == ["safe", "safe"]
