"""`hint`, `review` and `stats`."""

import re

import pytest

from tests.support.shortcuts import said, start_cup

HANDS = ["3 3 3 7 7", "4 6 7 4 4"]


@pytest.mark.both_databases
def test_a_hint_names_a_move_and_a_reason_and_its_button_plays_it(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    hint = ann.reply("hint")
    assert "3 3" not in " ".join(hint.text.split())[:160], "a lock screen shows about that much"
    assert hint.kind == "hint" and "would play 3 3 3" in hint.text and "collects 3 points, and no move" in said(hint)
    assert club.moves == 0 and bob.unread() == []
    ann.tap("3 3 3")
    assert club.moves == 1


def test_the_table_reads_of_a_hint_once_a_turn_and_never_what_it_was(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    ann.reply("hint")
    ann.reply("hint\nhint")
    ann.reply("3")
    assert bob.last.text.count("Ann took a hint") == 1 and "3 3 3" not in bob.last.text + club.run("log", 1, "--json")
    bob.reply("7")
    ann.reply("hint")
    assert club.run("log", 1).count("took a hint") == 2


def test_there_is_no_hint_out_of_turn_without_a_token_or_in_a_tournament(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    answers = [bob.reply("hint"), ann.write("hint")]
    ann = start_cup(club, "cy", "dee")
    answers.append(ann.reply("hint"))
    assert [(answer.kind, "would play" in answer.text) for answer in answers] == [("refusal", False)] * 3
    assert "hint" not in club.run("log", 1) + club.run("log", 2) and "hint" not in ann.last.buttons


def test_a_hint_is_not_shown_for_a_turn_that_an_order_has_just_played(club):
    ann = club.start("ann", "bot", hands=HANDS)
    assert "would play" not in ann.reply("hint\nauto take").text and club.moves >= 2


def test_a_review_names_the_three_costliest_moves_each_with_a_better_one(club):
    ann = club.start("ann", "bot", options=["--seed", 3])
    assert ann.reply("review").kind == "refusal"
    ann.reply("status")
    while ann.last.kind == "turn":
        ann.tap(max(ann.last.moves, key=len))
    review = ann.tap("review")
    found = re.findall(
        r"Move (\d+) cost about (\d+) .*? and played ([\d ]+)\. .*? better move was ([\d ]+)\.", said(review)
    )
    moves = [event for event in club.json("log", 1) if event["kind"] == "move"]
    costs = [int(cost) for _, cost, _, _ in found]
    assert review.kind == "review" and len(found) == 3 and costs == sorted(costs, reverse=True)
    for number, _, played, better in found:
        move = moves[int(number) - 1]
        assert (move["name"], move["cards"]) == ("Ann", list(map(int, played.split()))) and better != played
    club.start("ann", "bot")
    assert found[0][3] in said(ann.write("review")) and ann.last.game == "1"


def test_a_review_leaves_out_moves_that_the_player_did_not_choose(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    club.run("play", 1, 3)
    bob.reply("resign")
    assert "You chose no move yourself" in said(ann.reply("review"))


def test_stats_count_finished_games_and_need_no_token(club):
    ann, bob = club.start("ann", "bob", hands=HANDS, options=["--first-to", 3])
    assert "not finished a game" in ann.reply("stats").text
    ann.reply("3 3 3")
    club.start("ann", "bob", hands=HANDS)
    ann.reply("3 3 3")
    ann.reply("resign")
    club.start("ann", "bob", "bot:hard", hands=[*HANDS, "5 6 7"], options=["--first-to", 3])
    ann.reply("3 3 3")
    club.start("ann", "bob")
    stats = ann.write("stats")
    assert stats.kind == "stats" and "3 games, 2 wins." in said(stats)
    assert "average score is 3." in stats.text and "3 points, with 3 3 3 in game 1" in said(stats)
    assert "Bob · 2 · 0 · 1" in stats.text and "Hard Bot · 1 · 0 · 0" in stats.text
    assert "Hard Bot · 0 · 1 · 0" in bob.reply("stats").text and "best turn" not in bob.last.text
