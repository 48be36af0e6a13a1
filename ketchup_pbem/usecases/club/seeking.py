"""Open tables: seating people who want the same game."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.model.notes import Note
from ketchup_pbem.store.club import Seeker
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import dealing

OPEN_FOR = timedelta(days=7)
Seekers = list[tuple[Seeker, Player]]


def waiting(work: Work) -> Seekers:
    """Who could sit down now. Whoever has waited longest comes first."""
    query = select(Seeker, Player).join(Player).where(Seeker.lapses_at > work.now).order_by(col(Seeker.lapses_at))
    return [(seeker, player) for seeker, player in work.session.exec(query) if player.gets_mail and not player.away]


def fitting(everyone: Seekers, size: int) -> Seekers:
    """Those who would sit at a table of `size`."""
    return [(seeker, player) for seeker, player in everyone if seeker.size in (None, size)]


def seat(work: Work, comer: Player) -> Match | None:
    """Deal the largest game that the newly come seeker completes, if any. Call with the people locked."""
    if not (table := _table_for(comer, waiting(work))):
        return None
    match = dealing.create(work, [player for _, player in table], dealing.Terms.of(work.config.games))
    dealing.deal(work, match, draw_seats=True)
    for (seeker, _), place in zip(table, match.seats, strict=True):
        work.session.delete(seeker)
        work.owe(match, place, Note("seek_seated"))
    return match


def overlooked(work: Work) -> list[int]:
    """Seekers who have a table now, though they had none when they came: someone has returned since."""
    everyone = waiting(work)
    return [player.id for _, player in everyone if _table_for(player, everyone)]


def seat_late(work: Work, player_id: int) -> str | None:
    """As `seat`. Returns a line for the log."""
    match = seat(work, work.session.get_one(Player, player_id))
    return f"game {match.game.id} is dealt for players who sought one" if match else None


def _table_for(comer: Player, everyone: Seekers) -> Seekers:
    for size in reversed(PLAYERS):
        table = sorted(fitting(everyone, size), key=lambda each: each[1] is not comer)[:size]
        if len(table) == size and table[0][1] is comer:
            return table
    return []


def lapsing(work: Work, by: datetime) -> list[int]:
    return list(work.session.exec(select(Seeker.player_id).where(Seeker.lapses_at <= by)))


def lapse(work: Work, player_id: int) -> str | None:
    """End a wait that has lasted its week, and offer bots. Returns a line for the log."""
    seeker = work.session.get(Seeker, player_id)
    if seeker is None or seeker.lapses_at > work.now:
        return None
    player = work.session.get_one(Player, player_id)
    choices = (("new" + " bot" * ((seeker.size or 2) - 1), Note("seek_play_bots")), _again(seeker))
    work.notify(player, Answer((Note("seek_lapsed"),), choices=choices))
    work.session.delete(seeker)
    return f"nobody came to play with {player.name}, who is offered bots"


def call_off_all(work: Work) -> None:
    """After a restore, when any seeker may have withdrawn or been seated in mail that the backup lacks."""
    for seeker, player in work.session.exec(select(Seeker, Player).join(Player)).all():
        work.notify(player, Answer((Note("seek_restored"),), choices=(_again(seeker),)))
        work.session.delete(seeker)


def _again(seeker: Seeker) -> tuple[str, Note]:
    return f"seek {seeker.size or ''}".strip(), Note("seek_again")
