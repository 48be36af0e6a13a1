"""Whether a mail's sentences hold a certain move, and if not, which move to ask about."""

from collections.abc import Sequence
from typing import NamedTuple

from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming.commands import context
from ketchup_pbem.incoming.commands.cards import HAND, Group, word_at
from ketchup_pbem.incoming.commands.sentences import Sentence
from ketchup_pbem.incoming.commands.words import QUESTION, STOP


class Finding(NamedTuple):
    cards: Cards
    sentence: Sentence
    certain: bool = False


def find(said: Sequence[Sentence]) -> Finding | None:
    """The move that these sentences make, or else the one that they most likely mean. None if they name no card."""
    places = [at for at, sentence in enumerate(said) if sentence.move and not sentence.in_footer]
    if not places and all(sentence.in_footer for sentence in said):  # Typed below "Sent from my phone".
        places = [at for at, sentence in enumerate(said) if sentence.move and not sentence.has("run")]
    if places and (cards := said[places[0]].move) and _is_certain(said, places[0], cards):
        return Finding(cards, said[places[0]], certain=True)
    return _likeliest(said)


def _is_certain(said: Sequence[Sentence], at: int, cards: Cards) -> bool:
    sentence, earlier, later = said[at], said[:at], said[at + 1 :]
    bare = not sentence.has("game", "noun")
    if bare and _may_be_another_number(said, at):
        return False
    if len(cards) > HAND and (len(cards) > HAND + 1 or len(said) > 1):  # One too many is a slip; the rules refuse it.
        return False
    if len(cards) == 1 and any(other.move and len(other.words) == 1 and not other.in_footer for other in later):
        return False  # One card to a line may be a pair.
    return not (
        context.is_discussed(said, at, bare)
        or context.is_framed(earlier, bare)
        or context.is_withdrawn(later, bare)
        or any(context.names_other_cards(other, cards, after=False) for other in earlier)
        or any(context.names_other_cards(other, cards, after=True) for other in later)
    )


def _may_be_another_number(said: Sequence[Sentence], at: int) -> bool:
    """Whether cards with no word of the game are written like a date, a score or an exclamation.

    That is "5.6.", "5-3" amid other talk, or one number that its line goes on about: "Another 7! Where from?"
    """
    sentence = said[at]
    talk = [other for other in said if not (other.understood or other.in_footer or other.looks_like_a_name)]
    if runs := [word.key for word in sentence.words if word.has("run")]:
        return bool(talk) or ("." in runs[0] and sentence.end == STOP)
    goes_on = any(
        other is following and other.line == sentence.line for other in talk for following in said[at + 1 : at + 2]
    )
    return goes_on and len(sentence.groups[0].cards) == 1


def _likeliest(said: Sequence[Sentence]) -> Finding | None:
    best, best_weight = None, 0
    corrected = False
    for sentence in said:
        corrected |= best is not None and sentence.has("retraction", "correction")
        if sentence.in_footer and not (sentence.move or sentence.has("verb", "correction", "retraction")):
            continue
        for clause in sentence.clauses:
            for group in clause.groups:
                if not (weight := _weight(sentence, clause, group)):
                    continue
                cards = _at_most_a_hand(group)
                if best and not corrected and _adds(sentence, clause, best) and len(best.cards + cards) <= HAND:
                    best = Finding(tuple(sorted(best.cards + cards)), sentence)
                elif cards and (weight >= best_weight or corrected or _replaces(sentence, clause, group)):
                    best, best_weight = Finding(cards, sentence), max(weight, best_weight)
                    corrected = False
            corrected |= best is not None and clause.has("retraction", "correction") and not clause.groups
    return best


def _at_most_a_hand(group: Group) -> Cards:
    cards = group.cards if group.exact or len(group.cards) <= HAND else tuple(sorted(set(group.cards)))
    return cards if len(cards) <= HAND else ()


def _weight(sentence: Sentence, clause: Sentence, group: Group) -> int:
    """How much `group` looks like the move that is meant. 0 if it is not worth a question."""
    words = clause.words
    before = word_at(words, group.start - 1)
    near = words[max(0, group.start - 4) : group.end + 4]
    by_a_verb = any(word.has("verb") for word in near)
    refused = before.has("rejecting") or (word_at(words, group.end).has("rejecting") and not by_a_verb)
    if (refused and not word_at(words, group.end).has("rejecting")) or not context.may_be_cards(clause, group, True):
        return 0
    if clause.understood:
        return 4 + 2 * by_a_verb + (sentence.move is not None)
    if by_a_verb:
        denied = any(word.has("rejecting") and word.has("negation") for word in near) or before.has("negation")
        return 0 if denied else 3 if clause.has("past", "later", "negation") else 6
    if clause.has("holding", "quantity", "question") or (sentence.end == QUESTION and len(words) > 5):
        return 0
    at_an_edge = group.start == 0 or group.end == len(words) or len(words) <= 4
    signs = (len(group.cards) > 1) + words[group.start].has("article")
    return 1 + signs if signs or at_an_edge else 0


def _adds(sentence: Sentence, clause: Sentence, earlier: Finding) -> bool:
    """Whether the clause adds its cards to those named earlier: "and the 5 as well", or one card to a line."""
    if sentence.has("hedge", "negation", "later", "past"):
        return False
    if sentence is earlier.sentence or clause.has("addition"):
        return clause.has("addition")
    one_to_a_line = len(sentence.words) == 1 == len(earlier.sentence.words) and sentence.has("numbers")
    return (
        one_to_a_line
        or any(word.has("joiner") for word in clause.words[:2])
        or earlier.sentence.words[-1].has("joiner")
    )


def _replaces(sentence: Sentence, clause: Sentence, group: Group) -> bool:
    """Whether the clause is a second thought: "no, the 5", "I'd rather play 5", or little but new cards."""
    other_words = len(clause.words) - (group.end - group.start)
    if clause.has("later", "past", "holding", "praise"):
        return False
    return other_words <= 2 or (
        sentence.has("negation", "hedge", "apology") and (clause.has("verb") or other_words <= 4)
    )
