"""`away`, `back` and `stop`."""

from dataclasses import replace
from datetime import datetime, timedelta

from sqlmodel import update

from ketchup_pbem.model.commands import Away, Back, Stop
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Player, Question
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.request import Answer, Refused, Request, Where, refusal, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence
from ketchup_pbem.usecases.player import places


def away(work: Work, request: Request, command: Away) -> Answer:
    """Stop the player's clocks. A date that could be either of two days is asked about."""
    player, limit = request.player, work.config.games.max_away
    zone = people.zone_of(work, player)
    readings = presence.readings_of(work, command.when, zone)
    if not readings:
        raise Refused("away_unreadable", typed=command.typed)
    if len(readings) > 1:
        days = [(until.astimezone(zone).date(), until) for until in readings]
        choices = [(f"away until {day}{' bot' * command.bot}", Note("away_choice", {"until": at})) for day, at in days]
        return replace(refusal("away_ambiguous", typed=command.typed), choices=tuple(choices))
    (until,) = readings
    if until <= work.now:
        raise Refused("away_past", typed=command.typed)
    if until - _away_since(work, player) > limit:
        raise Refused("away_too_long", typed=command.typed, limit=limit)
    places.claim(request, player, "away", command)
    presence.go_away(work, player, until, command.bot, knows=True)
    return tell("away", until=until, bot=command.bot)


def back(work: Work, request: Request, command: Back) -> Answer:
    places.claim(request, request.player, "away", command)
    presence.come_back_for_good(work, request.player, knows=True)
    return tell("back")


def stop(work: Work, request: Request, command: Stop) -> Answer:
    """Send the player no more mail. A bot holds their seats."""
    places.claim(request, request.player, "stop", command)
    presence.withdraw(work, request.player)
    request.player.stopped = True
    work.session.exec(update(Question).filter_by(player_id=request.player.id, answer=None).values(answer=False))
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
