"""A mail is no longer than its decision needs."""

from statistics import median

import pytest

from tests.support.letters import visible
from tests.support.web import links_in


@pytest.fixture
def club(small_club):
    small_club.configure(web={"url": "https://club.test"})
    return small_club


def words(mail):
    return sum(any(map(str.isalnum, word)) for word in visible(mail.html).split())


def test_a_turn_a_status_and_a_first_mail(club):
    people = club.start("ann", "bob", "cy", options=["--seed", 1])
    while mover := next((one for one in people if one.last.kind == "turn"), None):
        mover.tap(mover.last.moves[0])
    later = [mail for person in people for mail in person.mails[9:]]
    assert median(words(mail) for mail in later if mail.kind == "turn") <= 110
    assert median(words(mail) for mail in later if mail.kind == "status") <= 70
    assert max(words(person.mails[0]) for person in people) <= 250


@pytest.mark.parametrize(
    "typed",
    [
        *("name Annie", "mail daily 18:00", "quiet 21-8", "timezone Paris", "auto take all", "list me", "away 5d"),
        *("away next week", "spectators off", "We are away for ten days, can it wait?", "Could I have a hint please?"),
        *("timezone Springfield", "timezone", "quiet 8-7", "away from 5 March until 12 March bot", "watch 9"),
        *("Can you play the boring moves for me?", "I'm on holiday next week", "I want to join the tournament"),
    ],
)
def test_an_answer_is_short_keeps_the_link_and_can_be_answered_with_a_move(club, typed):
    ann, _ = club.start("ann", "bob", hands=["3 4 4", "5 6 7"])
    answer = ann.reply(typed)
    assert words(answer) <= 60 and "Your hand" not in answer.text and 'data-part="table"' in answer.html
    assert ("waits for your move" in answer.text or "still your turn" in answer.text) is (typed != "away 5d")
    ann.reply("4 4")
    assert club.moves == 1


def test_tips_come_with_a_players_first_few_turns_and_where_they_matter(club):
    ann = club.start("ann", "bot")
    for _ in range(4):
        ann.reply(ann.last.moves[0])
    assert ["reply with your cards" in mail.text for mail in ann.mails] == [True] * 3 + [False] * 2
    assert "reply with your cards" in ann.reply("3 3 3 3").text and "If time runs out" not in ann.last.text
    club.tick("1d")
    assert "If time runs out" in ann.last.text


def test_the_rules_come_once(club):
    ann, bob = club.start("ann", "bob", options=["--invite"])
    for person in (ann, bob):
        person.reply("yes")
    assert ["make a set" in mail.text for mail in bob.mails] == [False, True]


def test_a_list_gives_each_game_one_link_that_names_it(club):
    for _ in range(2):
        ann = club.start("ann", "bot")
    listed = ann.write("games")
    assert listed.html.count('data-part="table"') == 2 and all(f"Open game {game}" in listed.html for game in (1, 2))


def test_a_list_in_a_games_thread_links_to_it_once(club):
    ann, _ = club.start("ann", "bob")
    assert len(links_in(ann.reply("games"))) == 1


def test_a_short_answer_says_what_keeps_the_reader_from_playing(club):
    ann, _ = club.start("ann", "bob")
    club.run("pause", 1)
    assert "until the host resumes" in ann.reply("mail turns").text
    club.run("resume", 1)
    assert "A bot is playing for you" in ann.reply("away 5d bot").text


def test_a_first_mail_says_why_it_is_not_to_be_forwarded(club):
    ann, _ = club.start("ann", "bob")
    assert "can play your cards" in ann.last.text and "can play your cards" not in ann.reply("status").text


def test_a_return_is_not_told_as_news_later(club):
    ann, _ = club.start("ann", "bob")
    for typed in ("away 5d", "back", "status"):
        ann.reply(typed)
    assert "You are back" not in ann.reply("status").text


@pytest.mark.parametrize("count", [3, 14])
def test_a_reminder_names_every_game_that_it_counts_for(club, count):
    for _ in range(count):
        ann, *_ = club.start("ann", "bob", "cy", hands=["3 4 5", "5 6 7", "5 6 7"])
    ann.unread()
    club.tick("25h")
    (reminder,) = ann.unread()
    assert all(f"Game {number + 1} with" in reminder.text for number in range(count))
