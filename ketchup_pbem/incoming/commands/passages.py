"""The typed lines as commands and sentences, in their order."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from ketchup_pbem.incoming.commands.grammar import Parsed, named_game, one_game_each, other_than_a_move
from ketchup_pbem.incoming.commands.sayings import parse_say
from ketchup_pbem.incoming.commands.sentences import LINE_END, PLEASANT, SHORT, TAKING_BACK, UNSURE, Sentence, sentences
from ketchup_pbem.incoming.commands.words import COMMA, MOST_WORDS, STOP
from ketchup_pbem.incoming.message.limits import OverLimit
from ketchup_pbem.incoming.message.lines import Line
from ketchup_pbem.languages.vocabulary import key
from ketchup_pbem.model.commands import Ask, Back, Cancel, Stop, Undo, YesNo
from ketchup_pbem.text import fold

_IN_BRACKETS = re.compile(r"\[[^\[\]]{1,300}\]")
_PICTURE = re.compile(r"(?i)^(?:image|cid|bild|https?):|\.(?:jpe?g|png|gif|heic|webp)\b")
_SENTENCE_AS_WORDS = 3  # What a sentence costs to weigh, beyond its words.


@dataclass
class Passage:
    """One typed line, with the lines that a client wrapped it into."""

    line: Line
    parsed: Parsed | None = None  # The command that fills it, if that is no move.
    sentences: list[Sentence] = field(default_factory=list)
    game: int | None = None  # Named on this line, or on one above.
    in_footer: bool = False
    mentions_a_game: bool = False  # "I liked game 11" names a game, but not as the place for a command.
    at: int = 0  # The place of its first sentence among those of the whole mail.


def passages(lines: Iterable[Line], sender_name: str) -> list[Passage]:
    names = frozenset(key(sender_name).split())
    found: list[Passage] = []
    game, signed_off, has_moved, at, size = None, False, False, 0, 0
    plain = (line._replace(text=_without_labels(line.text)) for line in _unwrapped(lines))
    parted = (line._replace(text=text) for line in plain for text in one_game_each(line.text) if text)
    for number, line in enumerate(parted):
        named, text = named_game(line.text)
        passage = Passage(line, other_than_a_move(text), at=at)
        passage.sentences = sentences(fold(text), names)
        if named and text and not passage.parsed and not any(sentence.groups for sentence in passage.sentences):
            passage.mentions_a_game = True
        else:
            game = named or game
        postscript = key(text[:4]).replace(" ", "")[:2] == "ps"
        signed_off &= not line.after_quote
        passage.game, passage.in_footer = game, (signed_off or line.zone != "text") and not postscript
        signed_off |= bool(found) and not passage.parsed and _signs_off(passage.sentences, has_moved)
        has_moved |= any(sentence.move for sentence in passage.sentences)
        if not passage.sentences or _is_only_a_command(passage):
            passage.sentences = [Sentence([], STOP)]
        answered = len(found) == 1 and found[0].parsed == Parsed(YesNo(False))  # To our question, not to this line.
        if found and (line.after_quote or answered):
            found[-1].sentences[-1].end = found[-1].sentences[-1].end or STOP
        for sentence in passage.sentences:
            sentence.line, sentence.in_footer, sentence.game = number, passage.in_footer, game
        passage.sentences[0].starts_a_paragraph = line.after_gap
        found.append(passage)
        at += len(passage.sentences)
        size += sum(len(sentence.words) + _SENTENCE_AS_WORDS for sentence in passage.sentences)
        if size > MOST_WORDS:
            raise OverLimit("text")
    return found


def _without_labels(text: str) -> str:
    return text if "[" not in text or parse_say(text) else _IN_BRACKETS.sub(_unless_a_label, text).strip()


def _unless_a_label(bracket: re.Match[str]) -> str:
    """Clients put a picture's name or description in square brackets. People put a move or an afterthought there."""
    inside = bracket[0][1:-1]
    said = sentences(fold(inside))
    is_short = sum(len(sentence.words) for sentence in said) <= SHORT
    adds_a_card = bracket.string != bracket[0] and any(each.groups for each in said)
    is_typed = adds_a_card or any(
        each.has(*TAKING_BACK) or (is_short and each.has(*UNSURE)) or each.understood for each in said
    )
    return bracket[0] if (is_typed or other_than_a_move(inside)) and not _PICTURE.search(inside) else ""


def _is_only_a_command(passage: Passage) -> bool:
    """Whether it says nothing about the other lines. "No" or "Stop!" may take one back; "my hand" is a heading."""
    if not passage.parsed or not passage.parsed.certain or isinstance(passage.parsed.command, YesNo | Undo | Cancel):
        return False
    if isinstance(passage.parsed.command, Stop):
        return passage.line.text.isalpha() and passage.line.text.islower()
    return not (
        isinstance(passage.parsed.command, Ask | Back) and passage.sentences[0].has("holding", "quantity", "outcry")
    )


def _signs_off(said: list[Sentence], has_moved: bool) -> bool:
    """Whether the line is a closing or a name, so that a signature follows. Below a move, any name will do."""
    if not said or said[-1].end not in (LINE_END, STOP):
        return False
    if all(sentence.is_pleasantry for sentence in said) and any(sentence.has("closing") for sentence in said):
        return True
    name = Sentence(list(takewhile(lambda word: word.key not in ("|", "·", COMMA), said[0].words)), LINE_END)
    is_signed = name.looks_like_a_name and not name.has(*PLEASANT) and len(said) == 1 and not said[0].groups
    return is_signed and (has_moved or name.has("name"))


def _unwrapped(lines: Iterable[Line]) -> Iterator[Line]:
    """Each line joined with those that run on from it. A command keeps to its own line."""
    parts: list[Line] = []
    for line in lines:
        if parts and not (line.runs_on and line.zone == parts[0].zone and not other_than_a_move(parts[0].text)):
            yield parts[0]._replace(text=" ".join(part.text for part in parts))
            parts = []
        parts.append(line)
    if parts:
        yield parts[0]._replace(text=" ".join(part.text for part in parts))
