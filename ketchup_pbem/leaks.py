"""Keeping our own mail, which holds a hand and a token, out of text that other people will read.

No guard here looks for words, since translations and a host's templates change those.
"""

import re
from collections.abc import Sequence

from ketchup_pbem import tokens
from ketchup_pbem.text import for_others, one_line

# The closing marks are plain words, which count only with what is left of a token.
_OUR_FRAME = re.compile(
    rf"{re.escape(tokens.OPENING)}|{re.escape(tokens.FORMER_OPENING)}|(?:{tokens.CLOSING}|{tokens.TALK})[\s>]*\[ref\]"
)
_LABELLED_CARDS = re.compile(r":\s*([3-7](?: [3-7]){0,2})(?![\d:]|\.\d)")  # As in "Your hand: 3 5 7"


def quotes_our_mail(text: str, hands: Sequence[Sequence[int]]) -> bool:
    return _start_of_our_mail(tokens.redact(text), hands) is not None


def without_our_mail(text: str, hands: Sequence[Sequence[int]] | None = None) -> str:
    """`text` on one line, cut off where a quote of our mail begins. Without `hands`, any cards after a colon count."""
    line = for_others(text, 400)
    return one_line(line[: _start_of_our_mail(line, hands)])


def _start_of_our_mail(text: str, hands: Sequence[Sequence[int]] | None) -> int | None:
    printed = [" ".join(map(str, hand)) for hand in hands or ()]
    quoted = [found for found in _LABELLED_CARDS.finditer(text) if hands is None or found[1] in printed]
    return min((found.start() for found in (*quoted, *_OUR_FRAME.finditer(text))), default=None)
