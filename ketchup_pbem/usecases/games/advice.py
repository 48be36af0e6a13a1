"""What the chance of winning says of a move, in rules of thumb. All is worked out from one player's View."""

from typing import Literal, NamedTuple

from ketchup_pbem import bots, engine
from ketchup_pbem.engine import VALUES, Cards, Position, View
from ketchup_pbem.model.card_counting import Choice, choices, unseen
from ketchup_pbem.usecases.core import history
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

Rule = Literal["end", "collect", "open", "gone", "pair", "extra"]  # The weightiest first
_SCARCE = 0.16  # Of the unseen cards. Each value starts with about a fifth.


class Lesson(NamedTuple):
    """The rule of thumb by which one move is better than another."""

    rule: Rule
    number: int | None = None  # The row concerned, or the points that were missed


class Judged(NamedTuple):
    """A move, with the chance of each that could have been made."""

    view: View
    cards: Cards
    chances: dict[Cards, float]

    @property
    def best(self) -> float:
        return max(self.chances.values())

    @property
    def cost(self) -> float:
        return self.best - self.chances[self.cards]

    @property
    def at_stake(self) -> float:
        """How much a move can matter here. In a game that is all but lost or won, little can be given away."""
        return self.best * (1 - self.best)


def judged(match: Match, position: Position) -> Judged:
    """The move that was made in this position."""
    view = engine.view(position, len(position.turns) % len(match.seats))
    return Judged(view, match.position.turns[len(position.turns)].cards, bots.chances(view))


def note_what_was_given_away(work: Work, match: Match) -> None:
    """At the end of a game, so that `stats` need not play it through again."""
    happened = history.events(work, match)
    positions = history.positions(match, happened)
    for seat, _ in match.people():
        chosen = [judged(match, positions[turn]) for turn in history.chosen_turns(happened, seat)]
        seat.given_away, seat.at_stake = sum(move.cost for move in chosen), sum(move.at_stake for move in chosen)


def ranked(chances: dict[Cards, float]) -> list[Cards]:
    """The best first."""
    return sorted(chances, key=lambda cards: -chances[cards])


def lesson(view: View, better: Cards, worse: Cards) -> Lesson | None:
    """None if no rule of thumb tells the two apart."""
    effects = {choice.cards: choice for choice in choices(view)}
    good, bad = effects[better], effects[worse]
    if good.end in ("win", "share") or bad.end == "lose":
        return Lesson("end") if good.end != bad.end else None
    if good.points > bad.points:
        return Lesson("collect", good.points - bad.points)
    if not good.made_short and (row := _opened(bad, bad.one_short, good.one_short)):
        return Lesson("open", row)
    counts = unseen(view)
    risked = _opened(good, good.one_short + good.two_short, bad.one_short + bad.two_short)
    if risked and counts[VALUES.index(risked)] < _SCARCE * sum(counts):
        return Lesson("gone", risked)
    if _keeps_a_pair(view, better) and not _keeps_a_pair(view, worse):
        return Lesson("pair")
    if not risked and not good.made_short and (row := _opened(bad, bad.two_short, good.one_short + good.two_short)):
        return Lesson("open", row)
    return Lesson("extra") if len(better) > len(worse) and not good.made_short else None


def _opened(move: Choice, short: Cards, anyway: Cards) -> int | None:
    """The highest row that this move's own cards leave nearly full, and that the other move does not."""
    return max((row for row in short if row in move.cards and row not in anyway), default=None)


def _keeps_a_pair(view: View, cards: Cards) -> bool:
    return any(view.hand.count(value) - cards.count(value) > 1 for value in view.hand)
