"""The sections that answer `hint` and `review`. They judge only the reader's moves, by what the reader could see."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import get_args

from ketchup_pbem import bots
from ketchup_pbem.bots import fortune
from ketchup_pbem.engine import Cards
from ketchup_pbem.model.events import Happened, PastEvent
from ketchup_pbem.model.notes import Curve, Note, Section
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core import history
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.games import advice
from ketchup_pbem.usecases.games.advice import Judged, Lesson

_MOVES_SHOWN, _RULES_IN_A_HINT, _STEPS_DRAWN = 3, 2, 21
_LUCKY = _A_TURN = 0.15  # Of the chance
_NOTICEABLE = 0.01  # Smaller differences are within the network's own error.
# The chance given away, for each unit at stake. Over a game, the normal bot gives about 0.03, and a beginner 0.09.
_WELL, _FAIRLY, _A_SLIP = 0.025, 0.055, 0.12


def hint(match: Match, seat: Seat) -> Section | None:
    """None unless one was taken in this turn. An order in the same mail may have made the move that it was for."""
    if seat.hinted_at != match.turn or not match.is_to_move(seat):
        return None
    view = match.view(seat)
    chances = bots.chances(view)
    best, *others = advice.ranked(chances)
    followed = {lesson.rule for other in others if (lesson := advice.lesson(view, best, other))}
    rules = [Note("thumb", {"rule": rule}) for rule in get_args(advice.Rule) if rule in followed][:_RULES_IN_A_HINT]
    chance = Note("hint_chance", {"chance": _percent(chances[best])})
    return Section(Note("hint_title", {"cards": best}), [chance, *rules], foot=Note("hint_foot"))


def luck(match: Match, happened: Sequence[PastEvent]) -> list[float]:
    """By seat, since its last player took it and the cards were last dealt. It is too slow to work out under a lock."""
    gains = fortune.luck_by_turn(tuple(history.positions(match, happened)))
    dealt = history.moves_before(happened, Happened.RESTORED)
    taken = (history.moves_before(happened, Happened.REPLACED, seat.number) for seat in match.seats)
    return [sum(turn[seat] for turn in gains[max(dealt, since) :]) for seat, since in enumerate(taken)]


def review(match: Match, seat: Seat, happened: Sequence[PastEvent], luck: float) -> list[Section]:
    chosen = history.chosen_turns(happened, seat)
    if not chosen:
        return [Section(None, [Note("review_of_nothing")])]
    positions = history.positions(match, happened)[chosen[0] :: len(match.seats)]
    moves = [advice.judged(match, each) for each in positions if seat.number not in each.resigned]
    own = [move for move in moves if len(move.view.turns) in chosen]
    costliest = sorted(filter(_is_a_slip, own), key=lambda move: -move.cost)
    slips = sorted(costliest[:_MOVES_SHOWN], key=lambda move: len(move.view.turns))
    careless = sum(move.cost for move in own) / (sum(move.at_stake for move in own) or 1)
    play = "loosely" if careless >= _FAIRLY else "fairly" if slips and careless >= _WELL else "well"
    verdict = Note("verdict", {"cards": "good" if luck > _LUCKY else "bad" if luck < -_LUCKY else "even", "play": play})
    no_slip = [] if slips else [Note("review_no_slip", {"adds_up": play == "loosely"})]
    return [
        _course(verdict, moves, _result(match, seat)),
        *map(_slip, slips),
        Section(None, no_slip, foot=Note("review_foot")),
    ]


def _result(match: Match, seat: Seat) -> list[float]:
    """The reader's share of the win, unless someone's resigning decided it, for which no move is to blame."""
    position = match.position
    is_played_out = not seat.resigned and len(position.resigned) + 1 < len(match.seats)
    return [(seat.number in position.winners) / max(len(position.winners), 1)] if is_played_out else []


def _course(verdict: Note, moves: Sequence[Judged], result: list[float]) -> Section:
    """The chance at each of the reader's turns. It turned where it made its longest step towards its end."""
    chances = [*(move.best for move in moves), *result]
    if not chances[1:]:
        return Section(None, verdict=verdict)
    towards = 1 if chances[-1] > chances[0] else -1
    longest, turn = max((towards * (after - before), at) for at, (before, after) in enumerate(pairwise(chances)))
    drawn = sorted({turn, turn + 1} | {step * (len(chances) - 1) // _STEPS_DRAWN for step in range(_STEPS_DRAWN + 1)})
    heights = tuple(round(100 * chances[at]) for at in drawn)
    if longest < _A_TURN:
        return Section(None, verdict=verdict, curve=Curve(heights, None), foot=Note("chart_caption"))
    before, after = map(_percent, chances[turn : turn + 2])
    caption = Note("turning_point", {"number": len(moves[turn].view.turns) + 1, "before": before, "after": after})
    return Section(None, verdict=verdict, curve=Curve(heights, drawn.index(turn + 1)), foot=caption)


def _is_a_slip(move: Judged) -> bool:
    return move.cost >= max(_NOTICEABLE, _A_SLIP * move.at_stake)


def _slip(move: Judged) -> Section:
    better, lesson = next(_better_moves(move), (advice.ranked(move.chances)[0], None))
    before, after = _percent(move.chances[better]), _percent(move.chances[move.cards])
    lines = [Note("review_played", {"hand": move.view.hand, "cards": move.cards, "better": better})]
    lines += [Note("review_lesson", {"lesson": lesson})] if lesson else []
    title = Note("review_move", {"number": len(move.view.turns) + 1, "before": before, "after": after})
    return Section(title, lines, position=move.view.rows)


def _better_moves(move: Judged) -> Iterator[tuple[Cards, Lesson | None]]:
    """Those that are clearly better, and that a rule of thumb would have found. The best comes first."""
    for cards in advice.ranked(move.chances):
        is_clearly_better = move.chances[cards] - move.chances[move.cards] >= max(_NOTICEABLE, move.cost / 2)
        if is_clearly_better and (lesson := advice.lesson(move.view, cards, move.cards)):
            yield cards, lesson


def _percent(chance: float) -> int:
    """Only the end of a game is certain."""
    return round(100 * chance) if chance in (0, 1) else min(max(round(100 * chance), 1), 99)
