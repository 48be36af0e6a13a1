"""The hard bot's opinion of a position, in words. Everything here is worked out from one player's View."""

from typing import NamedTuple

from ketchup_pbem.bots import hard
from ketchup_pbem.engine import VALUES, Cards, View, lay
from ketchup_pbem.model.card_counting import Choice, choices, unseen
from ketchup_pbem.model.notes import Note


class Advice(NamedTuple):
    cards: Cards
    reasons: tuple[Note, ...]  # One to three sentences


def advise(view: View) -> Advice:
    """The hard bot's move. The bot is a network and has no reasons to give, so these are the facts in its favour."""
    cards, options = hard.best(view), choices(view)
    move = next(choice for choice in options if choice.cards == cards)
    if len(options) == 1:
        return Advice(cards, (Note("why_only"),))
    if move.end:
        return Advice(cards, (Note("why_end", {"end": move.end}),))
    reasons = [_gain(move, options), _risk(move, options), _kept(view, move) or _pace(view, move)]
    return Advice(cards, tuple(reason for reason in reasons if reason))


def compare(view: View, played: Cards) -> Advice:
    """The hard bot's move, and the ways in which it differs from the one that was played."""
    cards, effects = hard.best(view), {choice.cards: choice for choice in choices(view)}
    better, own = effects[cards], effects[played]
    if better.end:
        return Advice(cards, (Note("why_end", {"end": better.end}),))
    avoided = tuple(row for row in own.one_short if row not in better.one_short)
    risked = max((row for row in better.one_short if row not in own.one_short), default=None)
    reasons = [
        Note("why_more", {"points": better.points - own.points}) if better.points > own.points else None,
        Note("why_patient") if better.points < own.points else None,
        Note("why_avoids", {"rows": avoided}) if avoided else None,
        _worth_the_risk(view, risked, avoided) if risked else None,
        _kept(view, better) if _kept(view, better) != _kept(view, own) else None,
        Note("why_fresh") if len(cards) > len(played) and view.pile_sizes[view.seat] > len(played) else None,
    ]
    return Advice(cards, tuple(filter(None, reasons)) or (Note("why_hand"),))


def _worth_the_risk(view: View, row: int, avoided: Cards) -> Note:
    if avoided and row < max(avoided):
        return Note("why_smaller_row", {"row": row})
    counts = unseen(view)
    return Note("why_risk", {"row": row, "fitting": counts[VALUES.index(row)], "unseen": sum(counts)})


def cost(view: View, played: Cards) -> float:
    """How many points the bot expects this move to lose against its own."""
    worth, best = hard.worths(view), hard.best(view)
    if hard.wins_outright(view, played):
        return 0
    # The bot may value playing on more than a certain win, but passing one up is always worth a mention.
    return max(worth[best] - worth[played], 1 if hard.wins_outright(view, best) else 0)


def _gain(move: Choice, options: list[Choice]) -> Note | None:
    most = max(choice.points for choice in options)
    if move.points < most:
        return Note("why_patient")
    return Note("why_collects", {"points": most}) if most else None


def _risk(move: Choice, options: list[Choice]) -> Note:
    """What the move leaves, beside the moves that collect as much and do not end the game."""
    equals = [choice for choice in options if choice.points >= move.points and not choice.end]
    if move.one_short:
        return Note("why_one_short", {"rows": move.one_short, "forced": all(choice.one_short for choice in equals)})
    return Note("why_two_short", {"rows": move.two_short}) if move.two_short else Note("why_nothing_open")


def _kept(view: View, move: Choice) -> Note | None:
    """The row that the cards kept back could fill, now or once one more card has joined it."""
    rows, _ = lay(view.rows, move.cards)
    kept = [(value,) * (view.hand.count(value) - move.cards.count(value)) for value in VALUES]
    lacking = {cards: cards[0] - lying - len(cards) for cards, lying in zip(kept, rows, strict=True) if cards}
    cards = min(lacking, key=lambda each: (lacking[each], -each[0]), default=None)
    return Note("why_keeps", {"cards": cards, "ready": lacking[cards] <= 0}) if cards and lacking[cards] <= 1 else None


def _pace(view: View, move: Choice) -> Note | None:
    drawn = min(len(move.cards), view.pile_sizes[view.seat])
    return Note("why_draws", {"count": drawn}) if drawn > 1 and not move.points else None
