"""`undo`, and the others' answers to it."""

from collections.abc import Sequence

from ketchup_pbem.model.commands import Undo
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import By, Status
from ketchup_pbem.store.tables import Event, Question, Seat
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.request import Answer, Refused, Request, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import takebacks
from ketchup_pbem.usecases.letters import showing
from ketchup_pbem.usecases.player import places


def ask(work: Work, request: Request, command: Undo) -> Answer:
    """Ask to take back the last move that the player chose. With no other person to ask, it is done at once."""
    match, seat = places.running_place(work, request, command)
    if match.game.tournament_id:
        raise Refused("undo_in_tournament")
    if match.game.status is Status.PAUSED or match.bot_plays_for(seat):
        raise Refused("undo_not_now")
    takebacks.check_mail_is_newer(match, request, command)
    happened = showing.events(work, match)
    moves = showing.standing_moves(happened)
    turn = _turn_to_take_back(match, seat, happened)
    if takebacks.missing(work, match):
        return _waiting(work, match)
    since = (event for event in happened if event.number > moves[turn].number)
    if any(event.kind == Happened.UNDO_ASKED and event.player_id == seat.player_id for event in since):
        raise Refused("undo_once")
    voters = takebacks.voters(match, seat)
    if gone := next((voter for voter in voters if not voter.gets_mail), None):
        raise Refused("undo_cannot_ask", name=gone.name)
    if not voters:
        takebacks.carry_out(work, match, seat, turn)
        return Answer()
    takebacks.ask(work, match, seat, turn)
    return _waiting(work, match)


def answer(work: Work, request: Request, question: Question, yes: bool) -> Answer:
    """One no ends the request. The last yes takes the move back."""
    match = work.match(question.about["game"])
    asker = match.seats[question.about["seat"]]
    if not yes:
        takebacks.close(work, match)
        work.record(match, Happened.UNDO_REFUSED, match.seat_of(request.player))
        match.owed.notified.add(asker.number)
        return tell("undo_stands")
    if takebacks.missing(work, match):
        return _waiting(work, match)
    takebacks.carry_out(work, match, asker, question.about["turn"])
    return tell("undo_agreed")


def _turn_to_take_back(match: Match, seat: Seat, happened: Sequence[Event]) -> int:
    """The index of the player's last chosen move. Raises Refused if there is none, or a person has moved since."""
    chosen = showing.chosen_turns(happened, seat)
    if not chosen:
        raise Refused("undo_nothing")
    for move in showing.standing_moves(happened)[chosen[-1] + 1 :]:
        # Outside a quick game an order is its owner's secret, so its move must count as theirs.
        by_open_order = move.details["by"] in (By.TAKE, By.SAFE) and (match.game.quick or move.seat == seat.number)
        if not by_open_order and move.details["by"] not in (By.BOT, By.STAND_IN):
            raise Refused("undo_too_late")
    return chosen[-1]


def _waiting(work: Work, match: Match) -> Answer:
    names = match.names()
    return tell("undo_waiting", names=[names[seat.number] for seat in takebacks.missing(work, match)])
