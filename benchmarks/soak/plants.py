"""Faults to plant in a server, to show that each of the referee's checks can fail."""

import logging
import secrets
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from ketchup_pbem import engine, incoming
from ketchup_pbem.handler import receiving
from ketchup_pbem.model.states import By
from ketchup_pbem.outgoing.blocks import Paragraph
from ketchup_pbem.transports.relays import Smtp
from ketchup_pbem.usecases.club import fixtures
from ketchup_pbem.usecases.games import turns
from ketchup_pbem.usecases.letters import posting, seats


class Plant(NamedTuple):
    check: str  # The one that must fail
    words: str  # In its complaint
    owner: object
    name: str
    wrapper: Callable  # It is given the real function, and then its arguments.

    def sow(self):
        real = getattr(self.owner, self.name)
        setattr(self.owner, self.name, lambda *args, **options: self.wrapper(real, *args, **options))


def _swallow_a_reply(receive, office, raw, envelope):
    if b"Message-ID: <1@" not in raw:
        receive(office, raw, envelope)


def _play_other_cards(make_move, work, match, seat, cards, by):
    others = [other for other in engine.legal_moves(match.position) if other != cards]
    make_move(work, match, seat, others[0] if by is By.PLAYER and others else cards, by)


def _move_unasked(by):
    def advance(real, work, match):
        if match.turn == 1:
            turns.make_move(work, match, match.awaited, engine.legal_moves(match.position)[0], by)
        real(work, match)

    return advance


def _lose(kind):
    def offer(real, relay, to, raw, *rest):
        is_lost = f"X-Ketchup-Mail: {kind}".encode() in raw and to.startswith(("bob", "dee"))
        return None if is_lost else real(relay, to, raw, *rest)

    return offer


def _show(change):
    def board(real, work, match, seat, *rest):
        shown, next_seat = real(work, match, seat, *rest), match.seats[seat.number - 1]
        return replace(shown, view=replace(shown.view, **change(match.view(next_seat))))

    return board


def _add_note(words):
    def with_note(post):
        note = Paragraph(words(post.match, post.match.seat_of(post.player)))
        return post._replace(draft=post.draft._replace(blocks=(note, *post.draft.blocks)))

    def send(real, work, renderer, posts):
        real(work, renderer, (with_note(post) if post.match else post for post in posts))

    return send


def _turn_mails_token(match, seat):
    return match.game.clock.turn_mail if match.game.clock else ""


def _neighbours_hand(match, seat):
    return ", ".join(map(str, match.position.hands[seat.number - 1]))


def _log_an_error(receive, *message):
    logging.getLogger("ketchup_pbem").error("planted")
    receive(*message)


PLANTS = {
    "a reply is acknowledged and thrown away": Plant("move lost", "in time", receiving, "receive", _swallow_a_reply),
    "a repeat is not known": Plant("move doubled", "twice", incoming, "fingerprint", lambda *_: secrets.token_hex()),
    "other cards are played": Plant("not chosen", "by self", turns, "make_move", _play_other_cards),
    "a deadline comes at once": Plant("not chosen", "by deadline", turns, "advance", _move_unasked(By.DEADLINE)),
    "an order was never given": Plant("not chosen", "by order", turns, "advance", _move_unasked(By.SAFE)),
    "a bot takes a seat": Plant("not chosen", "by stand-in", turns, "advance", _move_unasked(By.STAND_IN)),
    "turn mails come as status": Plant(
        "mail lost", "no turn", seats.kinds, "of_game", lambda real, *args: real(*args).replace("turn", "status")
    ),
    "status mails are lost": Plant("mail lost", "no status", Smtp, "offer", _lose("status")),
    "results are lost": Plant("mail lost", "no result", Smtp, "offer", _lose("result")),
    "final tables are lost": Plant("mail lost", "no final table", Smtp, "offer", _lose("standings")),
    "the next seat's hand is shown": Plant(
        "hand shown", "but they hold", seats, "board", _show(lambda view: {"hand": view.hand})
    ),
    "a note has another's cards": Plant("hand shown", "no known reason", posting, "send", _add_note(_neighbours_hand)),
    "a note has another's token": Plant("token shown", "a token of", posting, "send", _add_note(_turn_mails_token)),
    "the rows are shown empty": Plant("wrong position", "rows", seats, "board", _show(lambda _: {"rows": (0,) * 5})),
    "bots never move": Plant("unfinished", "never came", turns, "advance", lambda *_: None),
    "no further table is dealt": Plant("unfinished", "1 of 2", fixtures, "go_on", lambda *_: None),
    "an error is logged": Plant("error logged", "planted", receiving, "receive", _log_an_error),
}
