"""The whole wish, or no yes."""

import pytest

from tests.support import wishes


def game(*people, bots=(), quick=False, short=False):
    return {"new": {"with": list(people), "bots": list(bots), "quick": quick, "short": short}}


@pytest.mark.parametrize(
    ("when", "text", "effect"),
    [
        ("result", "I want to play the hard bot", game(bots=["hard"])),
        ("result", "I'd like to play with Oma", game("Oma")),
        ("result", "Let's go again, and add an easy bot", game("Tom", bots=["easy"])),
        ("result", "Tom is tired, so a short game with Oma please", game("Oma", short=True)),
        ("result", "Noch eine schnelle Partie mit Oma und zwei Bots", game("Oma", bots=["normal"] * 2, quick=True)),
        ("result", "Set up a game with my neighbour", {}),
        ("turn", "Another game on the side with the same people please", game("Oma", "Tom")),
        ("turn", "Please call me Sal, and only write when it is my turn", {"name": "Sal", "mail": "turns"}),
        ("turn", "Oma is on holiday for two weeks", {}),
        ("turn", "I am going on holiday", {}),
        ("quick", "I would rather choose every move myself", {"order": None}),
        ("invited", "Afraid I have too much on at the moment", {"accepted": False}),
        ("invited", "No thanks, and please never write to me again", {"accepted": False, "stopped": True}),
        ("asking", "Forget that game, withdraw the invitations", {"cancelled": True}),
        ("stopped", "I would like to get the mails again", {"stopped": False}),
    ],
)
def test_a_yes_does_what_was_wished_and_nothing_else(small_club, when, text, effect):
    assert (
        wishes.Scene(small_club, 1, {"language": "en", "when": when, "text": text, "effect": effect}).outcome()
        == effect
    )


@pytest.fixture
def ann(small_club):
    return small_club.start("ann", "bob", hands=["3 4 4", "5 6 7"])[0]


def test_the_question_reads_the_game_back_in_plain_words(ann):
    question = ann.reply("Could I have a short game against Bob and a tough computer player, with no deadline?").text
    assert "with Bob and a hard bot? Terms: first to 20 points; no deadline." in question


@pytest.mark.parametrize(
    "text",
    [
        "I'm away for ten days, can a bot play for me?",
        "I'm away until Friday, I won't need a bot to play for me",
        "Ich bin zehn Tage weg, kann ein Bot für mich spielen?",
        "Ich bin bis Freitag weg. Ich will nicht, dass ein Bot für mich spielt",
        "Je suis absent dix jours, un robot peut-il jouer pour moi ?",
    ],
)
def test_a_bot_named_beside_an_absence_plays_only_by_its_own_button(small_club, ann, text):
    question = ann.reply(text)
    (with_a_bot,) = [line for line in question.buttons if line.endswith(("bot", "Bot"))]
    ann.reply("yes")
    assert len(small_club.json("games")) == 1 and small_club.moves == 0 and small_club.json("players")[0]["away_until"]
    ann.reply(with_a_bot)
    assert small_club.moves == 1


@pytest.mark.parametrize(
    "typed", ["away next week with a bot", "absent la semaine prochaine robot", "weg nächste Woche mit Bot"]
)
def test_a_bot_for_next_week_plays_no_card_now(small_club, ann, typed):
    assert "from Monday 8 March, 00:00 until Sunday 14 March" in ann.reply(typed).text and small_club.moves == 0


def test_all_my_games_asks_for_a_list_unless_it_says_where_a_wish_holds(ann):
    assert "Game 1 with" not in ann.reply("Too many emails from all my games, once a day please").text
    assert "Game 1 with" not in ann.reply("Please play the boring moves for me, in all my games").text
    assert "Game 1 with" in ann.reply("Show me all my games, and please write only once a day").text


def test_a_wish_that_cannot_be_served_now_gets_the_reason_and_no_empty_choice(ann):
    answer = ann.reply("Give Bob some more time please").text
    assert "waiting for you" in answer and "choices below" not in answer


def test_what_we_do_not_offer_gets_the_way_to_the_host(ann):
    answer = ann.reply("Can we play chess instead?")
    assert "We cannot do that" in answer.text and [each[:5] for each in answer.buttons] == ["host:"]


def test_a_missing_detail_gets_buttons_and_no_yes(ann):
    assert list(ann.reply("I am going on holiday").buttons) == ["away 7d", "away 3d", "away 14d"]


def test_of_two_wishes_one_that_we_cannot_serve_is_named(ann):
    answer = ann.reply("Please call me Annie, and send me a WhatsApp when it is my turn").text
    assert "see you as Annie?" in answer and "We cannot do that" in answer


@pytest.mark.parametrize("text", ["enough", "I am done with all of this stuff for today", "no more of that nonsense"])
def test_a_weak_guess_never_offers_to_stop_or_resign(small_club, ann, text):
    answer = ann.reply(text)
    if "yes" in answer.buttons and "found no move" in answer.text:
        assert "pass this on" in answer.text
    assert "found no move" not in answer.text or not {"stop", "resign"} & set(answer.buttons)


def test_a_wish_in_another_language_is_answered_in_it_once_and_offered_for_good(ann):
    answer = ann.reply("Bitte schreibt mir nur noch, wenn ich an der Reihe bin")
    assert answer.message["Content-Language"] == "de" and {"ja", "Sprache Deutsch"} <= set(answer.buttons)
    assert ann.tap("ja").message["Content-Language"] == "en"
