"""Standing orders: when a player has asked us to move for them."""

from ketchup_pbem.bots import normal
from ketchup_pbem.engine import VALUES, Cards, View, lay

ORDERS = ("routine", "take", "safe")


def by_order(order: str, view: View) -> Cards | None:
    """The move that the order makes, or None if the player must be asked."""
    if order == "routine":
        is_special = len(view.turns) < len(view.scores) or any(map(view.points, view.moves))  # A first move, or a set
        allowed = [] if is_special else [cards for cards in view.moves if _lacking(view, cards) > 1]
    else:
        allowed = [
            cards for cards in view.moves if view.points(cards) or (order == "safe" and _lacking(view, cards) > 2)
        ]
    return normal.best(view, allowed) if allowed else None


def still_best(view: View, queued: Cards) -> bool:
    """Whether a queued move may be played: no other would now collect more."""
    return queued in view.moves and view.points(queued) == max(map(view.points, view.moves))


def _lacking(view: View, cards: Cards) -> int:
    """The fewest cards that any row which the move touches then lacks to be a set."""
    rows, _ = lay(view.rows, cards)
    return min(card - rows[VALUES.index(card)] for card in cards)
