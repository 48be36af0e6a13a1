"""Starting, stopping and reading the turn's clock. No other file writes `Game.clock`.

A game has no clock until its turn mail is written. The rules are in `model/turn_clock.py`.
"""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import col, select

from ketchup_pbem.model import turn_clock
from ketchup_pbem.model.states import Delivery
from ketchup_pbem.model.turn_clock import DAY, HOUR, Duty, SentAt, TurnClock
from ketchup_pbem.store.tables import Game, Letter, Player, Seat
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

_LONGEST_WAIT_FOR_DAILY = timedelta(hours=25)  # On the day that the clocks go back


def needs_turn_mail(match: Match, seat: Seat) -> bool:
    """Whether this seat is expected to move, and its clock is not running."""
    return match.expects(seat) and (match.game.clock is None or match.game.clock.stopped_at is not None)


def waits_for_daily(work: Work, match: Match, seat: Seat, player: Player) -> bool:
    """Whether this turn's mail is to be the player's daily one."""
    is_fresh = match.game.clock is None and work.now < match.game.waiting_since + _LONGEST_WAIT_FOR_DAILY
    return player.daily_at is not None and is_fresh and match.expects(seat)


class Wound(NamedTuple):
    """A game's clock, and when its letters left. It need not be stored yet, so a letter can name its own deadline."""

    game: Game
    clock: TurnClock
    sent: SentAt

    @property
    def deadline(self) -> datetime | None:
        return turn_clock.deadline(self.clock, self.sent)

    @property
    def next_due(self) -> tuple[Duty, datetime] | None:
        return turn_clock.next_due(self.clock, self.sent)


def wind(wound: Wound) -> None:
    due = wound.next_due
    wound.game.clock, wound.game.wake_at = wound.clock, due and due[1]


def started(work: Work, game: Game, player: Player, turn_mail: str) -> Wound:
    """The clock started by the letter that has this token, or going on from where it was stopped."""
    if game.clock is None or game.clock.stopped_at is None:
        return Wound(game, _new(work, game, player, turn_mail), SentAt(work.now))
    clock = replace(_with_time_stopped(work, game.clock, work.now), stopped_at=None)
    due = _wound(work, game, clock).next_due
    if clock.turn_mail not in _left_at(work, clock):
        clock = replace(clock, turn_mail=turn_mail)
    elif not clock.reminder and not (due and due[0] is Duty.REMIND and due[1] > work.now):
        # Someone who comes back needs time to read this letter. If no reminder is still to come, it counts as one.
        clock = replace(clock, reminder=turn_mail)
    return _wound(work, game, clock)


def reminded(work: Work, game: Game, clock: TurnClock, letter: str) -> Wound:
    """With this letter as the reminder, or as the last warning if there has been a reminder."""
    return _wound(work, game, replace(clock, warning=letter) if clock.reminder else replace(clock, reminder=letter))


def questioned(work: Work, game: Game, letter: str) -> Wound | None:
    """With the hour that a question adds. None if that changes nothing."""
    return _wound(work, game, replace(game.clock, question=letter)) if game.clock and not game.clock.question else None


def stop(work: Work, game: Game, at: datetime) -> None:
    if clock := game.clock:
        _set(work, game, replace(clock, stopped_at=min(clock.stopped_at or at, at)))


def stop_unless_expected(work: Work, match: Match) -> None:
    """Stop the clock while its player is away, or the game is deserted."""
    if not (match.awaited and match.expects(match.awaited)):
        stop(work, match.game, work.now)


def add_time_stopped(work: Work, game: Game, until: datetime) -> None:
    """Give back the time for which the clock stood still up to `until`. It runs again once its player is written to."""
    if game.clock and game.clock.stopped_at:
        _set(work, game, replace(_with_time_stopped(work, game.clock, until), stopped_at=work.now))


def _with_time_stopped(work: Work, clock: TurnClock, until: datetime) -> TurnClock:
    began = _left_at(work, clock).get(clock.turn_mail)
    if not began or not clock.stopped_at or (stood := until - max(clock.stopped_at, began)) <= timedelta():
        return clock
    # After an hour or more, a reminder from before is no warning any longer.
    return replace(turn_clock.longer(clock, began, stood), reminder=clock.reminder if stood < HOUR else None)


def reset(game: Game) -> None:
    """Have a new turn mail sent, with the whole time. The awaited player alone must never be able to cause this."""
    game.clock = game.wake_at = None


def bounced(work: Work, game: Game, letter: str) -> bool:
    """Give the turn its own length again, a day at least, if this is its first letter to come back. True if so."""
    clock = game.clock
    if clock is None or clock.allowed is None or clock.has_bounced or letter not in _letters(clock):
        return False
    _set(work, game, replace(clock, added=clock.added + max(clock.allowed, DAY), has_bounced=True))
    return True


def give(work: Work, game: Game, length: timedelta) -> bool:
    """Add another player's gift of time. False if this turn has had one, or has no deadline running."""
    clock = game.clock
    if clock is None or clock.allowed is None or clock.has_had_a_gift:
        return False
    began = _wound(work, game, clock).sent.turn_mail
    _set(work, game, replace(turn_clock.longer(clock, began, length), has_had_a_gift=True))
    return True


def forget_lost_letters(work: Work, game: Game) -> None:
    """Have each of the clock's letters that will never leave written again. Without its turn mail, it starts anew."""
    if clock := game.clock:
        never_left = col(Letter.left_at).is_(None) & (col(Letter.state) != Delivery.WAITING)
        lost = set(work.session.exec(select(Letter.token).where(col(Letter.token).in_(_letters(clock)), never_left)))
        if clock.turn_mail in lost:
            reset(game)
        elif lost:
            reminder, question = (None if each in lost else each for each in (clock.reminder, clock.question))
            _set(work, game, replace(clock, reminder=reminder, question=question))


def due_now(work: Work, game: Game) -> tuple[Duty, datetime] | None:
    """What the clock calls for now, and since when. Also sets when to look at it again."""
    wound = current(work, game)
    due = wound.next_due if wound else None
    game.wake_at = due and due[1]
    if wound is None or due is None or due[1] > work.now:
        return None
    if due[0] is Duty.WARN and (end := wound.deadline) and end <= work.now:
        due = Duty.PLAY, end
    # If we are late and it is now quiet, we wait. That holds for a day only, since cron may always run at this hour.
    if (morning := wound.clock.quiet.put_off(work.now)) > work.now and work.now - due[1] < DAY:
        game.wake_at = morning
        return None
    return due


def current(work: Work, game: Game) -> Wound | None:
    return _wound(work, game, game.clock) if game.clock else None


def deadline(work: Work, game: Game) -> datetime | None:
    return _wound(work, game, game.clock).deadline if game.clock else None


def deadline_for(work: Work, match: Match, seat: Seat) -> datetime | None:
    """The deadline that this seat has to keep, if any. Before a daily mail, it is the one that will come with that."""
    player = match.player(seat)
    if player and seat.mail_due and waits_for_daily(work, match, seat, player):
        return turn_clock.deadline(_new(work, match.game, player, ""), SentAt(seat.mail_due))
    return deadline(work, match.game) if match.is_to_move(seat) else None


def _new(work: Work, game: Game, player: Player, turn_mail: str) -> TurnClock:
    allowed, quiet = timedelta(seconds=game.deadline) if game.deadline else None, people.quiet_hours_of(work, player)
    if player.daily_at:
        return TurnClock(allowed and max(allowed, DAY), None, quiet, turn_mail)
    return TurnClock(allowed, timedelta(seconds=game.remind), quiet, turn_mail)


def _set(work: Work, game: Game, clock: TurnClock) -> None:
    wind(_wound(work, game, clock))


def _wound(work: Work, game: Game, clock: TurnClock) -> Wound:
    left = _left_at(work, clock)
    later = (left.get(token, work.now) if token else None for token in (clock.reminder, clock.warning, clock.question))
    return Wound(game, clock, SentAt(left.get(clock.turn_mail, work.now), *later))


def _letters(clock: TurnClock) -> list[str]:
    return [token for token in (clock.turn_mail, clock.reminder, clock.warning, clock.question) if token]


def _left_at(work: Work, clock: TurnClock) -> dict[str, datetime]:
    """When each of the clock's letters left, if it has."""
    rows = work.session.exec(select(Letter.token, Letter.left_at).where(col(Letter.token).in_(_letters(clock))))
    return {token: left for token, left in rows if left}
