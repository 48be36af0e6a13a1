"""Keep what this release stores and sends. Run it at each release: python -m tests.store.released.make"""

import subprocess
import tempfile
import zipfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from ketchup_pbem.store.database import SCHEMA
from ketchup_pbem.usecases.chores import system_time
from tests.support.club import Club
from tests.support.machine import need
from tests.support.postgres import Postgres

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]


def play(club):
    """Leave a game in each state. Returns the mails that can still be answered."""
    club.configure(web={"url": "http://127.0.0.1:8080"})
    club.start("gus", "bot")  # Game 1 is deserted.
    ida, _ = club.start("ida", "jo", options=["--remind", "2d", "--deadline", "20d"])  # Game 2's reminder is late.
    kim, _ = club.start("kim", "lou", options=["--deadline", "20d"])  # Game 3 waits for someone who is away.
    for wait in ("1d", "2d") * 3:
        club.tick(wait)
    kim.reply("away 5d")
    _, fay = club.start("eve", "fay")  # Game 4 is finished.
    fay.reply("resign")
    ann, bob = club.start("ann", "bob", "bot", options=["--seed", 1])  # Game 5 is being played.
    for person in (ann, bob, ann, bob):
        person.reply(f"{person.last.moves[0]}\nsay Good luck")
    cy, _ = club.start("cy", "dee", options=["--invite"])  # Game 6 is inviting.
    mails = {"turn": ann.last, "status": bob.last, "invitation": cy.last, "result": fay.last}
    mails |= {"question": fay.write("new bot"), "deadline": ida.reply("status")}
    mails["alias"] = ida.reply("status", sender="ida@work.test")
    mo, _ = club.start("mo", "ned", hands=HANDS)  # Game 7 has letters that wait.
    mails |= play_with_later_features(club) | decide_after_a_backup(club)
    club.receive(mo.last.answer("3", date=club.now))
    return mails


def play_with_later_features(club):
    """What the first release lacks."""
    oz, pat = club.start("oz", "pat", hands=HANDS)  # In game 8, a move is in doubt and another may be taken back.
    pat.reply("quiet 10-15")
    oz.reply("3")
    oz.reply("undo")
    mails = {"undo": pat.last, "doubt": pat.reply("paly 4")}
    quin, rae = club.start("quin", "rae", hands=HANDS)  # Game 9 waits for a daily mail.
    rae.reply("mail daily 18:00")
    quin.reply("3")
    return mails


def decide_after_a_backup(club):
    """What the second release lacks. On SQLite, the backup and the copy that a restore kept are stored too."""
    sam, _ = club.start("sam", "tia", hands=HANDS)  # In game 10, an absence lies ahead.
    sam.reply("away from 12 March to 13 March")
    mistyped, _ = club.start("ulla.mistyped", "vic")  # In game 11, an address is corrected.
    club.start("wes", "xia")  # In game 12, a seat changes hands.
    _, declining, _ = club.start("wes", "xia", "vic", options=["--invite"])  # Game 13 is declined.
    entrants = [f"{name}@players.test" for name in ("abe", "bea", "cal", "dot")]
    club.run("tournament", "new", "Winter", *entrants, "--table", 2, "--games", 3, "--at-once", 1)  # Games 14 and 15
    club.run("tournament", "start", "Winter")
    club.run("tournament", "new", "Spring", *entrants[:2])
    if club.office.config.database.file:
        club.run("backup", club.folder / "backup.db")
        (club.folder / "ketchup-before-20270310-120000-000000.db").write_bytes((club.folder / "backup.db").read_bytes())
    club.run("players", "address", mistyped.address, "ulla@players.test")
    declining.reply("no")
    club.run("replace", 12, "Xia", "yul@players.test")
    club.run("tournament", "substitute", "Winter", "Abe", "zoe@players.test")
    without_zoe = next(game for game in (14, 15) if "Zoe" not in club.run("show", game))
    club.run("tournament", "annul", "Winter", without_zoe, "--reason", "A mistake")
    club.run("tournament", "drop", "Spring", "Bea")
    club.run("tournament", "add", "Spring", "Cal")
    return {"planned": sam.last, "mistyped": mistyped.last}


def keep(name, url, dump):
    with tempfile.TemporaryDirectory() as folder:
        with closing(Club(Path(folder), url)) as club:
            mails = play(club)
        with zipfile.ZipFile(Path(__file__).with_name(f"{SCHEMA}-{name}.zip"), "x", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("database", dump(Path(folder)))
            for copy in (*Path(folder).glob("backup.db"), *Path(folder).glob("ketchup-before-*.db")):
                archive.write(copy, copy.name)
            for kind, mail in mails.items():
                archive.writestr(f"{kind}.eml", mail.raw)


system_time.LONGEST_GAP = timedelta.max  # Cron would have filled the days between these ticks.
keep("sqlite", "sqlite:///ketchup.db", lambda folder: (folder / "ketchup.db").read_bytes())
server = Postgres(need("pg_ctl", "postgresql"))
server.start()
try:
    url = server.new_database()
    command = [need("pg_dump", "postgresql"), "--inserts", "--no-owner", url]
    keep("postgres", url, lambda _: subprocess.check_output(command))
finally:
    server.remove()
