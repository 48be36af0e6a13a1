"""Players that are programs. Each is given one player's view and nothing else."""

from random import Random

from ketchup_pbem.bots import hard, normal
from ketchup_pbem.bots.fortune import luck
from ketchup_pbem.bots.odds import chances
from ketchup_pbem.engine import Cards, View
from ketchup_pbem.model.board import LEVELS

__all__ = ["LEVELS", "chances", "choose", "luck"]

_AIM = 1.1  # Times a fair share. A lead can be given back at any time, but a lost one cannot be taken back.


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
    """It collects all that it can, as anyone would. Of those moves it takes the one whose chance is nearest its aim."""
    chance, aim = chances(view), _AIM / (len(view.scores) - len(view.resigned))
    return min(chance, key=lambda cards: (-view.points(cards), chance[cards] == 0, abs(chance[cards] - aim)))
