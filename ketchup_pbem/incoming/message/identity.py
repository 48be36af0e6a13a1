"""Knowing a message when it comes again.

Fingerprints are stored for good, so this must give the same answer in every release.
That is why it shares no parsing with the reader.
"""

import hashlib
import re
from collections.abc import Sequence

from ketchup_pbem import tokens

_FIELDS = (b"from", b"date", b"subject", b"message-id", b"in-reply-to")
_FIELD = re.compile(rb"(?im)^(%b)[ \t]*+:(.*+(?>\n[ \t].*+)*+)" % b"|".join(_FIELDS))
_MOST_HEADER_BYTES = 1024 * 1024
_SPACE = b" \t\r\n\v\f"


def fingerprint(raw: bytes, recipients: Sequence[str] = ()) -> str:
    """A hex digest that trace headers, an mbox "From " line, folding and line ends do not change."""
    gap = re.search(rb"\n\r?\n", raw)
    end = gap.start() if gap else len(raw)
    values = dict.fromkeys(_FIELDS, b"")
    for name, value in reversed(_FIELD.findall(raw, 0, min(end, _MOST_HEADER_BYTES))):
        values[name.lower()] = value.translate(None, _SPACE)
    pieces = [*values.values(), raw[end:].replace(b"\n>From ", b"\nFrom ").translate(None, _SPACE)]
    if not values[b"message-id"]:
        # The same bare "3" may be sent for two turns, and differ in nothing but its envelope.
        pieces += sorted({token.encode() for token in tokens.find(" ".join(recipients))})
    return hashlib.sha256(b"\n".join(pieces)).hexdigest()
