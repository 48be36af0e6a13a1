"""Asking to see something. The letter is filled when the work ends, so that it shows the state after all commands."""

from ketchup_pbem.incoming.commands import Ask
from ketchup_pbem.usecases.core.request import Answer, Refused, Request, Where
from ketchup_pbem.usecases.core.work import Work

_ABOUT_ONE_GAME = ("status", "history")


def ask(work: Work, request: Request, command: Ask) -> Answer:
    if command.topic == "ratings" and not work.config.service.ratings:
        raise Refused("no_ratings")
    no_game = command.topic in _ABOUT_ONE_GAME and request.game_id is None
    return Answer(topics=frozenset({command.topic}), where=Where.EACH_GAME if no_game else Where.HERE)
