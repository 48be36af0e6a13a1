"""What is written for other people beside a move."""

import re
from collections.abc import Iterator, Sequence

from ketchup_pbem import tokens
from ketchup_pbem.incoming.commands.grammar import Parsed
from ketchup_pbem.incoming.commands.passages import Passage
from ketchup_pbem.incoming.commands.sentences import Sentence, sentences
from ketchup_pbem.languages.vocabulary import key, of_kind
from ketchup_pbem.model.commands import Say
from ketchup_pbem.text import fold

Found = list[tuple[int, Parsed]]  # Commands, each with the place of its line
_BETWEEN_SENTENCES = re.compile(r"(?:(?<=[.!?…\U0001f300-\U0001faff])|(?<=[:;][)D])|(?<=[.!?][\"”»)]))\s++(?![!?»])")


def beside(move: Sentence, typed: Sequence[Passage], commands: Found) -> tuple[str, Found]:
    """The chat, a paragraph to a line, and the commands that are no part of it.

    In a letter, "Say hello to Gran" is one more sentence. What follows `say` or `host:` belongs to that command.
    """
    plain = [(at, each) for at, each in commands if each.certain or not isinstance(each.command, Say)]
    end = min((at for at, each in plain if each.command.facts.passes_words), default=len(typed))
    taken, in_doubt = dict(plain), dict(commands)
    own = {at: passage for at, passage in enumerate(typed[:end]) if at not in taken and not _is_the_clients(passage)}
    said = (each for at, passage in own.items() if at not in in_doubt for each in passage.sentences)
    if not any(_is_for_people(each) for each in said if each is not move):
        return "", commands
    return tokens.redact("".join(_pieces(own, move))).strip(), plain


def _pieces(own: dict[int, Passage], move: Sentence) -> Iterator[str]:
    gap = ""
    for passage in own.values():
        gap = "\n" if passage.line.after_gap else gap
        pieces = _BETWEEN_SENTENCES.split(passage.line.text)
        for sentence in passage.sentences:
            if sentence is move or (sentence.move and sentence.has("verb")):
                pieces = _without(sentence, pieces)
        if pieces and passage.line.text.strip("_-=*"):
            yield gap + " ".join(pieces)
            gap = " "


def _without(sentence: Sentence, pieces: list[str]) -> list[str]:
    """The pieces of a line but for those that this sentence is written in."""
    wanted = _keys(sentence)
    said = [[_keys(each) for each in sentences(fold(piece))] for piece in pieces]
    if any(wanted in each for each in said):
        return [piece for piece, each in zip(pieces, said, strict=True) if wanted not in each]
    # It runs over a dot, as in "card no. 5".
    return [piece for piece, each in zip(pieces, said, strict=True) if not any(part in wanted for part in each)]


def _keys(sentence: Sentence) -> str:
    return f" {' '.join(word.key for word in sentence.words)} "


def _is_the_clients(passage: Passage) -> bool:
    """Whether a mail client has added the line, as it does "Sent from my phone" or its owner's address."""
    text = passage.line.text
    return passage.in_footer and ("@" in text or of_kind("device").span(key(text).split()) > 0)


def _is_for_people(sentence: Sentence) -> bool:
    """ "Please" and "thanks" are for us."""
    greets = sentence.has("social") or (sentence.has("polite") and sentence.has("name"))
    return not sentence.in_footer and (greets or not (sentence.understood or sentence.looks_like_a_name))
