"""Trying a host's templates on made-up games, before a real letter needs them."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from jinja2 import TemplateSyntaxError

from ketchup_pbem import engine, tokens
from ketchup_pbem.outgoing.draft import Board, Draft, Line, Note, Rating, Summary
from ketchup_pbem.outgoing.press import Press, render


def faults(press: Press) -> list[str]:
    """What is wrong with the overrides, a line each."""
    if press.overridden is None:
        return []
    theirs, ours = press.overridden.environment, press.built_in.environment
    found = []
    for name in theirs.list_templates(filter_func=lambda name: not name.startswith(".")):
        if name not in ours.list_templates():
            found.append(f"{name} is not the name of a template")
            continue
        try:
            template = theirs.get_template(name)
            if name.startswith("words/"):
                missing = set(vars(ours.get_template(name).module)) - set(vars(template.module))
                found += [f"{name} lacks {', '.join(sorted(missing))}"] if missing else []
        except TemplateSyntaxError as error:
            found.append(f"{name}, line {error.lineno}: {error.message}")
        except Exception as error:
            found.append(f"{name}: {error}")
    for draft in [] if found else _drafts():
        try:
            parts = render(press.overridden, draft)
        except Exception as error:
            found.append(f"a {draft.kind} mail fails: {error}")
        else:
            texts = [part.replace(tokens.FORMER_OPENING, tokens.OPENING) for part in parts]
            if not all(tokens.OPENING in text and f"{tokens.CLOSING} {draft.token}" in text for text in texts):
                found.append(f"a {draft.kind} mail lacks the first or the last line of the built-in layout")
    return found


def _drafts() -> Iterator[Draft]:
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
    draft.news = [Line("move", "Bob", False, {"cards": [3], "points": 3, "by": "player"})]
    yield replace(draft, welcome=True, topics={"rules", "help"})
    yield replace(draft, kind="status", board=replace(board, my_turn=False, due=None))
    yield replace(draft, kind="refusal", notes=[Note("not_in_hand", {"typed": "7"})])
    yield replace(draft, kind="result", board=replace(board, status="finished", view=engine.view(position, 0)))
    general = replace(draft, board=None, game=None)
    yield replace(general, kind="confirmation", question=Note("start_question", {"about": {"shown": ["bot"]}}))
    games = [Summary(1, "playing", ("Bob",), None, board, draft.token)]
    yield replace(general, kind="reminder", topics={"games", "ratings"}, games=games, ratings=[Rating("Ann", 1000, 1)])
