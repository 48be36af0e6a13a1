"""Yes and no as people say them: "Yeah ok", "Yes please! Looking forward to it", "Non merci, pas cette fois"."""

from collections.abc import Sequence

from ketchup_pbem.incoming.commands import context
from ketchup_pbem.incoming.commands.passages import Passage
from ketchup_pbem.incoming.commands.sentences import TAKING_BACK, Sentence
from ketchup_pbem.incoming.commands.withdrawals import is_an_outcry, sets_a_condition
from ketchup_pbem.incoming.commands.words import QUESTION
from ketchup_pbem.languages.vocabulary import of_kind, section
from ketchup_pbem.model.commands import Command, YesNo


def find(said: Sequence[Sentence]) -> YesNo | None:
    """The answer that a mail opens with, after any greeting. A yes may play cards, so nothing may qualify it."""
    clauses = [clause for sentence in said if sentence.words for clause in sentence.clauses]
    for at, clause in enumerate(clauses):
        answer = _answer(clause)
        if answer is not None:
            is_in_doubt = clause.end == QUESTION or (answer and any(map(sets_a_condition, said)))
            return None if is_in_doubt or _is_qualified(answer, clauses[at + 1 :]) else YesNo(answer)
        if not clause.understood:
            break
    return None


def begins_with_yes(said: Sequence[Sentence]) -> bool:
    """As in "Yes that would be lovely". It is enough for a question whose yes is easily undone."""
    opening = next((sentence for sentence in said if not sentence.is_pleasantry), None)
    is_qualified = any(
        each.has("negation", "contrast", "correction") or each.groups or each.end == QUESTION for each in said
    )
    return opening is not None and section("commands").one(opening.words[0].key) == "yes" and not is_qualified


def stands(answer: Command, at: int, typed: Sequence[Passage]) -> bool:
    """Whether a line that is only a yes or a no is an answer."""
    passage = typed[at]
    if at and len(passage.line.text.strip("-. ")) == 1:  # Nina signs her mail "N".
        return False
    earlier = [sentence for other in typed[max(0, at - 1) : at] if not other.parsed for sentence in other.sentences]
    later = [sentence for other in typed[at + 1 :] if not other.parsed for sentence in other.sentences]
    if any(map(sets_a_condition, earlier)) or context.is_discussed([*earlier, passage.sentences[0]], len(earlier)):
        return False
    return not _is_qualified(answer == YesNo(True), later)


def _answer(clause: Sentence) -> bool | None:
    """True or False if the clause is a yes or a no, with nothing but pleasantries round it."""
    keys = " ".join(word.key for word in clause.words if not word.has("name")).split()
    commands, harmless = section("commands"), of_kind("polite", "social", "closing", "person", "filler")
    found, at = set(), 0
    while at < len(keys):
        length, padding = commands.span(keys, at), harmless.span(keys, at)
        meaning = commands.one(" ".join(keys[at : at + length]))
        if meaning in ("yes", "no") and length >= padding:
            found.add(meaning)
        elif not (length := padding):
            return None
        at += length
    return found == {"yes"} if len(found) == 1 else None


def _is_qualified(yes: bool, later: Sequence[Sentence]) -> bool:
    others = [sentence for sentence in later if _answer(sentence) is not yes]
    if any(_answer(sentence) is (not yes) for sentence in others):
        return True
    if not yes:
        return any(sentence.has("retraction") for sentence in others[:1])
    return any(
        (place < 2 and not sentence.in_footer and sentence.has("contrast", "hedge", "later", *TAKING_BACK))
        or (sentence.has("negation") and sentence.has("verb", "pointer"))
        or is_an_outcry(sentence)
        or sets_a_condition(sentence)
        for place, sentence in enumerate(others)
    )
