"""Asking whether a command was meant, and keeping it until the player says."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

from pydantic import TypeAdapter

from ketchup_pbem.model import commands
from ketchup_pbem.model.commands import Command, Play
from ketchup_pbem.model.states import Asked
from ketchup_pbem.store.tables import Question
from ketchup_pbem.usecases.core.request import Answer, Refused, Request, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import places

_OPEN_FOR = timedelta(days=3)
_MOVE_OPEN_FOR = timedelta(days=3650)  # The end of the turn closes it.


def ask(work: Work, request: Request, command: Command) -> Answer:
    """Change nothing, and ask about `command`."""
    about = stored(command) | {"game": request.game_id, "moves": _own_moves(work, request)}
    question = work.ask(request.player, Asked.DOUBT, about, _MOVE_OPEN_FOR if isinstance(command, Play) else _OPEN_FOR)
    return Answer(question=question, refusal="doubt")


def ask_if_possible(work: Work, request: Request, command: Command) -> Answer:
    """As `ask`, but raises Refused for a move that a yes could not play."""
    if isinstance(command, Play):
        match, seat = places.place(work, request, command)
        if not match.is_to_move(seat) or command.cards not in match.view(seat).moves:
            raise Refused("unreadable", typed=command.typed)
    return tell("unsure", typed=command.typed) + ask(work, request, command)


def has_lapsed(work: Work, request: Request, question: Question) -> bool:
    """Whether this is a doubt whose turn has passed."""
    if question.kind is not Asked.DOUBT:
        return False
    return bool(question.about["moves"] != _own_moves(work, replace(request, game_id=question.about["game"])))


def stored(command: Command) -> dict[str, Any]:
    return {"command": type(command).__name__, "fields": TypeAdapter(type(command)).dump_python(command, mode="json")}


def command_of(stored: dict[str, Any]) -> Command:
    kind: type[Command] = getattr(commands, stored["command"])
    return TypeAdapter(kind).validate_python(stored["fields"])


def _own_moves(work: Work, request: Request) -> int | None:
    found = places.find(work, request)
    return sum(turn.seat == found[1].number for turn in found[0].position.turns) if found else None
