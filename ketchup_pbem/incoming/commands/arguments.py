"""What follows a command's opening word. Prose that merely starts with such a word gives None."""

import re
import unicodedata

from ketchup_pbem import languages
from ketchup_pbem.incoming.commands.new_game import parse_new, undecorated
from ketchup_pbem.incoming.commands.sentences import only_move
from ketchup_pbem.languages.vocabulary import in_language_of, key, language_names, of_kind, section
from ketchup_pbem.model import commands as c
from ketchup_pbem.model import dates, spans
from ketchup_pbem.model.commands import Command
from ketchup_pbem.text import ADDRESS

_EDGES = " .,!;:*_`()-~="
_QUOTES = "\"'«» "
_LAST_SMILEY = re.compile(r" (?:[:;]-?[DPp3]|<3)$")
_END_OF_A_SENTENCE = re.compile(r"(?<=..\S\S)\. |! |\?$")  # Not the dot of "Mrs." or of an initial.
_LONGEST_NAME = 4  # Words.


def with_arguments(opener: str, head: str, rest: str) -> Command | None:
    """The command that `opener` names. `head` is that word as it was typed, and `rest` is what follows it."""
    if rest[:1] in ("'", "@") or (rest[:1] in ("-", ".") and rest[1:2].isalpha()):
        return None
    is_a_form = rest.lstrip().startswith(":") and not head.islower()  # "Name: John Smith", in a signature.
    goes_on = rest.lstrip()[:1] in ("!", ".")  # As in "Rematch! You were lucky"
    is_bare = not rest.strip(" .") and (_is_usual(opener, head) or " " in head)
    rest = _trimmed(rest)
    if not rest and not is_bare and opener not in ("new", "mail daily", "standings"):
        return None
    if opener == "name" and " " in rest and rest.split()[0] in of_kind("polite"):  # "Nennt mich bitte Oma"
        rest = rest.partition(" ")[2]
    keys = key(rest).split()
    given = _unpadded(keys)
    number = int(given[0]) if len(given) == 1 and given[0].isdecimal() and len(given[0]) < 10 else None
    match opener:
        case "status" | "history" | "review" if number:
            return c.Ask(opener, game=number)
        case "next" if cards := only_move(rest):
            return c.Next(cards)
        case "away":
            return _away(rest)
        case "new":
            return parse_new(head, rest) if rest or is_bare else None
        case "rematch" if (game := parse_new(head, rest)) and not (goes_on and game.players):
            return c.Rematch(**vars(game))
        case "mail daily" if not rest or dates.parse_time(rest):
            return c.Mail("daily", dates.parse_time(rest))
        case "name" if not is_a_form and (name := _name(rest, vouched=_starts_a_persons_name(head, rest))):
            return c.Name(name)
        case "remove" if ADDRESS.fullmatch(address := undecorated(rest).strip('" ').lower()):
            return c.Remove(address)
        case "language":
            return _language(keys)
        case "timezone" if not rest or _name(rest):
            return c.Timezone(_name(rest))
        case "quiet" if hours := dates.parse_hours(rest):
            return c.Quiet(hours)
        case "join" | "leave" | "standings" if not rest or _name(rest):
            return {"join": c.Join, "leave": c.Leave, "standings": c.Standings}[opener](_name(rest))
        case "seek" if len(given) <= 1 and all(map(dates.number, given)):
            return c.Seek(dates.number(given[0]) if given else None)
        case "watch" | "unwatch" if given or is_bare:
            return _watch(given, on=opener == "watch") or _watch_someone(opener, rest)
        case "give" if len(keys) <= 2 and (length := dates.duration(rest)):  # Not "give me a minute"
            return c.Give(length)
    return None


def _trimmed(text: str) -> str:
    """`text` without the punctuation and smileys round it."""
    end = len(text)
    while end and (text[end - 1] in _EDGES or unicodedata.category(text[end - 1]) in ("So", "Sk")):
        end -= 1
    return _LAST_SMILEY.sub("", text[:end]).strip(_EDGES)


def _unpadded(keys: list[str]) -> list[str]:
    return [word for word in keys if word not in of_kind("padding")]


def _is_usual(opener: str, head: str) -> bool:
    """Whether `head` is the word that our mails give for the command. "Urlaub" alone is only a remark."""
    return any(key(head).startswith(key(languages.spell(code, opener))) for code in languages.available())


def _starts_a_persons_name(head: str, text: str) -> bool:
    """Whether the first word is a name, though some language has it for prose: "An", "de Vries", "will"."""
    first, _, others = text.partition(" ")
    if first[:1].isupper():
        return not (others and head.isupper())
    if others:
        return others.istitle() and key(first) in in_language_of(key(head), "particle")
    return head.islower() and key(first) not in in_language_of(key(head), "prose")


def _name(text: str, vouched: bool = False) -> str:
    """The name of a person, a place or a tournament; empty if `text` reads as prose. Quotes vouch for any name."""
    name = " ".join(text.strip(_QUOTES).split())
    if text[:1] in _QUOTES and text[-1:] in _QUOTES:
        return name
    first = key(name.partition(" ")[0])
    is_title = name.istitle() and " " in name
    prose = (first in of_kind("prose") and not is_title and not vouched) or _END_OF_A_SENTENCE.search(name)
    return "" if prose or name.count(" ") >= _LONGEST_NAME else name


def _language(keys: list[str]) -> c.Language | None:
    named = [word for word in keys if word not in of_kind("padding") or word in languages.available()]
    if len(named) > 1:
        return None
    word = "".join(named)
    return c.Language(word if word in languages.available() else language_names().one(word))


def _watch(keys: list[str], on: bool) -> c.Watch | None:
    numbers = [word for word in keys if word.isdecimal() and len(word) < 10]
    others = [word for word in keys if word not in numbers]
    if len(numbers) > 1 or any(section("options").one(word) != "off" for word in others):
        return None
    return c.Watch(on and not others, game=int(numbers[0]) if numbers else None)


def _watch_someone(opener: str, rest: str) -> c.Watch | None:
    """ "Watch out" and "watch this" are talk."""
    name = _name(rest) if opener == "watch" and not any(map(str.isdigit, rest)) else ""
    return c.Watch(whose=name) if name else None


def _away(rest: str) -> c.Away | None:
    words = rest.replace("(", " ").split()
    bots = [at for at, word in enumerate(words) if section("options").one(key(word)) == "bot"]
    if bots:
        if _unpadded(key(" ".join(words[bots[0] + 1 :])).split()):
            return None
        del words[bots[0] :]
        while words and key(words[-1]) in of_kind("padding") and not spans.is_a_period(" ".join(words)):
            words.pop()
    lead = dates.lead(words)
    when = " ".join(words[lead:]).rstrip(",; ")
    # A short muddle is kept, so that the player is asked. "Away from my desk" is an out-of-office note.
    is_one_short_clause = len(words) - lead <= 3 and ", " not in when
    muddle = (lead or when[:1].isdigit() or spans.is_one(" ".join(words[1:]))) and is_one_short_clause
    if spans.is_one(whole := " ".join(words).rstrip(",; ")):
        return c.Away(whole if key(when) in section("options") else when, bool(bots))  # "Until next week" needs both.
    return c.Away(when, bool(bots)) if not when or muddle else None
