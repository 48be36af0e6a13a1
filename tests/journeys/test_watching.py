"""Spectators."""

import re
from contextlib import closing
from random import Random

import pytest

from ketchup_pbem import engine
from tests.support.club import Club
from tests.support.seasons import finish, members, move


@pytest.mark.both_databases
def test_a_spectator_follows_a_game_to_its_end_without_hands_or_talk(club):
    _, _, cy = members(club, 3)
    ann, bob = club.start("ann", "bob", options=["--first-to", 7])
    assert cy.reply("watch 1").kind == "watch" and cy.last.game == "1"
    ann.reply(f"{ann.last.moves[0]}\nsay our secret")
    assert "Cy is watching" in bob.last.text and "spectators off" in bob.last.text
    assert cy.reply(bob.last.moves[0]).kind == "refusal" and club.moves == 1
    finish(club, 1)
    watched = [mail for mail in cy.mails if mail.kind == "watch"]
    assert len(watched) == 1 + club.moves
    assert not any("Your hand" in mail.text or "secret" in mail.text or mail.moves for mail in watched)


def test_one_no_at_the_table_keeps_spectators_out_and_sends_them_away(small_club):
    _, _, cy = members(small_club, 3)
    _, bob = small_club.start("ann", "bob")
    cy.reply("watch 1")
    bob.reply("spectators off")
    move(small_club, 1)
    assert cy.kinds() == ["notice"] and cy.reply("watch 1").kind == "refusal"
    bob.reply("spectators on")
    assert cy.reply("watch 1").kind == "watch"


def test_without_status_mails_a_spectator_hears_once_a_round_until_they_stop(small_club):
    _, _, cy = members(small_club, 3)
    small_club.start("ann", "bob")
    cy.reply("mail turns")
    cy.reply("watch 1")
    for _ in range(4):
        move(small_club, 1)
    assert cy.kinds() == ["watch"] * 2
    cy.tap("unwatch 1")
    move(small_club, 1)
    move(small_club, 1)
    assert cy.kinds() == []


@pytest.mark.parametrize("typed", ["watch 1", "watch 2", "watch 99999999999", "watch"])
def test_only_another_running_game_can_be_watched(small_club, typed):
    ann, _ = small_club.start("ann", "bob")
    assert ann.reply(typed).kind == "refusal"


def test_a_forgotten_spectator_leaves_no_name_and_gets_no_mail(small_club):
    _, _, cy = members(small_club, 3)
    small_club.start("ann", "bob")
    cy.reply("watch 1")
    small_club.run("players", "forget", "Cy", "--yes")
    move(small_club, 1)
    assert "Cy" not in small_club.run("log", 1) and cy.kinds() == []


def twin_decks(rng, players, turns):
    """Two decks that allow the same moves and differ in the cards that were not played, and those moves."""
    deck = list(engine.shuffled(rng))
    piles = [list(range(seat, len(deck), players)) for seat in range(players)]
    hands, moves = [[pile.pop() for _ in range(3)] for pile in piles], []
    for turn in range(turns):
        hand, pile = hands[turn % players], piles[turn % players]
        played = rng.sample(hand, rng.randint(1, 3))
        hand[:] = [place for place in hand if place not in played] + [pile.pop() for _ in played]
        moves.append(" ".join(str(deck[place]) for place in played))
    hidden, twin = [place for places in hands + piles for place in places], list(deck)
    for place, other in zip(hidden, rng.sample(hidden, len(hidden)), strict=True):
        twin[place] = deck[other]
    return deck, twin, moves


def play_watched(folder, deck, players, moves):
    """All the text that a spectator gets, and all that the first player gets, with the random tokens taken out."""
    folder.mkdir()
    (folder / "deck").write_text(" ".join(map(str, deck)))
    with closing(Club(folder)) as club:
        (spectator,) = members(club, 1)
        people = club.start(*(f"p{'abcde'[seat]}" for seat in range(players)), options=["--deck", folder / "deck"])
        for turn, cards in enumerate(moves):
            if turn % 4 == 0:
                spectator.reply("watch 1")
            people[turn % players].reply(cards)
        spectator.reply("status 1")
        spectator.reply("history 1")
        club.run("cancel", 1)
    return [
        [
            re.sub(mail.token, "", f"{mail.message['Subject']} {mail.message['From']} {mail.text} {mail.html}")
            for mail in one.mails
        ]
        for one in (spectator, people[0])
    ]


@pytest.mark.parametrize("seed", range(4))
def test_nothing_that_a_spectator_gets_depends_on_a_hidden_card(tmp_path, seed):
    players = 2 + seed % 4
    deck, twin, moves = twin_decks(Random(seed), players, turns=8)
    seen, dealt = play_watched(tmp_path / "one", deck, players, moves)
    twin_seen, twin_dealt = play_watched(tmp_path / "twin", twin, players, moves)
    assert len(seen) > len(moves) and seen == twin_seen
    assert dealt != twin_dealt, "the comparison must be able to fail"
