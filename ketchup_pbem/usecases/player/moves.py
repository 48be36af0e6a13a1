"""Moving: now, next turn, by standing order, or never again."""

from ketchup_pbem import engine
from ketchup_pbem.model.commands import Auto, Next, Play, Resign
from ketchup_pbem.model.states import By, Status
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core.match import Match, digits_of
from ketchup_pbem.usecases.core.request import Answer, Move, Refused, Request, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence, status, takebacks, turns
from ketchup_pbem.usecases.player import doubts, places


def play(work: Work, request: Request, command: Play) -> Answer:
    """Play the cards, if the mail answers this very turn. A move for a named game from an older mail is asked about."""
    match, seat = places.place(work, request, command)
    takebacks.check_mail_is_newer(match, request, command)
    turn = request.turn
    earlier = match.position.turns[turn] if turn is not None and turn < match.turn else None
    was_theirs = earlier is not None and earlier.seat == seat.number
    if earlier and was_theirs and earlier.cards == command.cards and not command.game:
        raise Refused("already_played", typed=command.typed)
    places.running_place(work, request, command)
    if match.game.status is Status.PAUSED and not match.game.deserted:
        raise Refused("paused", typed=command.typed)
    if turn != match.turn and not command.game:
        raise Refused("old_turn" if was_theirs or match.awaited is seat else "not_your_turn", typed=command.typed)
    try:
        if turn != match.turn:
            engine.play(match.position, seat.number, command.cards)  # So that we ask only about a move that can be made
            return tell("older_mail") + doubts.ask(work, request, command)
        turns.make_move(work, match, seat, command.cards, By.PLAYER)
    except engine.Refusal as refusal:
        raise Refused(refusal.code, typed=command.typed) from None
    return Answer(played=True)


def queue(work: Work, request: Request, command: Next) -> Answer:
    """Keep a move for the player's next turn, or take it back."""
    match, seat = places.running_place(work, request, command)
    if command.cards:
        takebacks.check_mail_is_newer(match, request, command)
    is_from_elsewhere = command.game is not None and request.turn is None
    if command.cards and is_from_elsewhere and match.awaited is seat:  # It would be played at once.
        return play(work, request, Play(command.cards, typed=command.typed, game=command.game))
    places.claim(request, seat, "next", command)
    if not command.cards:
        seat.queued = seat.queued_for = None
        return tell("unqueued")
    if request.move is Move.FAILED:
        raise Refused("skipped", typed=command.typed)  # Else it would be played in the move's place.
    known = match.turn if request.move is Move.PLAYED or is_from_elsewhere else request.turn or 0
    meant_for = _next_turn(match, seat, known)
    if meant_for < match.turn:
        raise Refused("queue_lapsed", typed=command.typed)
    if command.cards not in engine.view(match.position, seat.number).moves:
        raise Refused("queue_impossible", typed=command.typed)
    seat.queued, seat.queued_for = digits_of(command.cards), meant_for
    presence.take_seat_back(work, match, seat)
    return tell("queued") if meant_for > match.turn else Answer()


def set_order(work: Work, request: Request, command: Auto) -> Answer:
    """Give or end a standing order: in one game, even before its deal, or in all the player's games from now on."""
    order = None if command.order == "off" else command.order
    if order and request.move is Move.FAILED:
        raise Refused("skipped", typed=command.typed)  # Else a slip of the finger would let it move at once.
    if command.everywhere:
        places.claim(request, request.player, "auto", command)
        request.player.order = order
        theirs = work.seats_of(request.player, declined=True)  # They may yet accept.
        seats = [seat for _, seat in theirs if not places.is_late(request, seat, "auto")]
    else:
        match, seat = places.place(work, request, command)
        if match.game.status is not Status.INVITING:
            places.running_place(work, request, command)
        if order and match.is_to_move(seat) and not takebacks.predates(match, request):
            match.game.undone_to = None  # They no longer want to choose this move.
        seats = [seat]
    for seat in seats:
        places.claim(request, seat, "auto", command)
        seat.order = order
    return tell("order_everywhere" if command.everywhere else "order_set", order=order)


def resign(work: Work, request: Request, command: Resign) -> Answer:
    """Give up the seat. A bot plays out its cards, unless only one player is left."""
    match, seat = places.running_place(work, request, command)
    takebacks.lapse(work, match)
    status.resign(work, match, seat)
    return Answer() if match.position.over else tell("resigned")


def _next_turn(match: Match, seat: Seat, turn: int) -> int:
    """The seat's first turn at or after `turn`."""
    return turn + (seat.number - turn) % len(match.seats)
