"""One line to one command. Generous within the line, but a sentence is never a command."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, get_args

from ketchup_pbem import tokens as references
from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming.commands.arguments import with_arguments
from ketchup_pbem.incoming.commands.sayings import parse_host, parse_say
from ketchup_pbem.incoming.commands.sentences import ARROW, only_move, sentences
from ketchup_pbem.incoming.commands.words import COLON, COMMA, PICTURE, QUESTION, STOP, Token, tokens
from ketchup_pbem.languages.vocabulary import key, language_names, of_kind, section
from ketchup_pbem.model import commands as c
from ketchup_pbem.model.commands import Command
from ketchup_pbem.text import fold, one_line

SHOWN_FIRST = "words that we pass on are shown first"
LONGEST = 600  # Five decorated addresses fit. Only table talk may be longer.
COMMANDS: dict[str, Command] = {
    **{name: kind() for name, kind in c.BY_NAME.items() if kind.facts.bare},
    **{topic: c.Ask(topic) for topic in get_args(c.Topic) if topic != "commands"},
    "help more": c.Ask("commands"),
    "share on": c.Share(True),
    "share off": c.Share(False),
    "next off": c.Next(()),
    **{f"auto {order}": c.Auto(order) for order in get_args(c.Autopilot)},
    **{f"auto {order} all": c.Auto(order, everywhere=True) for order in get_args(c.Autopilot)},
    "yes": c.YesNo(True),
    "no": c.YesNo(False),
    "mail all": c.Mail("all"),
    "mail turns": c.Mail("turns"),
    "quiet off": c.Quiet(None),
    "seek off": c.Seek(off=True),
    "spectators on": c.Spectators(True),
    "spectators off": c.Spectators(False),
    "list me": c.Listed(True),
    "unlist me": c.Listed(False),
}
_PLAIN_MOVE = re.compile("[3-7](?: [3-7]){0,2}")
_GAME_FIRST = re.compile(r"[\W_]{0,3}(?P<word>[^\W\d]++) ?#?(?P<number>\d{1,9}+)(?P<mark> ?[:,-](?!\))|\.?$|(?= ))")
_GAME_AMID_WORDS = re.compile(r"(?<= )(?P<word>[^\W\d]++) #?(?P<number>\d{1,9}+)(?: ?[:,]|(?= ))")
_NUMBERED_HEADING = re.compile(r"(?P<word>[^\W\d]++) (?P<sign>[^\W\d]++)[.°]? ?(?P<number>\d{1,9}+) ?:(?!\))")
_BEFORE_A_HEADING = re.compile(r"[,;.]? (?=[^\W\d]++ #?\d++ ?:)")
_GAME_LAST = re.compile(r"(?:\b(?P<lead>[^\W\d]++) |\(|, |^)(?P<word>[^\W\d]++) #?(?P<number>\d{1,9}+)[).! ]*+$")
_PUNCTUATION = (STOP, COLON, COMMA, PICTURE)
_MOST_POLITE_PHRASES = 4


class Parsed(NamedTuple):
    command: Command
    doubted_by: str | None = None  # The name of the rule, for `explain`

    @property
    def certain(self) -> bool:
        return self.doubted_by is None


@lru_cache(maxsize=512)
def parse_line(line: str) -> Command | None:
    """The command that `line` is, taken alone. None if it is anything else, or is in doubt."""
    if cards := plain_move(line):
        return c.Play(cards, typed=line)
    game, rest = named_game(line)
    command: Command | None = None
    if parsed := other_than_a_move(rest):
        command = parsed.command if parsed.certain else None
    elif len(rest) <= LONGEST and "@" not in rest and ARROW not in rest and (cards := only_move(fold(rest))):
        command = c.Play(cards)
    return as_typed(command, line, game) if command else None


def unchecked_line(line: str) -> Command | None:
    """The command that `line` may be, if that is no move."""
    parsed = other_than_a_move(line)
    return parsed.command if parsed else None


def plain_move(line: str) -> Cards | None:
    """The cards of a line like "3 5", which nearly every move is. This needs no word list."""
    return tuple(sorted(map(int, line.split()))) if _PLAIN_MOVE.fullmatch(line) else None


def as_typed(command: Command, line: str, game: int | None) -> Command:
    return replace(command, typed=one_line(references.redact(line)), game=command.game or game)


def named_game(line: str) -> tuple[int | None, str]:
    """The game that a line starts or ends by naming, or names within a move, and the rest of the line."""
    if len(line) > LONGEST:
        return None, line
    if (found := _GAME_FIRST.match(line)) and _is_a_game(found, ":" in found["mark"]):
        return int(found["number"]), line[found.end() :].strip()
    if (
        (found := _NUMBERED_HEADING.match(line))
        and key(found["sign"]) in of_kind("numbered")
        and _is_a_game(found, True)
    ):
        return int(found["number"]), line[found.end() :].strip()
    if (found := _GAME_LAST.search(line)) and _is_a_game(found, False) and not parse_say(line):
        padded = key(found["lead"] or "") in of_kind("padding")
        return int(found["number"]), line[: found.start() if padded else found.start("word")].rstrip(" ,(")
    return _game_within_a_move(line) or (None, line)


def _game_within_a_move(line: str) -> tuple[int, str] | None:
    """As in "In game 11 I'll play the 5" and "6 for game 11 please"."""
    found = next((each for each in _GAME_AMID_WORDS.finditer(line) if _is_a_game(each, has_colon=True)), None)
    if not found:
        return None
    before, after = line[: found.start()].split(), line[found.end() :]
    length = next((length for length in (2, 1) if key(" ".join(before[-length:])) in of_kind("within")), 0)
    head = " ".join(before[:-length])
    # In "3 in game 11 and 5", the 5 may be for another game.
    on_both_sides = all(any(sentence.groups for sentence in sentences(fold(side))) for side in (head, after))
    rest = (head + after).strip()
    return (int(found["number"]), rest) if length and not on_both_sides and only_move(fold(rest)) else None


def one_game_each(line: str) -> list[str]:
    """The moves of "game 11: 3, game 14: 5". Any other line stays whole."""
    parts = _BEFORE_A_HEADING.split(line) if len(line) <= LONGEST else []
    parts[:-1] = map(_without_a_last_and, parts[:-1])
    are_moves = len(parts) > 1 and all(isinstance(move, c.Play) and move.game for move in map(parse_line, parts))
    return parts if are_moves else [line]


def _without_a_last_and(text: str) -> str:
    head, _, last = text.rpartition(" ")
    return head if key(last) in of_kind("joiner") else text


def _is_a_game(found: re.Match[str], has_colon: bool) -> bool:
    """German's "Spiel 3 5" is a move, and "Spiel 3: 5" names a game."""
    word = key(found["word"])
    may_be_a_move = word in of_kind("verb") and not found["number"].strip("34567")
    return section("openers").one(word) == "game" and (has_colon or not may_be_a_move)


@lru_cache(maxsize=512)
def other_than_a_move(line: str) -> Parsed | None:
    """The command that fills `line`, apart from polite words. Moves are found by their sentences instead."""
    if talk := parse_say(line):
        return Parsed(talk[0], None if talk[1] else "perhaps not meant for the table")
    if for_the_host := parse_host(line):
        return Parsed(for_the_host, SHOWN_FIRST)
    if ARROW in line:  # It is one of our own.
        return None
    if len(line) > 2 * LONGEST or len(text := fold(line).removeprefix("/")) > LONGEST:
        return None
    text = text.strip("'") if text.startswith("'") else text
    found = [token for token in tokens(text) if token.key not in _PUNCTUATION]
    keys = [token.key for token in found]
    starts, ends = _polite_starts(keys), _polite_ends(keys)
    for start in starts if not text.endswith(":") else ():  # "My hand:" is a heading.
        for end in ends:
            if parsed := _phrase(keys[start:end]):
                return parsed
    for start in starts:
        wish = of_kind("wish", "proposal").span(keys, start)
        if command := _opened(text, found, start + wish, ends[-1]):
            return Parsed(command)
    return None


def _polite_starts(keys: Sequence[str]) -> list[int]:
    """Each place at which the command may start, as more and more polite words are passed over."""
    starts = [0]
    while len(starts) <= _MOST_POLITE_PHRASES and (length := of_kind("polite").span(keys, starts[-1])):
        starts.append(starts[-1] + length)
    return starts


def _polite_ends(keys: Sequence[str]) -> list[int]:
    """Each place at which it may end. "Your turn" may follow a command, but our own mail starts with it."""
    ends = [len(keys)]
    while len(ends) <= _MOST_POLITE_PHRASES and (length := _polite_ending(keys[: ends[-1]])):
        ends.append(ends[-1] - length)
    return ends


def _polite_ending(keys: Sequence[str]) -> int:
    for length in range(min(5, len(keys)), 0, -1):
        phrase = " ".join(keys[-length:])
        if phrase in of_kind("polite") or (length > 1 and phrase in of_kind("others")):
            return length
    return 0


def _phrase(keys: list[str]) -> Parsed | None:
    asked = keys[-1:] == [QUESTION]
    keys = keys[:-1] if asked else keys
    if not asked and (code := language_names().one(" ".join(keys))):
        return Parsed(c.Language(code))
    for phrase, allowed in _readings(keys):
        for table, certain in ((section("commands"), True), (section("perhaps"), False)):
            if names := table.meanings.get(phrase):
                command = COMMANDS[min(names)]
                if isinstance(command, allowed) and (
                    not asked or isinstance(command, c.Ask | c.Rematch | c.Hint | c.Nudge)
                ):
                    return Parsed(command, None if certain and len(names) == 1 else "words with several meanings")
    return None


def _readings(keys: list[str]) -> Iterator[tuple[str, tuple[type[Command], ...]]]:
    """The phrase itself, and then without the words that may lead up to some commands."""
    phrase = " ".join(keys)
    yield phrase, (Command,)
    yield phrase.rstrip(phrase[-1:]) + phrase[-1:], (c.YesNo,)  # "yesss"
    yield " ".join(keys[of_kind("wish").span(keys) :]), (c.Resign, c.Rematch, c.Undo, c.Stop, c.Hint)
    yield " ".join(keys[of_kind("proposal").span(keys) :]), (c.Rematch,)
    at = 0
    while at < 6 and (length := of_kind("asking").span(keys, at)):
        at += length
        yield " ".join(keys[at:]), (c.Ask,)


def _opened(text: str, found: Sequence[Token], start: int, end: int) -> Command | None:
    """A command that starts with an opening word, such as `away 5d`."""
    keys = [token.key for token in found]
    length = section("openers").span(keys, start)
    opener = section("openers").one(" ".join(keys[start : start + length]))
    if not opener or start + length > end:
        return None
    head = text[found[start].end - len(found[start].text) : found[start + length - 1].end]
    if opener in ("name", "new") and end < len(found) and _is_a_short_name(found[end], text):
        end += 1
    stop = len(text) if end == len(found) else found[end].end - len(found[end].text)
    if "@" in text[stop - 1 :].partition(" ")[0] or (text[stop - 1] not in " ,.!-(" and stop < len(text)):
        stop = len(text)  # The polite word is part of an address or a name.
    return with_arguments(opener, head, text[found[start + length - 1].end : stop])


def _is_a_short_name(token: Token, text: str) -> bool:
    """Whether a polite word is written as a name, as in "name Ann So"."""
    before = text[: token.end - len(token.text)].rstrip()
    return token.text.istitle() and len(token.text) == 2 and before[-1:].isalpha()
