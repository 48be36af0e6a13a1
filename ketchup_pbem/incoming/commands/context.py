"""Whether a move or a command is only being talked about, to judge by the sentences round it."""

from collections.abc import Sequence

from ketchup_pbem.incoming.commands.sentences import LINE_END, OF_THE_GAME, PLEASANT, UNSURE, Sentence
from ketchup_pbem.incoming.commands.words import COLON, QUESTION, STOP
from ketchup_pbem.languages.vocabulary import Kind

_LEAVES_OPEN: tuple[Kind, ...] = ("open", "helper", "label", "article", "several", "joiner", "addition", "pointer")
_CARRIES_ON: tuple[Kind, ...] = ("joiner", "label", "helper", "past", "hedge")


def is_discussed(said: Sequence[Sentence], at: int, bare: bool = False) -> bool:
    """Whether the sentence at `at` is only part of a longer one, as in "It shows / 3 5 7".

    `bare` says that it is cards with no word of the game beside them, which could be any numbers.
    """
    this = said[at]
    before = said[at - 1] if at and _is_unfinished(said[at - 1]) else None
    if before and _leads_in(before, this, bare):
        return True
    if bare and before and at > 1 and before.looks_like_a_name and not before.words[0].has("polite", "social"):
        return True  # Digits under the name that signs a letter.
    after = said[at + 1] if at + 1 < len(said) and _is_unfinished(this) else None
    if not bare or not after or after.understood or after.is_pleasantry:
        return False
    return _carries_on(this, after) or (before is not None and _is_one_sentence(before, after))


def is_framed(earlier: Sequence[Sentence], bare: bool) -> bool:
    """Whether an earlier sentence says that what follows is no move, or asks something that bare numbers may answer."""
    if any(sentence.has("framing") for sentence in earlier):
        return True
    if not bare or not earlier:
        return False
    last = earlier[-1]
    return (
        any(sentence.has("quantity") for sentence in earlier[-2:])
        or (last.end == QUESTION and not last.is_pleasantry)
        or (last.has("pointer") and last.has("holding"))
        or any(map(_puts_the_move_off, last.clauses))
    )


def _puts_the_move_off(clause: Sentence) -> bool:
    return clause.has("game") and (clause.has("later") or (clause.has("verb") and clause.has("negation", "hedge")))


def _is_unfinished(sentence: Sentence) -> bool:
    return bool(sentence.words) and sentence.end in (LINE_END, COLON)


def _leads_in(before: Sentence, this: Sentence, bare: bool) -> bool:
    clause, has_colon = before.clauses[-1], before.end == COLON
    if before.has("framing") or (bare and before.has("holding", "quantity")) or (has_colon and clause.has("others")):
        return True
    if clause.understood or before.words[-1].has(*PLEASANT):
        return False
    if this.starts_a_paragraph and this.has("subject") and not has_colon and not clause.has(*OF_THE_GAME, "verb"):
        return False
    if clause.has(*UNSURE) and clause.has("verb", *OF_THE_GAME):
        return True
    if has_colon:  # Only "I play…" is surely the writer's own move, whatever introduces it.
        return not this.has("subject") or clause.has("past", "hedge")
    if bare and (before.looks_like_a_name or _is_another_number(before)) and not before.has("person"):
        return True
    if (last := clause.words[-1]).has("filler"):  # "I have now"
        return next((word for word in reversed(clause.words) if not word.has("filler")), last).has("open", "holding")
    if last.has("label") and last.has("unit") and not (this.groups or before.has(*UNSURE)):
        return False  # Only a number carries on from "See you on Sunday".
    return last.has(*_LEAVES_OPEN, *OF_THE_GAME, *UNSURE, "others") and not last.has("later")


def _carries_on(this: Sentence, after: Sentence) -> bool:
    """Whether `after` is the rest of the sentence that the cards start: "5 / minutes", "4 6 / would be my move"."""
    first = after.words[0]
    if first.has(*PLEASANT):
        return False
    return (
        (this.end == COLON and not after.looks_like_a_name)
        or (first.has("unit") and not first.has("label"))
        or (_is_another_number(after) and not after.in_footer)
        or (first.text.islower() and first.has(*_CARRIES_ON) and not first.has("subject"))
    )


def _is_one_sentence(before: Sentence, after: Sentence) -> bool:
    """Someone who uses capitals and full stops has left the line above the cards without one."""
    if before.end != LINE_END or before.understood or before.words[0].has(*PLEASANT):
        return False
    in_lower_case = after.words[0].text.islower() and not after.words[0].has(*PLEASANT)
    return before.words[0].text[:1].isupper() and (in_lower_case or after.end in (STOP, QUESTION))


def _is_another_number(sentence: Sentence) -> bool:
    """Whether it is only a number that is no card, as in a list or a countdown."""
    return not sentence.groups and all(word.has("figure", "numbers") for word in sentence.words)
