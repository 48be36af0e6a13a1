"""Trying a host's templates on made-up games, before a real letter needs them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from random import Random

from jinja2 import TemplateSyntaxError

from ketchup_pbem import engine, tokens
from ketchup_pbem.model.board import Board, Line
from ketchup_pbem.model.commands import New
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.outgoing.compose import Asking, Said, Seen, Summary, letter
from ketchup_pbem.outgoing.draft import Draft, Envelope
from ketchup_pbem.outgoing.renderer import Renderer, render


def faults(renderer: Renderer) -> list[str]:
    """What is wrong with the overrides, a line each."""
    if renderer.overridden is None:
        return []
    templates, found = renderer.templates(renderer.overridden), []
    for name in renderer.overridden.theirs:
        if name not in renderer.built_in.ours and not name.startswith(("words/notes/", "words/news/")):
            found.append(f"{name} is not the name of a template")
            continue
        try:
            templates.environment.get_template(name)
        except TemplateSyntaxError as error:
            found.append(f"{name}, line {error.lineno}: {error.message}")
        except Exception as error:
            found.append(f"{name}: {error}")
    envelope = Envelope(tokens.mint(), game=1)
    for draft in [] if found else drafts():
        try:
            parts, frames = (render(templates, each, envelope) for each in (draft, draft._replace(blocks=())))
        except Exception as error:
            found.append(f"a {draft.kind} mail fails: {error}")
        else:
            if not all(tokens.OPENING in text and f"{tokens.CLOSING} {envelope.token}" in text for text in parts):
                found.append(f"a {draft.kind} mail lacks the first or the last line of the built-in layout")
            if not set(parts).isdisjoint(frames):
                found.append(f"a {draft.kind} mail is empty, since a layout lacks the block `body`")
    return found


def drafts() -> Iterator[Draft]:
    """Letters that have every kind of block between them."""
    position = engine.deal(engine.shuffled(Random(0)), 2)
    board = Board(1, "playing", engine.view(position, 0), ("Ann", "Bob"), (None, None), True, datetime.now(UTC))
    while position.to_move is not None:
        position = engine.play(position, position.to_move, engine.legal_moves(position)[-1])
    news = (Line("move", "Bob", False, {"cards": (3,), "points": 3, "by": "player"}),)
    seen = Seen(board, news, "https://club.example", is_first_letter=True, is_newcomer=True, is_learning=True)
    section = Section(Note("good_to_know"), as_written=("Hello",))
    asking = Asking(Note("ask_new", {"command": New(("bot",)), "vouches": True, "guests": []}))
    yield letter("turn", "Ann", Said(), seen)
    yield letter("result", "Ann", Said(), Seen(replace(board, status="finished", view=engine.view(position, 0))))
    yield letter("confirmation", "Ann", Said(asking=asking, sections=(section,), topics=frozenset({"help"})), Seen())
    yield letter("reminder", "Ann", Said(games=(Summary(1, "playing", ("Bob",), board=board),)), Seen())
