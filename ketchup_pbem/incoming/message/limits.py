"""How much one message may hold, and how much of it is read. All limits are far above real use."""

from typing import Literal, NamedTuple

MAX_BYTES = 25 * 1024 * 1024
MAX_DEPTH = 20  # Multiparts within multiparts.
MAX_PARTS = 500
MAX_COMMANDS = 20  # Different ones: a repeat is not counted.
MAX_SIGNED_BYTES = 250_000  # Of mail that S/MIME has wrapped whole. Its decoder is slow on tiny pieces.

# Past these the rest is passed over, and the message is still read.
MAX_TOKENS = 20
MAX_HEADER_BYTES = 256 * 1024


class Reach(NamedTuple):
    """How far into a body the reader goes."""

    body_bytes: int  # Of the text parts, and again of the HTML parts. Long quotes and inline pictures are skipped.
    typed_lines: int
    typed_characters: int
    is_brief: bool = False


WHOLE = Reach(body_bytes=300_000, typed_lines=500, typed_characters=32_000)
# Until we know that a player wrote it.
BRIEF = Reach(body_bytes=48_000, typed_lines=30, typed_characters=3_000, is_brief=True)

# "text" is too much typing. "sealed" is encrypted mail, or a winmail.dat with no text that we can read.
Limit = Literal["size", "depth", "parts", "text", "commands", "sealed"]


class OverLimit(Exception):
    def __init__(self, which: Limit) -> None:
        self.which = which
