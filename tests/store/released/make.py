"""Keep what this release stores and sends. Run it at each release: python -m tests.store.released.make"""

import subprocess
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

from ketchup_pbem.store.database import SCHEMA
from tests.support.club import Club
from tests.support.machine import need
from tests.support.postgres import Postgres


def play(club):
    """Leave a game in each state. Returns the mails that can still be answered."""
    club.start("gus", "bot")  # Game 1 is deserted.
    for wait in ("1d", "2d") * 3:
        club.tick(wait)
    _, fay = club.start("eve", "fay")  # Game 2 is finished.
    fay.reply("resign")
    ann, bob = club.start("ann", "bob", "bot", options=["--seed", 1])  # Game 3 is being played.
    for person in (ann, bob, ann, bob):
        person.reply(f"{person.last.moves[0]}\nsay Good luck")
    cy, _ = club.start("cy", "dee", options=["--invite"])  # Game 4 is inviting.
    result, confirmation = fay.last, fay.write("new bot")
    return {"turn": ann.last, "status": bob.last, "invitation": cy.last, "result": result, "question": confirmation}


def keep(name, url, dump):
    with tempfile.TemporaryDirectory() as folder:
        with closing(Club(Path(folder), url)) as club:
            mails = play(club)
        with zipfile.ZipFile(Path(__file__).with_name(f"{SCHEMA}-{name}.zip"), "x", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("database", dump(Path(folder)))
            for kind, mail in mails.items():
                archive.writestr(f"{kind}.eml", mail.raw)


keep("sqlite", "sqlite:///ketchup.db", lambda folder: (folder / "ketchup.db").read_bytes())
server = Postgres(need("pg_ctl", "postgresql"))
server.start()
try:
    url = server.new_database()
    command = [need("pg_dump", "postgresql"), "--inserts", "--no-owner", url]
    keep("postgres", url, lambda _: subprocess.check_output(command))
finally:
    server.remove()
