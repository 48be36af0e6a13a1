"""Players start, talk, finish and start again with no help from the host."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support.club import Club


def finish_quickly(club, *names, options=()):
    people = club.start(*names, options=options)
    people[-1].reply("resign")
    return people


@pytest.mark.both_databases
def test_from_a_strangers_first_mail_to_the_rematch(club):
    club.configure(service={"signup": "open"})
    ann, bob, cy = map(club.person, ("ann", "bob", "cy"))
    question = ann.write(f"new {bob.address} {cy.address} deadline 2d")
    assert (question.kind, bob.mails, club.json("games")) == ("confirmation", [], [])
    assert f"waiting for {bob.address} and {cy.address}" in ann.tap("yes").text
    assert bob.kinds() == cy.kinds() == ["invitation"]
    assert "invited by Ann" in bob.last.text and "How the game goes" not in bob.last.text
    assert "You would play with Ann and Cy." in bob.last.text
    cy.tap("no")
    assert f"{cy.address}, who will not play" in ann.last.text
    bob.tap("yes")
    first, second = (ann, bob) if ann.last.kind == "turn" else (bob, ann)
    first.reply(f"{first.last.moves[0]}\nsay Good luck <b>&</b>\nmy own footer")
    assert "said: “Good luck <b>&</b>”" in second.last.text and "Good luck &lt;b&gt;&amp;" in second.last.html
    assert "own footer" not in second.last.text
    club.play_out(ann, bob)
    for words in ("The standings", "took the lead", "The best turn", "points"):
        assert words in ann.last.text and words in ann.last.html
    result = bob.last
    ratings = bob.reply("ratings").text
    assert "Ann: " in ratings and "after 1 game" in ratings and "Cy" not in ratings
    bob.tap("rematch", on=result)
    assert "a rematch" in ann.last.text
    ann.reply("yes")
    assert (second.last.kind, second.last.game) == ("turn", "2") and "2 days for each move" in second.last.text
    dealt = [mail for mail in ann.mails if mail.kind in ("turn", "status", "result", "invitation")]
    assert all(bob.address not in mail.text + mail.html for mail in dealt + cy.mails)
    assert len(cy.mails) == 2


@pytest.mark.parametrize(("signup", "stranger", "known"), [("off", None, "refusal"), ("known", None, "confirmation")])
def test_signup_decides_who_may_start(club, signup, stranger, known):
    club.configure(service={"signup": signup})
    club.run("players", "add", "ann@players.test")
    assert club.person("zed").write("new bot") is stranger
    assert club.person("ann").write("new bot").kind == known


def test_a_request_is_confirmed_once_and_not_for_ever(club):
    club.run("players", "add", "ann@players.test")
    ann = club.person("ann")
    question, lapsing = ann.write("new bot first to 20"), ann.write("new bot bot")
    assert "House rule" in ann.reply("yes", to=question).text
    assert ann.reply("yes", to=question).kind == "refusal"
    club.wait("4d")
    assert ann.reply("yes", to=lapsing).kind == "refusal"
    assert len(club.json("games")) == 1


def test_people_played_with_can_be_named(club):
    club.run("new", "Ann <ann@players.test>", "Bob Ross <bob@players.test>")
    club.start("cy", "dee")
    ann = club.person("ann")
    assert "nobody called “Cy”" in ann.reply("new Cy").text
    assert "twice" in ann.reply("new Bob Bob Ross").text
    assert "that would be 6" in ann.reply("new Bob bot bot bot bot").text
    assert "between an hour" in ann.reply("new Bob deadline 5s").text
    ann.reply("new Bob Ross and bot")
    assert club.person("bob").last.kind == "invitation" and len(club.json("games")) == 3


def test_silence_is_told_and_the_game_starts_without_them(club):
    ann = club.start("ann", "bot")
    ann.reply("new bob@players.test cy@players.test")
    bob, cy = club.person("bob"), club.person("cy")
    bob.reply("yes")
    assert "hand" not in club.run("show", 2).lower() and club.json("show", 2, "--as", "Bob")["hand"] == []
    club.tick("3d")
    assert sorted(seat["name"] for seat in club.show(2)["seats"]) == ["Ann", "Bob"]
    assert any("no answer from cy@players.test" in mail.text for mail in ann.mails)
    assert "invitation is closed" in cy.reply("yes").text and "Your hand" not in cy.last.text


def test_with_fewer_than_two_left_the_game_is_dropped(club):
    ann = club.start("ann", "bot")
    ann.reply("new bob@players.test")
    club.person("bob").reply("no")
    assert "called off" in ann.last.text and club.show(2)["status"] == "cancelled"


def test_the_host_can_invite_and_seats_are_drawn(small_club):
    starters = set()
    while len(starters) < 2 and (small_club.game or 0) < 30:
        ann = small_club.start("ann", "bot", options=["--invite"])
        assert "invited by Hal" in ann.last.text and small_club.show()["status"] == "inviting"
        ann.reply("yes")
        starters.add(small_club.show()["seats"][0]["name"])
    assert starters == {"Ann", "Bot"}


def test_stop_withdraws_invitations_both_ways(club):
    ann, bob = finish_quickly(club, "ann", "bob")
    ann.reply("new cy@players.test")
    bob.reply("new Ann")
    ann.reply("stop")
    assert [game["status"] for game in club.json("games")] == ["finished", "cancelled", "cancelled"]
    assert "cannot invite Ann" in bob.reply("new Ann").text


def test_invitations_sent_and_received_are_capped(club):
    club.configure(limits={"invitations_sent": 3, "invitations_received": 2})
    ann, bob = finish_quickly(club, "ann", "bob")
    ann.reply("new zed@players.test")
    bob.reply("new zed+again@players.test")
    assert "cannot invite" in ann.reply("new zed@players.test").text
    assert "as many games as one day allows" in ann.reply("new a@x.test b@x.test c@x.test").text
    club.tick("1d")
    assert ann.reply("new zed@players.test").kind != "refusal"


def test_confirmations_to_strangers_are_capped_and_hold_no_free_text(club):
    club.configure(service={"signup": "open"}, limits={"confirmations": 4})
    answers = [club.person("zed").write("new Cheap Pills bot") for _ in range(4)]
    assert [bool(answer) for answer in answers] == [True, True, True, False]
    assert "Pills" not in answers[0].text
    assert [bool(club.person(name).write("new bot")) for name in ("yan", "xi")] == [True, False]


def test_a_name_cannot_carry_a_link(club):
    ann, _ = club.start("ann", "bob")
    assert ann.reply("name pills.example").kind == "refusal"


def test_talk_reaches_a_player_who_already_has_their_turn_mail(club):
    ann, bob = club.start("ann", "bob")
    bob.reply(f"say see you at 5:30 {bob.last.token}")
    assert ann.unread() == []
    answer = ann.tap(ann.last.moves[0])
    assert "Bob said: “see you at 5:30" in answer.text and bob.mails[0].token not in answer.text
    assert "see you at 5:30" in bob.reply("history").text
    assert "nothing to pass on" in bob.tap("say").text


@pytest.mark.both_databases
def test_two_people_asking_for_a_rematch_at_once_make_one_game(club):
    ann, bob = finish_quickly(club, "ann", "bob", options=["--first-to", 30])
    with ThreadPoolExecutor() as pool:
        list(pool.map(club.receive, [ann.last.answer("rematch"), bob.last.answer("rematch")]))
    _, again = club.json("games")
    assert (again["status"], again["first_to"], again["seats"][0]["name"]) == ("playing", 30, "Bob")


def test_ratings_follow_the_result(club):
    finish_quickly(club, "ann", "bob")
    (winner, loser) = club.json("ratings")
    assert (winner["name"], winner["games"]) == ("Ann", 1) and winner["rating"] > 1000 > loser["rating"]


@pytest.mark.parametrize("why", ["deck", "short", "host moved", "one person", "off"])
def test_some_games_are_unrated(club, why):
    options = {"deck": ["--seed", 1], "short": ["--first-to", 20]}.get(why, [])
    club.configure(service={"ratings": why != "off"})
    club.start("ann", "bot" if why == "one person" else "bob", options=options)
    ann = club.person("ann")
    if why == "host moved":
        club.run("play", 1, ann.last.moves[0])
    result = ann.reply("resign")
    assert result.kind == "result" and "rating" not in result.text
    club.configure(service={"ratings": True})
    assert club.json("ratings") == []


def test_a_word_with_the_last_move_makes_the_result_mail(club):
    ann, bob = club.start("ann", "bob", hands=["3 3 3", "4 4 4"], options=["--first-to", 3])
    ann.reply("3 3 3\nsay good game")
    assert bob.last.kind == "result" and "good game" in bob.last.text


def test_a_no_can_become_a_yes_until_the_deal(club):
    ann, bob = club.start("ann", "bob", "bot", options=["--invite"])
    invitation = ann.last
    ann.reply("no")
    ann.reply("yes", to=invitation)
    assert "Ann said yes after all" in bob.reply("yes").text
    assert "you are in the game" in ann.reply("yes", to=invitation).text


@pytest.mark.parametrize("line", ["new Dee {}", "new {} Dee"])
@pytest.mark.parametrize("answer", ["no", "stop", None])
def test_what_follows_an_invitation_does_not_show_whose_an_address_is(tmp_path, line, answer):
    def seen_by_eve(guess):
        (tmp_path / guess).mkdir()
        with closing(Club(tmp_path / guess)) as club:
            eve, dee = club.person("eve"), club.person("d99")
            club.run("new", eve.address, f"Dee <{dee.address}>")
            eve.reply(line.format(f"{guess}@players.test"))
            if answer:
                dee.reply(answer)
            for _ in range(4):
                club.tick("1d")
        return [re.sub(r"ku1\w+|d9\d", "", mail.text) for mail in eve.mails if mail.game == "2"]

    right, wrong = seen_by_eve("d99"), seen_by_eve("d98")
    assert right == wrong and "called off" in right[-1]


def test_someone_who_is_named_twice_plays_at_once_and_in_one_seat(club):
    eve, dee = club.person("eve"), club.person("d99")
    club.run("new", eve.address, f"Dee <{dee.address}>")
    eve.reply(f"new {dee.address} Dee")
    assert [mail.game for mail in dee.mails] == ["1", "2"]
    dee.reply("yes")
    assert club.show(2)["status"] == "playing" and len(club.show(2)["seats"]) == 2
