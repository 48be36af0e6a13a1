"""A season, as its organiser and its players meet it."""

import csv
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from threading import Barrier

import pytest

from ketchup_pbem.usecases.club import fixtures
from tests.support.seasons import (
    NAMES,
    finish,
    finish_all,
    mail_about,
    members,
    open_season,
    running,
    season,
    seated,
)


def points(club, name="Winter"):
    return {row["name"]: row["points"] for row in season(club, name)["standings"]}


def says(club, person, typed, game=None):
    """Send a command that may bring several mails."""
    club.deliver((mail_about(person, game) if game else person.last).answer(typed, date=club.now))


@pytest.mark.both_databases
def test_a_season_runs_by_itself_and_everyone_gets_the_final_table(club):
    people = open_season(club, 5, "--table", 3, "--games", 3)
    assert all(person.kinds() == ["tournament"] and "leave Winter" in person.last.text for person in people)
    club.run("tournament", "start", "WINTER")
    while games := running(club):
        assert max(Counter(seat["name"] for game in games for seat in game["seats"]).values()) <= 2
        finish(club, games[-1]["id"])
    referee = Counter()
    for game in club.json("games"):
        for one, other in permutations(game["seats"], 2):
            referee[one["name"]] += (one["score"] > other["score"]) + (one["score"] == other["score"]) / 2
    assert season(club)["status"] == "finished" and points(club) == dict(referee)
    for person in people:
        results = [mail for mail in person.mails if mail.kind == "result"]
        assert len(results) == 3 and person.last.kind == "standings"
        for mail in (*results, person.last):
            assert all(name in mail.text for name in NAMES[:5]) and "half for each" in mail.text
            assert not any(other.address in mail.text for other in people if other is not person)
    sheet = list(csv.DictReader(club.run("tournament", "show", "Winter", "--csv").splitlines()))
    assert {row["Name"]: float(row["Points"]) for row in sheet} == referee and sheet[0]["Finished"] == "2027-03-01"


def test_one_slow_table_does_not_stop_the_rest(small_club):
    open_season(small_club, 6, "--table", 2, "--games", 5, "--at-once", 1)
    small_club.run("tournament", "start", "Winter")
    assert len(running(small_club)) == 3
    while others := running(small_club)[1:]:
        finish(small_club, others[0]["id"])
    assert sorted(row["played"] for row in season(small_club)["standings"]) == [0, 0, 3, 3, 3, 3]


def test_whoever_resigns_or_is_replaced_comes_last(small_club):
    open_season(small_club, 4, "--table", 4, "--games", 1)
    small_club.run("tournament", "start", "Winter")
    first, second = (seat["name"] for seat in small_club.show(1)["seats"][:2])
    small_club.run("replace", 1, first, "bot:hard")
    says(small_club, small_club.person(second.lower()), "resign")
    finish(small_club, 1)
    table = points(small_club)
    assert table[first] == table[second] == 0 and sum(table.values()) == 5


def test_a_cancelled_table_scores_nothing_and_the_next_is_dealt(small_club):
    ann, _ = open_season(small_club, 2, "--games", 2, "--at-once", 1)
    small_club.run("tournament", "start", "Winter")
    small_club.run("cancel", 1)
    assert [game["id"] for game in running(small_club)] == [2] and points(small_club) == {"Ann": 0, "Bob": 0}
    assert "no points" in mail_about(ann, 1).text


@pytest.mark.both_databases
@pytest.mark.parametrize("how", ["leave", "drop", "stop", "block", "forget"])
def test_the_season_ends_without_someone_who_goes_and_played_results_stay(club, how):
    ann, *_ = open_season(club, 3, "--table", 3, "--games", 3, "--at-once", 1)
    club.run("tournament", "start", "Winter")
    finish(club, 1)
    before = next(row for row in season(club)["standings"] if row["name"] == "Ann")["points"]
    if how in ("leave", "stop"):
        says(club, ann, "leave winter" if how == "leave" else "stop")
    else:
        club.run(
            *{"drop": ["tournament", "drop", "Winter"], "block": ["players", "block"]}.get(
                how, ["players", "forget", "--yes"]
            ),
            "Ann",
        )
    finish_all(club)
    rows = {row["name"]: row for row in season(club)["standings"]}
    gone = rows["Former player" if how == "forget" else "Ann"]
    assert season(club)["status"] == "finished" and len(club.show(3)["seats"]) == 2
    assert (gone["points"], gone["played"], rows["Bob"]["played"]) == (before, 2, 3)
    assert sum(row["points"] for row in rows.values()) == 3 + 3 + 2  # The table of two is scaled up.
    assert how != "forget" or "Ann" not in club.person("bob").last.text


def test_someone_whose_only_opponent_has_left_wins_unplayed(small_club):
    open_season(small_club, 2, "--games", 3, "--at-once", 1)
    small_club.run("tournament", "start", "Winter")
    small_club.run("tournament", "drop", "Winter", "Bob")
    assert points(small_club) == {"Ann": 3, "Bob": 0} and season(small_club)["status"] == "finished"


@pytest.mark.both_databases
def test_two_games_that_end_at_once_deal_each_next_game_once(club, monkeypatch):
    open_season(club, 4, "--table", 2, "--games", 3, "--at-once", 1)
    club.run("tournament", "start", "Winter")
    mails = [seated(club, game)[0].last.answer("resign", date=club.now) for game in (1, 2)]
    if club.office.config.database.file is None:  # SQLite has one writer at a time.
        together, go_on = Barrier(2, timeout=30), fixtures.go_on
        monkeypatch.setattr(fixtures, "go_on", lambda work: (together.wait(), go_on(work)))
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(club.receive, mails))
    monkeypatch.undo()
    assert [game["id"] for game in running(club)] == [3, 4] and sum(points(club).values()) == 2


def test_divisions_go_by_rating_and_next_swaps_their_top_and_bottom(small_club):
    club = small_club
    loser, _ = club.start("ann", "dee")
    loser.reply("resign")
    open_season(club, 4, "--divisions", 2, "--games", 1)
    club.run("tournament", "start", "Winter")
    assert {row["name"]: row["division"] for row in season(club)["standings"]} == {
        "Dee": 1,
        "Bob": 1,
        "Cy": 2,
        "Ann": 2,
    }
    assert "is not over" in club.error("tournament", "next", "Winter")
    for name in ("dee", "cy"):
        says(club, club.person(name), "resign")
    assert "move up to division 1" in club.person("ann").last.text
    club.run("tournament", "next", "Winter")
    assert "leave Winter 2" in club.person("ann").last.text
    following = club.json("tournament", "start", "winter 2")
    assert {row["name"]: row["division"] for row in following["standings"]} == {"Ann": 1, "Bob": 1, "Cy": 2, "Dee": 2}
    assert club.show(following["games"][0])["first_to"] == 3


def test_numbers_that_cannot_work_get_some_that_do(small_club):
    open_season(small_club, 5, "--table", 2, "--games", 3)
    assert "try --table 2 --games 4" in small_club.error("tournament", "start", "Winter")
    assert small_club.json("tournament", "start", "Winter", "--games", 4)["status"] == "playing"


def test_cancelling_ends_the_games_and_tells_everyone_once(small_club):
    people = open_season(small_club, 3, "--table", 2, "--games", 2, "--at-once", 1)
    small_club.run("tournament", "start", "Winter")
    for person in people:
        person.unread()
    small_club.run("tournament", "cancel", "Winter")
    assert not running(small_club) and small_club.json("tournament", "list")[0]["status"] == "cancelled"
    assert all(len(person.unread()) == 1 and "cancelled the tournament" in person.last.text for person in people)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["new", "winter"], "already"),
        (["new", "ann@x.test", "bob@x.test"], "the name comes first"),
        (["new", "Winter please"], "would not be understood"),
        (["new", "Cup", "bot"], "bots do not play"),
        (["start", "Winter"], "at least 2 players"),
        (["show", "Summer"], "no tournament 'Summer'"),
        (["add", "Winter", "Nobody"], "no player 'Nobody'"),
        (["show", "Winter", "--json", "--csv"], "not both"),
    ],
)
def test_a_slip_is_named(small_club, words, cause):
    open_season(small_club, 1)
    assert cause in small_club.error("tournament", *words)


def test_players_join_and_leave_by_mail_until_the_start(small_club):
    club = small_club
    ann, bob, cy = members(club, 3)
    assert "No tournament" in ann.reply("join").text
    open_season(club, 0, name="Winter Cup")
    assert "leave Winter Cup" in ann.reply("join winter cup").text
    assert "already" in ann.reply("join").text
    assert bob.reply("join Wintr").kind == "refusal" and "You have joined" in bob.tap("join Winter Cup").text
    assert cy.write("join Winter Cup").kind == "confirmation" and len(season(club, "Winter Cup")["standings"]) == 2
    cy.reply("yes")
    assert bob.reply("leave").kind == "refusal" and "You have left" in bob.tap("leave Winter Cup").text
    club.run("tournament", "start", "Winter Cup")
    assert set(points(club, "Winter Cup")) == {"Ann", "Cy"} and "no longer takes" in bob.reply("join Winter Cup").text


def test_outsiders_see_only_the_listed_names_in_the_standings(small_club):
    ann, _, cy = members(small_club, 3)
    ann.reply("list me")
    open_season(small_club, 2)
    small_club.run("tournament", "start", "Winter")
    assert "Bob" in ann.write("standings").text and ann.last.kind == "standings"
    assert "Ann" in cy.reply("standings").text and "Bob" not in cy.last.text


def test_after_a_restore_the_season_goes_on_from_the_backup(small_club):
    club = small_club
    open_season(club, 2, "--games", 2, "--at-once", 1)
    club.run("tournament", "start", "Winter")
    club.run("backup", club.folder / "copy.db")
    finish(club, 1)
    club.run("restore", club.folder / "copy.db", "--yes")
    assert season(club)["games"] == [1]
    finish_all(club)
    assert season(club)["status"] == "finished" and sum(points(club).values()) == 2


def test_an_ordinary_move_reads_none_of_the_clubs_tables(small_club):
    ann, _ = small_club.start("ann", "bob")
    statements = []
    with small_club.office.database.engine.connect() as connection:  # The pool has no other.
        connection.connection.driver_connection.set_trace_callback(statements.append)
    ann.tap(ann.last.moves[0])
    words = {word for statement in statements for word in statement.split()}
    assert {"game", "seat"} <= words and not words & {"tournament", "fixture", "entry", "watcher", "seeker"}


def test_the_demo_shows_a_season_to_its_final_table(small_club):
    shown = small_club.run("demo", "--tournament")
    assert "leave" in shown and "Winter: the final table" in shown and "Games ended: 4 of 4" in shown


def test_a_season_of_one_game_promises_no_more_at_a_time(small_club):
    ann, *_ = open_season(small_club, 4, "--games", 1)
    assert "You have one at a time" in ann.last.text


def test_the_standings_of_a_tournament_that_was_cancelled_with_no_players(small_club):
    (ann,) = members(small_club, 1)
    small_club.run("tournament", "new", "Winter")
    small_club.run("tournament", "cancel", "Winter")
    answer = ann.reply("standings Winter")
    assert answer.kind == "standings" and "cancelled" in answer.text
