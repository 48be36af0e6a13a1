"""Whoever wants no more mail gets none, and whoever is forgotten takes nobody else along."""

import pytest

from ketchup_pbem import tokens
from tests.support.club import SERVICE, compose


def unsubscribe(club, mail, sender=None):
    subject = f"unsubscribe {mail.token}"
    club.deliver(compose(sender or mail.to, mail.reply_to, subject, "", club.now, Auto_Submitted="auto-replied"))


def stopped(club):
    return [player["name"] for player in club.json("players") if player["stopped"]]


def test_mail_from_before_and_after_a_backup_unsubscribes_once_it_is_restored(small_club, tmp_path):
    club = small_club
    ann, bob, cy = club.start("ann", "bob", "cy")
    club.run("backup", tmp_path / "copy.db")
    ann.tap(ann.last.moves[0])
    before, after, cys = ann.mails[0], bob.last, cy.last
    club.run("restore", tmp_path / "copy.db", "--yes")
    club.configure()
    unsubscribe(club, before)
    unsubscribe(club, after, sender=cy.address)
    assert stopped(club) == ["Ann"]
    unsubscribe(club, after)
    assert "no more mail" in cy.reply("stop", to=cys).text
    assert stopped(club) == ["Ann", "Bob", "Cy"]


@pytest.mark.both_databases
@pytest.mark.parametrize("how", ["restore --in-place --yes", "replace 1 Ann bot"])
def test_a_revoked_token_still_unsubscribes(club, how):
    ann, _ = club.start("ann", "bob")
    first = ann.last
    club.run(*how.split())
    unsubscribe(club, first)
    assert stopped(club) == ["Ann"]


def test_with_a_token_that_we_never_sent_the_player_is_asked(club):
    ann, _ = club.start("ann", "bob")
    question = ann.send(compose(ann.address, SERVICE, f"unsubscribe {tokens.mint()}", "", club.now))
    assert stopped(club) == []
    ann.tap("yes", on=question)
    assert stopped(club) == ["Ann"]


@pytest.mark.both_databases
@pytest.mark.parametrize("other", ["joann@players.test", "jo.ann@players.test", "ann@players.test.example"])
def test_forgetting_an_address_spares_a_request_that_names_a_longer_one(club, other):
    club.run("players", "add", "ann@players.test", "bob@players.test")
    bob = club.person("bob")
    void, kept = bob.write("new ann@players.test"), bob.write(f"new {other}")
    club.run("players", "forget", "ann@players.test", "--yes")
    assert bob.reply("yes", to=void).kind == "refusal"
    bob.reply("yes", to=kept)
    assert club.person(other).kinds() == ["invitation"]
