"""What the sender typed in one text: the steps of this package, in order."""

import hashlib
import re
from collections.abc import Iterable
from typing import NamedTuple

from ketchup_pbem.incoming.message import lines, quotes, signatures, talk_button
from ketchup_pbem.incoming.message.body import Excerpt
from ketchup_pbem.incoming.message.limits import Reach
from ketchup_pbem.incoming.message.lines import Clues, Line

_SERIAL = re.compile(r"[\d#]|://")  # In a word that a robot changes from one mail to the next.


class Typed(NamedTuple):
    lines: list[Line]
    cut: bool = False  # There is more typing than was read.
    is_talk: bool = False  # The talk button made the mail.

    @property
    def own_words(self) -> list[str]:
        """The lines that are no part of a signature."""
        return [line.text for line in self.lines if line.zone == "text"]

    @property
    def gist(self) -> str:
        """A digest that stays the same when only numbers, ticket ids and links change."""
        words = " ".join(line.text for line in self.lines).lower().split()
        return hashlib.sha256(" ".join(word for word in words if not _SERIAL.search(word)).encode()).hexdigest()[:16]


def read(excerpt: Excerpt, wrapped: bool, clues: Clues, reach: Reach) -> Typed:
    """`wrapped` says that a client may have broken long lines, as it does in text and not in HTML."""
    written = lines.split(excerpt.text, wrapped)
    reply = quotes.Reply(written, wrapped, clues)
    spoken = talk_button.typed_around_button(written, clues) if len(written) <= 2 * reach.typed_lines else None
    found, too_many = _within(reply.typed() if spoken is None else spoken, reach)
    found = signatures.zoned(found, clues)
    in_signature = bool(found) and found[-1].zone == "signature"
    cut = (too_many or excerpt.cut) and (reach.is_brief or not (in_signature or reply.ends_in_quote))
    if spoken is not None:
        return Typed(signatures.below_device_line(found), cut, is_talk=True)
    if any(map(lines.is_marked, written[:4])) and not any(clues.is_command(line.text) for line in found):
        # Beside other words, the cards may have been pasted to ask about them.
        has_words = any(line.zone == "text" for line in found)
        found = [stray._replace(runs_on=has_words) for stray in reply.strays()] + found
    return Typed(found, cut)


def _within(typed: Iterable[Line], reach: Reach) -> tuple[list[Line], bool]:
    """The lines that fit, and whether there were more."""
    kept: list[Line] = []
    room = reach.typed_characters
    for line in typed:
        room -= len(line.text)
        if room < 0 or len(kept) == reach.typed_lines:
            return kept, True
        kept.append(line)
    return kept, False
