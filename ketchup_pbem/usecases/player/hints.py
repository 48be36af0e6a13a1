"""`hint`."""

from ketchup_pbem.model.commands import Hint
from ketchup_pbem.model.events import Happened
from ketchup_pbem.usecases.core.actor import Actor, Move, running_place
from ketchup_pbem.usecases.core.answers import Answer, Refused
from ketchup_pbem.usecases.core.work import Work


def take(work: Work, actor: Actor, command: Hint) -> Answer:
    """Grant a hint for this turn. The table reads that it was taken, once a turn; the letter says what it is."""
    match, seat = running_place(work, actor, command)
    if match.game.tournament_id:
        raise Refused("hint_in_tournament")
    if actor.move is Move.PLAYED or not match.is_to_move(seat):
        raise Refused("hint_out_of_turn")
    if seat.hinted_at != match.turn:
        seat.hinted_at = match.turn
        work.record(match, Happened.HINTED, seat)
    return Answer(topics=frozenset({"hint"}))
