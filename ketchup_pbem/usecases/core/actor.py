"""Who gives a command and what they had seen, and the checks on that which many use cases share."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto

from ketchup_pbem.model.commands import Command, Play
from ketchup_pbem.model.states import RUNNING, Status
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core.answers import Refused, Where
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work


class Move(Enum):
    """What became of the move among several commands. It is tried before the others."""

    NONE = auto()
    PLAYED = auto()
    FAILED = auto()


@dataclass(frozen=True, repr=False)
class Actor:
    player: Player
    game_id: int | None = None  # The game that they are looking at. They have a seat in it.
    version: int | None = None  # Of that game, as they saw it. None before its deal, or if they may not know it.
    seen_at: datetime | None = None  # When we made the mail or page that they act on. None for a mail with no token.
    question_id: int | None = None  # The question in that mail or page
    sees_invitation: bool = False
    chosen_at: datetime | None = None  # When they chose the commands, which can overtake one another on their way
    move: Move = Move.NONE
    at_table: bool = False  # On the web


def place_if_any(work: Work, actor: Actor) -> tuple[Match, Seat] | None:
    """The actor's game, locked, and their seat in it."""
    match = work.match(actor.game_id) if actor.game_id else None
    seat = match.seat_of(actor.player) if match else None
    return (match, seat) if match and seat else None


def place(work: Work, actor: Actor, command: Command) -> tuple[Match, Seat]:
    """As `place_if_any`, but raises Refused if the actor is looking at no game."""
    if found := place_if_any(work, actor):
        return found
    where = Where.EACH_TURN if isinstance(command, Play) else Where.EACH_GAME
    raise Refused("which_game", typed=command.typed, where=where)


def running_place(work: Work, actor: Actor, command: Command) -> tuple[Match, Seat]:
    """As `place`, but also raises Refused unless the game is under way and the player is still in it."""
    match, seat = place(work, actor, command)
    if match.game.status not in RUNNING:
        raise Refused("not_started" if match.game.status is Status.INVITING else "game_over", typed=command.typed)
    if seat.resigned:
        raise Refused("has_resigned", typed=command.typed)
    return match, seat


def seeing_the_present(work: Work, actor: Actor) -> Actor:
    """The actor as they will be once they have read our answer, which shows their game as it is now."""
    game = work.match(actor.game_id).game if actor.game_id else None
    version = game.version if game and game.dealt else None
    return Actor(actor.player, actor.game_id, version, seen_at=work.now, chosen_at=actor.chosen_at)


def saw_undone_position(match: Match, actor: Actor) -> bool:
    """Whether a move has been taken back since the actor saw the game."""
    if actor.version is not None:
        return actor.version < match.game.undone_version
    return bool(actor.seen_at and match.game.undone_at and actor.seen_at <= match.game.undone_at)


def turn_seen(match: Match, actor: Actor, command: Command) -> int | None:
    """How many moves had been made when the actor saw the game. Raises Refused if one has been taken back since."""
    if saw_undone_position(match, actor):
        raise Refused("before_undo", typed=command.typed)
    return None if actor.version is None else match.turn - (match.game.version - actor.version)


def claim(actor: Actor, owner: Player | Seat, setting: str, command: Command) -> None:
    """Note when this setting was chosen. Raises Refused if the one in force was chosen later."""
    if is_late(actor, owner, setting):
        raise Refused("overtaken", typed=command.typed)
    owner.stamps = {**owner.stamps, setting: _stamp(actor)}


def is_late(actor: Actor, owner: Player | Seat, setting: str) -> bool:
    return bool(_stamp(actor) < owner.stamps.get(setting, []))


def _stamp(actor: Actor) -> list[float]:
    # A mail's date has whole seconds only, so the age of what they were looking at breaks a tie.
    return [moment.timestamp() for moment in (actor.chosen_at, actor.seen_at) if moment]
