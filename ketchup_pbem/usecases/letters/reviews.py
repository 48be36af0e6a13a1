"""The sections that answer `hint` and `review`. They judge only the reader's moves, by what the reader could see."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from ketchup_pbem import bots
from ketchup_pbem.bots import fortune
from ketchup_pbem.model.notes import Curve, Note, Section
from ketchup_pbem.store.tables import Event, Seat
from ketchup_pbem.usecases.core import history
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.games import advice
from ketchup_pbem.usecases.games.advice import Judged

_MOVES_SHOWN, _RULES_IN_A_HINT, _COLUMNS = 3, 2, 24
_REALLY_COSTS = 0.03  # Smaller differences are within the network's own error.
_LUCKY = 0.15
# The chance given away, for each unit that was at stake. The normal bot gives about 0.03, and a beginner 0.09.
_WELL, _FAIRLY = 0.025, 0.055


def hint(match: Match, seat: Seat) -> Section | None:
    """None unless one was taken in this turn. An order in the same mail may have made the move that it was for."""
    if seat.hinted_at != match.turn or not match.is_to_move(seat):
        return None
    view = match.view(seat)
    chances = bots.chances(view)
    best, *others = advice.ranked(chances)
    lessons = filter(None, (advice.lesson(view, best, other) for other in others))
    rules = list(dict.fromkeys(_rule(lesson) for lesson in lessons))[:_RULES_IN_A_HINT]
    lines = [
        Note("hint_chance", {"chance": _percent(chances[best])}),
        *(Note("thumb", {"rule": each}) for each in rules),
    ]
    return Section(Note("hint_title", {"cards": best}), lines, foot=Note("hint_foot"))


def luck_job(match: Match, happened: Sequence[Event]) -> Callable[[], tuple[float, ...]]:
    """The job takes a good part of a second, so no lock should be held while it runs."""
    turns = [match.position_after(turn) for turn in range(match.turn)]
    return partial(fortune.luck_in, turns, len(match.seats), history.moves_before_a_restore(happened))


def review(match: Match, seat: Seat, happened: Sequence[Event], luck: float) -> list[Section]:
    chosen = set(history.chosen_turns(happened, seat))
    if not chosen:
        return [Section(None, [Note("review_of_nothing")])]
    held = [turn for turn in range(min(chosen), match.turn) if turn % len(match.seats) == seat.number]
    moves = advice.judged_turns(match, seat, [turn for turn in held if not seat.resigned or turn <= max(chosen)])
    own = [move for move in moves if len(move.view.turns) in chosen]
    winners = match.position.winners
    curve, turning_point = _curve(moves, (seat.number in winners) / max(len(winners), 1))
    costliest = sorted((move for move in own if move.cost >= _REALLY_COSTS), key=lambda move: -move.cost)
    slips = sorted(costliest[:_MOVES_SHOWN], key=lambda move: len(move.view.turns))
    return [
        Section(None, verdict=_verdict(luck, own), curve=curve, foot=turning_point),
        *map(_slip, slips),
        Section(None, [] if slips else [Note("review_no_slip")], foot=Note("review_foot")),
    ]


def _verdict(luck: float, own: Sequence[Judged]) -> Note:
    """In a game that is all but lost, little is left to give away. So the cost is held against what was at stake."""
    careless = sum(move.cost for move in own) / (sum(move.best * (1 - move.best) for move in own) or 1)
    cards = "good" if luck > _LUCKY else "bad" if luck < -_LUCKY else "even"
    return Note(
        "verdict",
        {"cards": cards, "play": "well" if careless < _WELL else "fairly" if careless < _FAIRLY else "loosely"},
    )


def _curve(moves: Sequence[Judged], result: float) -> tuple[Curve, Note]:
    """The chance at each of the reader's turns, and the result. It turned where it made its longest step to that."""
    chances = [*(move.best for move in moves), result]
    towards = 1 if result > chances[0] else -1
    steps = [towards * (after - before) for before, after in pairwise(chances)]
    turn = steps.index(max(steps))
    evenly = {round(column * len(moves) / (_COLUMNS - 3)) for column in range(_COLUMNS - 2)}
    shown = sorted(evenly | {turn, turn + 1})
    before, after = (
        _percent(chances[turn]),
        round(100 * result) if turn + 1 == len(moves) else _percent(chances[turn + 1]),
    )
    caption = Note("turning_point", {"number": len(moves[turn].view.turns) + 1, "before": before, "after": after})
    return Curve(tuple(round(100 * chances[at]) for at in shown), shown.index(turn + 1)), caption


def _slip(move: Judged) -> Section:
    better, lesson = next(_better_moves(move), (advice.ranked(move.chances)[0], None))
    before, after = _percent(move.chances[better]), _percent(move.chances[move.cards])
    lines = [Note("review_played", {"hand": move.view.hand, "cards": move.cards, "better": better})]
    if lesson:
        lines.append(Note("review_lesson", {"lesson": lesson, "rule": _rule(lesson)}))
    title = Note("review_move", {"number": len(move.view.turns) + 1, "before": before, "after": after})
    return Section(title, lines, position=move.view.rows)


def _better_moves(move: Judged) -> Iterator[tuple[tuple[int, ...], advice.Lesson | None]]:
    """Those that are clearly better, and that a rule of thumb would have found. The best comes first."""
    for cards in advice.ranked(move.chances):
        is_clearly_better = move.chances[cards] - move.chances[move.cards] >= max(_REALLY_COSTS, move.cost / 2)
        if is_clearly_better and (lesson := advice.lesson(move.view, cards, move.cards)):
            yield cards, lesson


def _rule(lesson: advice.Lesson) -> str:
    """To leave a row nearly full breaks the second half of the rule about extra cards."""
    return "extra" if lesson.rule == "open" else lesson.rule


def _percent(chance: float) -> int:
    """Only a move that ends the game is certain."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)
