"""Making a restored backup safe to go on from."""

from collections import defaultdict
from dataclasses import replace
from random import SystemRandom

from sqlmodel import col, delete, select, update

from ketchup_pbem.engine.position import redeal
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import CURRENT, UNSENT, Delivery, Kind, Status
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import HAS_AN_ABSENCE, Game, Letter, Memo, Player, Question, Seat, Token
from ketchup_pbem.usecases.club import fixtures, season, seeking
from ketchup_pbem.usecases.core import clocks, links
from ketchup_pbem.usecases.core.match import Match, digits_of
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations, status
from ketchup_pbem.usecases.host import carrying_over
from ketchup_pbem.usecases.host.unrecorded import Same

_STILL_TRUE = (Kind.RESULT, Kind.STANDINGS, Kind.TOURNAMENT, Kind.ANNOUNCEMENT)


def restore(work: Work, present: Work | None = None) -> int:
    """Make the backup that `work` has open safe to go on from, with all that `present` knows of the time since.

    Returns how many games are sent their position.
    """
    games = work.session.exec(select(Game.id).where(col(Game.status).in_(CURRENT))).all()
    same = carrying_over.carry_over(present, work) if present else {}
    current = [match for match in map(work.match, games) if not match.game.ended_at]
    ended = [game for game in games if present and _ends_as_before(present, work.match(game))]
    if present:
        carrying_over.carry_outbox(present, work, same, ended)
    _rewind(work, current)
    fixtures.go_on(work)
    # All the rest was told when it was first decided.
    known = {*ended, *(match.game.id for match in current)}
    work.owed[:] = [each for each in work.owed if each.game and each.game not in known]
    for match in current:
        _tell_table(work, match)
    seeking.call_off_all(work)
    if present:
        _tell_of_losses(present, work, same)
    return len(current)


def _rewind(work: Work, current: list[Match]) -> None:
    """Let no mail or order from before the restore play a card."""
    session = work.session
    session.exec(delete(Token))
    session.exec(delete(Question))
    session.exec(delete(Memo).where(col(Memo.key).in_((memos.SERVE_SEEN, memos.SERVE_RETURNED))))
    stale = update(Letter).where(col(Letter.state).in_(UNSENT), col(Letter.kind).not_in(_STILL_TRUE))
    session.exec(stale.values(state=Delivery.DROPPED, done_at=work.now, error="written before a restore"))
    for player in session.exec(select(Player).where(HAS_AN_ABSENCE)):
        player.away = player.away and replace(player.away, bot=False)
        player.planned_absence = player.planned_absence and replace(player.planned_absence, bot=False)
    session.exec(update(Player).where(col(Player.order).is_not(None)).values(order=None))
    session.exec(update(Seat).filter_by(shares=True).values(shares=None))  # A later `share off` may be lost.
    links.end_all(work)
    for match in current:
        clocks.reset(match.game)
        match.game.undo_asker = None
        if match.game.status is Status.INVITING:
            match.game.lapses_at = work.now + invitations.OPEN_FOR
        elif match.game.deserted:
            match.game.abandon_at = work.now + status.DESERTED_FOR
        # The players have seen the moves that are lost, and with them one another's coming hands.
        match.game.deck = digits_of(redeal(match.position, SystemRandom()))
        match.game.host_deck &= match.turn > 0
        match.replay()
        work.record(match, Happened.RESTORED)
        for seat, _ in match.people():
            seat.subject = None  # It may have a name or a language that has changed since.
            # Each of these may have been taken back in the mail that the backup lacks.
            seat.order, seat.queued, seat.queued_for, seat.misses = None, None, None, 0
            seat.bot_from = None  # It is counted anew, for whoever is still away.


def _ends_as_before(present: Work, match: Match) -> bool:
    """Whether the game has now ended, and in the way that its players know."""
    same_game = select(Game.id).filter_by(id=match.game.id, thread=match.game.thread)
    if not match.game.ended_at or not present.session.exec(same_game).first():
        return False
    before = present.peek(match.game.id)
    return (before.game.status, before.position.resigned) == (match.game.status, match.position.resigned)


def _tell_table(work: Work, match: Match) -> None:
    notes = [Note("restored" if match.game.dealt else "invitation_restored")]
    for seat, _ in match.people():
        if seat.accepted is not False:
            work.owe(match, seat, *notes, *[Note("quick_restored")] * match.game.quick)


def _tell_of_losses(present: Work, restored: Work, same: Same) -> None:
    for tournament in season.in_stage(present, *season.LIVE):
        if season.named(restored, tournament.name) is None:
            for player in season.load(present, tournament.id).active():
                restored.notify(same[player.id], Note("club_lost", {"name": tournament.name}))
    kept, lost = carrying_over.threads(restored), defaultdict(list)
    seated = select(Seat.player_id, Game.id, Game.thread).join(Game).where(col(Seat.accepted).is_not(False))
    for player_id, game_id, thread in present.session.exec(
        seated.where(Game.status != Status.CANCELLED).order_by(col(Game.id))
    ):
        if player_id and thread not in kept:
            lost[player_id].append(game_id)
    for player_id, numbers in lost.items():
        restored.notify(same[player_id], Note("games_lost", {"games": tuple(numbers)}))
