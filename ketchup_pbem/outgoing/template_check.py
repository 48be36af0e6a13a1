"""Trying a host's templates on made-up games, before a real letter needs them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from jinja2 import TemplateSyntaxError

from ketchup_pbem import engine, tokens
from ketchup_pbem.model.board import Board, Line, Rating
from ketchup_pbem.model.commands import New, Play
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing.draft import Draft, Summary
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
    for draft in [] if found else drafts():
        try:
            parts = render(templates, draft)
        except Exception as error:
            found.append(f"a {draft.kind} mail fails: {error}")
        else:
            if not all(tokens.OPENING in text and f"{tokens.CLOSING} {draft.token}" in text for text in parts):
                found.append(f"a {draft.kind} mail lacks the first or the last line of the built-in layout")
    return found


def drafts() -> Iterator[Draft]:
    """A letter for each layout and for each of its larger parts."""
    position = engine.deal(engine.shuffled(Random(0)), 2)
    board = Board(
        game=1,
        status="playing",
        view=engine.view(position, 0),
        names=("Ann", "Bob"),
        away=(None, None),
        my_turn=True,
        due=datetime.now(UTC),
        deadline=timedelta(days=3),
        ratings=((1000, 1050), None),
    )
    while position.to_move is not None:
        position = engine.play(position, position.to_move, engine.legal_moves(position)[-1])
    draft = Draft("turn", "Ann", board=board, game=1, token=tokens.mint(), subject="Ketch Up")
    draft.news = [Line("move", "Bob", False, {"cards": (3,), "points": 3, "by": "player"})]
    waiting = replace(board, my_turn=False, due=None)
    yield replace(draft, welcome=True, topics={"rules", "help"})
    yield replace(draft, kind="status", board=replace(waiting, order="safe", queued=board.view.hand[:1]))
    yield replace(draft, kind="status", board=replace(waiting, watching=True, view=replace(board.view, hand=())))
    yield replace(draft, kind="history", topics={"history"}, news=draft.news * 9, left_out=2)
    yield replace(draft, kind="reminder", news=draft.news * 9, left_out=2)
    yield replace(draft, kind="refusal", notes=[Note("not_in_hand", {"typed": "7"})])
    asked = board.view.hand[:1]
    yield replace(draft, kind="refusal", question=Note("ask_play", {"command": Play(asked)}), suggestion=asked)
    yield replace(draft, kind="result", board=replace(waiting, status="finished", view=engine.view(position, 0)))
    general = replace(draft, board=None, game=None, news=[])
    yield replace(general, kind="commands", topics={"commands"})
    yield replace(general, kind="confirmation", question=Note("ask_new", {"command": New(("bot",)), "vouches": True}))
    games = [Summary(1, "playing", ("Bob",), None, board, draft.token), Summary(2, "playing", ("Bob",), "Bob")]
    yield replace(general, kind="reminder", topics={"games", "ratings"}, games=games, ratings=[Rating("Ann", 1000, 1)])
