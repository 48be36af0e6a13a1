"""The host's look at the service."""

import pytest

from tests.support.shortcuts import start_cup

HANDS = ["3 4 4", "5 6 7"]


def attention(club):
    return [f"{matter['text']} {matter['remedy']}" for matter in club.json("status")["attention"]]


@pytest.mark.both_databases
def test_all_is_well_in_one_line_until_cron_stops(club):
    club.start("ann", "bob")
    club.tick("5m")
    club.wait("2m")
    assert club.run("status") == "All is well. Last mail out: 7 minutes ago. Last tick: 2 minutes ago.\n"
    club.wait("3h")
    assert "`tick` has not run for 3 hours" in attention(club)[0]


@pytest.mark.both_databases
def test_it_names_who_was_not_understood_and_inbox_show_masks_their_cards(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    ann.reply(f"Zibble zabble 4 and 4 wurble {ann.last.token}\n\nWibble \x1b[31m0171 234567")
    (matter,) = attention(club)
    assert "ann@players.test" in matter and "`ketchup inbox show 1`" in matter and "Zibble" not in club.run("status")
    shown = club.run("inbox", "show", 1)
    assert "Zibble zabble # and # wurble [ref]\nWibble [31m0171 234567" in shown and "Your hand" not in shown
    assert "4 and 4" in club.run("inbox", "show", 1, "--reveal") and "no message 9" in club.error("inbox", "show", 9)
    ann.reply("3")
    assert attention(club) == []


def test_it_names_who_asked_for_the_host_and_where_their_words_are(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    question = ann.reply("host: Please ring me")
    ann.reply("status")
    ann.reply("yes", to=question)
    (matter,) = attention(club)
    assert "asked for you" in matter and "ring" not in matter and "inbox show 1`" in matter
    club.tick("4d")
    assert not any("asked for you" in each for each in attention(club))


def test_it_names_who_has_never_answered_only_after_a_reminder(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    club.tick("23h")
    assert attention(club) == []
    club.tick("2h")
    assert "Ann <ann@players.test> has never answered" in attention(club)[0]
    ann.reply("3")
    bob.reply("status")
    club.tick("25h")
    assert attention(club) == []


def test_it_says_why_a_game_is_held_up(club):
    start_cup(club, "ann", "bob").reply("away 2w")
    club.start("cy", "dee")
    club.run("pause", 2)
    first, second = attention(club)
    assert "Game 1 of Cup waits for" in first and "A bot plays from 2027-03-08" in first
    assert "ketchup tournament substitute Cup" in first
    assert "ketchup resume 2" in second and "away to 2027-03-15" in club.run("games")


def test_it_tells_of_a_relay_that_is_down_and_the_mail_that_waits(club):
    club.configure(send={"via": "smtp", "host": "127.0.0.1", "port": 1, "security": "none"})
    club.invoke("new", "ann@players.test", "bot")
    club.tick("20m")
    fault, waiting = attention(club)
    assert "cannot talk to 127.0.0.1:1" in fault and "to ann@players.test" in waiting


def test_every_list_fits_80_columns_and_breaks_no_address(small_club):
    people = [f"Maximiliane Oberhuber {c} <maximiliane.oberhuber-{c}@mail.players.test>" for c in "abcdefgh"]
    small_club.run("tournament", "new", "Cup", *people)
    small_club.run("tournament", "start", "Cup")
    small_club.run("pause", 1)
    small_club.person("maximiliane.oberhuber-a@mail.players.test").reply("zibble")
    small_club.run("new", "Ann Lee <ann@x.test>", "Bob Ray <bob@x.test>", "bot", "bot:hard")
    shows = [["tournament", "show", "Cup", *option] for option in ([], ["--fixtures"], ["--cross-table"])]
    for command in (["status"], ["games"], ["players"], ["inbox"], ["outbox"], ["show", 1], ["log", 1], *shows):
        shown = small_club.run(*command)
        assert max(map(len, shown.splitlines())) <= 80, shown
        assert shown.count("maximiliane.") == shown.count("@mail.players.test")
    assert small_club.run("games").splitlines()[-1].split()[1:4] == ["Ann", "2027-03-04", "13:00"]
    assert "Also writes from" not in small_club.run("players") and "Deadline: 2027-03-04" in small_club.run("show", 2)


def test_a_player_is_renamed(small_club):
    _, bob = small_club.start("ann", "bob", hands=HANDS)
    assert small_club.run("players", "rename", "ann", "Anna Müller") == "Ann is now Anna Müller.\n"
    assert "Anna Müller" in bob.reply("status").message["Subject"]
    assert "cannot be a name" in small_club.error("players", "rename", "bob", "x.com/y")


def test_backups_in_a_folder_are_dated_and_only_our_own_old_ones_go(small_club):
    folder = small_club.folder / "backups"
    for _ in range(3):
        latest = small_club.run("backup", folder, "--keep", 2)
        (folder / "ketchup-precious.db").touch()
    names = sorted(file.name for file in folder.iterdir())
    assert len(names) == 3 and names[1] in latest and names[2] == "ketchup-precious.db"
    assert "needs a folder" in small_club.error("backup", folder / "one.db", "--keep", 2)
