"""`away`, `back` and `stop`. Each offers to do the same for the others at a shared address."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Literal

from ketchup_pbem.model import spans
from ketchup_pbem.model.absence import Absence
from ketchup_pbem.model.commands import Away, Back, Likewise, Stop
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.spans import Span
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import people, questions
from ketchup_pbem.usecases.core.actor import Actor, claim
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence

_BETWEEN_ABSENCES = timedelta(days=7)  # With less, two absences share one limit.


def away(work: Work, actor: Actor, command: Away) -> Answer:
    return _away(work, actor, command) + _offer(work, actor, "away", checked(work, actor, command))


def back(work: Work, actor: Actor, command: Back) -> Answer:
    return _back(work, actor, command) + _offer(work, actor, "back")


def stop(work: Work, actor: Actor, command: Stop) -> Answer:
    return _stop(work, actor, command) + _offer(work, actor, "stop")


def _offer(work: Work, actor: Actor, done: Literal["away", "back", "stop"], absence: Away | None = None) -> Answer:
    """Ask whether to do the same for the others at the player's address."""
    at_home = [one for one in people.at_address(work, actor.player.address) if one is not actor.player]
    gone = [one for one in at_home if one.stopped or one.away or one.planned_absence]
    others = gone if done == "back" else [one for one in at_home if one.gets_mail]
    if not others:
        return Answer()
    command = Likewise(done, tuple(one.id for one in others), tuple(one.name for one in others), absence)
    return Answer(question=questions.ask(work, Actor(actor.player), [command]))


def likewise(work: Work, actor: Actor, command: Likewise) -> Answer:
    for player in people.at_address(work, actor.player.address):
        if player.id not in command.players:
            continue
        other = Actor(player, seen_at=actor.seen_at, chosen_at=actor.chosen_at)
        if command.absence:
            _away(work, other, command.absence)
        elif command.done == "stop":
            _stop(work, other, Stop())
        else:
            claim(other, player, "stop", command)
            presence.set_gets_mail(work, player, False, player.blocked)
            _back(work, other, Back())
    return tell("done_likewise", names=command.names)


def _away(work: Work, actor: Actor, command: Away) -> Answer:
    """Stop the player's clocks, now or from a day that lies ahead."""
    player = actor.player
    presence.catch_up(work, player, work.now)
    begin, end = _span(work, actor, command)
    claim(actor, player, "away", command)
    if begin and begin > work.now:
        replaced = tell("away_called_off") if player.planned_absence else Answer()
        player.planned_absence = Absence(begin, end, command.bot)
        planned = tell("away_planned", since=begin, until=end, bot=command.bot)
        return replaced + planned + _beyond_allowances(work, player, end - begin, command)
    presence.go_away(work, player, Absence(begin or _written(work, actor), end, command.bot), knows=True)
    presence.catch_up(work, player, work.now)
    return tell("away", until=end, bot=command.bot) + _beyond_allowances(work, player, end - work.now, command)


def _beyond_allowances(work: Work, player: Player, length: timedelta, command: Away) -> Answer:
    """Names the tournament games that will not wait as long as this, and warns of those that a bot may play whole."""
    unwilling = [
        (match.game.id, seat)
        for match, seat in work.seats_of(player, RUNNING)
        if (allowed := match.game.away_allowed) is not None
        and (command.bot or seat.away_spent + length.total_seconds() > allowed)
    ]
    answer = Answer()
    if unwilling and not command.bot:
        answer += tell("club_away_too_long", games=tuple(game for game, _ in unwilling))
    if not all(seat.has_chosen for _, seat in unwilling):
        answer += tell("club_last_place")
    return answer


def checked(work: Work, actor: Actor, command: Away) -> Away:
    begin, end = _span(work, actor, command)
    return replace(command, since=begin, until=end)


def _written(work: Work, actor: Actor) -> datetime:
    """An absence counts from when it was asked for, though the host's machine may have slept since."""
    return actor.chosen_at or work.now


def _span(work: Work, actor: Actor, command: Away) -> Span:
    """Raises Refused if the absence cannot be. Words with two readings get a button for each."""
    player, written = actor.player, _written(work, actor)
    zone, limit = people.zone_of(work, player), work.config.games.max_away
    readings = (
        [Span(command.since, command.until)] if command.until else spans.parse(command.when, written.astimezone(zone))
    )
    if not readings:
        raise Refused("away_unreadable", typed=command.typed)
    if len(readings) > 1:
        choices = tuple(_choice(span, command.bot) for span in readings)
        raise Refused("away_ambiguous", typed=command.typed, choices=choices)
    ((begin, end),) = readings
    if end <= written:
        raise Refused("away_past", typed=command.typed)
    since = _away_since(work, player)
    holds_a_game_up, returns = player.away or since < work.now, player.away.until if player.away else work.now
    is_apart = begin and (not holds_a_game_up or begin > returns + _BETWEEN_ABSENCES)
    if end - (begin if begin and is_apart else since) > limit:
        raise Refused("away_too_long", typed=command.typed, limit=limit)
    return Span(begin and begin.astimezone(UTC), end.astimezone(UTC))


def _choice(span: Span, bot: bool) -> tuple[str, Note]:
    since = f" from {span.begin.date()}" if span.begin else ""
    line = f"away{since} until {span.end.date()}{' bot' if bot else ''}"
    return line, Note("away_span", {"until": span.end, "since": span.begin})


def _back(work: Work, actor: Actor, command: Back) -> Answer:
    """End the absence. If there is none, call off the one that lies ahead."""
    player = actor.player
    claim(actor, player, "away", command)
    presence.catch_up(work, player, work.now)
    is_called_off = player.planned_absence is not None and not player.away
    if is_called_off:
        player.planned_absence = None
    presence.come_back_for_good(work, player, knows=True)
    return tell("away_called_off" if is_called_off else "back")


def _stop(work: Work, actor: Actor, command: Stop) -> Answer:
    """Send the player no more mail. A bot holds their seats."""
    claim(actor, actor.player, "stop", command)
    presence.set_gets_mail(work, actor.player, True, actor.player.blocked)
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
    return min([player.away.since if player.away else work.now, *overdue])
