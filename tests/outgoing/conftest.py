from contextlib import closing
from unittest import mock

import pytest

from ketchup_pbem import languages
from ketchup_pbem.outgoing import Renderer
from tests.support.club import Club
from tests.support.letters import made_up_drafts, write

LONG = "Wolfeschlegelsteinhausen"


@pytest.fixture(scope="session")
def drafts(tmp_path_factory):
    """What each kind of mail is to say, by title: from real games, and a few that are made up."""
    by_token, letter = {}, Renderer.letter

    def keep(renderer, draft, envelope, now):
        by_token[envelope.token] = draft
        return letter(renderer, draft, envelope, now)

    with mock.patch.object(Renderer, "letter", keep):
        mails = play(tmp_path_factory.mktemp("gallery"))
    return {title: by_token[mail.token] for title, mail in mails.items()} | made_up_drafts()


@pytest.fixture(scope="session")
def gallery(drafts):
    """Every kind of mail in English."""
    return {title: write(draft, "en") for title, draft in drafts.items()}


@pytest.fixture(scope="session")
def all_mail(drafts):
    """Every kind of mail in every language."""
    return {f"{code} {title}": write(draft, code) for code in languages.available() for title, draft in drafts.items()}


def play(folder):
    """Real mails of every kind, by title. Some names are awkward on purpose: long, or the words of commands."""
    with closing(Club(folder)) as club:
        club.configure(service={"signup": "open"}, web={"url": "https://club.test"})
        mails = {}
        ann, bob = club.start("ann", "bob", "bot", hands=["3 3 4 5 3 7 3 6", "5 5 6 4 7 6 7", "5 4 7 7 7 6"])
        mails["first turn"], mails["first status"] = ann.last, bob.last
        ann.reply("3 3 4")
        bob.reply("5 5 6\nsay Good luck, and see you on Sunday!")
        mails["turn"], mails["status"] = ann.last, bob.reply("next 4\nauto take")
        mails["refusal"], mails["near miss"] = ann.reply("3 " + "w" * 300), ann.reply("paly 3 5")
        mails["not in hand"] = ann.reply("6 6")
        for topic in ("help", "rules", "history", "games", "ratings", "help more", "settings", "hint"):
            mails[topic] = ann.reply(topic)
        mails["which day"] = ann.reply("away until 03/04/2027")
        mails["second address"] = ann.reply("5", sender=f"{'a' * 60}@{'b' * 60}.test")
        club.tick("1d")
        mails["reminder"] = ann.last
        club.run("pause", 1)
        mails["paused"] = ann.last
        club.run("cancel", 1)
        mails["cancelled"] = ann.last

        names = [LONG, "Say", "Yes", "New Bob", "Name 35"]
        club.run("new", *(f"{name} <p{number}@players.test>" for number, name in enumerate(names)))
        five = [club.person(f"p{number}") for number in range(5)]
        five[1].reply("say 3 5 " * 30 + "\naway 2d")
        mails["notice"] = five[0].last
        five[0].reply("status")
        club.play_out(*five)
        mails["five players"], mails["result"] = five[2].mails[-6], five[0].last
        mails["too late"], mails["review"], mails["stats"] = (five[3].reply(line) for line in ("3", "review", "stats"))
        five[4].reply("say Well played, everyone")
        mails["talk after the end"] = five[3].last
        five[0].tap("rematch")
        mails["invitation"] = five[1].last
        mails["stopped"] = five[2].reply("stop")
        mails["confirmation"] = club.person("zed").write("new bob@players.test bot")

        for _ in range(3):
            club.start("cy", "bot")
        club.tick("1d")
        mails["digest"] = club.person("cy").last
        dee, _ = club.start("dee", "eve", "bot:hard", options=["--quick", "--seed", 3])
        mails["quick"] = dee.mails[0]
        return mails
