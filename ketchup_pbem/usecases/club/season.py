"""One tournament in memory: its entries, its fixtures and its standings."""

import unicodedata
from collections import Counter
from dataclasses import dataclass

from sqlmodel import col, select

from ketchup_pbem.model.states import Stage
from ketchup_pbem.store.club import Entry, Fixture, Tournament
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club import scoring
from ketchup_pbem.usecases.core.work import Work

LIVE = (Stage.OPEN, Stage.PLAYING)


@dataclass(repr=False)
class Season:
    tournament: Tournament
    entries: dict[int, Entry]  # By player, as are the players
    players: dict[int, Player]
    fixtures: list[Fixture]

    def is_in(self, player_id: int) -> bool:
        """Whether the player has entered and not left."""
        return player_id in self.entries and not self.entries[player_id].dropped

    def active(self) -> list[Player]:
        """Those who can be dealt a game."""
        return [player for player in self.players.values() if self.is_in(player.id) and player.gets_mail]

    def running(self) -> list[Fixture]:
        return [fixture for fixture in self.fixtures if fixture.game_id and not fixture.done]

    def games_running(self) -> Counter[int]:
        return Counter(player for fixture in self.running() for player in fixture.players)

    def results(self, division: int) -> list[list[scoring.Finish]]:
        results = ([scoring.Finish(*finish) for finish in fixture.result] for fixture in self.fixtures)
        return [result for result in results if result and self.entries[result[0].player].division == division]

    def standings(self) -> dict[int, list[scoring.Score]]:
        """Each division's table, the highest division first."""
        tables = {}
        for division in sorted({entry.division for entry in self.entries.values()}):
            members = [player for player, entry in self.entries.items() if entry.division == division]
            tables[division] = scoring.standings(members, self.results(division), self.tournament.table_size or 2)
        return tables

    def movers(self) -> dict[int, int]:
        """Next season's division for each player who is still in, in the order of their seeds."""
        tables = self.standings()
        staying = [[score.player for score in table if self.is_in(score.player)] for table in tables.values()]
        following = zip(tables, scoring.promote(staying), strict=True)
        return {player: division for division, members in following for player in members}


def key_of(name: str) -> str:
    """Letter case, accents, spaces and punctuation make no difference to a tournament's name."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def named(work: Work, name: str) -> Tournament | None:
    return work.session.exec(select(Tournament).where(Tournament.key == key_of(name))).first()


def in_stage(work: Work, *stages: Stage) -> list[Tournament]:
    """Newest first."""
    query = select(Tournament).where(col(Tournament.stage).in_(stages))
    return list(work.session.exec(query.order_by(col(Tournament.id).desc())))


def entered_by(work: Work, player: Player, *stages: Stage) -> list[Tournament]:
    """The tournaments that the player is in and has not left, newest first."""
    query = select(Tournament).join(Entry).where(Entry.player_id == player.id, col(Entry.dropped).is_(False))
    return list(work.session.exec(query.where(col(Tournament.stage).in_(stages)).order_by(col(Tournament.id).desc())))


def load(work: Work, tournament_id: int, lock: bool = False) -> Season:
    """With `lock`, nobody else can change the tournament until the commit. Lock any games first."""
    session = work.session
    session.flush()
    guard = {"key_share": True} if lock else None
    tournament = session.get_one(Tournament, tournament_id, with_for_update=guard, populate_existing=lock)
    entries = select(Entry, Player).join(Player).where(Entry.tournament_id == tournament_id).order_by(col(Player.id))
    fixtures = select(Fixture).where(Fixture.tournament_id == tournament_id).order_by(col(Fixture.id))
    rows = session.exec(entries.execution_options(populate_existing=lock)).all()
    return Season(
        tournament,
        {player.id: entry for entry, player in rows},
        {player.id: player for _, player in rows},
        list(session.exec(fixtures.execution_options(populate_existing=lock))),
    )
