"""The host's tools, as the players meet them."""

import pytest
from sqlmodel import select, update

from ketchup_pbem.store.tables import Alert, Arrival, Letter
from tests.support.club import Club

pytestmark = pytest.mark.both_databases

HANDS = ["3 3 5", "4 6 7"]


def test_the_host_can_move_for_a_player_and_everyone_is_told(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    assert "it is Ann's turn" in club.error("play", 1, 4, "--as", bob.address)
    assert club.error("play", 1, 7) == "Error: Ann cannot play that; nothing was played"
    club.run("play", 1, 3, 5, "--as", "ann")
    assert "The host played a 3 and a 5 for you" in ann.last.text and bob.last.kind == "turn"


def test_a_pause_stops_moves_and_clocks_until_the_host_resumes(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    club.start("cy", "bot")
    assert club.run("pause", "--all") == "Paused 2 games.\n"
    assert ann.kinds() == bob.kinds() == ["notice"]
    assert "the game is paused" in ann.reply("3").text
    club.tick("40d")
    assert ann.kinds() == []
    club.run("resume", 1)
    assert (ann.kinds(), bob.kinds(), club.show(2)["status"]) == (["turn"], ["notice"], "paused")
    ann.reply("3")
    assert club.show(1)["moves"] == 1


def test_a_cancelled_game_has_no_winner_and_takes_no_move(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    club.run("cancel", 1)
    assert "The host cancelled the game" in bob.last.text
    assert "this game is over" in ann.reply("3").text
    assert (club.show()["winners"], club.show()["to_move"]) == ([], None)
    assert "is cancelled" in club.error("resume", 1)


def test_resend_writes_to_one_player_or_all(club):
    ann, bob = club.start("ann", "bob")
    club.run("resend", 1, "Bob")
    assert (ann.kinds(), bob.kinds()) == ([], ["status"])
    club.run("resend", 1)
    assert (ann.kinds(), bob.kinds()) == (["turn"], ["status"])


def test_resend_says_why_a_seat_gets_no_mail(club):
    club.run("new", "ann@players.test", "bob@players.test", "cy@players.test", "bot")
    ann = club.person("ann")
    ann.reply("resign")
    ann.reply("yes")
    club.run("players", "block", "Bob")
    assert "has resigned" in club.error("resend", 1, "Ann")
    assert "is blocked" in club.error("resend", 1, "Bob")
    assert "is a bot" in club.error("resend", 1, 4)


def test_replace_gives_the_hand_away_and_nothing_of_the_old_player_lingers(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    old = bob.reply("next 4\nauto safe")
    club.receive(old.answer("status"))  # Its answer is not sent yet.
    club.run("replace", 1, "Bob", "Cy <cy@players.test>")
    cy = club.person("cy")
    assert bob.kinds() == ["notice"] and "Your hand" not in bob.last.text
    assert cy.last.hand == "4 6 7" and "How the game goes" in cy.last.text
    assert "gave seat 2 and its cards to Cy" in ann.last.text
    ann.reply("3")
    assert cy.last.kind == "turn"
    assert "Your hand" not in bob.reply("4", to=old).text
    assert club.moves == 1


def test_nobody_gets_a_second_seat_in_one_game(club):
    ann, bob, _ = club.start("ann", "bob", "cy")
    assert "has seen its cards" in club.error("replace", 1, "Bob", ann.address)
    club.run("replace", 1, 1, "bot")
    assert bob.last.kind == "turn"
    assert "has seen its cards" in club.error("replace", 1, "Bob", ann.address)
    club.run("replace", 1, 1, ann.address)
    assert "Bot played" in ann.reply("history").text


def test_games_shows_who_is_awaited_and_until_when(club):
    ann, _, _ = club.start("ann", "bob", "cy", hands=[*HANDS, "5 5 5"])
    club.wait("1h")
    ann.reply("3")
    row = " ".join(club.run("games").splitlines()[-1].split())
    assert row == "1 Bob 2027-03-04 14:00 Ann 0, Bob 0, Cy 0"


def test_a_changed_address_gets_the_games_and_the_old_one_nothing(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.run("players", "address", "Ann", "ann@new.test")
    assert ann.reply("3") is None and club.moves == 0
    club.person("ann@new.test").reply("3")
    assert club.moves == 1


def test_a_blocked_player_is_neither_heard_nor_written_to(club):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    club.run("players", "block", ann.address)
    assert ann.reply("back") is None and ann.write("new bot") is None and bob.last.kind == "turn"
    club.run("players", "unblock", "Ann")
    bob.reply("4")
    assert ann.last.kind == "turn"


def test_forgetting_erases_a_player_and_leaves_the_game_whole(small_club):
    club = small_club
    zed, bob = club.start("zebedee", "bob", hands=HANDS)
    zed.reply("3\nsay my secret")
    bob.reply(f"new {zed.address}")
    club.run("players", "forget", zed.address, "--yes")
    stored = b"".join(file.read_bytes() for file in club.folder.glob("ketchup.db*")).lower()
    assert b"zebedee" not in stored and b"my secret" not in stored
    assert "Former player played a 3" in club.run("log", 1)
    bob.reply("status", to=bob.mails[0])
    club.play_out(bob)
    assert club.show(1)["status"] == "finished"


def test_forgetting_works_on_both_databases(club):
    ann, _ = club.start("ann", "bob")
    club.run("players", "forget", "Ann", "--yes")
    assert [player["name"] for player in club.json("players")] == ["Bob"]
    assert ann.reply("status") is None


def test_forgetting_erases_the_name_in_alerts_errors_and_outcomes(club):
    _, bob = club.start("ann", "bob")
    bob.reply("status")
    with club.office.edit() as work:
        work.tell_host("about Ann")
        work.session.exec(update(Letter).filter_by(address=bob.address).values(error="about Ann"))
        work.session.exec(update(Arrival).values(outcome="about Ann"))
    club.run("players", "forget", "Ann", "--yes")
    with club.office.look() as look:
        for column in (Alert.text, Letter.error, Arrival.outcome):
            assert {text for text in look.session.exec(select(column)) if text} == {"about Former player"}


def test_two_players_at_one_address_are_told_apart_by_the_token(club):
    club.run("new", "Mum <home@players.test>", "Kid <home@players.test>", "--seed", 1)
    home = club.person("home")
    mum, kid = home.unread()
    assert "Mum vs Kid" in mum.message["Subject"] and "Kid vs Mum" in kid.message["Subject"]
    assert "not your turn" in home.reply(mum.moves[0], to=kid).text
    club.deliver(mum.answer(mum.moves[0]))
    assert home.kinds() == ["turn", "status"]
    assert "Mum <home@players.test>" in club.error("players", "back", home.address)


@pytest.mark.parametrize("elsewhere", [False, True])
def test_after_a_restore_nothing_from_before_plays_a_card(small_club, tmp_path, elsewhere):
    club = small_club
    ann, bob = club.start("ann", "bob", hands=HANDS)
    first = ann.last
    bob.reply("next 4\nauto safe")
    club.run("backup", tmp_path / "copy.db")
    move = first.answer("3")
    ann.send(move)
    if elsewhere:
        (tmp_path / "new").mkdir()
        club.close()
        club = Club(tmp_path / "new")
        ann, bob = club.person("ann"), club.person("bob")
    club.wait("9d")
    club.run("restore", tmp_path / "copy.db", "--yes")
    assert (ann.last.kind, bob.last.kind) == ("turn", "status") and "restore a backup" in bob.last.text
    club.tick()
    assert ann.send(move).kind == "refusal" and club.show(1)["moves"] == 0
    ann.reply(ann.last.moves[0])
    assert (club.show(1)["moves"], bob.last.kind) == (1, "turn")
