"""`announce`, `export`, `site` and the spreadsheets."""

import csv
import re

import pytest

from tests.outgoing.test_looks import page  # noqa: F401
from tests.support.seasons import finish, finish_all, members, move, open_season


@pytest.fixture
def news(small_club):
    file = small_club.folder / "news.txt"
    file.write_bytes("Prizes <b>on</b> Friday, für alle\r\n\r\nstop\r\n3 5\r\n".encode("cp1252"))
    return file


def sheet(club, *words):
    return list(csv.DictReader(club.run(*words, "--csv").lstrip("\ufeff").splitlines()))


def test_an_announcement_reaches_its_audience_and_nobody_who_said_stop(small_club, news):
    people = ann, bob, cy, _ = members(small_club, 4)
    open_season(small_club, 3)
    small_club.start("ann", "bot")
    bob.reply("stop")
    for audience, expected in [(["--all"], "1011"), (["--tournament", "winter"], "1010"), (["--game", 1], "1000")]:
        for person in people:
            person.unread()
        assert small_club.run("announce", *audience, news, "--dry-run").count("\nTo ") == expected.count("1")
        small_club.run("announce", *audience, news)
        assert "".join(str(len(person.unread())) for person in people) == expected
    assert ann.last.kind == "announcement" and "für alle" in ann.last.text and "&lt;b&gt;" in ann.last.html
    cy.reply("")
    assert not small_club.json("players")[2]["stopped"], "a quoted announcement is no command"


def test_announcements_keep_to_the_daily_cap_and_leave_room_for_turns(small_club, news):
    small_club.configure(send={"daily_cap": 10})
    small_club.run("players", "add", *(f"p{number}@players.test" for number in range(12)))
    small_club.run("announce", "--all", news)
    assert len(small_club.people) == 9 and small_club.start("ann", "bot").last.kind == "turn"
    small_club.tick("25h")
    assert len(small_club.people) == 13


def test_the_longest_announcement_is_sent_whole(small_club, news):
    (ann,) = members(small_club, 1)
    news.write_text("".join(f"{number} {'&' * 69}\n" for number in range(40)))
    small_club.run("announce", "--all", news)
    assert ann.last.text.count("&" * 69) == 40


@pytest.mark.parametrize(("text", "cause"), [("", "0 lines"), ("x" * 4000, "shorten it")], ids=["empty", "long"])
def test_an_announcement_that_cannot_be_sent_whole_is_refused(small_club, news, text, cause):
    assert "say who" in small_club.error("announce", news)
    news.write_text(text)
    assert cause in small_club.error("announce", "--all", news)


def test_an_export_is_reproduced_by_new_and_play(small_club):
    club = small_club
    club.start("ann", "bot", "bot:easy", options=["--first-to", 15])
    assert "only a finished game" in club.error("export", 1)
    finish(club, 1)
    text = club.run("export", 1)
    (club.folder / "game.txt").write_text(text)
    club.run("new", "a@x.test", "b@x.test", "c@x.test", "--deck", club.folder / "game.txt", "--first-to", 15)
    for cards in re.findall(r"(?m)^# play (.*)", text):
        club.run("play", 2, *cards.split())
    first, second = (club.json("export", game) for game in (1, 2))
    assert all(first[key] == second[key] for key in ("deck", "moves", "scores")) and "--first-to 15" in text


def test_spreadsheets_have_dates_and_placings_and_no_formulas(small_club):
    club = small_club
    club.run("new", "--", "-Ann <ann@players.test>", "=bob@players.test")
    club.person("ann").reply("resign")
    (game,) = sheet(club, "games")
    assert (game["Finished"][:10], game["Player 1"], game["Place 1"], game["Place 2"]) == (
        "2027-03-01",
        "'-Ann",
        "2",
        "1",
    )
    assert [(row["Place"], row["Name"]) for row in sheet(club, "ratings")] == [("1", "Bob"), ("2", "'-Ann")]
    assert [row["Address"] for row in sheet(club, "players")] == ["ann@players.test", "'=bob@players.test"]
    (club.folder / "again.csv").write_text(club.run("players", "list", "--csv"))
    assert club.run("players", "add", "--file", club.folder / "again.csv").count("Already here") == 2


@pytest.fixture
def site(small_club):
    """A folder of pages, for a club in which Bob has not agreed to be listed and a game is still running."""
    ann, _, cy = members(small_club, 3)
    ann.reply("name Wolfeschlegelsteinhausen\nlist me")
    cy.reply("list me")
    small_club.start("ann", "bob", "cy", "bot")
    ann.reply("say Hello Bob, is bob@players.test still yours?")
    finish(small_club, 1)
    open_season(small_club, 3, "--games", 1)
    small_club.run("tournament", "start", "Winter")
    finish_all(small_club)
    small_club.start("ann", "cy")
    move(small_club, 3)
    small_club.run("site", small_club.folder / "www")
    return small_club.folder / "www"


def everything_in(folder):
    return "".join(file.read_text() for file in folder.glob("*.html"))


def test_the_site_names_only_the_listed_and_is_replaced_when_one_withdraws(small_club, site):
    assert {file.name for file in site.iterdir()} == {"index.html", "games.html", "game-1.html", "game-2.html"}
    text = everything_in(site)
    assert "Wolfeschlegel" in text and "<polyline" in text and "Winter" in text
    assert not re.search(r"Bob|players\.test|https?:|src=", text)
    small_club.person("ann").reply("unlist me")
    (site / "game-9.html").write_text((site / "game-1.html").read_text())
    small_club.run("site", site)
    assert "Wolfeschlegel" not in everything_in(site)


def test_the_site_overwrites_no_page_of_the_hosts_own(small_club):
    (small_club.folder / "index.html").write_text("mine")
    assert "choose another folder" in small_club.error("site", small_club.folder)
    small_club.run("site", small_club.folder / "empty")
    assert "No game" in everything_in(small_club.folder / "empty")


def test_the_pages_fit_a_phone_and_a_replay_ends_at_the_true_table(small_club, site, page):  # noqa: F811
    page.set_viewport_size({"width": 320, "height": 600})
    for name in ("index", "games", "game-1"):
        page.goto((site / f"{name}.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, name
    assert page.locator(".score").all_inner_texts() == ["0"] * 4
    game = small_club.show(1)
    page.fill("#move", str(game["moves"] - 1))
    page.click("#on")
    assert page.locator(".score").all_inner_texts() == [str(seat["score"]) for seat in game["seats"]]
    assert [row.locator(".laid").count() for row in page.locator(".row").all()] == list(game["table"].values())
