"""Players that are programs. Each is given one player's view and nothing else."""

from random import Random

from ketchup_pbem.bots import hard, normal
from ketchup_pbem.bots.fortune import luck
from ketchup_pbem.bots.odds import chances
from ketchup_pbem.engine import Cards, View

__all__ = ["LEVELS", "chances", "choose", "luck"]

LEVELS = ("easy", "even", "normal", "hard")
_A_LITTLE_OVER = 1.12  # A lead can be given back at any time, but a lost one cannot be taken.


def choose(level: str, view: View, rng: Random) -> Cards:
    """The move that the bot of this level makes."""
    if level == "easy":
        return rng.choice(view.moves)
    if level == "even":
        return _even(view)
    if level == "normal":
        return normal.best(view, view.moves)
    if level == "hard":
        return hard.best(view)
    raise ValueError(f"there is no bot called {level!r}")


def _even(view: View) -> Cards:
    """The move that leaves its chance nearest to a fair share. It collects when it can, as anyone would."""
    odds, fair = chances(view), _A_LITTLE_OVER / (len(view.scores) - len(view.resigned))
    return min([cards for cards in odds if view.points(cards)] or odds, key=lambda cards: abs(odds[cards] - fair))
