"""What the rest of a mail says about one of its sentences."""

from collections.abc import Sequence

from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming.commands.cards import Group, word_at
from ketchup_pbem.incoming.commands.sentences import LINE_END, PLEASANT, TAKING_BACK, UNSURE, Sentence
from ketchup_pbem.incoming.commands.vocabulary import Kind
from ketchup_pbem.incoming.commands.words import COLON, QUESTION, STOP

_OF_THE_GAME: tuple[Kind, ...] = ("noun", "game")
_GOES_ON: tuple[Kind, ...] = ("open", "helper", "label", "article", "several", "joiner", "others", "pointer", *UNSURE)
_SHORT = 4  # Words. A remark this short is about whatever it follows.
_LONGEST_REMARK = 14  # Words. In a footer, anything longer is a company's.
_NEAR = 2  # Sentences. Further off, "that" is about something else.


def is_discussed(said: Sequence[Sentence], at: int, bare: bool) -> bool:
    """Whether the sentence at `at` is only part of a longer one, as in "It shows / 3 5 7".

    `bare` says that it has no verb of its own, so that its numbers could be anything.
    """
    this = said[at]
    before = said[at - 1] if at and said[at - 1].words else None
    after = said[at + 1] if at + 1 < len(said) and said[at + 1].words else None
    if before and before.end in (LINE_END, COLON) and _leads_in(before, bare):
        return True
    if after is None or after.understood or after.is_pleasantry or this.end not in (LINE_END, COLON):
        return False
    first = after.words[0]
    if bare and this.end == COLON and not after.looks_like_a_name and not first.has(*PLEASANT):
        return True
    goes_on = first.text.islower() and not first.has(*PLEASANT)
    if bare and first.has("unit") and not first.has("label"):
        return True
    if bare and goes_on and first.has("joiner", "label", "helper", "past", "hedge") and not first.has("subject"):
        return True
    if before is None or before.end != LINE_END or before.understood or before.words[0].has(*PLEASANT):
        return False
    # Someone who uses capitals and full stops has not ended the line above.
    return bare and before.words[0].text[:1].isupper() and (goes_on or after.end in (STOP, QUESTION))


def _leads_in(before: Sentence, bare: bool) -> bool:
    clause = before.clauses[-1]
    last = before.words[-1]
    if before.has("framing") or (bare and before.has("holding", "quantity")):
        return True
    if clause.understood or last.has(*PLEASANT):
        return False
    if clause.has(*UNSURE) and clause.has("verb", *_OF_THE_GAME):
        return True
    if before.end == COLON and clause.has("past", "hedge"):
        return True
    if before.end == COLON:
        return bare and not (clause.has("verb") or last.has("filler"))
    return last.has(*_GOES_ON) and not last.has("filler", "later")


def is_framed(earlier: Sequence[Sentence], bare: bool) -> bool:
    """Whether an earlier sentence says that what follows is no move."""
    if any(sentence.has("framing") for sentence in earlier):
        return True
    if not bare or not earlier:
        return False
    if any(sentence.has("quantity") for sentence in earlier[-_NEAR:]):
        return True
    last = earlier[-1]
    if (last.has("pointer") and last.has("holding")) or (last.end == QUESTION and not last.is_pleasantry):
        return True
    return any(
        clause.has("game") and (clause.has("later") or (clause.has("verb") and clause.has("negation", "hedge")))
        for clause in last.clauses
    )


def is_withdrawn(later: Sequence[Sentence], bare: bool = False) -> bool:
    """Whether a later sentence takes back what was typed before it, or shows doubt about it."""
    remarks = [sentence for sentence in later if not sentence.is_pleasantry]
    return any(_withdraws(sentence, place, bare) for place, sentence in enumerate(remarks))


def _withdraws(sentence: Sentence, place: int, bare: bool) -> bool:
    size, near = len(sentence.words), place < _NEAR
    if sentence.in_footer and size > _LONGEST_REMARK:
        return False
    signs = ("hedge", "negation") if sentence.in_footer else UNSURE  # "Sent from my phone" is not about the past.
    unsure = sentence.has(*signs) or sentence.end == QUESTION
    if sentence.has(*_OF_THE_GAME) and (unsure or sentence.has(*TAKING_BACK)):
        return True
    if any(is_an_outcry(clause, place < 3 * _NEAR) for clause in sentence.clauses):
        return True
    if not near or size > 2 * _LONGEST_REMARK:
        return False
    if sentence.has(*TAKING_BACK) and (bare or size <= _SHORT or (size <= _LONGEST_REMARK and sentence.has("pointer"))):
        return True
    if sentence.in_footer:
        return False
    if sentence.words[0].has("contrast"):
        return True
    if sentence.has("negation", "hedge") and (size < _SHORT + bare or sentence.has("apology")):
        return True
    points_back = any(word.has("pointer") for word in sentence.words[:2]) and size <= 2 * _SHORT
    if (
        (unsure or sentence.has("contrast"))
        and sentence.has("pointer")
        and (bare or points_back or sentence.has("negation", "question"))
    ):
        return size <= _LONGEST_REMARK or bare
    if sentence.understood:
        return sentence.end == QUESTION
    return bare and place == 0 and (sentence.words[0].has("pointer") or sentence.has("quantity", "holding"))


def is_an_outcry(clause: Sentence, close_by: bool = True) -> bool:
    """Whether a clause starts by taking something back, as in "wait, I…", or is a short one that does."""
    telling = [word for word in clause.words if word.has("outcry", *TAKING_BACK) or not word.has("filler", *PLEASANT)]
    if close_by and telling and all(word.has("outcry", "negation") for word in telling):
        return True
    short = close_by and len(clause.words) <= _SHORT + 1
    return any(word.has("retraction", "framing") for word in (telling if short else telling[:1]))


def names_other_cards(sentence: Sentence, move: Cards, after: bool) -> bool:
    """Whether a sentence names cards that may be meant as well as the move, or instead of it."""
    if sentence.in_footer and not sentence.has("verb", "addition", *TAKING_BACK):
        return sentence.move not in (None, move) and not sentence.has("run")
    repeats = not sentence.has("addition", *UNSURE) and not word_at(sentence.words, 0).has("joiner")
    return any(
        may_be_cards(sentence, group, wary=after) and not (repeats and group.cards == move) for group in sentence.groups
    )


def may_be_cards(sentence: Sentence, group: Group, wary: bool) -> bool:
    """Whether the numbers of `group` may be cards. Unless `wary`, something has to show that they are."""
    words = sentence.words
    first, following = words[group.start], word_at(words, group.end)
    of_the_game = sentence.has("verb", *_OF_THE_GAME, *TAKING_BACK)
    short = len(words) - (group.end - group.start) <= _SHORT
    if words[group.end - 1].has("run"):
        return sentence.understood or (of_the_game and short)
    counts_a_thing = following.key.isalpha() and not following.kinds and len(group.cards) == 1
    if counts_a_thing and not first.has("article") and len(words) > 2 and sentence.kinds - {"numbers", "comma"}:
        return word_at(words, group.start - 1).has("verb", *TAKING_BACK)
    return wary or of_the_game or short or len(group.cards) > 1
