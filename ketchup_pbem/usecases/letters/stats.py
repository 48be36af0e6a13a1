"""The section that answers `stats`."""

from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.club.records import Care
from ketchup_pbem.usecases.core.work import Work

_OPPONENTS_LISTED = 30
_LATELY, _BEFORE = 5, 10  # Games
_A_CLOSE_GAME = 6  # What is at stake in a whole game of two
_ENOUGH = 1  # At stake, to judge by
_A_CHANGE = 0.8  # Of the larger figure, if each is from one game. With more games, less will do.


def section(work: Work, player: Player) -> Section:
    record = records.of(work, player)
    if not record.games:
        return Section(Note("stats_title"), [Note("stats_none")])
    lines = [
        Note("stats_games", {"games": record.games, "wins": record.wins, "shared": record.shared}),
        Note("stats_average", {"score": round(record.points / record.games, 1)}),
        *([Note("stats_best", record.best._asdict())] if record.best else []),
        *_progress(record.care),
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


def _progress(games: list[Care]) -> list[Note]:
    """The last games against those before them. Each figure is scaled to a close game, so that all kinds compare."""
    judged = [game for game in games if game.at_stake >= _ENOUGH]
    cut = max(len(judged) - _LATELY, len(judged) // 2)
    earlier, latest = judged[:cut][-_BEFORE:], judged[cut:]
    if not earlier:
        return [Note("stats_given_away", {"lately": _given_away(latest)})] if latest else []
    lately, before = _given_away(latest), _given_away(earlier)
    is_a_change = abs(lately - before) > max(_A_CHANGE * max(lately, before) / len(earlier[:_LATELY]) ** 0.5, 3)
    trend = "level" if not is_a_change else "better" if lately < before else "worse"
    return [Note("stats_progress", {"lately": lately, "before": before, "trend": trend})]


def _given_away(games: list[Care]) -> int:
    share = sum(game.given_away for game in games) / sum(game.at_stake for game in games)
    return min(round(100 * _A_CLOSE_GAME * share), 100)
