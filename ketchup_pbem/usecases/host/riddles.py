"""Mail from players that led nowhere, and that the host may want to read."""

from datetime import timedelta

from sqlalchemy.orm import aliased
from sqlmodel import col, exists, select

from ketchup_pbem.model.states import Outcome
from ketchup_pbem.store.tables import LED_NOWHERE, Arrival
from ketchup_pbem.usecases.core.work import Work

_NEWS_FOR = timedelta(days=7)


def unsolved(look: Work, game_id: int | None = None) -> dict[int, int]:
    """Each message's number and its writer, oldest first. One counts until they send another about the same game."""
    later = aliased(Arrival)
    is_overtaken = exists().where(
        col(later.id) > Arrival.id,
        col(later.player_id) == Arrival.player_id,
        col(later.game_id).is_not_distinct_from(Arrival.game_id),
    )
    query = select(Arrival.id, Arrival.player_id).where(LED_NOWHERE, Arrival.received_at > look.now - _NEWS_FOR)
    query = query.where(Arrival.result != Outcome.WANTS_TO_JOIN)
    query = query.where(Arrival.game_id == game_id) if game_id else query
    query = query.where(~is_overtaken).order_by(col(Arrival.id))
    return {number: writer for number, writer in look.session.exec(query) if writer}
