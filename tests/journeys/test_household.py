"""A parent runs the family's games by mail, with a child at the same address."""

import pytest

SARAH = "sarah@players.test"


@pytest.fixture
def sarah(club):
    return club.start("sarah", "tom")[0]


@pytest.fixture
def shared(club):
    """Sarah's first mail, and Finn's."""
    club.run("new", f"Sarah <{SARAH}>", f"Finn <{SARAH}>", "tom@players.test")
    return club.person("sarah").unread()


def seated(club, game=2):
    return sorted((seat["name"], seat["address"] or "") for seat in club.show(game)["seats"])


def send(club, mail, typed):
    club.wait("2s")
    mailbox = club.person(mail.to)
    mailbox.unread()
    club.deliver(mail.answer(typed, date=club.now))
    return next((each for each in mailbox.unread() if each.message["Auto-Submitted"] == "auto-replied"), None)


def gone(club, key):
    return [player["name"] for player in club.json("players") if player[key]]


@pytest.mark.parametrize("line", [f"new Finn <{SARAH}> Tom", f"new Tom Finn <{SARAH}>", f"new finn {SARAH} tom"])
def test_a_child_is_seated_after_one_question_and_needs_no_invitation(club, sarah, line):
    assert "(a player at your own address)" in sarah.reply(line).text and len(club.json("games")) == 1
    sarah.reply("yes")
    tom = club.person("tom")
    assert "share a mailbox" in tom.last.text
    send(club, tom.last, "yes")
    assert sorted((name.title(), at) for name, at in seated(club)) == [
        ("Finn", SARAH),
        ("Sarah", SARAH),
        ("Tom", tom.address),
    ]
    assert club.show(2)["status"] == "playing"


def test_an_address_gets_five_players_at_most(club, sarah):
    first = sarah.last
    send(club, send(club, first, f"new Al <{SARAH}>, Bo <{SARAH}>, Cy <{SARAH}>, Di <{SARAH}>"), "yes")
    assert "5 players at most" in send(club, send(club, first, f"new Ed <{SARAH}>"), "yes").text
    assert len(club.json("players")) == 6


def test_nobody_adds_or_renames_a_player_at_another_address(club, sarah):
    sarah.reply("new Finn <tom@players.test>")
    invitation = club.person("tom").last
    send(club, invitation, "yes")
    assert "Finn" not in invitation.text and [player["name"] for player in club.json("players")] == ["Sarah", "Tom"]


@pytest.mark.parametrize(("answer", "name"), [("ja", "Oma"), ("nein", "Hk")])
def test_a_newcomer_is_greeted_as_typed_and_has_that_name_by_accepting(club, sarah, answer, name):
    sarah.reply("new Oma <hk1948@players.test> language de")
    invitation = club.person("hk1948").last
    assert invitation.message["Content-Language"] == "de" and "Oma" in invitation.text and "Hk" not in invitation.text
    send(club, invitation, answer)
    assert name in [player["name"] for player in club.json("players")]


@pytest.mark.parametrize("line", ["new Tom hk@players.test", "new Tom Oma <hk@players.test>"])
def test_a_past_opponents_name_before_an_address_is_a_separate_person(club, sarah, line):
    if "yes" in sarah.reply(line).buttons:
        sarah.reply("yes")
    assert [address for _, address in seated(club)] == ["hk@players.test", SARAH, "tom@players.test"]


@pytest.mark.parametrize(("line", "key"), [("away 5d", "away_until"), ("stop", "stopped")])
def test_away_and_stop_offer_the_same_for_the_others(club, shared, line, key):
    offer = send(club, shared[0], line)
    assert "Finn" in offer.text and gone(club, key) == ["Sarah"]
    send(club, offer, "yes")
    assert sorted(gone(club, key)) == ["Finn", "Sarah"]


@pytest.mark.parametrize(("line", "key"), [("away 5d", "away_until"), ("stop", "stopped")])
def test_back_finds_the_one_who_is_gone(club, shared, line, key):
    send(club, shared[0], line)
    send(club, send(club, shared[1], "back"), "yes")
    assert gone(club, key) == []


@pytest.mark.parametrize("line", ["status", "help", "settings", "history", "tally"])
def test_each_answer_names_its_player(club, shared, line):
    assert "Finn" in "".join(send(club, shared[1], line).text.splitlines()[:2])


@pytest.mark.parametrize(
    ("line", "status"),
    [("cancel", "cancelled"), ("annuler", "cancelled"), ("absagen", "cancelled"), ("start", "playing")],
)
def test_whoever_asked_for_a_game_can_call_it_off_or_deal_it(club, sarah, line, status):
    receipt = sarah.reply("new Tom oma@players.test")
    assert {"cancel", "start"} <= set(receipt.buttons) and "cannot deal" in sarah.reply("start").text
    tom = club.person("tom")
    assert "Only whoever asked" in tom.reply("start").text
    tom.reply("yes")
    send(club, receipt, line)
    assert club.show(2)["status"] == status and len(seated(club)) == (2 if status == "playing" else 3)


def test_cancel_below_a_move_takes_the_move_back(club):
    ann, _ = club.start("ann", "bob", hands=["3 4 4", "5 6 7"])
    assert ann.reply("3\ncancel").kind == "refusal" and (club.moves, club.show()["status"]) == (0, "playing")


def test_a_rematch_takes_further_people_and_bots(club, sarah):
    club.person("tom").reply("resign")
    sarah.reply("rematch oma@players.test bot:hard")
    assert [name for name, _ in seated(club)] == ["Hard Bot", "Oma", "Sarah", "Tom"]


def test_who_has_won_most_gets_the_tally(club, sarah):
    club.person("tom").reply("resign")
    assert "Sarah 1, Tom 0" in sarah.reply("Which of us has won the most games so far?").text


def test_a_rematch_that_is_asked_for_again_does_not_tell_whose_an_address_is(club, sarah):
    club.run("new", "Zelda Secret <x9@players.test>", "bot")
    club.person("tom").reply("resign")
    answers = [sarah.reply(line) for line in ("rematch x9@players.test", "cancel", "rematch")]
    assert "waiting for Tom." in answers[-1].text and not any(b"Zelda" in answer.raw for answer in answers)


def test_a_start_tells_those_who_had_not_answered_and_outlives_a_restore(club, sarah):
    receipt = sarah.reply("new Tom oma@players.test")
    club.run("backup", club.folder / "copy.db")
    club.person("tom").reply("yes")
    send(club, receipt, "start")
    assert "begun without you" in club.person("oma").last.text
    club.run("restore", club.folder / "copy.db", "--yes")
    assert club.show(2)["status"] == "playing"


def test_a_stranger_can_bring_a_child(club):
    club.configure(service={"signup": "open"})
    eve = club.person("eve")
    question = eve.write("new Finn <eve@players.test> bot")
    assert "a further player at your own address" in question.text and "Finn" not in question.text
    send(club, question, "yes")
    assert [name for name, _ in seated(club, 1)] == ["Bot", "Eve", "Finn"]
