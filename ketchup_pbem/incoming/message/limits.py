"""How much one message may hold. All are far above real use."""

from typing import Literal

MAX_BYTES = 25 * 1024 * 1024
MAX_LINES = 500_000  # Of text. Counted as size: short lines cost far more to read than their bytes.
MAX_DEPTH = 20  # Multiparts within multiparts.
MAX_PARTS = 500
MAX_COMMANDS = 20  # Different ones: a repeat is not counted.

# Past these the rest is passed over, and the message is still read.
MAX_TOKENS = 20
MAX_HEADER_BYTES = 1024 * 1024


class OverLimit(Exception):
    def __init__(self, which: Literal["size", "depth", "parts", "commands"]) -> None:
        self.which = which
