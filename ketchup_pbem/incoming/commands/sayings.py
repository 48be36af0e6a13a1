"""`host:`, and `say`, which has words for the table. "Say, whose turn is it?" and "Say hello to Gran" are not that."""

import re

from ketchup_pbem import tokens
from ketchup_pbem.incoming.commands.sentences import PLEASANT, sentences
from ketchup_pbem.incoming.commands.words import QUESTION
from ketchup_pbem.languages.vocabulary import key, of_kind, section
from ketchup_pbem.model.commands import Say, TellHost
from ketchup_pbem.text import fold

_FIRST_WORD = re.compile(
    r"(?i)[\s\ufeff\u200b]*+(?:p\.?s\.?:?\s++)?(?:please\s++)?(?P<slash>/)?(?P<word>[^\W\d]++)(?P<colon>\s*+:|\s++-\s)?"
)
_QUOTES = ('"', "“", "„", "«")
_LOOKED_AT = 400  # Characters. Talk is cut shorter than this.


def parse_host(line: str) -> TellHost | None:
    start = _FIRST_WORD.match(line)
    if not start or section("openers").one(key(start["word"])) != "host":
        return None
    rest = line[start.end() :].strip()
    return TellHost(tokens.redact(rest)) if start["colon"] or not rest else None


def parse_say(line: str) -> tuple[Say, bool] | None:
    """The talk on this line, and whether it is certainly meant for the table."""
    start = _FIRST_WORD.match(line)
    if not start or section("openers").one(key(start["word"])) != "say":
        return None
    rest = line[start.end() :]
    if not start["colon"] and rest[:1].strip():
        return None
    talk = Say(tokens.redact(rest.strip()))
    if start["colon"] or start["slash"] or not talk.text or talk.text.startswith(_QUOTES):
        return talk, True
    text = fold(talk.text[:_LOOKED_AT])
    said, keys = sentences(text), key(text).split()
    if not said:
        return talk, True
    first = said[0].words[0]
    relayed = any(of_kind("relay").span(keys, at) for at in range(len(keys)))
    asks = any(sentence.end == QUESTION for sentence in said)
    # A capital may be a phone's doing, or the start of an ordinary sentence.
    typed_as_a_command = start["word"].islower()
    relayed |= first.has("person") and not typed_as_a_command
    starts_afresh = first.text.istitle() and len(first.text) > 1  # "say What a game!"
    aside = of_kind("aside").span(keys) > 0 and not first.has(*PLEASANT) and not starts_afresh
    has_cards = any(sentence.groups for sentence in said)
    has_a_move = not typed_as_a_command and any(sentence.move for sentence in said)
    if (has_cards and (relayed or aside or has_a_move)) or (aside and not typed_as_a_command):
        return None
    pleasant = all(sentence.is_pleasantry for sentence in said)
    return talk, not (relayed or aside or (has_cards and asks)) and (typed_as_a_command or pleasant)
