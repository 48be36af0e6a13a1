"""What the typed lines ask for: the commands that are certain, and at most one to ask about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, takewhile

from ketchup_pbem import tokens
from ketchup_pbem.incoming.commands import agreement, certainty, chat, verdicts
from ketchup_pbem.incoming.commands.grammar import SHOWN_FIRST, Parsed, as_typed, parse_line, plain_move
from ketchup_pbem.incoming.commands.passages import Passage, passages
from ketchup_pbem.incoming.commands.sentences import Sentence
from ketchup_pbem.incoming.message.limits import MAX_COMMANDS, OverLimit
from ketchup_pbem.incoming.message.lines import Line
from ketchup_pbem.model.commands import Command, Play, Resign, Say, TellHost, Undo

_FIRST_CLAUSE = re.compile(r"^[^,.!;]*+[,.!; ]*+")
_REPLY_PREFIX = re.compile(
    r"(?i)\s*+(?:\[[^\]]{0,30}\]|(re|aw|sv|antw|odp|res|r|vs|ynt|回复|答复)(?:\[\d+\])? ?[:：])\s*+"
)


@dataclass
class Meaning:
    commands: list[Command] = field(default_factory=list)  # Certain, in the order typed, each once.
    doubt: Command | None = None  # To ask about. Never among the commands.
    doubted_by: str | None = None  # The name of the rule that made it a doubt
    first_line: str = ""
    agrees: bool = False
    words: str = ""  # All that is above the writer's name and signature
    rest: str = ""  # Those words without the commands, or without an opening yes or no
    wrapped: bool = False  # A command may have been cut, or made, by wrapping.
    lines: list[Line] = field(default_factory=list, repr=False)

    @property
    def plays(self) -> list[Play]:
        return [command for command in self.commands if isinstance(command, Play)]


def of_lines(lines: Iterable[Line], sender_name: str = "") -> Meaning:
    """What the lines mean. Raises OverLimit if they hold too many commands or words."""
    lines = list(lines)
    if len(lines) == 1 and lines[0].zone == "text" and not lines[0].runs_on and (cards := plain_move(lines[0].text)):
        return Meaning([Play(cards, typed=lines[0].text)], first_line=lines[0].text, lines=lines)
    typed = passages((line for line in lines if line.zone != "signature"), sender_name)
    found = _requests(typed)
    commands = list(dict.fromkeys(parsed.command for _, parsed in found if parsed.certain))
    doubts = [parsed for _, parsed in found if parsed.command not in commands]
    if not typed:  # Below a signature mark, with nothing above it.
        doubts = [Parsed(move, "in a signature") for line in lines if isinstance(move := parse_line(line.text), Play)]
    doubt = max(doubts, key=lambda each: _weight(each.command), default=None)
    obeyed = {at for at, parsed in found if parsed.certain}
    own = (passage.line.text for at, passage in enumerate(typed) if passage.line.zone == "text" or at in obeyed)
    agrees = agreement.begins_with_yes([sentence for passage in typed for sentence in passage.sentences])
    rest = _unsigned([passage for at, passage in enumerate(typed) if not (at in obeyed and passage.parsed)])
    return Meaning(
        commands,
        doubt=doubt.command if doubt else None,
        doubted_by=doubt.doubted_by if doubt else None,
        first_line=next(own, ""),
        agrees=agrees,
        words=_unsigned(typed),
        rest=_FIRST_CLAUSE.sub("", rest) if agrees or any(not typed[at].parsed for at in obeyed) else rest,
        wrapped=any(
            line.runs_on and (parse_line(line.text) or parse_line(above.text)) for above, line in pairwise(lines)
        ),
        lines=lines,
    )


def without_prefixes(subject: str) -> tuple[str, bool]:
    """The subject without "Re:" and tags, and whether it is that of a reply."""
    reply = False
    while prefix := _REPLY_PREFIX.match(subject):
        reply, subject = reply or bool(prefix[1]), subject[prefix.end() :]
    return subject, reply


def add_subject(meaning: Meaning, subject: str) -> None:
    """Try the subject of a message whose body held neither a command nor a doubt."""
    subject, reply = without_prefixes(subject)
    command = parse_line(subject)
    # Under "Re:" it may be left over from an earlier mail, so it counts only if there is nothing else to mean.
    if command and reply and meaning.first_line:
        meaning.doubt, meaning.doubted_by = (command, "an old subject") if isinstance(command, Play) else (None, None)
    elif command:
        together = of_lines([Line(subject), *(line._replace(runs_on=False) for line in meaning.lines)])
        meaning.commands, meaning.doubt, meaning.doubted_by = together.commands, together.doubt, together.doubted_by


def _requests(typed: Sequence[Passage]) -> list[tuple[int, Parsed]]:
    """Every move and command, certain or not, in the order typed and with the place of its line."""
    said = [sentence for passage in typed for sentence in passage.sentences]
    moves = list(_moves(typed, said))
    others = list(verdicts.commands(typed, [move for _, move in moves]))
    if len(moves) == 1:  # Beside moves in several games, we could not tell which table the chat is for.
        sentence, move = moves[0]
        words, others = chat.beside(sentence, typed, others)
        assert isinstance(move.command, Play)
        moves = [(sentence, move._replace(command=replace(move.command, chat=words)))]
    found = [*((sentence.line, move) for sentence, move in moves), *others]
    if not found and (answer := agreement.find(said)):
        return [(0, Parsed(as_typed(answer, typed[0].line.text, None)))]
    return sorted(_with_further_lines(found, typed), key=lambda each: each[0])


def _with_further_lines(found: list[tuple[int, Parsed]], typed: Sequence[Passage]) -> Iterator[tuple[int, Parsed]]:
    """The plain lines below `say` or `host:` may be more of the same. They go only after a yes."""
    taken = {at for at, _ in found}
    for at, parsed in found:
        below = takewhile(lambda number: number not in taken and not typed[number].in_footer, range(at + 1, len(typed)))
        further = [typed[number] for number in below] if parsed.command.facts.passes_words else []
        more = tokens.redact(" ".join(passage.line.text for passage in further))
        if all(each.is_pleasantry or each.looks_like_a_name for passage in further for each in passage.sentences):
            yield at, parsed
        elif isinstance(parsed.command, TellHost):
            yield at, parsed._replace(command=replace(parsed.command, text=f"{parsed.command.text} {more}"))
        else:
            yield at, parsed
            yield at, Parsed(as_typed(Say(more), more, parsed.command.game), SHOWN_FIRST)


def _moves(typed: Sequence[Passage], said: Sequence[Sentence]) -> Iterator[tuple[Sentence, Parsed]]:
    """The move for each game that is named, with the sentence that says it."""
    games = list(dict.fromkeys(sentence.game for sentence in said if sentence.groups))
    if len(games) > MAX_COMMANDS:
        raise OverLimit("commands")
    unclear = any(passage.mentions_a_game for passage in typed) or (None in games and len(games) > 1)
    for game in games:
        if found := certainty.find([each for each in said if each.game in (game, None) or not each.groups]):
            line, parsed = typed[found.sentence.line].line, typed[found.sentence.line].parsed
            if parsed and parsed.command.facts.passes_words and not found.sentence.has("verb", "correction"):
                continue  # "Say I needed that 5" is likelier to be talk.
            move = as_typed(Play(found.cards), line.text, found.sentence.game)
            of_its_line = "which game is meant" if unclear else verdicts.WRAPPED if line.runs_on else None
            yield found.sentence, Parsed(move, found.doubted_by or of_its_line)


def _unsigned(typed: Sequence[Passage]) -> str:
    own = [passage for passage in typed if not passage.in_footer] or list(typed[:1])
    if len(own) > 1 and all(sentence.looks_like_a_name for sentence in own[-1].sentences):
        own.pop()
    return " ".join(passage.line.text for passage in own)


def _weight(doubt: Command) -> tuple[bool, ...]:
    """Of several doubts, the question is about the one that matters most, and of equals the first."""
    is_about_the_turn = isinstance(doubt, Play | Resign)
    return (
        is_about_the_turn,
        doubt.facts.grave and not is_about_the_turn,
        isinstance(doubt, Undo),
        isinstance(doubt, Say),
    )
