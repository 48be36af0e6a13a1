"""We act when certain, ask when in doubt, accept the answer, and never give up on a person."""

import logging
import re

import pytest
from sqlmodel import select

from ketchup_pbem.store.tables import Alert

HANDS = ["3 4 4 5 5", "5 6 7"]
DOUBTFUL = "Zagrywam teraz 4 4"
WORDS = ["apple", "river", "window", "garden", "yellow", "morning", "bridge", "pencil", "winter", "coffee", "cloud"]


def alerts(club):
    with club.office.look() as look:
        return list(look.session.exec(select(Alert.text)))


def played(club, game=1):
    return [event["cards"] for event in club.json("log", game) if event["kind"] == "move"]


@pytest.mark.both_databases
def test_a_doubtful_move_is_asked_about_and_yes_plays_it_once(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    question = ann.reply(DOUBTFUL)
    assert (question.kind, question.hand, played(club), bob.unread()) == ("refusal", "3 4 4", [], [])
    assert "Play 4 4?" in question.text and question.moves[0] == "4 4"
    assert ann.reply("Yeah ok").kind == "status"
    bob.reply("5")
    assert ann.reply("yes", to=question).kind == "refusal" and played(club) == [[4, 4], [5]]


def test_no_plays_nothing_and_shows_the_choices(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    question = ann.reply(DOUBTFUL)
    assert ann.reply("no").moves
    assert ann.reply("yes", to=question).kind == "refusal" and played(club) == []


def test_another_move_in_answer_is_played_instead(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    ann.reply(DOUBTFUL)
    assert ann.reply("3").kind == "status" and played(club) == [[3]]


def test_the_question_dies_with_its_turn(club):
    ann = club.start("ann", "bot", hands=HANDS)
    turn, question = ann.last, ann.reply(DOUBTFUL)
    ann.reply("3", to=turn)
    assert ann.reply("yes", to=question).kind == "refusal" and club.moves == 2


def test_the_question_outlives_a_puzzled_reply(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    ann.reply(DOUBTFUL)
    assert "Play 4 4?" in ann.reply("What do you mean?").text
    ann.reply("yes")
    assert played(club) == [[4, 4]]


def test_nobody_is_asked_about_a_move_that_they_cannot_make(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    for person in (ann, bob):
        answer = person.reply("Zagrywam teraz 7")
        assert answer.kind == "refusal" and "Play 7?" not in answer.text


def test_a_doubtful_move_holds_back_the_order_beside_it(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    ann.reply(f"{DOUBTFUL}\nauto safe")
    assert club.moves == 0


def test_a_question_gives_an_hour_to_answer_once_a_turn(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.tick("1d")
    ann.reply(DOUBTFUL)
    club.tick("2870m")
    assert "14:00" in ann.reply(DOUBTFUL).text
    club.tick("69m")
    assert club.moves == 0
    ann.reply(DOUBTFUL)
    club.tick("1m")
    assert club.moves == 1


def test_a_resignation_in_doubt_waits_for_yes(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    assert ann.reply("resign\nThis is hopeless for somebody like me").kind == "refusal"
    assert club.show()["status"] == "playing"
    assert ann.tap("yes").kind == "result"


def test_a_confused_person_is_answered_ten_times_and_the_host_is_told(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    answers = [ann.reply(f"What about the {word}?") for word in WORDS]
    assert [answer is not None for answer in answers] == [True] * 10 + [False]
    assert ["We answer again" in answer.text for answer in answers[:10]] == [False] * 9 + [True]
    assert "Ann (wrote, not understood)" in club.run("games")
    assert ["10 mails in a row that were not understood" in text for text in alerts(club)] == [True]
    assert ann.reply("3").kind == "status" and "not understood" not in club.run("games")


@pytest.mark.parametrize(
    "text", ["Your request has the number {}.", "OK", "I am on holiday and will answer on my return."]
)
def test_a_program_that_repeats_itself_is_answered_three_times(club, text):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    assert sum(ann.reply(text.format(81920 + number)) is not None for number in range(6)) == 3
    assert ann.reply("Is anybody there?")


def test_a_named_game_is_played_from_any_newer_mail(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    club.wait("1m")
    club.start("ann", "bot")
    other = ann.last
    assert ann.reply("status 1").game == "1"
    assert ann.reply("game 1: 4 4", to=other).kind == "status"
    assert (played(club), played(club, 2)) == ([[4, 4]], [])
    club.wait("1m")
    bob.reply("5")
    assert "Play 3?" in ann.reply("game 1: 3", to=other).text and club.show(1)["moves"] == 2
    ann.reply("yes")
    assert played(club) == [[4, 4], [5], [3]]


@pytest.mark.parametrize("typed", ["status 2", "game 2: 3", "game 99: history", "game 2: say hello"])
def test_other_peoples_games_cannot_be_named(club, typed):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.start("cy", "dee", hands=["3 3 3", "7 7 7"])
    answer = ann.reply(typed)
    assert (answer.kind, answer.game, club.json("log", 2)) == ("refusal", "1", [])
    assert re.findall("Your hand: (.*)", answer.text) in ([], ["3 4 4"])


@pytest.mark.parametrize(("answer", "told"), [("no", "Ann declined"), (None, "Ann did not answer")])
def test_the_host_hears_what_became_of_their_invitation(club, answer, told):
    ann = club.start("ann", "bot", options=["--invite"])
    if answer:
        ann.reply(answer)
    for _ in range(2):
        club.tick("3d")
    assert alerts(club) == [f"game 1: {told} the invitation; it is cancelled"]


def test_a_crash_is_logged_with_its_game_and_every_frame_but_no_value(club, monkeypatch, caplog):
    def crash(*_):
        raise KeyError("3 4 4")

    ann, _ = club.start("ann", "bob", hands=HANDS)
    monkeypatch.setattr("ketchup_pbem.usecases.games.turns.make_move", crash)
    monkeypatch.setattr(logging.getLogger("ketchup_pbem"), "handlers", [caplog.handler])
    ann.reply("3")
    lines = [record.getMessage() for record in caplog.records if record.levelname == "ERROR"]
    assert all(line.startswith("in 1, game 1: ") and "3 4 4" not in line for line in lines)
    assert {"carry_out", "play", "crash", "KeyError"} <= {line.split()[-1] for line in lines}


def test_a_yes_to_a_settled_question_does_not_answer_an_invitation(club):
    ann, bob = club.start("ann", "bob", options=["--invite"])
    ann.reply("yes")
    question = bob.reply("leave me alone")
    bob.reply("no")
    assert bob.reply("yes", to=question).kind == "refusal" and club.show()["status"] == "inviting"


def test_a_guess_is_asked_in_its_own_mail_only_and_can_still_be_answered_there(club):
    ann, bob = club.start("ann", "bob")
    question = ann.reply("I would like to start another game against the computer")
    for person in (ann, bob):
        person.reply(person.mails[-1].moves[0] if person is bob else ann.mails[0].moves[0])
    assert "yes" not in ann.reply("hint").buttons
    ann.reply("yes")
    assert len(club.json("games")) == 1
    ann.reply("yes", to=question)
    assert len(club.json("games")) == 2
