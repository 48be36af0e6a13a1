"""Count the mails of four-player quick games, and time `stats` for someone who has played them all.

Usage: python -m benchmarks.quick_games [GAMES [LEVEL]]. The bot of that level stands in for each person who is asked.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from sqlmodel import func, select

from benchmarks.scale import scaled
from ketchup_pbem import bots, config, engine
from ketchup_pbem.model.states import By
from ketchup_pbem.store.tables import Letter
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.games import turns
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting
from ketchup_pbem.usecases.office import Office

PLAYERS = [f"{name}@players.test" for name in ("ann", "bob", "cy", "dee")]


def mails_of_a_game(office: Office, level: str, rng: Random) -> int:
    with office.work() as work:
        terms = Terms.of(work.config.games, deck=engine.shuffled(rng), quick=True)
        match = starting.start_for_host(work, starting.parse_entrants(PLAYERS), terms)
    while seat := match.awaited:
        cards = bots.choose(level, match.view(seat), rng)
        with office.work() as work:
            match = work.match(match.game.id)
            turns.make_move(work, match, match.seats[seat.number], cards, By.PLAYER)
    with office.look() as look:
        return look.session.exec(select(func.count()).where(Letter.game_id == match.game.id)).one()


def main(games: str = "500", level: str = "normal") -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "config.toml")
        file.write_text('[database]\nurl = "sqlite:///ketchup.db"\n')
        office, rng = Office(config.load(file, environ={})), Random(1)
        mails = [mails_of_a_game(office, level, rng) for _ in range(scaled(int(games)))]
        print(f"mails a game: mean {statistics.mean(mails):.1f}, from {min(mails)} to {max(mails)}")
        with office.look() as look:
            player, start = people.lookup(look, PLAYERS[0]), time.process_time()
            record = records.of(look, player)
            print(f"stats over {record.games} games: {(time.process_time() - start) * 1000:.0f} ms of CPU")


if __name__ == "__main__":
    main(*sys.argv[1:])
