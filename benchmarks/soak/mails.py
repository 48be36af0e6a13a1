"""Reading a mail as its recipient does, with none of the product's code."""

import binascii
import re
from functools import cached_property
from typing import NamedTuple

_HEADER = re.compile(r"^([\w-]+): (.*(?:\n .*)*)", re.MULTILINE)
_NEXT_MOVE = re.compile(r"\A.* · move (\d+)")
_FINAL_COUNT = re.compile(r"^== The standings after (\d+) moves", re.MULTILINE)
_FOR_READER = re.compile(r"(?P<who>Time ran out, so a bot|A bot|We) played (?P<cards>[\w +,]+?) for you")
_CHOOSERS = {"Time ran out, so a bot": "deadline", "A bot": "stand-in", "We": "order"}
_COUNTS = {"a": 1, "two": 2, "three": 3}


class Move(NamedTuple):
    cards: tuple[int, ...]
    by: str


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
    def played_for_reader(self):
        found = _FOR_READER.finditer(self.text)
        return [Move(cards, _CHOOSERS[line["who"]]) for line in found for cards in _moves_in(line["cards"])]

    def _part(self, number):
        body = self.raw.split(b"\r\n--=_ketchup")[number].partition(b"\r\n\r\n")[2]
        return binascii.a2b_qp(body).decode().replace("\r", "")


def cards_in(text):
    return tuple(sorted(int(digit) for digit in text if digit.isdigit()))


def _moves_in(words):
    """One move, as in "two 4s and a 6", or several, as in "7, 3+4 and 5"."""
    if named := re.findall(r"\b(a|two|three) (\d)", words):
        return [cards_in("".join(value * _COUNTS[count] for count, value in named))]
    return list(map(cards_in, re.findall(r"[\d+]+", words)))
