"""Writing letters from drafts, with no game behind them."""

import html
import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from ketchup_pbem import engine, signing, tokens
from ketchup_pbem.config.schema import Service
from ketchup_pbem.model.board import Board, BotName, Line
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.outgoing import Envelope, Renderer
from ketchup_pbem.outgoing.assembly import addressed
from ketchup_pbem.outgoing.compose import Said, Seen, Summary, letter
from tests.support.club import SERVICE, Mail

NOW = datetime(2027, 9, 26, 12, tzinfo=UTC)
RENDERER = Renderer(Service(address=SERVICE, host_name="Hal", timezone="Europe/Vienna"))
NAMES = ("Ann", "Maximilian", "Grandma Theresia", BotName.of("hard"), "Jean-Baptiste")


def write(draft, language="en", renderer=RENDERER, zone=None, subject=None):
    subject = subject or renderer.subject(draft.name, ["Bob", BotName.of("hard")], 11, language)
    envelope = Envelope(signing.mint(b"key", "ann@players.test"), "thread", subject, 11, language, zone)
    return Mail(addressed(renderer.letter(draft, envelope, NOW), "ann@players.test"))


def draft_of(seen, kind="turn", **said):
    return letter(kind, "Ann", Said(**said), seen)


def visible(page):
    """As the crudest client turns HTML into text: each cell, block and break on a line of its own."""
    broken = re.sub(r"</?(?:td|tr|div|p|br|h\d|table)\b[^>]*>", "\n", page.partition("</head>")[2].replace("\n", " "))
    return html.unescape(re.sub(r"<[^>]*>", "", broken))


def turn(players, moves, told, **board):
    """What Ann sees on her turn after so many moves, of which the last `told` are news to her."""
    position = engine.deal(engine.shuffled(Random(4)), players)
    for _ in range(moves):
        position = engine.play(position, position.to_move, engine.legal_moves(position)[-1])
    news = [
        Line("move", NAMES[each.seat], each.seat == 0, {"cards": each.cards, "points": sum(each.sets), "by": "player"})
        for each in position.turns[moves - told :]
    ]
    clock = {"my_turn": True, "due": NOW + timedelta(days=3), "deadline": timedelta(days=3)}
    seen = Board(11, "playing", engine.view(position, 0), NAMES[:players], (None,) * players, **clock | board)
    return Seen(seen, tuple(news), "https://club.test/table", awaits_reader=seen.my_turn)


def with_board(seen, **fields):
    return seen._replace(board=replace(seen.board, **fields))


def made_up_drafts():
    waiting = turn(2, 1, 1, my_turn=False, due=None)
    watched = turn(3, 6, 2, my_turn=False, due=None, watching=True)
    title = Note("name_set", {"name": "Ann"})
    table = Section(title, [title], ["", "Ann", "Bob"], [["Jo", 3, 4.5], ["Bob", 5, 7]], 1, foot=title, left_out=2)
    games = [Summary(n, "playing", ("Bob",), None, turn(2, 2 * n, 2).board, tokens.mint()) for n in range(1, 9)]
    return {
        "spectator": draft_of(with_board(watched, view=replace(watched.board.view, hand=())), "watch"),
        "a name that is a command": draft_of(with_board(waiting, names=("Ann", "Name 35")), "status"),
        "shortest": draft_of(waiting._replace(link=None), "status"),
        "no clock": draft_of(turn(2, 2, 1, due=None)),
        "long news": draft_of(turn(5, 30, 25)),
        "shared mailbox": draft_of(turn(2, 2, 2, shared_mailbox=True)),
        "section": draft_of(turn(2, 2, 2), sections=(table,), choices=(("mail turns", title),)),
        "many games": draft_of(Seen(), "games", games=tuple(games)),
    }
