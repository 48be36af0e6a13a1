"""Requests in a player's own words. The club starts on Monday 1 March 2027 at 13:00 in Vienna."""

import pytest

from tests.journeys.test_time import at, due
from tests.support.club import SERVICE, compose

HANDS = ["3 4 4 5 5", "5 6 7 3 3"]


def said(mail):
    return " ".join(mail.text.split())


def away(club, number=0):
    player = club.json("players")[number]
    return tuple(player[key] and player[key][:13] for key in ("away_from", "away_until"))


def test_what_only_shows_something_is_answered_at_once(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    answer = ann.reply("Who is winning?")
    assert answer.kind == "turn" and "Your turn" in answer.text and answer.moves
    assert "No card" not in bob.reply("Could somebody explain the rules to me?").text and bob.last.kind == "rules"


@pytest.mark.both_databases
def test_a_holiday_is_asked_about_and_then_booked(club):
    ann, _ = club.start("ann", "bob")
    question = ann.reply("We're off to Spain for two weeks, can the game wait?")
    assert "Shall we stop your clocks until Monday 15 March, 13:00" in said(question) and away(club) == (None, None)
    ann.tap("yes")
    assert away(club) == ("2027-03-01T12", "2027-03-15T12")


def test_a_missing_length_gets_buttons(club):
    ann, _ = club.start("ann", "bob", options=["--language", "de"])
    ann.reply("Ich bin krank und kann eine Weile nicht spielen, bitte pausieren")
    ann.tap("abwesend 3 Tage")
    assert away(club)[1] == "2027-03-04T12"


def test_a_hint_is_not_given_on_a_guess(club):
    ann, _ = club.start("ann", "bob")
    assert "Would you like a hint?" in ann.reply("What would you play in my place?").text
    assert "hint" not in club.run("log", 1)


def test_what_cannot_be_done_is_not_asked_about_and_a_question_changes_nothing(club):
    ann, _ = club.start("ann", "bob")
    assert "yes" not in ann.reply("Oh no, I sent the wrong card, can I take it back?").buttons
    assert "yes" in ann.reply("I would like to play with my sister, zoe@players.test").buttons
    assert (len(club.json("games")), len(club.json("players"))) == (1, 2)


def test_too_many_mails_are_met_with_fewer_before_none(club):
    ann, _ = club.start("ann", "bob")
    question = ann.reply("Too many mails! Please stop")
    assert "only when it is your turn?" in question.text and "stop" in question.buttons
    ann.reply("yes")
    assert "once a day" in ann.reply("Too many mails! Please stop").text
    assert not club.json("players")[0]["stopped"]


def test_a_call_for_a_person_reaches_the_host_without_a_card(club):
    ann, _ = club.start("ann", "bob")
    shown = "I'm in hospital on ward #, can you ring me?"
    assert shown in said(ann.reply("I'm in hospital on ward 7, can you ring me?"))
    assert club.invoke("tick").stderr == ""
    ann.reply("yes")
    assert f"asks for you: “{shown}”" in club.invoke("tick").stderr
    club.run("players", "forget", "Ann", "--yes")
    assert "hospital" not in club.invoke("doctor", "--wait", 0).output


def test_a_mail_that_is_not_understood_offers_the_host_and_a_pause(club):
    ann = club.start("ann", "bot")
    answer = ann.reply("Zxq vrrt plmk")
    assert {"host: Zxq vrrt plmk", "away 3d"} <= set(answer.buttons)
    assert "Shall we pass this to Hal: “Zxq vrrt plmk”?" in said(ann.tap("host: Zxq vrrt plmk"))


def test_answers_to_guesses_count_toward_the_limit(club):
    ann, _ = club.start("ann", "bob")
    assert [bool(ann.reply("Who is winning?")) for _ in range(4)] == [True, True, True, False]


@pytest.mark.parametrize("typed", ["settings", "games", "help"])
def test_the_board_is_not_repeated_under_an_answer_which_can_still_be_replied_to(club, typed):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    assert "Your hand:" not in ann.reply(typed).text
    ann.reply("3")
    assert club.moves == 1


@pytest.mark.parametrize("answer", ["yes", "no"])
def test_chat_goes_to_the_table_only_after_a_yes(club, answer):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert "“Well played Bob! See you on Sunday.”?" in said(ann.reply("Well played Bob! See you on Sunday."))
    ann.reply(answer)
    ann.reply("3")
    assert ("See you on Sunday" in bob.last.text) == (answer == "yes")


def test_chat_with_a_card_value_is_not_offered_to_the_table(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    assert "at the table" not in ann.reply("Lovely to see you all, and the six grandchildren too!").text


def test_further_lines_of_talk_go_after_a_yes(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert "“I have made dumplings. Bring the photos.”?" in said(
        ann.reply("say Oma you are the best\nI have made dumplings.\nBring the photos.")
    )
    ann.reply("yes")
    ann.reply("3")
    assert "Oma you are the best" in bob.last.text and "Bring the photos" in bob.last.text


def test_a_nudge_brings_waiting_talk_once_a_day_and_never_in_quiet_hours(club):
    ann, bob = club.start("ann", "bob")
    assert ann.reply("nudge\nquiet 21-8").kind == "refusal"
    bob.reply("say Dinner is ready\nnudge")
    bob.reply("nudge")
    (nudged,) = ann.unread()
    assert "Bob sends a friendly nudge" in nudged.text and "Dinner is ready" in nudged.text and nudged.moves
    club.wait("34h")
    assert bob.reply("nudge").kind == "refusal" and "nudge" in bob.reply("status").buttons
    club.wait("10h")
    assert bob.reply("nudge").kind == "receipt" and len(ann.unread()) == 1


def test_time_can_be_given_once_a_turn_and_not_to_oneself(club):
    ann, bob = club.start("ann", "bob")
    assert ann.reply("give 1d").kind == bob.reply("give 3 weeks").kind == "refusal"
    bob.reply("give 1d")
    assert due(ann.last) == "Friday 5 March, 13:00 Vienna time" and "Bob gave more time" in ann.last.text
    assert bob.reply("give 1d").kind == "refusal"


@pytest.mark.both_databases
def test_an_absence_that_lies_ahead_begins_by_itself(club):
    ann, bob = club.start("ann", "bob", options=["--deadline", "10d"])
    assert "from Monday 8 March, 00:00" in said(ann.reply("away next week")) and not bob.unread()
    assert away(club) == ("2027-03-07T23", "2027-03-14T22") and "8 March" in said(ann.reply("settings"))
    at(club, "2027-03-08T00:00+01:00")
    assert "Ann is away until Sunday 14 March" in said(bob.last)
    at(club, "2027-03-14T23:59+01:00")
    assert due(ann.last) == "Thursday 18 March, 12:59 Vienna time"


def test_back_calls_off_an_absence_that_lies_ahead(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away from 5 April to 12 April")
    assert "called off" in ann.reply("back").text and away(club) == (None, None)


def test_a_date_with_two_readings_gets_a_button_for_each(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away next weekend")
    assert away(club) == (None, None)
    ann.tap("away from 2027-03-13 until 2027-03-14")
    assert away(club) == ("2027-03-12T23", "2027-03-14T22")


@pytest.mark.parametrize("typed", ["new Jo jo@players.test", "new Jo Miller jo@players.test Bob"])
def test_a_name_before_an_address_is_one_yes_from_an_invitation(club, typed):
    ann, _ = club.start("ann", "bob")
    ann.reply(typed)
    ann.reply("yes")
    assert club.person("jo").kinds() == ["invitation"]


@pytest.mark.parametrize(
    ("subject", "body"), [("New game", "Who is in?"), ("Sunday", "Shall we start a game together?")]
)
def test_friends_in_cc_are_one_yes_from_an_invitation(club, subject, body):
    ann = club.start("ann", "bot")
    ann.send(compose(ann.address, SERVICE, subject, body, club.now, Cc='"Lee, Jo" <jo@players.test>, cy@players.test'))
    ann.reply("yes")
    assert club.person("jo").kinds() == club.person("cy").kinds() == ["invitation"]


@pytest.mark.parametrize("typed", ["Hilfe", "Ich möchte auch mitspielen"])
def test_a_stranger_is_answered_once_in_their_language(club, typed):
    opa = club.person("opa")
    assert opa.write(typed).message["Content-Language"] == "de" and opa.write(typed) is None
    assert club.json("games") == []


def test_a_game_can_be_watched_by_a_players_name(club):
    ann, _ = club.start("ann", "zoe")
    club.start("zoe", "bob")
    assert ann.reply("watch Zoe").game == "2"


def test_after_a_slip_and_a_no_the_undo_is_asked_again(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    ann.reply("3")
    ann.reply("undo")
    bob.reply("paly 5")
    bob.reply("no")
    bob.reply("yes")
    assert club.moves == 0


def test_a_daily_reader_whose_turn_it_is_again_at_once_is_told(club):
    ann = club.start("ann", "bot", hands=HANDS)
    ann.reply("mail daily")
    assert ann.reply("3").kind == "turn"


def test_a_yes_in_loose_words_books_a_holiday_but_plays_no_card(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    holiday = ann.reply("We're off to Spain for two weeks, can the game wait?")
    ann.reply("paly 3")
    assert "Play 3?" in ann.reply("Yes that would be lovely").text and club.moves == 0
    ann.reply("yes")
    ann.reply("Yes that would be lovely", to=holiday)
    assert club.moves == 1 and away(club)[1] == "2027-03-15T12"


def test_new_words_replace_a_question_about_chat(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("Lovely weather here today")
    assert "weather" not in ann.reply("I fell and broke my hip").text


def test_absences_that_follow_on_share_one_limit_from_the_start(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("away 20d")
    assert ann.reply("away from 21 March to 15 April").kind == "refusal"


def test_someone_who_has_stopped_all_mail_can_still_reach_the_host(club):
    ann, _ = club.start("ann", "bob")
    ann.reply("stop")
    assert "Shall we pass this to Hal" in said(ann.reply("I'm in hospital, can you ring me?"))
