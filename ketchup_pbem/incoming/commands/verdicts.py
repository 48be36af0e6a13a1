"""Whether a command other than a move is certain, in doubt, or no command at all, given the rest of its mail."""

from collections.abc import Iterator, Sequence

from ketchup_pbem.incoming.commands import agreement, context, words
from ketchup_pbem.incoming.commands.grammar import Parsed, as_typed, other_than_a_move
from ketchup_pbem.incoming.commands.passages import Passage
from ketchup_pbem.incoming.commands.sentences import TAKING_BACK, Sentence
from ketchup_pbem.incoming.commands.withdrawals import is_an_outcry, is_withdrawn, sets_a_condition
from ketchup_pbem.incoming.message.limits import MAX_COMMANDS, OverLimit
from ketchup_pbem.languages.vocabulary import key, of_kind
from ketchup_pbem.model import commands as c
from ketchup_pbem.model.commands import Command

WRAPPED = "the end of a wrapped line"
_LONGEST_PHRASE = 8  # Words.


def commands(typed: Sequence[Passage], moves: Sequence[Parsed]) -> Iterator[tuple[int, Parsed]]:
    """Each command with the place of its line. `moves` are those of the same mail, certain or not."""
    said = [sentence for passage in typed for sentence in passage.sentences]
    first = next((at for at, passage in enumerate(typed) if passage.line.zone == "text"), len(typed))
    seen: set[Command] = set()
    for at, passage in enumerate(typed):
        parsed = passage.parsed or (None if moves or passage.in_footer else _in_a_sentence(passage))
        if not parsed or (at > first and _belongs_to_a_footer(passage)):
            continue
        if (command := as_typed(parsed.command, passage.line.text, passage.game)) in seen:
            continue
        seen.add(command)
        if len(seen) > MAX_COMMANDS:
            raise OverLimit("commands")
        doubted_by = parsed.doubted_by or (WRAPPED if passage.line.runs_on else None)
        if not doubted_by and not _is_certain(command, at, typed, said, moves):
            doubted_by = "the rest of the mail speaks against it"
        if not doubted_by or _is_worth_a_question(command, passage, typed):
            yield at, Parsed(command, doubted_by)


def _is_certain(
    command: Command, at: int, typed: Sequence[Passage], said: Sequence[Sentence], moves: Sequence[Parsed]
) -> bool:
    place = typed[at].at
    later = [sentence for sentence in said[place + 1 :] if not sentence.move]
    match command:
        case _ if command.facts.harmless:
            return True
        case c.YesNo():  # Beside a move that may be for the same game, it is a figure of speech.
            elsewhere = all(move.certain and move.command.game not in (None, command.game) for move in moves)
            return elsewhere and agreement.stands(command, at, typed)
        case c.Leave(name) if any(word in of_kind("prose") for word in name.split()):  # Only in lower case.
            return False
        case c.Resign() | c.Leave():
            return not moves and _stands_alone(typed[at], typed)
        case _ if command.facts.grave:
            return all(move.certain for move in moves) and _stands_alone(typed[at], typed)
        case c.Undo() | c.Cancel():  # Beside a move it takes back that one.
            withdrawn = bool(moves)
        case c.Away() if not typed[at].line.text[:1].islower():  # An absence note starts so too.
            withdrawn = not all(other is typed[at] or _is_neutral(other) for other in typed)
        case c.Back():  # "Zurück" may mean the move.
            withdrawn = not all(move.certain for move in moves)
        case _ if command.facts.plays_cards:
            withdrawn = is_withdrawn(later) or any(map(sets_a_condition, said))
        case _:
            withdrawn = any(map(is_an_outcry, later[:1]))
    return not withdrawn and not context.is_discussed(said, place)


def _is_worth_a_question(command: Command, passage: Passage, typed: Sequence[Passage]) -> bool:
    if isinstance(command, c.Stop) and _is_exclaimed(passage):
        return len(typed) == 1
    return not (command.facts.harmless or isinstance(command, c.YesNo))


def _is_exclaimed(passage: Passage) -> bool:
    """Whether it is "Stop!", which seldom asks for an end to all mail."""
    return "!" in passage.line.text and key(passage.line.text) in of_kind("retraction")


def _in_a_sentence(passage: Passage) -> Parsed | None:
    """A wish to resign, to stop or to undo among other words. It can only be asked about."""
    statements = (sentence for sentence in passage.sentences if sentence.end != words.QUESTION)
    for clause in (clause for sentence in statements for clause in sentence.clauses):
        if len(clause.words) <= _LONGEST_PHRASE and not is_an_outcry(clause):
            parsed = other_than_a_move(" ".join(word.key for word in clause.words))
            if parsed and isinstance(parsed.command, c.Resign | c.Stop | c.Undo):
                return Parsed(parsed.command, "a command among other words")
    return None


def _belongs_to_a_footer(passage: Passage) -> bool:
    """People do type below their name, in lower case; but there "Help" and "unsubscribe" are links."""
    text = passage.line.text
    return passage.in_footer and (not text[:1].islower() or key(text) in of_kind("link"))


def _stands_alone(passage: Passage, typed: Sequence[Passage]) -> bool:
    """Whether a grave command is plainly put, and all else is other commands, greetings or a signature."""
    text = passage.line.text
    may_be_a_link = passage is not typed[0] and key(text) in of_kind("link")
    below_a_signature = passage.in_footer and typed[0].line.zone == "text"
    has_a_smiley = any(token.key == words.PICTURE for token in words.tokens(text))
    if _is_exclaimed(passage) or may_be_a_link or below_a_signature or has_a_smiley:
        return False
    return all(other is passage or _is_neutral(other) for other in typed)


def _is_neutral(passage: Passage) -> bool:
    said = passage.sentences
    if passage.parsed:
        return passage.parsed.certain and passage.parsed.command not in (c.YesNo(False), c.Undo(), c.Cancel())
    if passage.in_footer:
        return not any(each.has(*TAKING_BACK, "negation", "hedge") or each.end == words.QUESTION for each in said)
    return all(each.move or (each.words and each.is_pleasantry) for each in said)
