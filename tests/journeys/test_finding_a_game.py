"""Open tables, the list of players, names, and strangers."""

import pytest

from tests.support.club import SERVICE, compose
from tests.support.seasons import members, open_season, running, season


def tables(club):
    return [sorted(seat["name"] for seat in game["seats"]) for game in club.json("games")]


@pytest.mark.both_databases
def test_seekers_are_seated_with_those_who_want_the_same_game(club):
    ann, bob, cy, dee, eve = members(club, 5)
    assert "2 more players" in ann.reply("seek 3").text
    bob.reply("seek 4")
    cy.reply("seek")
    assert tables(club) == []
    assert dee.reply("seek 3").kind in ("turn", "status") and tables(club) == [["Ann", "Cy", "Dee"]]
    eve.reply("seek")
    ann.reply("seek")
    assert tables(club)[1:] == [["Ann", "Eve"]]


@pytest.mark.parametrize("typed", ["seek off", "stop", "away 2d"])
def test_nobody_is_seated_who_no_longer_wants_it(small_club, typed):
    ann, bob = members(small_club, 2)
    ann.reply("seek")
    ann.reply(typed)
    bob.reply("seek")
    assert tables(small_club) == []


def test_a_seek_lapses_after_a_week_with_the_offer_of_bots(club):
    (ann,) = members(club, 1)
    ann.reply("seek 3")
    club.tick("6d")
    assert ann.kinds() == []
    club.tick("1d")
    club.tick()
    assert ann.kinds() == ["notice"]
    ann.tap("new bot bot")
    assert tables(club) == [["Ann", "Bot 1", "Bot 2"]]


def test_a_seek_without_a_token_is_confirmed_and_signup_off_forbids_it(small_club):
    ann, bob = members(small_club, 2)
    bob.reply("seek")
    assert ann.write("seek").kind == "confirmation" and tables(small_club) == []
    ann.reply("yes")
    assert tables(small_club) == [["Ann", "Bob"]]
    small_club.configure(service={"signup": "off"})
    assert ann.reply("seek").kind == "refusal"


def test_a_restore_ends_every_seek_and_says_so(small_club):
    ann, bob = members(small_club, 2)
    ann.reply("seek")
    small_club.run("restore", "--in-place", "--yes")
    assert "seek" in ann.last.buttons
    bob.write("games")
    bob.reply("seek")
    assert tables(small_club) == []


def test_players_lists_the_names_of_those_who_chose_it(small_club):
    ann, bob, cy = members(small_club, 3)
    bob.reply("list me")
    cy.reply("list me")
    cy.reply("unlist me")
    mail = ann.reply("players")
    assert mail.kind == "players" and "Bob" in mail.text and "Cy" not in mail.text and "bob@" not in mail.text
    small_club.run("players", "forget", "Bob", "--yes")
    assert "Nobody" in ann.reply("players").text


@pytest.fixture
def millers(small_club):
    small_club.run(
        "players", "add", "Bob Miller <m@players.test>", "Bob Marley <r@players.test>", "Cy <c@players.test>"
    )
    return small_club


def test_a_full_name_finds_any_known_player_and_shows_no_address(millers):
    (ann,) = members(millers, 1)
    assert "m@players" not in ann.reply('new "Bob Miller"').text
    assert millers.person("m").last.kind == "invitation"


def test_an_unclear_name_gets_a_question_that_names_only_listed_players(millers):
    (ann,) = members(millers, 1)
    assert "Miller" not in ann.reply("new Bob").text and ann.reply("new Cy").kind == "refusal"
    for name in "mr":
        millers.person(name).write("games")
        millers.person(name).reply("list me")
    mail = ann.reply("new Bob bot first to 9")
    assert mail.kind == "refusal" and tables(millers) == []
    assert 'new "Bob Marley" bot first to 9' in mail.buttons
    ann.tap('new "Bob Miller" bot first to 9')
    assert tables(millers) == [["Ann", "Bob Miller", "Bot"]] and millers.show(1)["first_to"] == 9


def test_the_host_starts_a_game_by_name(millers):
    assert millers.json("new", "bob miller", "Cy")["seats"][0]["address"] == "m@players.test"
    question = millers.error("new", "Bob", "Cy")
    assert "Bob Miller <m@players.test>" in question and "Bob Marley <r@players.test>" in question


@pytest.mark.parametrize("typed", ["help", "join Winter", "join http://spam.test"])
@pytest.mark.parametrize("signup", ["off", "known"])
def test_a_stranger_is_told_once_how_to_get_in(small_club, signup, typed):
    small_club.configure(service={"signup": signup})
    open_season(small_club, 0)
    zed = small_club.person("zed")
    mail = zed.write(typed, subject="Cheap pills")
    assert mail.kind == "help" and "Hal" in mail.text and len(mail.text) < 900
    assert "spam" not in mail.text and b"pills" not in mail.raw
    assert zed.write(typed) is None and small_club.person("zed+2").write(typed) is None
    for typed in ("join Winter", "seek", "players", "standings", "watch 1", "new bot", "list me"):
        assert zed.reply(typed, to=mail).kind == "refusal", typed
    assert season(small_club)["standings"] == [] and not running(small_club)


def test_answers_to_strangers_stay_within_the_days_cap_and_robots_get_none(small_club):
    small_club.configure(limits={"confirmations": 2})
    robot = small_club.person("robot")
    assert robot.send(compose(robot.address, SERVICE, "hi", "help", Auto_Submitted="auto-replied")) is None
    assert small_club.person("chatty").write("Dear friend, how are you?") is None
    assert [bool(small_club.person(f"s{number}").write("help")) for number in range(3)] == [True, True, False]


def test_where_signup_is_open_a_stranger_joins_after_confirming(small_club):
    small_club.configure(service={"signup": "open"})
    open_season(small_club, 0)
    zed, yan = small_club.person("zed"), small_club.person("yan")
    assert zed.write("join Winter").kind == "confirmation" and season(small_club)["standings"] == []
    assert "leave Winter" in zed.reply("yes").text
    yan.write("help")
    yan.tap("join Winter")
    assert [row["name"] for row in season(small_club)["standings"]] == ["Zed", "Yan"]


def test_two_seekers_are_seated_when_the_first_comes_back(club):
    ann, bob = members(club, 2)
    ann.reply("seek")
    ann.reply("away 1d")
    bob.reply("seek")
    club.tick("2d")
    club.tick("1m")
    assert tables(club) == [["Ann", "Bob"]]
