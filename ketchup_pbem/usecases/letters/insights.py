"""The sections that answer `hint`, `review` and `stats`."""

from ketchup_pbem import engine
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core import history
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import advice

_MOVES_REVIEWED = 3
_WORTH_MENTIONING = 0.5  # Points. Smaller differences are within the bot's own error.
_OPPONENTS_LISTED = 30


def hint(match: Match, seat: Seat) -> Section | None:
    """None unless one was taken in this turn. An order in the same mail may have made the move that it was for."""
    if seat.hinted_at != match.turn or not match.is_to_move(seat):
        return None
    cards, reasons = advice.advise(match.view(seat))
    return Section(Note("hint_title", {"cards": cards}), reasons, foot=Note("hint_foot"))


def review(work: Work, match: Match, seat: Seat) -> list[Section]:
    chosen = history.chosen_turns(history.events(work, match), seat)
    views = {turn: engine.view(match.position_after(turn), seat.number) for turn in chosen}
    costs = {turn: advice.cost(views[turn], match.position.turns[turn].cards) for turn in chosen}
    worst = sorted((turn for turn in chosen if costs[turn] >= _WORTH_MENTIONING), key=lambda turn: -costs[turn])
    sections = [_slip(views[turn], match.position.turns[turn].cards, costs[turn]) for turn in worst[:_MOVES_REVIEWED]]
    has_won = seat.number in match.position.winners
    lines = [Note("review_summary", {"chosen": len(chosen), "slips": len(worst), "has_won": has_won})]
    lines += [] if has_won or not chosen else _luck(match, seat, margin=2 if worst else 1)
    return [*sections, Section(Note("review_title"), lines, foot=Note("review_foot"))]


def _luck(match: Match, seat: Seat, margin: int) -> list[Note]:
    """If the reader could collect in fewer turns than the winner did, say so. Nobody else's hand is looked at."""
    turns, winner = match.position.turns, match.position.winners[0]
    views = (
        engine.view(match.position_after(at), seat.number) for at in range(seat.number, len(turns), len(match.seats))
    )
    chances = sum(any(map(view.points, view.moves)) for view in views)
    theirs = sum(bool(turn.sets) for turn in turns if turn.seat == winner)
    if theirs - chances < margin:
        return []
    return [Note("review_luck", {"chances": chances, "name": match.names()[winner], "theirs": theirs})]


def _slip(view: engine.View, played: engine.Cards, cost: float) -> Section:
    better = advice.compare(view, played)
    lines = [
        Note("review_played", {"hand": view.hand, "cards": played}),
        Note("review_better", {"cards": better.cards, "reasons": list(better.reasons)}),
    ]
    return Section(
        Note("review_move", {"number": len(view.turns) + 1, "cost": max(1, round(cost))}), lines, position=view.rows
    )


def stats(work: Work, player: Player) -> Section:
    record = records.of(work, player)
    if not record.games:
        return Section(Note("stats_title"), [Note("stats_none")])
    lines = [
        Note("stats_games", {"games": record.games, "wins": record.wins, "shared": record.shared}),
        Note("stats_average", {"score": round(record.points / record.games, 1)}),
        *([Note("stats_best", record.best._asdict())] if record.best else []),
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
