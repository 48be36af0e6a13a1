"""Going away, leaving and coming back. Each touches all of a player's games."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from sqlmodel import col

from ketchup_pbem.model.dates import parse_when
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import links, questions
from ketchup_pbem.usecases.core.match import MISSES_ALLOWED, Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations, undo


def readings_of(work: Work, when: str, zone: ZoneInfo) -> list[datetime]:
    """Each moment that `5d` or `until 4/5` could mean."""
    return [until.astimezone(UTC) for until in parse_when(when, work.now.astimezone(zone))]


def go_away(work: Work, player: Player, until: datetime, bot: bool, knows: bool = False) -> None:
    """Stop the player's clocks and tell their tables. With `knows`, only the others get a letter."""
    places = work.seats_of(player, RUNNING)
    player.away_since, player.away_until, player.away_bot = player.away_since or work.now, until, bot
    for match, seat in places:
        seat.misses = 0  # They have been heard from.
        if bot and match.game.undo_asker == seat.number:  # The bot would make the move that they wanted to choose.
            undo.lapse(work, match)
        work.record(match, Happened.AWAY, seat, until=until.isoformat(), bot=bot)
        match.notify_all(but=seat if knows else None)


def leave_as_planned(work: Work, player: Player) -> None:
    end, player.leaves_at, player.returns_at = player.returns_at, None, None
    if end and end > (player.away_until or work.now):
        go_away(work, player, end, player.leaves_to_bot)


def come_back(work: Work, player: Player, knows: bool = False) -> None:
    """End the absence. Each clock goes on from where it was stopped."""
    if not player.away_until:
        return
    places = work.seats_of(player, RUNNING)
    player.away_since, player.away_until, player.away_bot = None, None, False
    for match, seat in places:
        work.record(match, Happened.BACK, seat)
        if not knows:
            match.owed.notified.add(seat.number)


def come_back_for_good(work: Work, player: Player, knows: bool) -> None:
    """End the absence, and take back the seats that were lost to missed turns too."""
    come_back(work, player, knows)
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


def withdraw(work: Work, player: Player) -> None:
    """Call before a player ceases to get mail. Their invitations end, and a bot holds their seats."""
    if player.gets_mail:
        for match, seat in work.seats_of(player):
            if match.game.dealt:
                undo.lapse(work, match)
                work.record(match, Happened.LEFT, seat)
                match.notify_all(but=seat)
            else:
                invitations.decline(work, match, seat)
    work.drop_unsent(player)
    links.end_all(work, col(Seat.player_id) == player.id)
    questions.close(work, player_id=player.id)


def rejoin(work: Work, player: Player) -> None:
    """Call once a player gets mail again."""
    for match, seat in work.seats_of(player, RUNNING):
        work.record(match, Happened.BACK, seat)
        seat.misses = 0
