"""A season is fair to those who play, and its host can put it right."""

from collections import Counter

import pytest

from ketchup_pbem.usecases.club.schedule import make_schedule
from tests.support import seasons
from tests.support.seasons import finish, finish_all, open_season, running, season, seated
from tests.support.shortcuts import said, start_cup


def points(club, name="Winter"):
    return {row["name"]: row["points"] for row in season(club, name)["standings"]}


def play_against_an_order(club, name="Winter"):
    """Both have a game to 3 points. Ann chooses her moves, and Bob leaves all of his to a bot."""
    ann, bob = open_season(club, 2, "--games", 2, "--at-once", 1, name=name)
    bob.reply("away 5d bot")
    club.run("tournament", "start", name)
    finish_all(club)
    return ann, bob


@pytest.mark.both_databases
def test_whoever_chose_no_move_comes_last_and_is_left_out_of_the_next_season(club):
    ann, bob = play_against_an_order(club)
    assert points(club) == {"Ann": 2, "Bob": 0} and any("Bob (chose no move)" in mail.text for mail in ann.mails)
    for game in club.json("games"):
        (winner,) = (game["seats"][seat - 1] for seat in game["winners"])
        assert winner["name"] == "Ann" and winner["score"] >= 3
    assert "Bob <bob@players.test> never played, and is left out" in club.run("tournament", "next", "Winter")
    assert "reply “join Winter 2”" in said(bob.last) and list(points(club, "Winter 2")) == ["Ann"]


def test_a_resigned_seat_does_not_end_a_short_game(club):
    ann, bob, cy = club.start("ann", "bob", "cy", hands=["3 3 3", "4 4 4", "4 5 6"], options=["--first-to", 3])
    ann.reply("resign")
    assert (club.show()["seats"][0]["score"], club.show()["status"]) == (3, "playing")
    bob.reply("4 4 4")
    cy.reply("4")
    assert club.show()["winners"] == [3] and cy.reply("review").kind == "review"


@pytest.mark.both_databases
def test_two_who_are_dropped_together_get_nothing(club):
    open_season(club, 4, "--table", 2, "--games", 3, "--at-once", 1)
    club.run("tournament", "start", "Winter")
    pair = seated(club, 1)
    club.run("tournament", "drop", "Winter", *(one.address for one in pair))
    assert [row["points"] for row in season(club)["standings"] if row["dropped"]] == [0, 0]
    assert club.show(1)["winners"] == [] and any("Nobody has won" in mail.text for mail in pair[0].mails)


@pytest.mark.parametrize(("table", "games"), [(2, 4), (3, 3), (4, 4), (5, 5)])
def test_everyone_starts_at_once(table, games, monkeypatch):
    monkeypatch.setattr("ketchup_pbem.usecases.club.meetings._WEIGHINGS", 5000)
    for players in range(table, 41):
        at_once, busy = 2 if players % table else 1, Counter()
        for each in make_schedule(players, table, games):
            busy.update(each if all(busy[one] < at_once for one in each) else ())
        can_meet_equally = games * (table - 1) % (players - 1) == 0
        assert len(busy) == players or (players % table and can_meet_equally)


@pytest.mark.both_databases
def test_a_game_waits_a_week_in_all_and_then_a_bot_plays_which_puts_nobody_last(club):
    mover = start_cup(club, "ann", "bob")
    (other,) = (one for one in seated(club, 1) if one is not mover)
    assert all("waits for you for 7 days in all" in said(mail) for mail in mover.mails[:2])
    for _ in range(2):
        seasons.move(club, 1)
    assert "cannot wait" not in said(mover.reply("away 3d"))
    club.tick("3d")
    assert "game 1 cannot wait so long" in said(mover.reply("away 2w"))
    club.tick("95h")
    assert club.show(1)["moves"] == 2
    club.tick("1h")
    assert other.last.kind == "turn" and "waited as long as it can" in said(mover.last)
    finish(club, 1)
    cards = sorted((row["cards"], row["points"]) for row in season(club, "Cup")["standings"])
    assert cards[-1][1] >= 0.5 and "chose no move)" not in other.mails[-2].text


def test_whoever_may_be_away_for_a_whole_game_is_warned_of_last_place(club):
    assert "comes last" in said(start_cup(club, "ann", "bob").reply("away 2w"))


def test_the_host_places_players_and_each_is_told_the_division_when_it_is_final(club):
    people = open_season(club, 4, "--table", 2, "--games", 1, "--divisions", 2)
    assert "no division 3" in club.error("tournament", "place", "Winter", 3, "Dee")
    club.run("tournament", "place", "Winter", 1, "Dee")
    club.run("tournament", "start", "Winter")
    for person, division in zip(people, "1221", strict=True):
        entered, first = person.mails
        assert "division" not in entered.text and f"You play in division {division}." in first.text
        assert "list me" in entered.buttons and ["About Winter" in mail.text for mail in person.mails] == [True, False]


@pytest.mark.both_databases
def test_a_latecomer_takes_over_a_leavers_games_and_gets_announcements(club):
    open_season(club, 2, "--games", 3, "--at-once", 1)
    club.run("tournament", "start", "Winter")
    finish(club, 1)
    assert club.run("tournament", "substitute", "Winter", "Bob", "cy@players.test").endswith(": 2.\n")
    assert "Cy" in [seat["name"] for seat in running(club)[0]["seats"]]
    club.run("replace", 2, "Ann", "dee@players.test")
    assert "dee@players.test" in club.invoke("announce", "--tournament", "Winter", "--dry-run", "-", input="Hi").stdout
    finish_all(club)
    assert {row["name"]: row["played"] for row in season(club)["standings"]} == {"Ann": 3, "Bob": 1, "Cy": 2}


def test_an_annulled_game_gives_no_points_and_its_players_read_why(club):
    ann, bob = open_season(club, 2, "--games", 3, "--at-once", 1)
    club.run("tournament", "start", "Winter")
    finish(club, 1)
    assert sum(points(club).values()) == 1
    for game in (1, 2):
        club.run("tournament", "annul", "Winter", game, "--reason", "Cards were <seen>")
        assert all(any(f"game {game} of Winter" in said(mail) for mail in one.mails) for one in (ann, bob))
    assert sum(points(club).values()) == 0 and any("“Cards were <seen>”" in said(mail) for mail in bob.mails)
    finish_all(club)
    fixtures = [line.split()[:2] for line in club.run("tournament", "show", "Winter", "--fixtures").splitlines()[1:]]
    assert fixtures == [["1", "void"], ["2", "void"], ["3", "ended"]]
    cross = [line.split()[2:] for line in club.run("tournament", "show", "Winter", "--cross-table").splitlines()[2:]]
    assert cross == [["x", "1"], ["0", "x"]]


def test_an_announcement_keeps_its_subject_and_lines_and_the_club_has_its_name(small_club):
    small_club.configure(service={"club_name": "Badger Club"})
    small_club.run("players", "add", "ann@players.test")
    text = "Prizes:\n1. Pizza\n   and <b>more</b>\n\nstop\n3 5\n\nBest wishes"
    small_club.invoke("announce", "--all", "--subject", "Prizes for all", "-", input=text)
    ann = small_club.person("ann")
    assert text in ann.last.text and "1. Pizza<br>" in ann.last.html and "Badger Club" in ann.last.text
    assert ann.last.message["Subject"].startswith("Prizes for all | ") and ann.reply("help").kind == "help"
    small_club.run("site", small_club.folder / "site")
    assert "<h1>Badger Club</h1>" in (small_club.folder / "site/index.html").read_text()
