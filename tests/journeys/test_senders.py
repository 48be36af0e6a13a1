"""Only the right person is heard, and no program is talked to."""

import pytest

from ketchup_pbem.model.commands import Play
from ketchup_pbem.usecases.player import acting
from tests.support.club import SERVICE, compose

HANDS = ["3 3 5", "4 6 7"]
WORK = "ann@work.test"


@pytest.mark.both_databases
def test_a_stranger_gets_no_answer(club):
    club.start("ann", "bob")
    assert club.person("zed").write("status\nnew bot") is None
    assert club.json("inbox")[-1]["outcome"] == "ignored: a stranger"


def test_a_known_player_without_a_token_plays_nothing_and_is_sent_the_game(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    answer = ann.write("3\nresign")
    assert (answer.kind, answer.hand, club.moves, club.show()["status"]) == ("refusal", "3 3 5", 0, "playing")
    assert ann.write("where were we?").kind == "turn"
    ann.reply("3")
    assert club.moves == 1


def test_with_several_games_they_are_sent_the_list(club):
    ann = club.start("ann", "bot", hands=HANDS)
    club.start("bob", "ann")
    answer = ann.write("hello")
    assert "Game 1 with Bot: your turn" in answer.text and "Game 2 with Bob: waiting for Bob" in answer.text
    assert ann.tap("3").game == "1"


def test_a_second_address_counts_from_yes_until_it_is_removed(club):
    ann = club.start("ann", "bot", hands=HANDS)
    turn = ann.last
    question = ann.reply("3", sender=WORK)
    assert (question.kind, club.moves, club.person(WORK).mails) == ("confirmation", 0, [])
    assert ann.reply("yes", to=turn, sender=WORK) is None, "the forwarded mail cannot vouch for its holder"
    assert "now counts as yours" in ann.tap("yes", on=question).text
    turn = ann.reply("3", to=turn, sender=WORK)
    assert (club.moves, club.person(WORK).mails) == (2, [])
    ann.reply(f"remove {WORK}")
    ann.reply("5", to=turn, sender=WORK)
    assert club.moves == 2


def test_someone_whose_mail_is_forwarded_can_say_yes_from_where_they_are(club):
    ann = club.start("ann", "bot", hands=HANDS)
    turn, question = ann.last, ann.reply("3", sender=WORK)
    assert ann.reply("stop", to=question, sender=WORK) is None
    assert "now counts as yours" in ann.reply("yes", to=question, sender=WORK).text
    ann.reply("3", to=turn, sender=WORK)
    assert club.moves == 2
    assert "a second address of Ann" in club.error("replace", 1, "Bot", WORK)


def test_the_host_can_remove_a_second_address(club):
    ann = club.start("ann", "bot", hands=HANDS)
    turn = ann.last
    ann.reply("yes", to=ann.reply("3", sender=WORK))
    assert club.json("players")[0]["aliases"] == [WORK]
    club.run("players", "remove-alias", "Ann", WORK)
    ann.reply("3", to=turn, sender=WORK)
    assert club.moves == 0


def test_another_players_address_is_never_offered(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert ann.reply("3", sender=bob.address) is None
    assert [mail.hand for mail in bob.unread()] == ["4 6 7"]
    assert ann.last.token.encode() not in bob.last.raw
    assert club.moves == 0


@pytest.mark.parametrize("header", [{"Auto_Submitted": "auto-replied"}, {"X_Apple_Action": "VACATION"}])
def test_automatic_mail_is_neither_played_nor_answered(club, header):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    assert ann.reply("3", **header) is None
    assert ann.send(ann.last.raw) is None
    assert club.moves == 0


def test_a_responder_without_headers_gets_three_answers_until_its_turn_comes_round(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    answers = [bob.reply("I am on holiday.") for _ in range(5)]
    assert [answer is not None for answer in answers] == [True, True, True, False, False]
    assert ["To reach a person" in answer.text for answer in answers[:3]] == [False, False, True]
    ann.reply("3")
    assert bob.reply("I am on holiday.").kind == "refusal"


def test_a_command_makes_us_answer_again(club):
    ann, _ = club.start("ann", "bob")
    assert [ann.reply("la la la") for _ in range(4)][-1] is None
    assert ann.reply("status") and ann.reply("la la la")


def test_other_answers_stop_at_twenty_an_hour_but_a_move_never_does(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    answers = [answer for _ in range(22) if (answer := ann.reply("status"))]
    assert ["for up to an hour" in answer.text for answer in answers] == [False] * 19 + [True]
    assert ann.reply("3").kind == "status" and bob.last.kind == "turn"
    club.wait("61m")
    assert ann.reply("status")


def bounce_of(raw):
    body = "550 5.1.1 no such user\n\n" + raw.decode().partition("\n\n")[0]
    return compose("MAILER-DAEMON@players.test", SERVICE, "Undelivered Mail Returned to Sender", body)


def test_a_bounce_is_matched_to_its_letter_and_shown_to_the_host(club):
    ann, bob = club.start("ann", "bob")
    club.deliver(bounce_of(bob.last.raw), sender="")
    assert [letter["state"] for letter in club.json("outbox")] == ["sent", "bounced"]
    assert "Bob (mail fails)" in club.run("games")
    assert ann.unread() == bob.unread() == []
    bob.reply("status")
    assert "mail fails" not in club.run("games")


def test_a_bounce_that_matches_nothing_changes_nothing(club):
    _, bob = club.start("ann", "bob")
    club.deliver(bounce_of(bob.last.raw.replace(bob.last.token.encode(), b"ku1" + b"a" * 17)), sender="")
    assert [player["mail_problem"] for player in club.json("players")] == [None, None]


def test_a_message_that_crashes_is_parked_holds_the_deadline_and_can_be_retried(club, monkeypatch):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    play = acting.USE_CASES[Play]

    def crash(work, reply, command):
        play(work, reply, command)
        raise KeyError("3 3 5")

    with monkeypatch.context() as patched:
        patched.setitem(acting.USE_CASES, Play, crash)
        assert ann.reply("5") is None
        assert bob.reply("status")
    parked = club.json("inbox")[0]
    assert parked["state"] == "parked" and "KeyError" in parked["outcome"] and "3 3 5" not in parked["outcome"]
    club.tick("1d")
    club.tick("9d")
    assert club.moves == 0
    assert "a move was played" in club.run("inbox", "retry")
    assert (club.moves, bob.last.kind) == (1, "turn")


def test_after_a_passing_fault_the_same_message_is_played(club, monkeypatch):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    message = ann.last.answer("3")

    def full_disk(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setitem(acting.USE_CASES, Play, full_disk)
        club.deliver(message)
    club.deliver(message)
    assert (club.moves, bob.kinds()) == (1, ["turn"])


def test_a_mail_past_a_limit_is_refused_in_words(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    refusal = ann.reply("3\n" + "\n".join(f"say line {number}" for number in range(30)))
    assert "too many commands" in refusal.text and club.moves == 0


def test_a_setting_that_arrives_late_does_not_undo_a_newer_one(club):
    ann, _ = club.start("ann", "bob")
    first = ann.last
    delayed = first.answer("name Old", date=club.now)
    club.wait("1h")
    ann.reply("name New")
    assert "that one stands" in ann.send(delayed).text
    assert club.show()["seats"][0]["name"] == "New"
    club.wait("1h")
    ann.reply("name Newest", to=first)
    assert club.show()["seats"][0]["name"] == "Newest"
