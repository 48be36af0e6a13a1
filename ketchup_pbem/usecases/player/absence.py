"""`away`, `back` and `stop`."""

from dataclasses import replace
from datetime import datetime, timedelta

from ketchup_pbem.model.commands import Away, Back, Stop
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.actor import Actor, claim
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence


def away(work: Work, actor: Actor, command: Away) -> Answer:
    """Stop the player's clocks."""
    until = _end(work, actor.player, command)
    claim(actor, actor.player, "away", command)
    presence.go_away(work, actor.player, until, command.bot, knows=True)
    return tell("away", until=until, bot=command.bot)


def checked(work: Work, actor: Actor, command: Away) -> Away:
    return replace(command, until=_end(work, actor.player, command))


def _end(work: Work, player: Player, command: Away) -> datetime:
    """Raises Refused if the absence cannot be. A date that could be either of two days gets a button for each."""
    zone, limit = people.zone_of(work, player), work.config.games.max_away
    readings = [command.until] if command.until else presence.readings_of(work, command.when, zone)
    if not readings:
        raise Refused("away_unreadable", typed=command.typed)
    if len(readings) > 1:
        days = [(until.astimezone(zone).date(), until) for until in readings]
        choices = [(f"away until {day}{' bot' * command.bot}", Note("away_choice", {"until": at})) for day, at in days]
        raise Refused("away_ambiguous", typed=command.typed, choices=tuple(choices))
    (until,) = readings
    if until <= work.now:
        raise Refused("away_past", typed=command.typed)
    if until - _away_since(work, player) > limit:
        raise Refused("away_too_long", typed=command.typed, limit=limit)
    return until


def back(work: Work, actor: Actor, command: Back) -> Answer:
    claim(actor, actor.player, "away", command)
    presence.come_back_for_good(work, actor.player, knows=True)
    return tell("back")


def stop(work: Work, actor: Actor, command: Stop) -> Answer:
    """Send the player no more mail. A bot holds their seats."""
    claim(actor, actor.player, "stop", command)
    presence.withdraw(work, actor.player)
    actor.player.stopped = True
    return Answer(where=Where.ALONE)


def _away_since(work: Work, player: Player) -> datetime:
    """The start of this absence, or the usual deadline of a turn that still waits, whichever is first.

    The limit on an absence counts from then, so that neither asking again nor `back` in between stretches it.
    """
    overdue = [
        match.game.waiting_since + timedelta(seconds=match.game.deadline)
        for match, seat in work.seats_of(player, RUNNING)
        if match.is_to_move(seat) and match.game.deadline
    ]
    return min([player.away_since or work.now, *overdue])
