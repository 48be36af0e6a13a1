"""Whether what is typed after a move or a command takes it back, or shows doubt about it.

Chat does no harm. So a remark counts only if it speaks of the game, is an outcry, or comes straight after.
"""

from collections.abc import Sequence

from ketchup_pbem.incoming.commands.sentences import OF_THE_GAME, PLEASANT, SHORT, TAKING_BACK, UNSURE, Sentence
from ketchup_pbem.incoming.commands.words import QUESTION
from ketchup_pbem.languages.vocabulary import of_kind

_LONG = 14  # Words. A longer sentence has a subject of its own, and in a footer it is a company's.
_NEXT = 2  # Sentences. Further off, "that" is about something else.
_CLOSE_BY = 6  # Sentences.
_A_CLAUSE = 8  # Words


def is_withdrawn(later: Sequence[Sentence], bare: bool = False) -> bool:
    """`later` is all that follows. `bare` cards, with no word of the game beside them, are doubted sooner."""
    remarks = [each for each in later if not each.is_pleasantry and not (each.in_footer and len(each.words) > _LONG)]
    return (
        any(map(_doubts_the_game, remarks))
        or any(is_an_outcry(remark, close_by=place < _CLOSE_BY) for place, remark in enumerate(remarks))
        or any(_retracts(remark, bare) or _hesitates(remark, bare) for remark in remarks[:_NEXT])
        or (bare and any(map(_explains_the_numbers, remarks[:1])))
    )


def sets_a_condition(sentence: Sentence) -> bool:
    """As in "OK, but only if Tom agrees", and in an "If Tom agrees" that is too short to have a main clause."""
    if sentence.in_footer or sentence.understood or sentence.looks_like_a_name:
        return False
    keys = " ".join(word.key for word in sentence.words if not word.has("comma")).split()
    if any(of_kind("proviso").span(keys, at) for at in range(SHORT)):
        return True
    is_one_clause = sum(not clause.understood for clause in sentence.clauses) == 1 and len(sentence.words) <= _A_CLAUSE
    return is_one_clause and of_kind("condition").span(keys) > 0


def is_an_outcry(sentence: Sentence, close_by: bool = True) -> bool:
    """A clause starts with the likes of "wait". Close by, "no" alone or a short "wrong one" is enough."""
    for clause in sentence.clauses:
        telling = [word for word in clause.words if word.has("outcry") or not word.has("filler", *PLEASANT)]
        if close_by and telling and all(word.has("outcry", "negation") for word in telling):
            return True
        is_short = close_by and len(clause.words) <= SHORT + 1
        if any(word.has("retraction", "framing") for word in (telling if is_short else telling[:1])):
            return True
    return False


def _is_unsure(remark: Sentence) -> bool:
    signs = ("hedge", "negation") if remark.in_footer else UNSURE  # "Sent from my phone" is not about the past.
    return remark.has(*signs) or remark.end == QUESTION


def _doubts_the_game(remark: Sentence) -> bool:
    """As in "I haven't decided on my move"."""
    if remark.in_footer and not remark.has("verb", "noun"):  # "Please do not print this mail"
        return False
    return remark.has(*OF_THE_GAME) and (_is_unsure(remark) or remark.has(*TAKING_BACK))


def _retracts(remark: Sentence, bare: bool) -> bool:
    """As in "I sent that by accident"."""
    longest = 2 * _LONG if bare else _LONG if remark.has("pointer") else SHORT
    return remark.has(*TAKING_BACK) and len(remark.words) <= longest


def _hesitates(remark: Sentence, bare: bool) -> bool:
    """As in "But not yet", "Oh bother…", "I think", "Sorry, I can't" and "That was the cat"."""
    if remark.in_footer:
        return False
    if remark.words[0].has("contrast", "outcry") and not remark.understood and (bare or len(remark.words) <= _LONG):
        return True
    if remark.has("negation", "hedge") and (len(remark.words) < SHORT + bare or remark.has("apology")):
        return True
    asks_for_advice = remark.has("hedge") and remark.has("subject")
    if remark.end == QUESTION and (remark.understood or remark.has("pointer") or asks_for_advice):
        return True
    return remark.has("pointer") and (_is_unsure(remark) or remark.has("contrast")) and _points_back(remark, bare)


def _points_back(remark: Sentence, bare: bool) -> bool:
    """Whether its "that" is likely to be what was typed before."""
    size = len(remark.words)
    if bare:
        return size <= 2 * _LONG
    leads = any(word.has("pointer") for word in remark.words[:2])
    return (leads and size <= 2 * SHORT) or (remark.has("negation", "question") and size <= _LONG)


def _explains_the_numbers(remark: Sentence) -> bool:
    """As in "That's the code for the shed", "Sorry, sat on my phone" and "Toby had it"."""
    if remark.understood or remark.in_footer:
        return False
    is_a_mishap = remark.has("past") and (len(remark.words) <= SHORT or remark.has("mishap"))
    accounts_for_them = remark.end != QUESTION and (
        is_a_mishap or remark.has("apology", "negation", "hedge", "question")
    )
    return accounts_for_them or remark.words[0].has("pointer") or remark.has("quantity", "holding")
