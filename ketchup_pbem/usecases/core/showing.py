"""The one filter for all that anyone is shown of a game's position."""

from dataclasses import replace
from datetime import datetime, timedelta

from ketchup_pbem import engine
from ketchup_pbem.model.board import PROVISIONAL_GAMES, Board
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core.match import Match, cards_of
from ketchup_pbem.usecases.core.work import Work


def board(work: Work, match: Match, seat: Seat | None, due: datetime | None = None) -> Board:
    """The game as this seat sees it, with the deadline that it has to keep. With no seat, as anyone may see it."""
    game = match.game
    if seat is None:
        view = replace(engine.view(match.position, 0), hand=())
        return Board(game.id, game.status.value, view, match.names(), (None,) * len(match.seats), watching=True)
    reader, people = match.player(seat), [match.player(each) for each in match.seats]
    changes = list(map(_rating_change, match.seats)) if game.ended_at else []
    return Board(
        game=game.id,
        status=game.status.value,
        view=match.view(seat),
        names=match.names(),
        away=tuple(one.away.until if one and one.away else None for one in people),
        my_turn=match.is_to_move(seat),
        due=due,
        deadline=timedelta(seconds=game.deadline) if game.deadline else None,
        away_allowed=None if game.away_allowed is None else timedelta(seconds=game.away_allowed),
        host_deck=game.host_deck,
        deserted=game.deserted,
        bot_plays=game.status in RUNNING and not seat.resigned and match.bot_plays_for(seat),
        order=seat.order,
        queued=cards_of(seat.queued or ""),
        ratings=tuple(map(_settled, changes, people)),
        was_unrated=work.config.service.ratings and not any(changes),
        may_rematch=work.config.service.signup != "off" and not match.tournament,
        undone=game.undone_at is not None,
        tournament=match.tournament,
        shared_mailbox=any(reader and one and one is not reader and one.address == reader.address for one in people),
    )


def _rating_change(seat: Seat) -> tuple[int, int] | None:
    """The rating of whoever now has the seat, before and after the game. None if they were not rated."""
    if seat.rating_before is None or seat.rating_after is None or seat.rated_id not in (None, seat.player_id):
        return None
    return seat.rating_before, seat.rating_after


def _settled(change: tuple[int, int] | None, player: Player | None) -> tuple[int, int] | None:
    return None if player and player.rated_games < PROVISIONAL_GAMES else change
