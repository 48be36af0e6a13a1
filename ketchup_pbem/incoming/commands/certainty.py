"""Whether a mail's sentences hold a move that is certain, or one to ask about."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming.commands import context, suggestions
from ketchup_pbem.incoming.commands.named_cards import HAND, Group, word_at
from ketchup_pbem.incoming.commands.sentences import (
    OF_THE_GAME,
    PARTING,
    SHORT,
    TAKING_BACK,
    UNSURE,
    Sentence,
    lacks_a_card,
)
from ketchup_pbem.incoming.commands.withdrawals import is_withdrawn, sets_a_condition
from ketchup_pbem.incoming.commands.words import QUESTION, STOP

AMONG_OTHER_WORDS = "no sentence is only a move"
_LONGEST_SLIP = 7  # Cards, as many as in the longest set.


class Finding(NamedTuple):
    cards: Cards
    sentence: Sentence
    doubted_by: str | None  # The name of a rule. None if the move is certain.


class Candidate(NamedTuple):
    """The first sentence that is a move by its own words, among all of its mail's."""

    said: Sequence[Sentence]
    at: int
    cards: Cards

    @property
    def earlier(self) -> Sequence[Sentence]:
        return self.said[: self.at]

    @property
    def later(self) -> Sequence[Sentence]:
        return self.said[self.at + 1 :]

    @property
    def bare(self) -> bool:
        """Whether it is cards with no word of the game beside them, which could be any numbers."""
        return not self.said[self.at].has(*OF_THE_GAME)


class Rule(NamedTuple):
    name: str
    example: str  # A mail that this rule is the first to doubt. A test reads each.
    doubts: Callable[[Candidate], bool]


# A move is played if no rule doubts it. Otherwise its sender is asked, and `explain` names the first that does.
RULES = (
    Rule("left hanging", "play the three and the for", lambda move: _is_left_hanging(move)),
    Rule("too many cards amid talk", "3 4 5 6\nOr perhaps only the 3", lambda move: _are_too_many(move)),
    Rule("one card to a line", "4\n4", lambda move: len(move.cards) == 1 and any(map(_is_one_card, move.later))),
    Rule("a date or a score", "5.6.", lambda move: move.bare and _may_be_another_number(move.said, move.at)),
    Rule("a remark", "Three sevens! Well done", lambda move: move.bare and _may_be_a_remark(move.said, move.at)),
    Rule("praise", "Bien joué le coup du 4 ! Ou bien le 5", lambda move: _is_praise(move)),
    Rule("part of a sentence", "It shows\n3 5 7", lambda move: context.is_discussed(move.said, move.at, move.bare)),
    Rule("an answer to something else", "How old is he?\n5", lambda move: context.is_framed(move.earlier, move.bare)),
    Rule("taken back", "5\nno, wait", lambda move: is_withdrawn(move.later, move.bare)),
    Rule("a condition", "Only if Tom agrees.\nI play the 6", lambda move: any(map(sets_a_condition, move.said))),
    Rule("other cards before it", "Maybe the 3.\nI play 5", lambda move: _has_a_rival(move, after=False)),
    Rule("other cards after it", "I play 5\nand the 6 as well", lambda move: _has_a_rival(move, after=True)),
)


def find(said: Sequence[Sentence]) -> Finding | None:
    """The move that these sentences make, or else the one that they most likely mean. None if they name no card."""
    # A footer counts when it is all there is: people do type below "Sent from my phone".
    only_a_footer = all(sentence.in_footer for sentence in said)
    at = next((at for at, each in enumerate(said) if each.move and (only_a_footer or not each.in_footer)), None)
    doubted_by = AMONG_OTHER_WORDS
    if at is not None and (cards := said[at].move):
        rule = next((rule for rule in RULES if rule.doubts(Candidate(said, at, cards))), None)
        if rule is None:
            return Finding(cards, said[at], None)
        doubted_by = rule.name
    mention = suggestions.likeliest(said)
    return Finding(mention.cards, mention.sentence, doubted_by) if mention else None


def _is_left_hanging(move: Candidate) -> bool:
    """Whether a card seems to be missing, in the move's sentence or where the next should carry it on."""
    sentence = move.said[move.at]
    if sentence.is_left_hanging or any(each.is_left_hanging and not each.in_footer for each in move.later):
        return True
    following = move.later[0] if move.later else None
    if not following or (following.in_footer and not (following.looks_like_a_name or following.has(*PARTING))):
        return sentence.words[-1].text in (",", ";")
    # "And the fiv" is too short to be chat, unlike "And the weather is awful" and "And you?"
    carries_on = word_at(following.words, 0).has("joiner") and len(following.words) < SHORT
    return carries_on and following.end != QUESTION and lacks_a_card(following.words)


def _are_too_many(move: Candidate) -> bool:
    """Too many cards are a slip, which the game's rules refuse. Amid talk they are other numbers."""
    return len(move.cards) > HAND and (len(move.cards) > _LONGEST_SLIP or any(map(_is_talk, move.said)))


def _is_praise(move: Candidate) -> bool:
    sentence = move.said[move.at]
    follows_a_compliment = any(each.has("compliment") for each in (*move.earlier[-1:], sentence))
    return sentence.praises or (follows_a_compliment and sentence.exclaimed and not sentence.has("subject"))


def _is_one_card(sentence: Sentence) -> bool:
    return bool(sentence.move) and len(sentence.words) == 1 and not sentence.in_footer


def _has_a_rival(move: Candidate, after: bool) -> bool:
    return any(_names_other_cards(other, move, after) for other in (move.later if after else move.earlier))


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


def _names_other_cards(sentence: Sentence, move: Candidate, after: bool) -> bool:
    """Whether a sentence names cards that may be meant as well as the move, or instead of it."""
    if sentence.in_footer and not sentence.has("verb", "addition", *TAKING_BACK):
        return sentence.move not in (None, move.cards) and not sentence.has("run")
    repeats = not sentence.has("addition", *UNSURE) and not word_at(sentence.words, 0).has("joiner")
    others = (group for group in sentence.groups if not (repeats and group.cards == move.cards))
    # After the move, any number may correct it in words that we do not know.
    is_plain = move.said[move.at].has("verb") and not after
    return any(
        sentence.may_be_cards(each, wary=after) and not (is_plain and _is_news(sentence, each)) for each in others
    )


def _is_news(sentence: Sentence, group: Group) -> bool:
    """Whether the number is deep in a sentence that has nothing of the game in it: "We were 6 in the tent"."""
    if (
        sentence.has("verb", "addition", "hedge", "contrast", "keeping", *OF_THE_GAME, *TAKING_BACK)
        or sentence.end == QUESTION
    ):
        return False
    is_amid_words = group.start > 1 and group.end < len(sentence.words) - 1
    return is_amid_words and not sentence.words[group.start].has("article")
