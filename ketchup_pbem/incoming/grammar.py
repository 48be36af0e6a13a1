"""One line to one command. Generous within the line, but a sentence is never a command."""

import re
import unicodedata
from dataclasses import replace

from ketchup_pbem import tokens
from ketchup_pbem.incoming import dates, moves
from ketchup_pbem.incoming.commands import (
    Ask,
    Auto,
    Away,
    Back,
    Command,
    Mail,
    Name,
    Next,
    Play,
    Rematch,
    Remove,
    Resign,
    Say,
    Stop,
    YesNo,
)
from ketchup_pbem.incoming.message.lines import fold
from ketchup_pbem.incoming.new_game import ADDRESS, parse_new, undecorated
from ketchup_pbem.text import one_line

LONGEST = 600  # Five decorated addresses fit. Only table talk may be longer.
_PHRASES: dict[Command, str] = {
    Ask("status"): "status|game status|current status|status update|hand|cards|table|score|scores|whose turn is it"
    "|is it my turn",
    Ask("history"): "history|game history|move history|log",
    Ask("games"): "games|list games",
    Ask("rules"): "rules|rule|game rules|how to play|how do i play|how do you play",
    Ask("help"): "help|help me|i need help|commands|instructions",
    Ask("ratings"): "ratings|rating|rankings|leaderboard",
    Next(()): "next off|next none|next cancel|next clear|cancel next",
    Auto("take"): "auto take|autotake|auto take on|turn on auto take|set auto take",
    Auto("safe"): "auto safe|autosafe|auto safe on|turn on auto safe|set auto safe",
    Auto("off"): "auto off|autooff|auto none|auto stop|stop auto|cancel auto|no auto|turn off auto|turn auto off"
    "|auto take off|auto safe off",
    Back(): "back|i'm back|im back|i am back|back now|i'm back now|away off",
    Resign(): "resign|i resign|resign game|resign this game|i resign from this game|i forfeit",
    YesNo(True): "yes|y|yea|yeah|yep|yup|accept|i accept|confirm|i'm in|count me in|yes i'm in|yes i accept"
    "|yes i'll play|yes that's me|yes it is",
    YesNo(False): "no|n|nope|nah|decline|i decline|count me out|no that's not me",
    Rematch(): "rematch|re match|play again|yes rematch",
    Mail("all"): "mail all|email all",
    Mail("turns"): "mail turns|mail turn|email turns|mail turns only|mail my turns",
    Stop(): "stop|unsubscribe|unsubscribe me|opt out|stop all mail|stop emailing me|stop sending me emails",
}
_BY_PHRASE = {phrase: command for command, phrases in _PHRASES.items() for phrase in phrases.split("|")}
_OURS = re.compile(r"^\s*[•·|]|[▲■★✱●○→]")  # Our templates put one on every line that could pass for a command.
_SAY = re.compile(r"(?i)[\s\ufeff\u200b]*+(?:p\.?s\.?:?\s+)?(?:please\s+)?/?say(?:\s*+:|\s++-\s|\s|$)")
_POLITE = (
    r"ple+a+se+|pl[sz]+|(?:many )?thank(?:s| ?you| u)(?: a lot| (?:very|so) much)?|thanx|thx|tnx|ty|cheers"
    r"|bitte|danke|merci|gracias|por favor"
)
_GREETING = r"good (?:morning|afternoon|evening)|(?:hi|hello|hey)(?: there| all| everyone| ketch ?up)?"
_BEFORE = re.compile(rf"(?i)(?>(?:{_POLITE}|{_GREETING}|ok|okay|so|well|p\.?s)(?! :-?3$)[ ,.!:-]+)*+")
_AFTER = re.compile(
    rf"(?i)[ ,.!-](?:{_POLITE}|[:;]-?[dp3]|=|xd|<3|good luck|this time|your turn|sent from my .{{1,30}})$"
)
_EDGES = " .,!;:*_`'\"()-~"
_NO_MOVE = re.compile(r"^[:;]-?3+$|^~~|[❌🚫⛔✗✘]")  # A cat's face, or crossed out.
_WISH = re.compile(
    r"(?:i want|i'?d like|i would like|(?:let'?s|can we)(?! resign))(?: to| a)? (?=resign|rematch|play again|new )"
)
_QUESTION = re.compile(
    r"(?:(?:show|send|list)(?: me)? |what(?:'?s| is| are) |can i (?:see|have) )?(?:all )?(?:the |my )?"
)
_BOT_PLAYS = re.compile(r"(?i)[ ,;(]+(?:(?:with|and|let) )?(?:(?:a|the) )?bot(?: plays?)?(?: for me)?$")
_UNTIL = re.compile(r"(?i)(?:until|untill|'?till?|through|thru|to|for) ")


def is_ours(line: str) -> bool:
    """Whether the line has a mark that only our own mail uses."""
    return _OURS.search(line) is not None


def parse_line(line: str) -> Command | None:
    command: Command | None = None
    if say := _SAY.match(line):
        command = Say(tokens.redact(line[say.end() :].strip()))
    elif len(line) <= LONGEST * 2 and not is_ours(line) and len(text := fold(line)) <= LONGEST:
        command = None if _NO_MOVE.search(text) else _parse(_bare(text))
    return replace(command, typed=one_line(tokens.redact(line))) if command else None


def _bare(text: str) -> str:
    """`text` without the emphasis, smileys and polite words around it."""
    text = text.lstrip(_EDGES)
    if text[:1] == "/" and text[1:2].isalpha():  # A habit from chat.
        text = text[1:]
    while text and unicodedata.category(text[0]) in ("So", "Sk"):
        text = text[1:].lstrip(_EDGES)
    before = _BEFORE.match(text)
    text = text[before.end() if before else 0 :].lstrip(_EDGES)
    for _ in range(3):
        end = len(text)
        while end and (text[end - 1] in _EDGES or unicodedata.category(text[end - 1]) in ("So", "Sk")):
            end -= 1
        text, found = _AFTER.subn("", text[:end])
        if not found:
            break
    return text


def _parse(text: str) -> Command | None:
    lower = text.lower()
    if cards := moves.parse_move(lower):
        return Play(cards)
    if wish := _WISH.match(lower):
        text, lower = text[wish.end() :], lower[wish.end() :]
    phrase = " ".join(re.sub("[:,-]", " ", lower).split())
    phrase = re.sub(r"^(?:(yes)s+|(no)o+)$", r"\1\2", phrase)
    if command := _BY_PHRASE.get(phrase):
        return command
    asked = _BY_PHRASE.get(_QUESTION.sub("", phrase, count=1).rstrip("? "))
    if isinstance(asked, Ask) or phrase in ("rematch?", "play again?"):
        return asked or Rematch()
    word, _, rest = text.partition(" ")
    match word.lower().rstrip(":"):
        case "next" | "next," if cards := moves.parse_move(rest.lower().removeprefix("turn")):
            return Next(cards)
        case "away":
            return _away(rest)
        case "new" | "newgame":
            return parse_new(rest)
        case "start" if rest.lower().removeprefix("a ").startswith(("new game", "game")):
            return parse_new(rest[rest.lower().index("game") :])
        case "name" if word not in ("Name:", "NAME:"):  # That is a form, or a signature.
            return _name(rest)
        case "change" | "set" if called := re.match(r"(?i)(?:my )?name (?:to )?", rest):
            return _name(rest[called.end() :])
        case "remove" if ADDRESS.fullmatch(address := undecorated(rest).strip().lower()):
            return Remove(address)
    return None


def _away(rest: str) -> Away | None:
    when, bot = _BOT_PLAYS.subn("", " " + rest)
    when = when.strip()
    until = _UNTIL.match(when)
    when = when[until.end() if until else 0 :]
    # A short muddle is kept, so that the player is asked. "Away from my desk" is an out-of-office note.
    muddle = (until or when[:1].isdigit()) and len(when.split()) <= 3
    return Away(when, bool(bot)) if not when or muddle or dates.is_when(when) else None


def _name(rest: str) -> Name | None:
    words = rest.strip("\"'= ").split()
    prose = not words or words[0] in ("of", "the", "a", "and", "is", "your", "it", "that", "one", ":")
    return None if prose or len(words) > 4 else Name(" ".join(words))
