"""Writing the reviews that have been asked for. A game's luck takes half a second, and no lock is held meanwhile."""

from sqlmodel import col, select

from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core import history
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.letters import reviews
from ketchup_pbem.usecases.office import Office

_ASKED_FOR = select(Seat.game_id).where(col(Seat.review_asked_at).is_not(None))


def write_those_asked_for(office: Office) -> bool:
    """False if there were none."""
    with office.look() as look:
        games = set(look.session.exec(_ASKED_FOR))
    for game in sorted(games):
        with office.look() as look:
            match = look.peek(game)
            luck = match.game.luck or reviews.luck(match, history.events(look, match))
        with office.work() as work:
            match = work.match(game)
            match.game.luck = luck
            for seat, player in match.people():
                if seat.review_asked_at:
                    seat.review_asked_at = None
                    work.answer(player, Answer(topics=frozenset({"review"}), where=game))
    return bool(games)
