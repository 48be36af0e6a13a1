"""`hint`, `review` and `stats`."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from ketchup_pbem import bots, engine
from ketchup_pbem.bots import fortune
from ketchup_pbem.usecases.games import advice
from tests.support.shortcuts import said, start_cup

HANDS = ["3 3 3 7 7", "4 6 7 4 4"]


@pytest.mark.both_databases
def test_a_hint_names_a_move_and_a_reason_and_its_button_plays_it(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    hint = ann.reply("hint")
    assert "3 3" not in " ".join(hint.text.split())[:160], "a lock screen shows about that much"
    assert hint.kind == "hint" and "would play 3 3 3" in hint.text and "Collect when you can." in said(hint)
    assert re.search(r"chance of winning is then \d+%", hint.text)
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


def play_out(club, person, choose):
    """To the end of the club's latest game."""
    while person.last.kind == "turn":
        with club.office.look() as look:
            match = look.peek(club.game)
        person.reply(" ".join(map(str, choose(match.view(match.awaited)))))


def badly(view):
    return view.hand


def well(view):
    return advice.ranked(bots.chances(view))[0]


def test_a_bad_game_gets_a_verdict_a_chart_and_three_moves_each_with_a_better_one(club):
    ann = club.start("ann", "bot", options=["--seed", 3])
    assert ann.reply("review").kind == "refusal"
    ann.reply("status")
    play_out(club, ann, badly)
    review = ann.tap("review")
    found = re.findall(
        r"Move (\d+): from (\d+)% to (\d+)%.*? played ([\d ]+)\. The better move was ([\d ]+)\.", said(review)
    )
    moves = [event for event in club.json("log", 1) if event["kind"] == "move"]
    assert review.kind == "review" and "gave much away" in review.text.split("▁")[0] and len(found) == 3
    assert re.search(r"(?m)^[▁-█]+\[[▁-█]\][▁-█]*$", review.text) and 'data-part="chart"' in review.html
    assert "Rule of thumb:" in review.text
    for number, before, after, played, better in found:
        move = moves[int(number) - 1]
        assert (move["name"], move["cards"]) == ("Ann", list(map(int, played.split())))
        assert better != played and int(before) > int(after)
    club.start("ann", "bot")
    assert found[0][4] in said(ann.write("review")) and ann.last.game == "1"


def test_a_good_game_has_no_slips_and_stats_see_the_progress(club):
    ann = club.start("ann", "bot", options=["--seed", 3])
    play_out(club, ann, badly)
    assert "In a close game" in ann.reply("stats").text
    club.start("ann", "bot", options=["--seed", 4])
    play_out(club, ann, well)
    review = ann.tap("review").text
    assert "you played well" in review and "No single move" in review and "better move" not in review
    assert "You are getting better. In a close game, your moves now give away about 0%" in said(ann.reply("stats"))


def test_no_lock_is_held_while_the_luck_is_worked_out(club, monkeypatch):
    ann, _ = club.start("ann", "bob", hands=HANDS, options=["--first-to", 3])
    ann.reply("3 3 3")
    cy, _ = club.start("cy", "dee", hands=HANDS)
    by_turn = fortune.luck_by_turn

    def meanwhile(*arguments):
        with ThreadPoolExecutor() as pool:
            pool.submit(club.receive, cy.last.answer("3")).result(timeout=20)
        return by_turn(*arguments)

    monkeypatch.setattr(fortune, "luck_by_turn", meanwhile)
    assert ann.reply("review").kind == "review" and club.moves == 1


def test_a_review_that_was_asked_for_outlasts_a_crash_and_its_luck_is_worked_out_once(club, monkeypatch):
    ann, bob = club.start("ann", "bob", hands=HANDS, options=["--first-to", 3])
    ann.reply("3 3 3")
    club.receive(ann.last.answer("review"))
    club.tick()
    assert ann.kinds() == ["review"]
    monkeypatch.delattr(fortune, "luck_by_turn")
    assert bob.reply("review").kind == "review"


def test_moves_after_a_rival_has_resigned_are_judged_without_that_rival(club):
    people = club.start("ann", "bob", "cy", options=["--seed", 3])
    while (shown := club.show())["status"] == "playing":
        mover = people[shown["to_move"] - 1]
        with club.office.look() as look:
            view = (match := look.peek(1)).view(match.awaited)
        cards = view.hand[:1] if mover is people[2] else well(view)
        mover.reply("resign" if shown["moves"] == 24 else " ".join(map(str, cards)), to=mover.turn)
    review = people[1].reply("review").text
    assert "you played well" in review and "better move" not in review
    assert "to 0%" not in people[0].reply("review").text


def test_the_even_bot_is_offered_after_two_losses_and_says_that_it_adapts(club):
    offers = []
    for seed in (3, 5):
        ann = club.start("ann", "bot:hard", options=["--seed", seed])
        play_out(club, ann, badly)
        offers.append("new bot:even" in ann.last.buttons)
    assert offers == [False, True] and "adapts its play" in ann.tap("new bot:even").text


@pytest.mark.parametrize(
    ("rows", "hand", "better", "worse", "lesson"),
    [
        ((2, 0, 0, 0, 0), (3, 5, 7), (3,), (5,), ("collect", 3)),
        ((0, 0, 3, 0, 0), (5, 6, 7), (6,), (5,), ("open", 5)),
        ((0, 0, 0, 0, 0), (6, 7, 7), (6,), (7,), ("pair", None)),
        ((0, 0, 0, 0, 0), (5, 6, 7), (6, 7), (6,), ("extra", None)),
        ((0, 0, 0, 0, 0), (5, 6, 7), (6,), (7,), None),
    ],
)
def test_the_rule_of_thumb_that_tells_two_moves_apart(rows, hand, better, worse, lesson):
    view = replace(engine.view(engine.deal(engine.DECK, 2), 0), rows=rows, hand=hand)
    assert advice.lesson(view, better, worse) == lesson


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
