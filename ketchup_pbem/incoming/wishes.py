"""The wishes in a mail, now that we know who wrote it and when."""

import re
from collections.abc import Iterator

from ketchup_pbem.incoming.commands import meaning
from ketchup_pbem.incoming.guessing import company, guesses
from ketchup_pbem.incoming.guessing.guesses import Words
from ketchup_pbem.incoming.reading import Reading
from ketchup_pbem.languages.vocabulary import key, section
from ketchup_pbem.model.wishes import NO_REQUEST, Guess, Situation

_BEFORE_A_WORD = re.compile(r"(?<=\S)\s+(?=\w)")
_MOST_CUTS = 8
_SURE_OF_A_HALF, _WITHOUT_THE_WHOLE = 0.45, 0.7
# One wish is often put twice over, in words that sound like two of these.
_KINDS = (
    {"mail", "stop", "quiet"},
    {"new", "accept", "start"},
    {"away", "resign", "auto", "give"},
    {"away", "stop", "back"},
    {"away", "decline"},
    {"accept", "decline"},
    {"undo", "resign", "cancel"},
)
_SETTINGS = ("name", "language", "timezone")


def all_words(reading: Reading) -> Words:
    subject, is_a_reply = meaning.without_prefixes(reading.subject)
    return Words(reading.words, "" if is_a_reply else subject.replace("Ketch Up", ""), reading.copied)


def of(reading: Reading, situation: Situation) -> tuple[tuple[Guess, ...], Guess | None]:
    """The guesses at what a mail with no command asks for, and a second wish. That may be one that we are unsure of."""
    words = all_words(reading)
    whole = guesses.guess(words, situation)
    pairs = [pair for halves in _halves(words, reading.lines) if (pair := _two_wishes(halves, whole, situation))]
    if not pairs:
        return whole, None
    _, first, second = max(pairs, key=lambda pair: pair[0])
    return (first,), second


def beside_commands(reading: Reading, situation: Situation) -> Guess | None:
    """A wish in the words that the grammar has left over."""
    found = guesses.guess(Words(reading.rest), situation, guesses.VERY_SURE)
    return next((each for each in found if each.is_a_request), None)


def _halves(words: Words, lines: tuple[str, ...]) -> Iterator[tuple[Words, Words]]:
    """Each way to cut the words in two, after a mark, or before a new line or a word such as "and"."""
    text = words.text
    gaps = [
        gap
        for gap in _BEFORE_A_WORD.finditer(text)
        if text[gap.start() - 1] in ",.;!?"
        or text.startswith(lines[1:], gap.end())
        or section("wishes").means("and", key(text[gap.end() :].split()[0]))
    ]
    for gap in gaps[:_MOST_CUTS]:
        yield words._replace(text=text[: gap.start()]), Words(text[gap.end() :])


def _two_wishes(
    halves: tuple[Words, Words], whole: tuple[Guess, ...], situation: Situation
) -> tuple[float, Guess, Guess] | None:
    """How well the cut serves, and a guess for each half. The first is one that we are sure of."""
    (one, chance), (other, less) = sorted((_best(half, situation) for half in halves), key=lambda each: -each[1])
    if one is None or other is None or not one.is_a_request or not _are_apart(one, other, situation):
        return None
    is_in_the_whole = {each.name for each in whole}
    if other.is_a_request and all(
        each.name in is_in_the_whole or each.chance >= _WITHOUT_THE_WHOLE for each in (one, other)
    ):
        return chance + less, one, other
    return (less, one, other._replace(sure=False)) if less >= guesses.SURE and one.name == whole[0].name else None


def _best(words: Words, situation: Situation) -> tuple[Guess | None, float]:
    found = guesses.guess(words, situation, _SURE_OF_A_HALF)
    is_a_wish = found and found[0].name not in NO_REQUEST
    return (found[0], found[0].chance) if is_a_wish else (None, 0.0)


def _are_apart(one: Guess, other: Guess, situation: Situation) -> bool:
    names = {one.name, other.name}
    if len(names) < 2 or any(names <= kind for kind in _KINDS) or names & {"say", "host", "others"}:
        return False
    # "The quick kind, with fewer mails" and "Tom needs a break" say more about the game.
    beside_a_game = (each for each in (one, other) if "new" in names and each.name not in ("new", *_SETTINGS))
    return not any(company.names_a_part(each.words, situation) for each in beside_a_game)
