"""Making a restored backup safe to go on from."""

from random import SystemRandom

from sqlmodel import col, delete, select, update

from ketchup_pbem.engine.position import redeal
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import CURRENT, UNSENT, Delivery, Kind, Status
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import Game, Letter, Memo, Player, Question, Token
from ketchup_pbem.usecases.club import seeking
from ketchup_pbem.usecases.core import clocks, links
from ketchup_pbem.usecases.core.match import digits_of
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations, status

_STILL_TRUE = (Kind.RESULT, Kind.STANDINGS, Kind.TOURNAMENT, Kind.ANNOUNCEMENT)


def rewind(work: Work) -> int:
    """Let no mail or order from before the restore play a card. Returns how many games are sent their position."""
    session = work.session
    session.exec(delete(Token))
    session.exec(delete(Question))
    session.exec(delete(Memo).where(col(Memo.key).in_((memos.SERVE_SEEN, memos.SERVE_RETURNED))))
    stale = update(Letter).where(col(Letter.state).in_(UNSENT), col(Letter.kind).not_in(_STILL_TRUE))
    session.exec(stale.values(state=Delivery.DROPPED, done_at=work.now, error="written before a restore"))
    session.exec(update(Player).values(away_bot=False, leaves_to_bot=False))
    session.exec(update(Player).where(col(Player.order).is_not(None)).values(order=None))
    links.end_all(work)
    seeking.call_off_all(work)
    current = session.exec(select(Game.id).where(col(Game.status).in_(CURRENT))).all()
    for match in map(work.match, current):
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
            if seat.accepted is not False:
                match.owe(
                    seat,
                    Note("restored" if match.game.dealt else "invitation_restored"),
                    *[Note("quick_restored")] * match.game.quick,
                )
    return len(current)
