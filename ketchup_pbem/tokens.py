"""The unguessable reference that ties a reply to the mail it answers."""

import re
import secrets

LENGTH = 20
# Lower-case base32, because mail servers fold case. No punctuation, so that no client wraps inside it.
_LETTERS = b"abcdefghijklmnopqrstuvwxyz234567" * 8
SHAPE = r"(?ai:ku1[a-z2-7]{17})"
_SHAPE = re.compile(SHAPE)
LINK_START = "ku2"  # Of the secret part of a link to the web table
_ANY_SECRET = re.compile(rf"{SHAPE}|(?ai:{LINK_START}\d+x[a-z\d]*)")

# Every mail of ours opens with a line that starts with OPENING, and ends with CLOSING and its token.
# The reader knows what lies between for a quote, even when the client marks nothing.
# The marks are the same in every language.
OPENING = "[Ketch Up]"
CLOSING = "Ketch Up ref"
# Mail from version 0.1, which people can still answer, opens with this instead.
FORMER_OPENING = "Ketch Up by email ·"
# The talk button writes TALK and the token. Whatever is typed around them is for the table.
TALK = "Ketch Up chat"


def mint() -> str:
    """A new token of 85 random bits."""
    return "ku1" + spelled(secrets.token_bytes(17))


def spelled(data: bytes) -> str:
    """Five bits of each byte, in a token's letters."""
    return data.translate(_LETTERS).decode()


def find(text: str) -> list[str]:
    """Everything in `text` that has a token's shape, in order and in lower case."""
    return [token.lower() for token in _SHAPE.findall(text)]


def redact(text: str, instead: str = "[ref]") -> str:
    """`text` without tokens, and without the secrets of links."""
    return _ANY_SECRET.sub(instead, text)
