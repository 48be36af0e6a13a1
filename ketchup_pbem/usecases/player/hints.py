"""`hint`."""

from ketchup_pbem.model.commands import Hint
from ketchup_pbem.model.events import Happened
from ketchup_pbem.usecases.core.request import Answer, Move, Refused, Request
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import places


def take(work: Work, request: Request, command: Hint) -> Answer:
    """Grant a hint for this turn. The table reads that it was taken, once a turn; the letter says what it is."""
    match, seat = places.running_place(work, request, command)
    if match.game.tournament_id:
        raise Refused("hint_in_tournament")
    if request.move is Move.PLAYED or not match.is_to_move(seat):
        raise Refused("hint_out_of_turn")
    if seat.hinted_at != match.turn:
        seat.hinted_at = match.turn
        work.record(match, Happened.HINTED, seat)
    return Answer(topics=frozenset({"hint"}))
