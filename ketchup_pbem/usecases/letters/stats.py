"""The section that answers `stats`."""

from statistics import mean

from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core.work import Work

_OPPONENTS_LISTED = 30
_LATELY, _BEFORE = 5, 10  # Games
_A_CHANGE = 5  # Points of chance


def section(work: Work, player: Player) -> Section:
    record = records.of(work, player)
    if not record.games:
        return Section(Note("stats_title"), [Note("stats_none")])
    lines = [
        Note("stats_games", {"games": record.games, "wins": record.wins, "shared": record.shared}),
        Note("stats_average", {"score": round(record.points / record.games, 1)}),
        *([Note("stats_best", record.best._asdict())] if record.best else []),
        *_progress(record.given_away),
    ]
    opponents = sorted(record.against.items(), key=lambda each: -each[1].total())
    return Section(
        Note("stats_title"),
        lines,
        head=[Note("stats_column", {"which": which}) for which in ("opponent", "ahead", "level", "behind")],
        rows=[
            [Note("stats_opponent", {"name": name}), games["ahead"], games["level"], games["behind"]]
            for (name, _), games in opponents[:_OPPONENTS_LISTED]
        ],
        left_out=len(opponents[_OPPONENTS_LISTED:]),
    )


def _progress(given_away: list[int]) -> list[Note]:
    count = min(_LATELY, (len(given_away) + 1) // 2)
    if not count:
        return []
    lately, earlier = round(mean(given_away[-count:])), given_away[-count - _BEFORE : -count]
    if not earlier:
        return [Note("stats_given_away", {"lately": lately})]
    before = round(mean(earlier))
    trend = "level" if abs(lately - before) < _A_CHANGE else "better" if lately < before else "worse"
    return [Note("stats_progress", {"lately": lately, "before": before, "trend": trend})]
