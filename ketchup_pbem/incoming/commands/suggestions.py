"""The move to ask about, when none is certain: the correction if there is one, else the likeliest cards."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming.commands.named_cards import HAND, Group, is_kept_by_what_follows, word_at
from ketchup_pbem.incoming.commands.sentences import LINE_END, SHORT, Sentence
from ketchup_pbem.incoming.commands.words import QUESTION


class Mention(NamedTuple):
    cards: Cards
    sentence: Sentence
    clause: Sentence
    weight: int
    other_words: int  # In its clause.
    corrects: bool  # A word of correction lies between it and the mention before.


def likeliest(said: Sequence[Sentence]) -> Mention | None:
    best = None
    for mention in _mentions(said):
        if best is None:
            best = mention
        elif _adds(mention, best) and len(best.cards + mention.cards) <= HAND:
            best = mention._replace(cards=tuple(sorted(best.cards + mention.cards)), weight=best.weight)
        elif mention.weight >= best.weight or _is_a_second_thought(mention):
            best = mention._replace(weight=max(mention.weight, best.weight))
    return best


def _mentions(said: Sequence[Sentence]) -> Iterator[Mention]:
    corrects = False
    for sentence in said:
        if sentence.in_footer and not (sentence.move or sentence.has("verb", "correction", "retraction")):
            continue
        for clause in sentence.clauses:
            corrects |= clause.has("retraction", "correction")
            for group in clause.groups:
                # "My fours and fives" is at least one of each.
                cards = group.cards if group.exact or len(group.cards) <= HAND else tuple(sorted(set(group.cards)))
                if len(cards) <= HAND and (weight := _weight(sentence, clause, group)):
                    other_words = len(clause.words) - (group.end - group.start)
                    yield Mention(cards, sentence, clause, weight, other_words, corrects)
                    corrects = False


def _weight(sentence: Sentence, clause: Sentence, group: Group) -> int:
    """How much `group` looks like the move that is meant. 0 if it is not worth a question."""
    words = clause.words
    before = word_at(words, group.start - 1)
    near = words[max(0, group.start - SHORT) : group.end + SHORT]
    by_a_verb = any(word.has("verb") for word in near)
    is_kept = is_kept_by_what_follows(words, group) or any(word.has("keeping") for word in words[: group.start][-3:])
    if is_kept or clause.praises or before.has("rejecting") or not clause.may_be_cards(group, wary=True):
        return 0
    if clause.understood:
        return 4 + 2 * by_a_verb + (sentence.move is not None)
    if by_a_verb:
        return 0 if _is_denied(clause, group) else 3 if clause.has("past", "later", "negation") else 6
    if sentence.end == QUESTION and len(words) > SHORT + 1:
        return 0
    if clause.has("holding", "quantity", "question"):  # But "My 7 comes flying like a dragon" is no question.
        is_a_card = words[group.start].has("mine") or words[group.end - 1].has("plurals")
        is_held = any(word.has("holding", "quantity", "question") for word in words[: group.start][-2:])
        return int(is_a_card and len(words) > 2 * SHORT - 1 and not is_held)
    at_an_edge = group.start == 0 or group.end == len(words) or len(words) <= SHORT
    signs = (len(group.cards) > 1) + words[group.start].has("article")
    return 1 + signs if signs or at_an_edge else 0


def _is_denied(clause: Sentence, group: Group) -> bool:
    """Whether a "not" near `group` is about it. In "play 3 not 5" it is about the 5."""
    words = clause.words
    end = min([group.end + SHORT, *(other.start - 1 for other in clause.groups if other.start > group.end)])
    near = words[max(0, group.start - SHORT) : end]
    return word_at(words, group.start - 1).has("negation") or any(
        word.has("rejecting") and word.has("negation") for word in near
    )


def _adds(mention: Mention, earlier: Mention) -> bool:
    """Whether its cards go with the earlier ones: "and the 5 as well", "3. 5. 7", or one card to a line."""
    sentence, clause = mention.sentence, mention.clause
    if mention.corrects or sentence.has("hedge", "negation", "later", "past"):
        return False
    if sentence is earlier.sentence or clause.has("addition"):
        return clause.has("addition")
    if len(sentence.words) == 1 and sentence.line == earlier.sentence.line and sentence.move and earlier.sentence.move:
        return True
    one_to_a_line = len(sentence.words) == 1 == len(earlier.sentence.words) and sentence.end == LINE_END
    between = (earlier.sentence.words[-1], *clause.words[: min(2, clause.groups[0].start)])
    return one_to_a_line or any(word.has("joiner") for word in between)


def _is_a_second_thought(mention: Mention) -> bool:
    """As in "no, the 5" and "I'd rather play 5", or little but new cards."""
    if mention.corrects:
        return True
    if mention.clause.has("later", "past", "holding", "praise"):
        return False
    hesitates = mention.sentence.has("negation", "hedge", "apology")
    return mention.other_words <= 2 or (hesitates and (mention.clause.has("verb") or mention.other_words <= SHORT))
