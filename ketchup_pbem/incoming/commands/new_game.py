"""What follows `new`: the players and the game's settings."""

import re
from dataclasses import replace

from ketchup_pbem import languages
from ketchup_pbem.languages.vocabulary import in_language_of, key, language_names, of_kind, section
from ketchup_pbem.model import dates
from ketchup_pbem.model.board import LEVELS
from ketchup_pbem.model.commands import New
from ketchup_pbem.text import ADDRESS

SHORT_GAME = 20
_MOST_WORDS = 16
_MAILTO_LINK = re.compile(r"(?i)[<(\[]mailto:[^\s<>()\[\]]*+[>)\]]")  # Outlook's ann@x<mailto:ann@x>.
_LABEL = r'(?:"[^"<>]*+"|(?:\b(?!Bot\b)[A-ZÀ-Þ][^\s<>@,;]*+ ){0,2}\b(?!Bot\b)[A-ZÀ-Þ][^\s<>@,;]*+) ?'
_LABELLED = re.compile(rf"({_LABEL}<[^\s<>@]++@[^\s<>]++>)")
_NAME_BEFORE_ADDRESS = re.compile(rf"{_LABEL}(?=<[^\s<>@]++@)")
_BRACKETS = re.compile(r"(?i)mailto:|[<>\[\]()]")
_PIECE = re.compile(r'(?i)"[^"]*+"|«[^»]*+»|[^\s,;"@]++@[^\s,;"]++|bot:\w++|[^\s,;:="]++|,')
_NAME = re.compile(r"[^\s\d@:/?!<>=]+")


def undecorated(text: str) -> str:
    """`text` without the names, brackets and links that clients put round an address."""
    return _BRACKETS.sub(" ", _NAME_BEFORE_ADDRESS.sub(" ", _MAILTO_LINK.sub(" ", text)))


def parse_new(head: str, text: str) -> New | None:
    """The game that is asked for; None for prose, such as "New phone". `head` is the opening word as typed."""
    pieces = _pieces(text)
    keys = [piece if "@" in piece or piece[0] in '"«,' else key(piece) for piece in pieces]
    game, opener, at = New(()), key(head), 0
    while at < len(pieces):
        step = _setting(game, pieces, keys, at) or _bots(game, keys, at) or _player(game, opener, pieces[at], at)
        if step is None or len(step[0].players) > _MOST_WORDS:
            return None
        game, at = step
    only_lower_case_words = game == New(game.players) and all(map(_is_plain_word, game.players)) and game.players
    is_a_remark = only_lower_case_words and head.istitle() and " " not in head and keys[0] not in of_kind("padding")
    return None if is_a_remark else game


def _pieces(text: str) -> list[str]:
    """An address in brackets is one piece with the name before it."""
    parts = _LABELLED.split(_MAILTO_LINK.sub("", text))
    return [each for at, part in enumerate(parts) for each in ([part] if at % 2 else _PIECE.findall(undecorated(part)))]


def _is_plain_word(player: str) -> bool:
    return player.isalpha() and player.islower() and player != "bot"


def _options(keys: list[str], at: int) -> tuple[set[str], int]:
    """The meanings of the option that starts here, and where it ends."""
    end = at + section("options").span(keys, at)
    return section("options").meanings.get(" ".join(keys[at:end]), set()), end


def _setting(game: New, pieces: list[str], keys: list[str], at: int) -> tuple[New, int] | None:
    options, end = _options(keys, at)
    if section("openers").one(keys[at]) == "language" and (code := _language(keys[at + 1 : at + 2])):
        return replace(game, language=code), at + 2
    if "quick" in options:
        return replace(game, quick=True), end
    if "short" in options:
        return replace(game, first_to=SHORT_GAME), end
    if "deadline none" in options:
        return replace(game, deadline="none"), end
    if "first to" in options and end < len(keys) and keys[end].isdecimal() and len(keys[end]) < 5:
        return replace(game, first_to=int(keys[end])), end + 1
    if options & {"remind", "deadline"}:
        for last in range(min(end + 5, len(keys)), end, -1):
            if length := dates.duration(" ".join(pieces[end:last])):
                return replace(game, remind=length) if "remind" in options else replace(game, deadline=length), last
    return None


def _language(keys: list[str]) -> str | None:
    word = "".join(keys)
    return word if word in languages.available() else language_names().one(word)


def _bots(game: New, keys: list[str], at: int) -> tuple[New, int] | None:
    """`bot`, `2 bots`, `hard bot` and `bot hard`."""
    count = dates.number(keys[at]) or 0
    at += 1 <= count <= 4
    level = _options(keys, at)[0].intersection(LEVELS)
    at += bool(level)
    if "bot" not in _options(keys, at)[0]:
        return None
    at += 1
    if not level and (level := _options(keys, at)[0].intersection(LEVELS)):
        at += 1
    return replace(game, players=game.players + (":".join(["bot", *level]),) * (count or 1)), at


def _player(game: New, opener: str, piece: str, at: int) -> tuple[New, int] | None:
    if piece.endswith(">"):
        label, _, address = piece.rpartition("<")
        named = f"{label.strip()} <{address.lower().removeprefix('mailto:')}"
        return replace(game, players=(*game.players, named)), at + 1
    quoted = piece[0] in '"«'
    name = piece.strip('"«» ') if quoted else piece
    word = key(name)
    meanings = section("options").meanings.get(word.removeprefix("bot "), set())
    is_prose = any(word in in_language_of(each, "prose") for each in (opener, "new"))  # All borrow from English.
    if ADDRESS.fullmatch(address := name.lower().rstrip(".:?")):
        name = address
    elif word.startswith("bot ") and (meanings.intersection(LEVELS) or ":" in name):
        name = "bot:" + min(meanings.intersection(LEVELS) or {word.removeprefix("bot ")})
    elif not word or (_is_padding(opener, name) and not quoted):
        return game, at + 1
    elif not quoted and (is_prose or meanings & {"remind", "deadline"} or not _NAME.fullmatch(name)):
        return None
    return replace(game, players=(*game.players, name)), at + 1


def _is_padding(opener: str, piece: str) -> bool:
    """Another language's word may be part of a name: "new Les", "new Bob de Vries"."""
    may_be_a_name = piece.istitle() or key(piece) in in_language_of(opener, "particle")
    return key(piece) in (in_language_of(opener, "padding") if may_be_a_name else of_kind("padding"))
