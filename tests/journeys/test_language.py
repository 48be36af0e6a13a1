"""Each player is written to in their own language."""

import pytest


def language(mail):
    assert f'<html lang="{mail.message["Content-Language"]}"' in mail.html
    return mail.message["Content-Language"]


@pytest.mark.both_databases
def test_the_hosts_language_option_is_for_newcomers_only(club):
    ann = club.start("ann", "bot")
    _, bob = club.start("ann", "bob", options=["--language", "de"])
    assert (language(ann.last), language(bob.last)) == ("en", "de")
    assert [player["language"] for player in club.json("players")] == ["en", "de"]


@pytest.mark.parametrize("written", ["fr", "FR", "fr-CA", "Français", "french"])
def test_the_host_sets_one_players_language(small_club, written):
    ann, bob = small_club.start("ann", "bob")
    small_club.run("players", "language", "Bob", written)
    assert not bob.unread()
    ann.tap(ann.last.moves[0])
    assert (language(ann.last), language(bob.last)) == ("en", "fr")


def test_the_host_is_told_which_languages_there_are(small_club):
    assert "'xx' is not one of our languages: en, de, fr" in small_club.error(
        "new", "a@b.test", "bot", "--language", "xx"
    )
    assert small_club.json("players") == []


def test_an_invitee_starts_in_the_inviters_language_and_a_stranger_in_their_own(club):
    club.configure(service={"language": "fr", "signup": "open"})
    ann = club.start("ann", "bot", options=["--language", "de"])
    club.deliver(ann.last.answer("new bob@players.test", date=club.now))
    assert language(club.person("bob").last) == "de"
    assert language(club.person("cy").write("new bot")) == "en"


def test_the_answer_to_language_is_in_the_new_one_and_so_are_the_other_games(club):
    ann = club.start("ann", "bot")
    first = ann.last
    club.start("ann", "bot")
    assert language(ann.reply("Sprache Deutsch")) == "de"
    assert language(ann.reply("status", to=first)) == "de"
    assert ann.last.message["Subject"] == "Du bist dran, Ann | " + club.office.renderer.subject("Ann", ["Bot"], 1, "de")


@pytest.mark.parametrize("typed", ["language", "language Klingon"])
def test_a_language_that_we_lack_gets_a_button_for_each_that_we_have(small_club, typed):
    ann = small_club.start("ann", "bot")
    assert ann.reply(typed).kind == "refusal"
    assert {"language en", "language de", "language fr"} <= set(ann.last.buttons)
    assert language(ann.tap("language fr")) == "fr"
