"""Whether a mail's sentences hold a move that is certain, or one to ask about."""

from collections.abc import Sequence
from typing import NamedTuple

from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming.commands import context, suggestions
from ketchup_pbem.incoming.commands.cards import HAND, word_at
from ketchup_pbem.incoming.commands.sentences import OF_THE_GAME, TAKING_BACK, UNSURE, Sentence
from ketchup_pbem.incoming.commands.withdrawals import is_withdrawn
from ketchup_pbem.incoming.commands.words import STOP

_LONGEST_SLIP = 7  # Cards, as many as in the longest set.


class Finding(NamedTuple):
    cards: Cards
    sentence: Sentence
    certain: bool


def find(said: Sequence[Sentence]) -> Finding | None:
    """The move that these sentences make, or else the one that they most likely mean. None if they name no card."""
    # A footer counts when it is all there is: people do type below "Sent from my phone".
    only_a_footer = all(sentence.in_footer for sentence in said)
    at = next((at for at, each in enumerate(said) if each.move and (only_a_footer or not each.in_footer)), None)
    if at is not None and (cards := said[at].move) and _is_certain(said, at, cards):
        return Finding(cards, said[at], certain=True)
    mention = suggestions.likeliest(said)
    return Finding(mention.cards, mention.sentence, certain=False) if mention else None


def _is_certain(said: Sequence[Sentence], at: int, cards: Cards) -> bool:
    earlier, later = said[:at], said[at + 1 :]
    bare = not said[at].has(*OF_THE_GAME)
    # Too many cards are a slip, which the rules refuse. Amid talk they are other numbers.
    if len(cards) > HAND and (len(cards) > _LONGEST_SLIP or any(map(_is_talk, said))):
        return False
    if len(cards) == 1 and any(other.move and len(other.words) == 1 and not other.in_footer for other in later):
        return False  # One card to a line may be a pair.
    return not (
        (bare and (_may_be_another_number(said, at) or _may_be_a_remark(said, at)))
        or context.is_discussed(said, at, bare)
        or context.is_framed(earlier, bare)
        or is_withdrawn(later, bare)
        or any(_names_other_cards(other, cards, after=False) for other in earlier)
        or any(_names_other_cards(other, cards, after=True) for other in later)
    )


def _may_be_another_number(said: Sequence[Sentence], at: int) -> bool:
    """Whether bare cards are written like a date, a score or an exclamation.

    That is "5.6.", "5-3" amid other talk, or one number that its line goes on about: "Seven! Where do you get them?"
    """
    sentence = said[at]
    if run := next((word.key for word in sentence.words if word.has("run")), None):
        return sentence.in_footer or any(map(_is_talk, said)) or ("." in run and sentence.end == STOP)
    goes_on = any(other.line == sentence.line and _is_talk(other) for other in said[at + 1 : at + 2])
    return goes_on and len(sentence.groups[0].cards) == 1


def _may_be_a_remark(said: Sequence[Sentence], at: int) -> bool:
    """Whether bare cards go with the words beside them: "Three sevens! Well done", or "I got my essay back. A 5"."""
    sentence, before, after = said[at], said[max(0, at - 1) : at], said[at + 1 : at + 2]
    cards = sentence.words[sentence.groups[0].start : sentence.groups[0].end]
    if all(word.key.isdigit() or word.has("joiner", "comma") for word in cards):
        # This is how moves are written, so only the rest of their own line tells against them.
        before, after = [], [other for other in after if other.line == sentence.line]
    elif cards[0].has("article") and not cards[0].has("indefinite"):
        before = []  # "The 7" and "my 7" turn from the talk to the hand.
    if any(each.has("compliment") or (sentence.exclaimed and _is_talk(each)) for each in (*before, sentence, *after)):
        return True
    return len(sentence.words) == 2 and cards[0].has("indefinite") and any(map(_is_talk, before))


def _is_talk(sentence: Sentence) -> bool:
    return not (sentence.understood or sentence.in_footer or sentence.looks_like_a_name)


def _names_other_cards(sentence: Sentence, move: Cards, after: bool) -> bool:
    """Whether a sentence names cards that may be meant as well as the move, or instead of it."""
    if sentence.in_footer and not sentence.has("verb", "addition", *TAKING_BACK):
        return sentence.move not in (None, move) and not sentence.has("run")
    repeats = not sentence.has("addition", *UNSURE) and not word_at(sentence.words, 0).has("joiner")
    others = (group for group in sentence.groups if not (repeats and group.cards == move))
    return any(sentence.may_be_cards(group, wary=after) for group in others)
