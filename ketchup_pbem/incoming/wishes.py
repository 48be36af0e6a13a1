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
_SURE_OF_A_HALF, _WITHOUT_THE_WHOLE = 0.45, 0.55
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


def of(reading: Reading, situation: Situation) -> tuple[tuple[Guess, ...], list[Guess]]:
    """The guesses at a mail as a whole, and its wishes in the order written. Of two, we may be unsure of one."""
    words = all_words(reading)
    whole = guesses.guess(words, situation)
    cuts = () if company.is_a_question(words.text, situation) else _halves(words, reading.lines)
    pairs = [_two_wishes(halves, whole, situation) for halves in cuts]
    best = max(pairs, key=lambda pair: sum(each.chance + each.sure for each in pair), default=[])
    return whole, best or [each for each in whole if each.is_a_request]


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


def _two_wishes(halves: tuple[Words, Words], whole: tuple[Guess, ...], situation: Situation) -> list[Guess]:
    """A guess for each half, or nothing if the cut does not part two wishes. We may be unsure of one of them."""
    found = [next(iter(guesses.guess(half, situation, _SURE_OF_A_HALF)), None) for half in halves]
    wishes = [each for each in found if each and each.name not in NO_REQUEST and each.chance >= guesses.SURE]
    if len(wishes) < 2 or not _are_apart(wishes[0], wishes[1], situation):
        return []
    names = [each.name for each in whole]
    sure = [each.sure and (each.name in names or each.chance >= _WITHOUT_THE_WHOLE) for each in wishes]
    is_borne_out = all(sure) or any(ok and each.name == names[0] for each, ok in zip(wishes, sure, strict=True))
    return [each._replace(sure=ok) for each, ok in zip(wishes, sure, strict=True)] if is_borne_out else []


def _are_apart(one: Guess, other: Guess, situation: Situation) -> bool:
    names = {one.name, other.name}
    if len(names) < 2 or any(names <= kind for kind in _KINDS) or names & {"say", "host", "others"}:
        return False
    words = {each.name: each.words for each in (one, other)}
    if "games" in names and "everywhere" in company.meanings(words["games"], situation):
        return False  # "In all my games" asks for no list.
    if names == {"away", "new"} and "with" not in company.meanings(words["new"], situation):
        return False  # "Can a bot play for me?" asks for no game.
    # "The quick kind, with fewer mails" and "Tom needs a break" say more about the game.
    beside_a_game = (each for each in (one, other) if "new" in names and each.name not in ("new", *_SETTINGS))
    return not any(company.names_a_part(each.words, situation) for each in beside_a_game)
