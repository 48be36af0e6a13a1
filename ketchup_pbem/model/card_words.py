"""Card values in free text. Words that we pass on for a player, without their having typed `say`, hold none."""

import re

from ketchup_pbem.engine import VALUES
from ketchup_pbem.languages.vocabulary import key, lexicon
from ketchup_pbem.text import fold

# A phone number, a time of day and a larger number are each one piece.
_PIECE = re.compile(r"(?=[\d /-]{0,20}[01289])(?:\d[ /-]?){5,}\d|(?:\d{3,}[ /-]?){2,}|\d\d?[:h]\d\d|[^\W_]+(?:'s)?")
_CARDS = re.compile(r"(?i)(?:\D*\dx)?\D*[3-7]{1,3}(?:\D+[3-7]{1,3})*(?:x\d)?\D*")
_CARD_MEANINGS = tuple(f" {kind} {value}" for kind in ("numbers", "plurals", "nouns") for value in VALUES)


def masked(text: str) -> str:
    return _PIECE.sub(lambda piece: "#" if _names_a_card(piece[0]) else piece[0], text)


def holds_one(text: str) -> bool:
    return masked(text) != text


def _names_a_card(piece: str) -> bool:
    plain = fold(piece)
    meanings = lexicon().meanings.get(key(plain), ())
    if sum(map(str.isdigit, plain)) > 3:
        return False
    return bool(_CARDS.fullmatch(plain)) or any(meaning.endswith(_CARD_MEANINGS) for meaning in meanings)
