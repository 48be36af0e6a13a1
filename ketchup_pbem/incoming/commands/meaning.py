"""What the typed lines ask for: the commands that are certain, and at most one to ask about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from ketchup_pbem import tokens
from ketchup_pbem.incoming import commands as c
from ketchup_pbem.incoming.commands import Command, Play, answers, context, moves
from ketchup_pbem.incoming.commands.grammar import Parsed, as_typed, other_than_a_move, parse_line, plain_move
from ketchup_pbem.incoming.commands.passages import Passage, passages
from ketchup_pbem.incoming.commands.sentences import TAKING_BACK, Sentence
from ketchup_pbem.incoming.commands.vocabulary import key, of_kind
from ketchup_pbem.incoming.commands.words import PICTURE
from ketchup_pbem.incoming.commands.words import tokens as marks_and_words
from ketchup_pbem.incoming.message.limits import MAX_COMMANDS, OverLimit
from ketchup_pbem.incoming.message.lines import Line
from ketchup_pbem.text import one_line

GRAVE = (c.Resign, c.Stop, c.Remove, c.Leave)
_ASKED_ABOUT = (Play, *GRAVE, c.Undo, c.Say, Command)  # In this order, if there are several.
_HARMLESS = (c.Ask, c.Standings)
_REPLY_PREFIX = re.compile(
    r"(?i)\s*+(?:\[[^\]]{0,30}\]|(re|aw|sv|antw|odp|res|r|vs|ynt|回复|答复)(?:\[\d+\])? ?[:：])\s*+"
)


@dataclass
class Meaning:
    commands: list[Command] = field(default_factory=list)  # Certain, in the order typed, each once.
    doubt: Command | None = None  # To ask about. Never among the commands.
    chat: str = ""  # A greeting or remark beside a certain move.
    first_line: str = ""
    wrapped: bool = False  # A command may have been cut, or made, by wrapping.
    lines: list[Line] = field(default_factory=list, repr=False)

    @property
    def plays(self) -> list[Play]:
        return [command for command in self.commands if isinstance(command, Play)]


def of_lines(lines: Iterable[Line], sender_name: str = "") -> Meaning:
    """What the lines mean. Raises OverLimit if they hold too many commands."""
    lines = list(lines)
    if len(lines) == 1 and lines[0].zone == "text" and not lines[0].runs_on and (cards := plain_move(lines[0].text)):
        return Meaning([Play(cards, typed=lines[0].text)], first_line=lines[0].text, lines=lines)
    typed = passages((line for line in lines if line.zone != "signature"), sender_name)
    said = [sentence for passage in typed for sentence in passage.sentences]
    played = list(_moves(typed, said))
    found = sorted([*played, *_commands(typed, said, played)], key=lambda each: each[0])
    if not found and (answer := answers.find(said)):
        found.append((0, Parsed(as_typed(answer, typed[0].line.text, None))))
    meaning = Meaning(list(dict.fromkeys(parsed.command for _, parsed in found if parsed.certain)), lines=lines)
    doubts = [parsed.command for _, parsed in found if not parsed.certain and parsed.command not in meaning.commands]
    meaning.doubt = next((doubt for kind in _ASKED_ABOUT for doubt in doubts if isinstance(doubt, kind)), None)
    if not typed:  # Below a signature mark, with nothing above it.
        meaning.doubt = next((move for line in lines if isinstance(move := parse_line(line.text), Play)), None)
    meaning.chat = _chat(typed) if meaning.plays else ""
    places = {at for at, parsed in found if parsed.certain}
    meaning.first_line = next((p.line.text for at, p in enumerate(typed) if p.line.zone == "text" or at in places), "")
    pairs = pairwise(lines)
    meaning.wrapped = any(line.runs_on and (parse_line(line.text) or parse_line(above.text)) for above, line in pairs)
    return meaning


def add_subject(meaning: Meaning, subject: str) -> None:
    """Try the subject of a message whose body held neither a command nor a doubt."""
    reply = False
    while prefix := _REPLY_PREFIX.match(subject):
        reply, subject = reply or bool(prefix[1]), subject[prefix.end() :]
    command = parse_line(subject)
    # Under "Re:" it may be left over from an earlier mail, so it counts only if there is nothing else to mean.
    if command and reply and meaning.first_line:
        meaning.doubt = command if isinstance(command, Play) else None
    elif command:
        together = of_lines([Line(subject), *(line._replace(runs_on=False) for line in meaning.lines)])
        meaning.commands, meaning.doubt = together.commands, together.doubt


def _moves(typed: Sequence[Passage], said: Sequence[Sentence]) -> Iterator[tuple[int, Parsed]]:
    """The move for each game that is named, with the number of its line."""
    games = list(dict.fromkeys(sentence.game for sentence in said if sentence.groups))
    if len(games) > MAX_COMMANDS:
        raise OverLimit("commands")
    unclear = any(passage.mentions_a_game for passage in typed) or (None in games and len(games) > 1)
    for game in games:
        if found := moves.find([s for s in said if s.game == game or not s.groups or s.game is None]):
            line = typed[found.sentence.line].line
            move = as_typed(Play(found.cards), line.text, found.sentence.game)
            yield found.sentence.line, Parsed(move, found.certain and not unclear and not line.runs_on)


def _commands(
    typed: Sequence[Passage], said: Sequence[Sentence], played: Sequence[tuple[int, Parsed]]
) -> Iterator[tuple[int, Parsed]]:
    """The commands other than moves, each with the number of its line. One that is no command here is left out."""
    first = next((at for at, passage in enumerate(typed) if passage.line.zone == "text"), len(typed))
    seen: set[Command] = set()
    for at, passage in enumerate(typed):
        parsed = passage.parsed or (None if played or passage.in_footer else _in_a_sentence(passage))
        if not parsed or (at > first and _belongs_to_a_footer(passage)):
            continue
        command = as_typed(parsed.command, passage.line.text, passage.game)
        if command in seen:
            continue
        seen.add(command)
        if len(seen) > MAX_COMMANDS:
            raise OverLimit("commands")
        certain = parsed.certain and not passage.line.runs_on
        if isinstance(command, c.YesNo):
            certain = certain and not played and answers.stands(command, at, typed)
        if not certain and isinstance(command, (*_HARMLESS, c.YesNo)):
            continue
        if isinstance(command, GRAVE):
            fits_the_move = all(move.certain and isinstance(command, c.Stop | c.Remove) for _, move in played)
            certain = certain and fits_the_move and _stands_alone(command, passage, typed)
        elif isinstance(command, c.Undo):
            certain &= not played and not context.is_discussed(said, passage.at, bare=False)
        elif not isinstance(command, (*_HARMLESS, c.YesNo)):
            certain &= not _is_only_talked_about(command, said, passage.at)
        yield at, Parsed(command, certain)


def _in_a_sentence(passage: Passage) -> Parsed | None:
    """A grave command or an `undo` among other words, which can only be asked about."""
    for sentence in passage.sentences:
        for clause in sentence.clauses if sentence.end != "?" else ():
            parsed = other_than_a_move(" ".join(word.key for word in clause.words)) if len(clause.words) < 8 else None
            if parsed and isinstance(parsed.command, (c.Resign, c.Stop, c.Undo)):
                return Parsed(parsed.command, certain=False)
    return None


def _belongs_to_a_footer(passage: Passage) -> bool:
    """People do type below their name; but there "Help" is a link, and nothing grave counts."""
    if not passage.in_footer:
        return False
    return not passage.line.text[:1].islower() or key(passage.line.text) in of_kind("link")


def _stands_alone(command: Command, passage: Passage, typed: Sequence[Passage]) -> bool:
    """Whether a grave command is plain, and all else is other commands, greetings or a signature."""
    text = passage.line.text
    exclaimed = "!" in text and isinstance(command, c.Stop) and key(text) in of_kind("retraction")
    is_a_link = passage is not typed[0] and not text.islower() and key(text) in of_kind("link")
    if exclaimed or is_a_link or (passage.in_footer and typed[0].line.zone == "text"):
        return False
    if any(token.key == PICTURE for token in marks_and_words(text)):
        return False
    return all(other is passage or _is_neutral(other) for other in typed)


def _is_neutral(passage: Passage) -> bool:
    if passage.parsed:
        return passage.parsed.certain and passage.parsed.command not in (c.YesNo(False), c.Undo())
    if passage.in_footer:
        return not any(s.has(*TAKING_BACK, "negation", "hedge") or s.end == "?" for s in passage.sentences)
    return all(s.move or (s.words and s.is_pleasantry) for s in passage.sentences)


def _is_only_talked_about(command: Command, said: Sequence[Sentence], at: int) -> bool:
    later = [sentence for sentence in said[at + 1 :] if not sentence.move]
    if isinstance(command, c.Next | c.Auto):  # These play cards.
        withdrawn = context.is_withdrawn(later)
    else:
        withdrawn = any(context.is_an_outcry(clause) for sentence in later[:1] for clause in sentence.clauses)
    return withdrawn or context.is_discussed(said, at, bare=False)


def _chat(typed: Sequence[Passage]) -> str:
    """The first line that has words for other people. "Please" and "thanks" are for us."""
    for passage in typed:
        if not passage.in_footer and any(map(_is_for_people, passage.sentences)):
            return one_line(tokens.redact(passage.line.text))
    return ""


def _is_for_people(sentence: Sentence) -> bool:
    greets = sentence.has("social") or (sentence.has("polite") and sentence.has("name"))
    return greets or not (sentence.understood or sentence.looks_like_a_name)
