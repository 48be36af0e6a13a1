"""From one command to its use case."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ketchup_pbem.errors import HostError
from ketchup_pbem.model import commands
from ketchup_pbem.model.commands import Command
from ketchup_pbem.usecases.core.request import Answer, Refused, Request, Where
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import (
    absence,
    aliases,
    hints,
    lookups,
    moves,
    new_games,
    preferences,
    questions,
    seekers,
    talk,
    tournaments,
    undo,
    watching,
)

UseCase = Callable[[Work, Request, Any], Answer]

USE_CASES: dict[type[Command], UseCase] = {
    commands.Play: moves.play,
    commands.Next: moves.queue,
    commands.Auto: moves.set_order,
    commands.Resign: moves.resign,
    commands.Hint: hints.take,
    commands.Undo: undo.ask,
    commands.Say: talk.say,
    commands.Ask: lookups.ask,
    commands.Away: absence.away,
    commands.Back: absence.back,
    commands.Stop: absence.stop,
    commands.New: new_games.new,
    commands.Rematch: new_games.rematch,
    commands.YesNo: questions.answer,
    commands.Mail: preferences.set_mail,
    commands.Language: preferences.set_language,
    commands.Timezone: preferences.set_zone,
    commands.Quiet: preferences.set_quiet,
    commands.Name: preferences.set_name,
    commands.Remove: aliases.remove,
    commands.Join: tournaments.join,
    commands.Leave: tournaments.leave,
    commands.Standings: tournaments.standings,
    commands.Seek: seekers.seek,
    commands.Listed: preferences.set_listed,
    commands.Watch: watching.watch,
    commands.Spectators: watching.set_spectators,
}
# These change nothing and show only what the player may see, so they need no token.
HARMLESS: tuple[type[Command], ...] = (commands.Ask, commands.Standings)


def apply(work: Work, request: Request, command: Command, use_case: UseCase | None = None) -> Answer:
    """Carry out one command, in the game that it names or else the request's. If it is refused, nothing has changed."""
    try:
        with work.undone_if_refused():
            request = _in_named_game(work, request, command)
            answer = (use_case or USE_CASES[type(command)])(work, request, command)
    except Refused as refused:
        answer = refused.answer
    return placed(answer, request)


def placed(answer: Answer, request: Request) -> Answer:
    """The answer, with "here" made definite."""
    return replace(answer, where=request.game_id or Where.ALONE) if answer.where is Where.HERE else answer


def _in_named_game(work: Work, request: Request, command: Command) -> Request:
    """For `game 11: 3`. The player is taken to know the position only if the mail answered is newer than it."""
    if command.game in (None, request.game_id) or isinstance(command, commands.Watch):
        return request
    try:
        match = work.match(command.game or 0)
    except HostError:
        match = None
    if match is None or not match.seat_of(request.player):
        raise Refused("not_your_game", game=command.game)
    is_newer = request.token is not None and request.token.issued_at > match.game.waiting_since
    return replace(request, game_id=match.game.id, turn=match.turn if is_newer else None)
