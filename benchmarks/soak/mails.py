"""Reading a mail as its recipient does, with none of the product's code."""

import binascii
import re
from functools import cached_property
from typing import NamedTuple

_HEADER = re.compile(r"^([\w-]+): (.*(?:\n .*)*)", re.MULTILINE)
_NEXT_MOVE = re.compile(r"\A.* · move (\d+)")
_FINAL_COUNT = re.compile(r"^The standings after (\d+) moves", re.MULTILINE)
MOVE_LINE = re.compile(
    r"^• (?P<late>Time ran out, so )?(?P<who>[\w ]+?) played (?P<cards>[3-7](?: [3-7])*)"
    r"(?: for (?P<owner>\w+))?(?: and collected \d+ points)?$",
    re.MULTILINE,
)


class Move(NamedTuple):
    cards: tuple[int, ...]
    by: str  # "self", "order", "deadline" or "stand-in" if the reader's; else "other"


class Mail:
    def __init__(self, taken):
        self.to, self.raw, self.at = taken
        self.head = self.raw.partition(b"\r\n\r\n")[0].decode().replace("\r", "")
        self.headers = dict(_HEADER.findall(self.head))
        self.id, self.kind = self.headers["Message-ID"], self.headers["X-Ketchup-Mail"]
        self.game = int(self.headers.get("X-Ketchup-Game", 0))
        self.text = self._part(1)
        self.asks = "\nYour choices\n" in self.text

    def __str__(self):
        return f"the {self.kind} mail {self.id} to {self.to}"

    @property
    def html(self):
        return self._part(2)

    @cached_property
    def turn(self):
        """How many moves had been made; None if it is about no one game."""
        if final := _FINAL_COUNT.search(self.text):
            return int(final[1])
        return int(found[1]) - 1 if (found := _NEXT_MOVE.search(self.text)) else None

    @property
    def moves(self):
        """The latest moves, oldest first. Those that do not fit at the top of a mail are further down."""
        top, _, earlier = self.text.partition("\nMore news\n")
        return [Move(cards_in(line["cards"]), _chooser(line)) for line in MOVE_LINE.finditer(f"{earlier}\n{top}")]

    def _part(self, number):
        head, _, body = self.raw.split(b"\r\n--=_ketchup")[number].partition(b"\r\n\r\n")
        decode = binascii.a2b_base64 if b"base64" in head else binascii.a2b_qp
        return decode(body).decode().replace("\r", "")


def cards_in(text):
    return tuple(sorted(int(digit) for digit in text if digit.isdigit()))


def _chooser(line):
    if line["owner"] == "you":
        return "deadline" if line["late"] else "stand-in"
    return {"You": "self", "Your standing order": "order"}.get(line["who"], "other")
