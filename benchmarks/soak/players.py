"""People who answer the mail that they get, and the mail servers that carry their replies badly."""

import re
import threading
from collections import Counter
from dataclasses import dataclass
from email.utils import format_datetime, parseaddr
from http.client import HTTPException
from itertools import combinations
from math import inf

from benchmarks.rig import deliver, play_on_the_web
from benchmarks.soak.clock import HOUR
from benchmarks.soak.host import TURNS_ONLY
from benchmarks.soak.mails import Mail, cards_in

_HAND = re.compile(r"^Your hand: (.*)", re.MULTILINE)

_LINK = re.compile(r"^Play live → (\S+)", re.MULTILINE)


@dataclass
class Reply:
    sender: str
    game: int
    turn: int
    cards: tuple[int, ...]  # Empty for `back`
    to: str
    raw: bytes
    link: str | None = None  # If it is made at the web table instead
    accepted_at: float | None = None  # When the server first answered, in lived seconds
    redirects: int = 0  # How often the web table said that it had played it


class Players:
    """While `is_unruly`, they are sometimes late, silent or of two minds. Replies are always shuffled and repeated."""

    def __init__(self, rng, clock):
        self._rng, self._clock, self._changed = rng, clock, threading.Condition()
        self.replies, self.counts, self.is_unruly = [], Counter(), True
        self._on_the_way, self._in_hand, self._is_over = [], 0, False  # Each on the way is (when it is due, reply).
        self._answered, self._latest, self._naps, self._first_links = set(), {}, Counter(), {}

    def read(self, taken):
        mail = Mail(taken)
        place = mail.to, mail.game
        with self._changed:
            self._latest[place] = max(self._latest.get(place, 0), mail.turn or 0)
            if mail.asks and self._is_new((*place, mail.turn)):
                self._move(mail, place)
            is_waited_for = "to take your seat again" in mail.text and "A bot is playing" not in mail.text
            is_held = "A bot is playing for you" in mail.text
            if (is_waited_for or (is_held and self._rng.random() < 0.3)) and self._is_new(mail.id):
                self._write(mail, (), 0)

    def carry(self, server, port):
        """Deliver replies, in any order, until `stop`. Run it in a thread."""
        while reply := self._next():
            while not server.is_up.wait(0.2) and not self._is_over:
                pass
            try:
                if reply.link:
                    self._play_on_the_web(reply)
                else:
                    deliver(port, reply.sender, reply.to, reply.raw)
            except (OSError, HTTPException):
                self._put_back(reply)
            else:
                self._accepted(reply)

    def _play_on_the_web(self, reply):
        """At the first link that they ever had for this game, which works only in a known browser; else at the new."""
        first = self._first_links[reply.sender, reply.game]
        for link in dict.fromkeys((first, reply.link)):
            if play_on_the_web(link, reply.sender, reply.game, reply.turn, reply.cards):
                reply.redirects += 1
                with self._changed:
                    self.counts["replies played: at an old link, in a known browser"] += link != reply.link
                return

    def calm_down(self):
        """From now on everyone answers at once. Replies that were held back go out if their turn is still open."""
        with self._changed:
            self.is_unruly, now = False, self._clock.lived()
            self._on_the_way = [
                (0, reply)
                for due, reply in self._on_the_way
                if due <= now or reply.turn == self._latest[reply.sender, reply.game]
            ]
            self._changed.notify_all()

    def stop(self):
        with self._changed:
            self._is_over = True
            self._changed.notify_all()

    @property
    def are_idle(self):
        with self._changed:
            return not self._on_the_way and not self._in_hand

    def _is_new(self, key):
        is_new = key not in self._answered
        self._answered.add(key)
        return is_new

    def _move(self, mail, place):
        rng, hand = self._rng, cards_in(_HAND.search(mail.text)[1])
        moves = sorted({cards for size in (1, 2, 3) for cards in combinations(hand, size)})
        rng.shuffle(moves)
        luck = rng.random() if self.is_unruly else 1
        if luck < 0.006:
            self._naps[place] = 4  # Long enough for a bot to take the seat.
        if self.is_unruly and self._naps[place]:
            self._naps[place] -= 1
            self._write(mail, moves[0], inf)
        elif luck < 0.03:
            self._write(mail, moves[0], rng.uniform(HOUR, 4 * HOUR))  # It races the deadline.
        else:
            for cards in moves[: 2 if luck < 0.07 else 1]:
                self._write(mail, cards, 0)

    def _write(self, mail, cards, delay):
        to, typed = parseaddr(mail.headers["Reply-To"])[1], " ".join(map(str, cards)) or "back"
        text = (
            f"From: {mail.to}\nTo: {to}\nSubject: Re: Ketch Up\nDate: {format_datetime(self._clock())}\n"
            f"Message-ID: <{len(self.replies)}@players.test>\nIn-Reply-To: {mail.id}\n"
            f"Content-Type: text/plain; charset=utf-8\n\n{typed}\n\nOn Monday, Ketch Up wrote:\n> "
        ) + mail.text.replace("\n", "\n> ")
        self.replies.append(Reply(mail.to, mail.game, mail.turn, cards, to, text.replace("\n", "\r\n").encode()))
        if cards and mail.to in TURNS_ONLY and self._rng.random() < 0.5:
            self.replies[-1].link = _LINK.search(mail.text)[1]
            self._first_links.setdefault((mail.to, mail.game), self.replies[-1].link)
        self._post(self.replies[-1], delay)

    def _post(self, reply, delay):
        self._on_the_way.append((self._clock.lived() + delay, reply))
        self._changed.notify()

    def _next(self):
        with self._changed:
            while not self._is_over:
                now = self._clock.lived()
                if due := [at for at, (when, _) in enumerate(self._on_the_way) if when <= now]:
                    self._in_hand += 1
                    return self._on_the_way.pop(self._rng.choice(due))[1]
                # An old reply also wakes the courier, which after a start would else rest for a second.
                if not self._changed.wait(0.15) and self.is_unruly and self.replies:
                    old = self._rng.choice(self.replies)
                    if old.accepted_at is not None:
                        self._post(old, 0)
            return None

    def _put_back(self, reply):
        with self._changed:
            self._in_hand -= 1
            self._post(reply, 0)
            self._changed.wait(0.01)

    def _accepted(self, reply):
        with self._changed:
            self._in_hand -= 1
            if reply.accepted_at is not None:
                self.counts["replies delivered again"] += 1
                return
            reply.accepted_at = self._clock.lived()
            if reply is self.replies[0] or self._rng.random() < 0.08:
                self._post(reply, self._rng.choice((0, HOUR)) * self.is_unruly)
