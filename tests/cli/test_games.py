"""Starting and looking at games from the command line."""

import json
import re
import stat
import subprocess
import sys

import pytest
import sqlmodel

from ketchup_pbem import engine
from tests.support.club import compose

DECK = " ".join(map(str, engine.DECK))


def ketchup(*words, **options):
    command = [sys.executable, "-m", "ketchup_pbem", *words]
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("new ann@x.test", "2 to 5 players, not 1"),
        ("new bot bot bot bot bot bot", "2 to 5 players, not 6"),
        ("new ann@x.test bob@x.test ANN@x.test", "named twice"),
        ("new ann@x.test bob", "no player 'bob'; give an address"),
        ("new ann@x.test jos\u00e9@x.test", "is not an address"),
        ("new ann@x.test bot:clever", "choose bot:easy"),
        ("new ann@x.test evil.example<b@x.test>", "cannot be a name"),
        ("new ann@x.test bot --deck nowhere", "cannot read the deck"),
        ("new ann@x.test bot --deck x --seed 1", "not both"),
        ("new ann@x.test bot --remind soon", "not a duration"),
        ("new ann@x.test bot --deadline 0s", "out of range"),
        ("new ann@x.test bot --first-to 0", "--first-to"),
        ("show 7", "there is no game 7"),
        ("show 99999999999999999999", "there is no game"),
        ("log abc", "'abc' is not a valid integer"),
        ("play 7 9", "values from 3 to 7"),
        ("pause", "or --all"),
        ("simulate easy", "2 to 5 bots"),
        ("simulate easy wizard", "no bot 'wizard'"),
        ("explain nowhere.eml", "cannot read nowhere.eml"),
        ("players forget Zed --yes", "there is no player 'Zed'"),
        ("outbox retry 5", "no letter 5"),
        ("inbox retry 5", "not parked"),
        ("dance", "No such command"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(small_club, words, cause):
    assert cause in small_club.error(*words.split())
    assert small_club.json("games") == small_club.json("players") == small_club.json("outbox") == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DECK[2:], "105 cards"),
        ("4" + DECK[1:], "20 cards of value 3, not 21"),
        ("8" + DECK[1:], "'8'"),
        ("", "0 cards"),
    ],
)
def test_a_wrong_deck_is_named(small_club, text, cause):
    (small_club.folder / "deck").write_text(text)
    assert cause in small_club.error("new", "ann@x.test", "bot", "--deck", small_club.folder / "deck")


@pytest.mark.parametrize(
    "data",
    [
        DECK.replace(" ", "\r\n").encode("utf-16"),
        f"# mine\n{DECK}".encode("utf-8-sig"),
        json.dumps(engine.DECK).encode(),
    ],
    ids=["windows", "comment", "json"],
)
def test_a_deck_is_read_however_it_was_saved(small_club, data):
    (small_club.folder / "deck").write_bytes(data)
    ann = small_club.start("ann", "bot", options=["--deck", small_club.folder / "deck"])
    assert ann.last.hand == "7 7 7"


def test_only_as_shows_a_hand(small_club):
    club = small_club
    club.start("ann", "bob", hands=["3 5 7", "4 4 6"])
    club.start("ann", "bob", hands=["6 6 6", "5 5 5"])
    for options in ([], ["--json"]):
        one, two = (club.run("show", game, *options) for game in (1, 2))
        assert one.replace("Game 1", "Game 2").replace('"id": 1', '"id": 2') == two
    assert club.json("show", 1, "--as", "bob@players.test")["hand"] == [4, 4, 6]
    assert "Hand: 3 5 7" in club.run("show", 1, "--as", "Ann")
    assert "1 (Ann), 2 (Bob)" in club.error("show", 1, "--as", "Cy")


def test_the_json_of_a_game(small_club):
    small_club.start("ann", "bot", hands=["3 3 3", "4 4 4"])
    shown = small_club.json("play", 1, 3, 3, 3)
    assert small_club.json("games") == [shown] == [small_club.show()]
    assert (shown["id"], shown["status"], shown["moves"], shown["to_move"], shown["winners"]) == (
        1,
        "playing",
        2,
        1,
        [],
    )
    assert shown["table"] == {"3": 0, "4": 1, "5": 0, "6": 0, "7": 0}
    assert (
        shown["seats"][0].items()
        >= {"name": "Ann", "address": "ann@players.test", "score": 3, "cards_left": 50}.items()
    )


def test_a_players_text_stays_text_in_the_terminal(small_club):
    ann, _ = small_club.start("ann", "bob")
    ann.reply("say [red]hi[/x] \x1b[2J\x9b there")
    log = small_club.run("log", 1)
    assert "[red]hi[/x]" in log and not re.search("[\x1b\x9b]", log)


def test_explain_says_how_a_message_is_read_and_shows_no_quote_or_token(small_club):
    ann, _ = small_club.start("ann", "bob", hands=["3 5 7", "4 4 6"])
    move, robot = small_club.folder / "move.eml", small_club.folder / "robot.eml"
    move.write_bytes(ann.last.answer("Play 5 and 3, please").as_bytes())
    robot.write_bytes(compose(ann.address, "k@x.test", "Away", "3", Auto_Submitted="auto-replied").as_bytes())
    found = [json.loads(line) for line in small_club.run("explain", move, robot, "--json").splitlines()]
    assert [(each["automated"], each["move"]) for each in found] == [(False, [3, 5]), (True, None)]
    said = small_club.run("explain", move)
    assert "Move:       3 5" in said and "Why:" in said and ann.last.token not in said and "3 5 7" not in said


def test_simulate_reports_wins_and_replies(small_club):
    result = small_club.json("simulate", "bot:easy", "normal+safe", "--games", 50, "--seed", 1)
    assert sum(result["wins"]) == result["games"] == 50 and result["wins"][1] > 45
    assert result["replies"][1] < result["replies"][0]


def test_with_no_config_it_works_in_private_files_of_the_users_own(private_home):
    assert ketchup("new", "ann@x.test", "bot").returncode == 0
    data = private_home / ".local/share/ketchup"
    assert (data / "ketchup.db").exists() and len(list(data.glob("Maildir/new/*"))) == 1
    assert {stat.S_IMODE(path.stat().st_mode) for path in (data, *data.rglob("*"))} == {0o600, 0o700}


def test_the_demo_plays_itself_out_and_touches_nothing(private_home):
    done = ketchup("--config", "/no/such/file", "demo")
    assert done.returncode == 0 and "Your reply: " in done.stdout and "The standings" in done.stdout
    assert not private_home.exists()


def test_help_imports_nothing_heavy():
    script = "import sys, ketchup_pbem.cli as c; c.ketchup(['--help'], standalone_mode=False); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "click" in loaded and not {"sqlalchemy", "pydantic", "jinja2", "rich"} & set(loaded)


def test_a_damaged_database_gets_one_line_with_the_remedy(small_club):
    small_club.start("ann", "bob")
    with small_club.office.look() as look:
        page = look.session.exec(sqlmodel.text("SELECT rootpage FROM sqlite_master WHERE name = 'game'")).one()[0]
    small_club.close()
    with (small_club.folder / "ketchup.db").open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    assert "malformed; `ketchup restore`" in small_club.error("games")
