"""Checks that many of a player's use cases share: which game is meant, and whether a setting came too late."""

from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem.model.commands import Command, Play
from ketchup_pbem.model.states import RUNNING, Status
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.request import Refused, Request, Where
from ketchup_pbem.usecases.core.work import Work


def find(work: Work, request: Request) -> tuple[Match, Seat] | None:
    """The game that the request is about, locked, and the player's seat in it."""
    match = work.match(request.game_id) if request.game_id else None
    seat = match.seat_of(request.player) if match else None
    return (match, seat) if match and seat else None


def concerned(work: Work, request: Request, commands: Sequence[Command]) -> list[tuple[Match, Seat]]:
    """As `find`, and also for each of the player's games that a command names."""
    named = {each.game for each in commands} - {None, request.game_id}
    theirs = work.games_of(request.player) if named else []
    others = [replace(request, game_id=each) for each in theirs if each in named]
    return [found for each in (request, *others) if (found := find(work, each))]


def place(work: Work, request: Request, command: Command) -> tuple[Match, Seat]:
    """As `find`, but raises Refused if the request is about no game."""
    if found := find(work, request):
        return found
    where = Where.EACH_TURN if isinstance(command, Play) else Where.EACH_GAME
    raise Refused("which_game", typed=command.typed, where=where)


def running_place(work: Work, request: Request, command: Command) -> tuple[Match, Seat]:
    """As `place`, but also raises Refused unless the game is under way and the player is still in it."""
    match, seat = place(work, request, command)
    if match.game.status not in RUNNING:
        raise Refused("not_started" if match.game.status is Status.INVITING else "game_over", typed=command.typed)
    if seat.resigned:
        raise Refused("has_resigned", typed=command.typed)
    return match, seat


def claim(request: Request, owner: Player | Seat, setting: str, command: Command) -> None:
    """Note when this setting was written. Raises Refused if the one in force was written later."""
    if is_late(request, owner, setting):
        raise Refused("overtaken", typed=command.typed)
    owner.stamps = {**owner.stamps, setting: _stamp(request)}


def is_late(request: Request, owner: Player | Seat, setting: str) -> bool:
    return bool(_stamp(request) < owner.stamps.get(setting, []))


def _stamp(request: Request) -> list[float]:
    # A Date header has whole seconds only, so the age of the mail answered breaks a tie.
    return [moment.timestamp() for moment in (request.written, request.token and request.token.issued_at) if moment]
