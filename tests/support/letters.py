"""Writing letters from drafts, with no game behind them."""

import html
import re
from copy import deepcopy
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from ketchup_pbem import engine, tokens
from ketchup_pbem.config.schema import Service
from ketchup_pbem.model.board import Board, Line
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.outgoing import Draft, Renderer, Summary
from ketchup_pbem.outgoing.mime import addressed
from tests.support.club import SERVICE, Mail

NOW = datetime(2027, 9, 26, 12, tzinfo=UTC)
RENDERER = Renderer(Service(address=SERVICE, host_name="Hal", timezone="Europe/Vienna"))
NAMES = ("Ann", "Maximilian", "Grandma Theresia", "Hard Bot", "Jean-Baptiste")


def write(draft, language="en", renderer=RENDERER):
    draft = replace(deepcopy(draft), language=language)
    if language != "en":
        draft.subject = renderer.subject(draft.name, ["Bob", "Hard Bot"], draft.game, language)
    return Mail(addressed(renderer.letter(draft, NOW), "ann@players.test"))


def visible(page):
    """As the crudest client turns HTML into text: each cell, block and break on a line of its own."""
    broken = re.sub(r"</?(?:td|tr|div|p|br|h\d|table)\b[^>]*>", "\n", page.partition("</head>")[2].replace("\n", " "))
    return html.unescape(re.sub(r"<[^>]*>", "", broken))


def turn(players, moves, told, **board):
    """Ann's turn mail after so many moves, of which the last `told` are news to her."""
    position = engine.deal(engine.shuffled(Random(4)), players)
    for _ in range(moves):
        position = engine.play(position, position.to_move, engine.legal_moves(position)[-1])
    news = [
        Line("move", NAMES[each.seat], each.seat == 0, {"cards": each.cards, "points": sum(each.sets), "by": "player"})
        for each in position.turns[moves - told :]
    ]
    clock = {"my_turn": True, "due": NOW + timedelta(days=3), "deadline": timedelta(days=3)}
    seen = Board(11, "playing", engine.view(position, 0), NAMES[:players], (None,) * players, **clock | board)
    return Draft("turn", "Ann", board=seen, news=news, game=11, token=tokens.mint(), thread="t", subject="Ketch Up")


def named(mover):
    draft = turn(2, 1, 1, my_turn=False, due=None)
    return replace(draft, board=replace(draft.board, names=("Ann", mover)))


def made_up_drafts():
    watched = turn(3, 6, 2, my_turn=False, due=None, watching=True)
    watched.kind, watched.board = "status", replace(watched.board, view=replace(watched.board.view, hand=()))
    title = Note("name_set", {"name": "Ann"})
    table = Section(title, [title], ["", "Ann", "Bob"], [["Yes", 3, 4.5], ["Bob", 5, 7]], 1, foot=title, left_out=2)
    games = [Summary(n, "playing", ("Bob",), None, turn(2, 2 * n, 2).board, tokens.mint()) for n in range(1, 9)]
    return {
        "spectator": watched,
        "a name that is a command": replace(named("Name 35"), kind="status"),
        "shortest": replace(turn(2, 1, 1, my_turn=False, due=None), kind="status"),
        "no clock": turn(2, 2, 1, due=None),
        "long news": turn(5, 30, 25),
        "shared mailbox": turn(2, 2, 2, shared_mailbox=True),
        "section": replace(turn(2, 2, 2), sections=[table], choices=[("mail turns", title)]),
        "many games": replace(
            turn(2, 2, 0), board=None, game=None, kind="games", topics={"games"}, games=games, games_left_out=3
        ),
    }
