"""The club's host, who keeps some ordinary games and one tournament going, from a process beside the server."""

from datetime import timedelta
from typing import NamedTuple

from sqlmodel import col, select

from ketchup_pbem.model.states import Stage
from ketchup_pbem.store import memos
from ketchup_pbem.store.club import Tournament
from ketchup_pbem.store.tables import Game, Seat
from ketchup_pbem.usecases.delivery import outbox
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting, tournaments

REMIND, DEADLINE = 30 * 60, 80 * 60
_NAMES = ("ann", "bob", "cy", "dee", "eve", "fay", "gus", "hal", "ivy", "jo", "kim", "lou", "max", "ned", "oz", "pat")
PEOPLE = [f"{name}@players.test" for name in _NAMES]
TURNS_ONLY = PEOPLE[::3]  # They have said `mail turns`, and make half their moves on the web.


class Deal(NamedTuple):
    """All that the referee is told from the database. The mails fold dull moves away, so it needs their cards."""

    deck: str
    seats: list[str | None]  # A bot has no address.
    first_to: int | None
    quick: bool
    tournament: int | None
    moves: str


class Season(NamedTuple):
    name: str
    entrants: list[str]
    games_each: int


class Host:
    def __init__(self, office, rng):
        self._office, self._rng, self.seasons = office, rng, {}
        with office.work() as work:
            for address in PEOPLE:
                player = starting.player_for(work, starting.parse_player(address))
                player.mail = "turns" if address in TURNS_ONLY else "all"

    def start_game(self, seats, first_to=None, quick=False, deck=None):
        with self._office.work() as work:
            terms = Terms(REMIND, DEADLINE, first_to, deck, quick)
            starting.start_for_host(work, starting.parse_entrants(seats), terms)

    def start_season(self, entrants, table, games, first_to=None, quick=False, at_once=2):
        name, terms = f"Cup {len(self.seasons) + 1}", Terms(REMIND, DEADLINE, first_to, quick=quick)
        with self._office.work() as work:
            made = tournaments.create(work, name, terms, table, games, at_once, divisions=1)
            tournaments.add(work, made.tournament, [starting.parse_player(address) for address in entrants])
        with self._office.work() as work:
            tournaments.start(work, tournaments.find(work, name), None, None, None)
        self.seasons[made.tournament.id] = Season(name, entrants, games)

    def fill_the_club(self, games):
        rng, (running, is_in_season, _) = self._rng, self._look()
        if not is_in_season:
            table = rng.choice((2, 3, 4))
            self.start_season(rng.sample(PEOPLE, 2 * table), table, 3, rng.choice((None, 20)), rng.random() < 0.3)
        for _ in range(games - running):
            size = rng.randint(2, 5)
            bots = rng.choices(("bot:easy", "bot:normal", "bot:hard"), k=rng.choice((0, 0, 1, size - 1)))
            seats = rng.sample(PEOPLE, size - len(bots)) + bots
            self.start_game(rng.sample(seats, size), rng.choice((None, None, 20)), rng.random() < 0.25)

    @property
    def sees_nothing_left(self):
        """This only says when to stop. Whether all has finished is for the referee to judge."""
        return not any(self._look())

    @property
    def sees_serve_on_time(self):
        with self._office.look() as look:
            seen = memos.recall(look.session, memos.SERVE_SEEN)
            return seen is not None and abs(look.now - seen) < timedelta(minutes=2)

    def deals(self):
        with self._office.look() as look:
            matches = [look.peek(game_id) for game_id in look.session.exec(select(Game.id)).all()]
            return {
                match.game.id: Deal(
                    match.game.deck,
                    [player.address if (player := match.player(seat)) else None for seat in match.seats],
                    match.game.first_to,
                    match.game.quick,
                    match.game.tournament_id,
                    match.game.moves,
                )
                for match in matches
            }

    def _look(self):
        with self._office.look() as look:
            running = look.session.exec(select(Game.id).where(col(Game.ended_at).is_(None))).all()
            playing = look.session.exec(select(Tournament.id).where(Tournament.stage == Stage.PLAYING)).first()
            held = look.session.exec(select(Seat.id).where(col(Seat.mail_due).is_not(None))).all()
            return len(running), playing is not None, outbox.waiting(look) + len(held)
