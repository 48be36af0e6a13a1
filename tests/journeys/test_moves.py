"""Playing by reply, and every way in which a move is refused."""

import pytest

from ketchup_pbem import engine
from tests.support.club import compose, deck_for

pytestmark = pytest.mark.both_databases

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]


@pytest.mark.parametrize("players", [2, 5])
def test_a_whole_game_agrees_with_the_engine_in_every_mail(club, players):
    hands = ["3 4 5"] * players
    people = club.start(*["ann", "bob", "cy", "dee", "eve"][:players], hands=hands)
    position = engine.deal(deck_for(hands), players)
    while (seat := position.to_move) is not None:
        for number, person in enumerate(people):
            assert person.last.kind == ("turn" if number == seat else "status")
            assert person.last.hand == " ".join(map(str, position.hands[number]))
        moves = sorted(people[seat].last.moves, key=lambda move: (len(move), move))
        assert moves == [" ".join(map(str, cards)) for cards in engine.legal_moves(position)]
        move = moves[-1 - len(position.turns) % 2 % len(moves)]
        (people[seat].tap if len(position.turns) % 3 else people[seat].reply)(move)
        position = engine.play(position, seat, tuple(map(int, move.split())))
    shown = club.show()
    assert [seat["score"] for seat in shown["seats"]] == list(position.scores)
    assert (shown["status"], shown["winners"]) == ("finished", [seat + 1 for seat in position.winners])
    assert all(one.last.kind == "result" and len(one.mails) == len(position.turns) + 1 for one in people)
    logged = [event["cards"] for event in club.json("log", club.game)]
    assert engine.replay(deck_for(hands), players, logged) == position


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("7", "We read “7”, but that is not in your hand"),
        ("3 3 5 5", "too many cards"),
        ("3\n5", "Play 3 5?"),
        ("I have 3 kids and 5 cats", "We read “I have 3 kids and 5 cats”"),
        ("", "nothing of yours"),
    ],
)
def test_a_refusal_says_why_and_can_itself_be_answered(club, typed, words):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    refusal = ann.reply(typed)
    assert (refusal.kind, refusal.hand, club.moves, bob.unread()) == ("refusal", "3 3 5", 0, [])
    assert words in refusal.text
    assert sorted(refusal.moves) == sorted(ann.mails[0].moves)
    assert ann.reply("3").kind == "status"


def test_a_near_miss_is_offered_as_the_first_button(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    refusal = ann.reply("paly 3 5")
    assert "Play 3 5?" in refusal.text
    assert (refusal.moves[0], club.moves) == ("3 5", 0)


def test_a_move_out_of_turn_is_refused(club):
    _, bob = club.start("ann", "bob", hands=HANDS)
    refusal = bob.reply("4")
    assert "not your turn" in refusal.text
    assert (refusal.hand, refusal.moves) == ("4 6 7", [])


def test_a_reply_to_an_older_mail_plays_nothing(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    turn, status = ann.last, ann.reply("3")
    bob.reply("4")
    for old in (turn, status):
        assert "earlier turn" in ann.reply("5", to=old).text
    assert club.moves == 2


def test_a_second_tap_is_told_that_the_move_was_played(club):
    ann = club.start("ann", "bot", hands=HANDS)
    turn = ann.last
    ann.tap("3")
    assert "played already" in ann.tap("3", on=turn).text
    assert club.moves == 2


def test_a_move_after_the_end_is_told_so(club):
    ann, bob = club.start("ann", "bob", hands=["3 3 3", "4 4 4"], options=["--first-to", 3])
    assert "House rule" in ann.last.text
    assert "You won" in ann.reply("3 3 3").text
    refusal = bob.reply("4")
    assert refusal.kind == "refusal" and "this game is over" in refusal.text


def test_all_commands_and_the_bots_moves_make_one_answer(club):
    ann = club.start("ann", "bot", "bot:hard", "bot:easy", hands=[*HANDS, "5 5 5", "6 6 6"])
    answer = ann.reply("help\n3\nname Annie\nhistory")
    assert (answer.kind, club.moves) == ("turn", 4)
    for words in ("What you can write", "Your turn, Annie", "The story so far", "Hard Bot played", "Easy Bot played"):
        assert words in answer.text


@pytest.mark.parametrize(
    ("topic", "kind", "words"),
    [
        ("status", "status", "It is Ann’s turn"),
        ("history", "history", "It is Ann’s turn"),
        ("games", "games", "Game 1 with Ann: waiting for Ann"),
        ("rules", "rules", "How the game goes"),
        ("help", "help", "away 5d"),
        ("ratings", "ratings", "Ann: no rated game yet"),
    ],
)
def test_questions_are_answered_out_of_turn(club, topic, kind, words):
    _, bob = club.start("ann", "bob")
    answer = bob.reply(topic)
    assert answer.kind == kind and words in answer.text


@pytest.mark.parametrize("with_id", [True, False])
def test_a_message_delivered_twice_is_handled_and_answered_once(club, with_id):
    ann = club.start("ann", "bot", hands=HANDS)
    message = ann.last.answer("3")
    if not with_id:
        del message["Message-ID"]
    assert ann.send(message).kind == "turn"
    club.tick("31d")  # Its text is erased by now.
    assert ann.send(b"Received: by another path\n" + message.as_bytes().replace(b"\r\n", b"\n")) is None
    assert club.moves == 2


@pytest.mark.parametrize("carrier", ["envelope", "In-Reply-To", "References", "body", "button"])
def test_the_token_works_wherever_it_survives(club, carrier):
    club.configure(service={"plus_addressing": carrier == "envelope"})
    ann, _ = club.start("ann", "bob", hands=HANDS)
    turn = ann.last
    message = compose(ann.address, "ketchup@game.test", "Re: our game", "3")
    if carrier == "In-Reply-To":
        message[carrier] = turn.id
    elif carrier == "References":
        message[carrier] = f"{turn.message['References']} <rewritten@relay.test>"
    elif carrier == "body":
        message.set_content(f"3\n\n{turn.text}")
    elif carrier == "button":
        message = compose(ann.address, *turn.buttons["3"])
    club.deliver(message, to=turn.reply_to.upper())
    assert club.moves == 1


def test_the_recipients_token_outranks_the_quoted_one(club):
    ann = club.start("ann", "bot", hands=HANDS)
    old, new = ann.last, ann.reply("3")
    message = new.answer("5")
    message.replace_header("To", old.reply_to)
    assert "earlier turn" in ann.send(message).text


def test_the_first_mail_says_whether_the_host_set_the_deck(club):
    shuffled, _ = club.start("ann", "bob")
    seeded, _ = club.start("cy", "dee", options=["--seed", 10**30])
    assert "host set this game’s deck" in seeded.last.text and "host set this game’s deck" not in shuffled.last.text
    for words in ("Hosted by Hal", "How the game goes"):
        assert words in shuffled.last.text and words in shuffled.last.html
    assert "then send" in shuffled.last.html
    assert "How the game goes" not in shuffled.reply("status").text
