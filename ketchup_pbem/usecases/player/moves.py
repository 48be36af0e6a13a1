"""Moving: now, next turn, by standing order, or never again."""

from ketchup_pbem import engine
from ketchup_pbem.model.commands import Auto, Next, Play, Resign
from ketchup_pbem.model.states import By, Order, Outcome, Status
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core import questions
from ketchup_pbem.usecases.core.actor import (
    Actor,
    Move,
    claim,
    is_late,
    place,
    running_place,
    saw_undone_position,
    seeing_the_present,
    turn_seen,
)
from ketchup_pbem.usecases.core.answers import Answer, NotUnderstood, Refused, tell
from ketchup_pbem.usecases.core.match import Match, digits_of
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence, status, turns, undo
from ketchup_pbem.usecases.player import talk


def play(work: Work, actor: Actor, command: Play) -> Answer:
    """Play the cards, if they were chosen for this very turn. A move for a named game is otherwise asked about."""
    match, seat = place(work, actor, command)
    turn = turn_seen(match, actor, command)
    earlier = match.position.turns[turn] if turn is not None and turn < match.turn else None
    was_theirs = earlier is not None and earlier.seat == seat.number
    if earlier and was_theirs and earlier.cards == command.cards and not command.game:
        raise Refused("already_played", typed=command.typed)
    running_place(work, actor, command)
    if match.game.status is Status.PAUSED and not match.game.deserted:
        raise Refused("paused", typed=command.typed)
    if turn != match.turn and not command.game:
        raise Refused("old_turn" if was_theirs or match.awaited is seat else "not_your_turn", typed=command.typed)
    chat = "\n".join(dict.fromkeys(filter(None, (_chat_that_waits(work, actor), command.chat))))
    try:
        if turn != match.turn:
            engine.play(match.position, seat.number, command.cards)  # So that we ask only about a move that can be made
            question = questions.ask(work, seeing_the_present(work, actor), [command])
            return tell("older_mail") + Answer(question=question, outcome=Outcome.ASKED)
        turns.make_move(work, match, seat, command.cards, By.PLAYER)
    except engine.Refusal as refusal:
        raise Refused(refusal.code, typed=command.typed) from None
    return Answer(played=True) + talk.share(work, actor, match, seat, chat)


def _chat_that_waits(work: Work, actor: Actor) -> str:
    """That of a letter whose move we had to ask about, if this is the answer. The button for yes sends the cards."""
    question = questions.still_open(work, actor.question_id)
    asked = questions.commands_of(question) if question else ()
    return next((each.chat for each in asked if isinstance(each, Play) and each.game in (None, actor.game_id)), "")


def checked(work: Work, actor: Actor, command: Play) -> Play:
    match, seat = place(work, actor, command)
    if not match.is_to_move(seat) or command.cards not in match.view(seat).moves:
        raise NotUnderstood("unreadable", typed=command.typed)
    return command


def queue(work: Work, actor: Actor, command: Next) -> Answer:
    """Keep a move for the player's next turn, or take it back."""
    match, seat = running_place(work, actor, command)
    turn = turn_seen(match, actor, command) if command.cards else None
    is_from_elsewhere = command.game is not None and turn is None
    if command.cards and is_from_elsewhere and match.awaited is seat:  # It would be played at once.
        return play(work, actor, Play(command.cards, typed=command.typed, game=command.game))
    claim(actor, seat, "next", command)
    if not command.cards:
        seat.queued = seat.queued_for = None
        return tell("unqueued")
    if actor.move is Move.FAILED:
        raise Refused("skipped", typed=command.typed)  # Else it would be played in the move's place.
    known = match.turn if actor.move is Move.PLAYED or is_from_elsewhere else turn or 0
    meant_for = _next_turn(match, seat, known)
    if meant_for < match.turn:
        raise Refused("queue_lapsed", typed=command.typed)
    if command.cards not in engine.view(match.position, seat.number).moves:
        raise Refused("queue_impossible", typed=command.typed)
    seat.queued, seat.queued_for = digits_of(command.cards), meant_for
    presence.take_seat_back(work, match, seat)
    return tell("queue_set") if meant_for > match.turn else Answer()


def set_order(work: Work, actor: Actor, command: Auto) -> Answer:
    """Give or end a standing order: in one game, even before its deal, or in all the player's games from now on."""
    order = None if command.order == "off" else Order(command.order)
    if order and actor.move is Move.FAILED:
        raise Refused("skipped", typed=command.typed)  # Else a slip of the finger would let it move at once.
    if command.everywhere:
        claim(actor, actor.player, "auto", command)
        actor.player.order = order
        theirs = work.seats_of(actor.player, declined=True)  # They may yet accept.
        seats = [seat for _, seat in theirs if not is_late(actor, seat, "auto")]
    else:
        match, seat = place(work, actor, command)
        if match.game.status is not Status.INVITING:
            running_place(work, actor, command)
        if order and match.is_to_move(seat) and not saw_undone_position(match, actor):
            match.game.undone_to = None  # They no longer want to choose this move.
        seats = [seat]
    for seat in seats:
        claim(actor, seat, "auto", command)
        seat.order, seat.ordered_at_table = order, actor.at_table
    return tell("order_everywhere" if command.everywhere else "order_set", order=order)


def resign(work: Work, actor: Actor, command: Resign) -> Answer:
    """Give up the seat. A bot plays out its cards, unless only one player is left."""
    match, seat = running_place(work, actor, command)
    undo.lapse(work, match)
    status.resign(work, match, seat)
    return Answer() if match.position.over else tell("resigned")


def _next_turn(match: Match, seat: Seat, turn: int) -> int:
    """The seat's first turn at or after `turn`."""
    return turn + (seat.number - turn) % len(match.seats)
