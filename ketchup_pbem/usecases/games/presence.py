"""Going away, leaving and coming back. Each touches all of a player's games."""

from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from ketchup_pbem.model.absence import Absence
from ketchup_pbem.model.dates import parse_when
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import clocks, links, questions
from ketchup_pbem.usecases.core.decisions import decision
from ketchup_pbem.usecases.core.match import MISSES_ALLOWED, Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations, turns, undo


def readings_of(work: Work, when: str, zone: ZoneInfo) -> list[datetime]:
    """Each moment that `5d` or `until 4/5` could mean."""
    return [until.astimezone(UTC) for until in parse_when(when, work.now.astimezone(zone))]


def next_change(player: Player) -> datetime | None:
    """When the player next leaves or returns."""
    away, planned = player.away, player.planned_absence
    moments = (away.until if away else None, planned.since if planned else None)
    return min(filter(None, moments), default=None)


def is_behind(player: Player, moment: datetime) -> bool:
    """Whether the player has left or returned by `moment`, and `catch_up` has yet to act on it."""
    change = next_change(player)
    return change is not None and change <= moment


def catch_up(work: Work, player: Player, moment: datetime) -> None:
    """Begin and end the absences that were due by `moment`. Each counts from its own time, however late we are."""
    while is_behind(player, moment):
        away, planned = player.away, player.planned_absence
        if planned and planned.since == next_change(player):
            player.planned_absence = None
            if away is None or planned.until > away.until:
                go_away(work, player, planned)
        elif away:
            _come_back(work, player, away.until)


def see_who_has_left(work: Work, match: Match) -> None:
    """Nobody is asked for a move in their absence because the clocks have not been kept since it began."""
    for _, player in match.people():
        if (planned := player.planned_absence) and planned.since <= work.now < planned.until:
            catch_up(work, player, work.now)


def go_away(work: Work, player: Player, absence: Absence, knows: bool = False) -> None:
    """Stop the player's clocks and tell their tables. With `knows`, only the others get a letter."""
    places = work.seats_of(player, RUNNING)
    since = max(absence.since, player.back_since or absence.since)  # No hour is given back twice.
    player.away = replace(absence, since=player.away.since if player.away else since)
    for match, seat in places:
        seat.misses = 0  # They have been heard from.
        if absence.bot and match.game.undo_asker == seat.number:  # It would make the move that they wanted to choose.
            undo.lapse(work, match)
        if match.awaited is seat:
            clocks.stop(work, match.game, since)
        turns.count_absence(match, seat, since)
        work.record(match, Happened.AWAY, seat, until=absence.until.isoformat(), bot=absence.bot)
        if absence.until > work.now:
            work.tell_table(match, but=seat if knows else None)


def _come_back(work: Work, player: Player, at: datetime, knows: bool = False) -> None:
    """End the absence. Each clock goes on from where it was stopped."""
    places = work.seats_of(player, RUNNING)
    player.away, player.back_since = None, at
    for match, seat in places:
        if match.expects(seat):
            clocks.add_time_stopped(work, match.game, at)
        turns.count_absence(match, seat, at)
        work.record(match, Happened.BACK, seat)
        if not knows:
            work.tell_seat(match, seat)


def come_back_for_good(work: Work, player: Player, knows: bool) -> None:
    """End the absence, and take back the seats that were lost to missed turns too."""
    if player.away:
        _come_back(work, player, work.now, knows)
    for match, seat in work.seats_of(player, RUNNING):
        take_seat_back(work, match, seat)


def take_seat_back(work: Work, match: Match, seat: Seat) -> bool:
    """Forgive the missed turns. True if a bot had been keeping the seat."""
    was_kept = seat.misses >= MISSES_ALLOWED and match.game.status in RUNNING
    if was_kept:
        work.record(match, Happened.BACK, seat)
    if seat.misses:
        seat.misses = 0
    return was_kept


@decision("mail")
def set_gets_mail(work: Work, player: Player, stopped: bool, blocked: bool) -> None:
    """Stop all mail to the player, or let it go on. While they get none, a bot holds their seats."""
    had_mail = player.gets_mail
    if stopped or blocked:
        withdraw(work, player)
    player.stopped, player.blocked = stopped, blocked
    for match, seat in work.seats_of(player, RUNNING) if player.gets_mail and not had_mail else ():
        work.record(match, Happened.BACK, seat)
        seat.misses = 0


def withdraw(work: Work, player: Player) -> None:
    """Call before a player ceases to get mail. Their invitations end, and a bot holds their seats."""
    if player.gets_mail:
        for match, seat in work.seats_of(player):
            if match.game.dealt:
                undo.lapse(work, match)
                work.record(match, Happened.LEFT, seat)
                work.tell_table(match, but=seat)
            else:
                invitations.leave(work, match, seat)
    work.drop_unsent(player)
    links.end_all(work, player)
    questions.close(work, player_id=player.id)
