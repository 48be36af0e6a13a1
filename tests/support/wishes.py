"""What comes of wishes and letters, from the mail to the database: python -m tests.support.wishes FILE...

Each line of a file is a case. Whoever wrote it says yes to whatever we then ask.
"""

import json
import shutil
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from ketchup_pbem import languages
from tests.support.club import Club

NAMES = ("Sarah", "Tom", "Oma", "zoe")
YESES = {languages.spell(code, "yes") for code in languages.available()}


class Scene:
    """Sarah, who has played with Tom and Oma, at the moment that the case names."""

    def __init__(self, club, number, case):
        self.club, self.case, self.wanted = club, case, case["effect"]
        self.who = {name: club.person(f"{name.lower()}@case{number}.test") for name in NAMES}
        self.sarah, own = self.who["Sarah"], case["language"]
        self.language = own if self.wanted.get("language") != own else "de" if own == "en" else "en"
        self.game = self.deal(*NAMES[:3], options=["--quick"] * (case["when"] == "quick"))
        getattr(self, case["when"])()

    def deal(self, *names, options=()):
        seats = [f"{name} <{self.who[name].address}>" for name in names]
        return self.club.json("new", *seats, "--language", self.language, *options)["id"]

    def turn(self):
        if self.wanted.get("mail") == "all":
            self.sarah.reply("mail turns")

    quick = turn

    def stopped(self):
        self.sarah.reply("stop")

    def result(self):
        self.club.run("cancel", self.game)
        self.deal("Sarah", "Tom")
        self.who["Tom"].reply("resign")

    def asking(self):
        self.result()
        self.sarah.reply("new Tom Oma")

    def invited(self):
        self.result()
        self.who["Tom"].reply("new Sarah")

    def state(self):
        player = next(each for each in self.club.json("players") if each["address"] == self.sarah.address)
        games = [game for game in self.club.json("games", "--all") if game["id"] >= self.game]
        order = self.club.json("show", self.game, "--as", self.sarah.address)["order"]
        return player, {game["id"]: game for game in games}, order

    def outcome(self):
        (was, old, order), mails = self.state(), len(self.sarah.mails)
        self.club.deliver(self.sarah.last.answer(self.text(), date=self.club.now))
        self.answers = self.sarah.mails[mails:]
        if self.answers and YESES & set(self.answers[-1].buttons):
            self.club.deliver(self.answers[-1].answer("yes", date=self.club.now))
        now, games, new_order = self.state()
        got = {key: now[key] for key in ("language", "timezone", "mail", "name", "stopped") if now[key] != was[key]}
        got |= {"away": True} if now["away_until"] else {}
        for number, game in games.items():
            got |= self.change(old.get(number), game)
        return got | ({"order": new_order} if new_order != order and "resigned" not in got else {})

    def text(self):
        return self.case["text"].replace("zoe@players.example", self.who["zoe"].address)

    def change(self, before, game):
        seats, names = game["seats"], {person.address: name for name, person in self.who.items()}
        if before is None:
            people = sorted(
                names[seat["address"]] for seat in seats if seat["address"] not in (None, self.sarah.address)
            )
            bots = sorted(seat["bot"] for seat in seats if seat["bot"])
            return {"new": {"with": people, "bots": bots, "quick": game["quick"], "short": bool(game["first_to"])}}
        if any(seat["resigned"] and seat["address"] == self.sarah.address for seat in seats):
            return {"resigned": True}
        if before["status"] == "inviting" != game["status"]:
            if self.case["when"] == "asking":
                return {"cancelled": True}
            # Nobody who has just declined says yes to "Will you play?"
            accepted = game["status"] != "cancelled"
            return {"accepted": accepted} if accepted == self.wanted.get("accepted") else {}
        return {}


def wish(club, number, case):
    scene = Scene(club, number, case)
    got, wanted = scene.outcome(), dict(scene.wanted)
    if "new" in wanted:
        wanted["new"] = wanted["new"] | {key: sorted(wanted["new"][key]) for key in ("with", "bots")}
    is_harm = any(value != wanted.get(key, "not wished") for key, value in got.items())
    is_served = bool(wanted) and not is_harm and len(got) == len(wanted)
    if is_harm or (wanted and not is_served):
        print("HARM" if is_harm else "not served", case["when"], repr(case["text"]), "wanted", wanted, "got", got)
    return {"mails": 1, "wishes": bool(wanted), "served whole": is_served, "harm": is_harm}


def letter(club, number, case):
    hand = " ".join(map(str, [*case["move"], 3, 5, 7][:3]))
    writer, reader = club.start(f"writer{number}", f"reader{number}", hands=[hand, "4 6 6"])
    writer.reply("share on")
    if was_asked := writer.reply(case["text"], to=writer.turn).kind == "refusal":
        writer.reply("yes")
    played = next((event["cards"] for event in club.json("log", club.game) if event["kind"] == "move"), None)
    is_right, heard = played == sorted(case["move"]), all(each in reader.last.text for each in case["keeps"])
    if not (is_right and heard and not was_asked):
        print("asked" if is_right and heard else "NOT HEARD" if is_right else f"GOT {played}", repr(case["text"]))
    return {
        "letters": 1,
        "played at once": is_right and not was_asked,
        "played after at most a yes": is_right,
        "wrong cards": bool(played) and not is_right,
        "news arrived": is_right and heard,
    }


def measure(cases):
    count = Counter()
    with tempfile.TemporaryDirectory() as folder:
        Club(Path(folder)).close()
        for number, case in enumerate(cases):
            (own := Path(folder, str(number))).mkdir()
            shutil.copy(Path(folder, "ketchup.db"), own)
            with closing(Club(own)) as club:
                club.now = club.now.replace(month=1)  # The cases were written for the first of January.
                club.configure(service={"timezone": "UTC"})
                count.update((wish if "effect" in case else letter)(club, number, case))
    return count


if __name__ == "__main__":
    for file in sys.argv[1:]:
        print(file, dict(measure(map(json.loads, Path(file).read_text(encoding="utf-8").splitlines()))))
