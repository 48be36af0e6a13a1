"""What a player can do while the game waits for someone else: `nudge` and `give 1d`."""

from datetime import timedelta

from ketchup_pbem.model.commands import Command, Give, Nudge
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import caps, clocks, people
from ketchup_pbem.usecases.core.actor import Actor, running_place
from ketchup_pbem.usecases.core.answers import Answer, Refused, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

LONGEST_GIFT = timedelta(days=7)


def nudge(work: Work, actor: Actor, command: Nudge) -> Answer:
    """Send the awaited player their turn again, with any talk that they have not had."""
    match, own, seat, player = _awaited(work, actor, command)
    names = match.names()
    if people.quiet_hours_of(work, player).put_off(work.now) > work.now:
        raise Refused("nudge_in_quiet_hours", name=names[seat.number])
    if not caps.allow(work, caps.key(f"nudges in {match.game.id}"), 1, caps.DAY):
        raise Refused("nudged_enough")
    work.owe(match, seat, Note("nudged", {"name": names[own.number]}))
    return tell("nudge_sent", name=names[seat.number])


def give(work: Work, actor: Actor, command: Give) -> Answer:
    match, own, seat, _ = _awaited(work, actor, command)
    if match.game.tournament_id:
        raise Refused("gift_in_tournament")
    if not timedelta(minutes=1) <= command.length <= LONGEST_GIFT:
        raise Refused("gift_too_long", limit=LONGEST_GIFT)
    if not clocks.give(work, match.game, command.length):
        raise Refused("gift_not_now", name=match.names()[seat.number])
    work.record(match, Happened.GAVE_TIME, own)
    work.tell_seat(match, seat)
    return tell("gift_given", name=match.names()[seat.number], length=command.length)


def _awaited(work: Work, actor: Actor, command: Command) -> tuple[Match, Seat, Seat, Player]:
    """The game, the actor's seat, and the seat and player that are expected to move."""
    match, own = running_place(work, actor, command)
    seat = match.awaited
    if seat is own:
        raise Refused("you_are_awaited")
    if seat is None or not match.expects(seat) or (player := match.player(seat)) is None:
        raise Refused("nobody_is_awaited")
    return match, own, seat, player
