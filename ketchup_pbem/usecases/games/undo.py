"""Taking a move back, with everyone's consent.

`Game.moves` loses the move and all that followed it. The events stay, and one more says what was taken back.
"""

from collections.abc import Sequence

from ketchup_pbem.model.commands import AllowUndo, Undo
from ketchup_pbem.model.events import BY_ORDER, Happened, PastEvent
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import By, Status
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import clocks, history, questions
from ketchup_pbem.usecases.core.actor import Actor, running_place, turn_seen
from ketchup_pbem.usecases.core.answers import Answer, NotUnderstood, Refused, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

_TOPIC = "allow_undo"


def ask(work: Work, actor: Actor, command: Undo) -> Answer:
    """Ask to take back the last move that the player chose. With no other person to ask, it is done at once."""
    match, seat = running_place(work, actor, command)
    turn_seen(match, actor, command)
    if match.game.undo_asker == seat.number:
        return waiting(work, match)
    request = _request(match, seat, history.events(work, match))
    if not needs_consent(match, seat):
        _take_back(work, match, request)
        return tell("undo_done", cards=request.cards)
    match.game.undo_asker = seat.number
    work.record(match, Happened.UNDO_ASKED, seat)
    for voter in _voters(match, seat):
        question = questions.ask(work, Actor(voter, match.game.id, match.game.version), [request])
        work.answer(voter, Answer(question=question, topics=frozenset({"undo"}), shows_game=True, where=match.game.id))
    return waiting(work, match)


def can_ask(match: Match, seat: Seat, happened: Sequence[PastEvent]) -> bool:
    try:
        _request(match, seat, happened)
    except Refused:
        return False
    return True


def needs_consent(match: Match, seat: Seat) -> bool:
    return bool(_voters(match, seat))


def _request(match: Match, seat: Seat, happened: Sequence[PastEvent]) -> AllowUndo:
    """What this seat would ask of the others. Raises Refused if it may not."""
    if match.game.tournament_id:
        raise Refused("undo_in_tournament")
    if match.game.status is Status.PAUSED or match.bot_plays_for(seat):
        raise Refused("undo_not_now")
    turn = _turn_to_take_back(match, seat, happened)
    moved_at = history.standing_moves(happened)[turn].number
    since = (event for event in happened if event.number > moved_at)
    if any(event.kind == Happened.UNDO_ASKED and event.player_id == seat.player_id for event in since):
        raise Refused("undo_once")
    if gone := next((voter for voter in _voters(match, seat) if not voter.gets_mail), None):
        raise Refused("undo_cannot_ask", name=gone.name)
    return AllowUndo(seat.number, match.position.turns[turn].cards, later=match.turn - turn - 1)


def allow(work: Work, actor: Actor, command: AllowUndo) -> Answer:
    """The last yes takes the move back."""
    match, _ = running_place(work, actor, command)
    if match.game.undo_asker is None:  # Another command in the same mail has ended the request.
        raise NotUnderstood("no_question", typed=command.typed)
    if questions.all_open(work, game_id=match.game.id, topic=_TOPIC):
        return waiting(work, match)
    _take_back(work, match, command)
    work.owe(match, match.seats[command.asker], Note("undo_done", {"cards": command.cards}))
    return tell("undo_agreed")


def refuse(work: Work, actor: Actor, command: AllowUndo) -> Answer:
    """One no ends the request."""
    match, seat = running_place(work, actor, command)
    _end_request(work, match)
    work.record(match, Happened.UNDO_REFUSED, seat)
    work.tell_seat(match, match.seats[command.asker])
    return tell("undo_stands")


def lapse(work: Work, match: Match) -> None:
    """End any request, because the game has gone on or its players have changed."""
    if (asker := match.game.undo_asker) is not None:
        _end_request(work, match)
        work.record(match, Happened.UNDO_LAPSED, match.seats[asker])
        work.tell_seat(match, match.seats[asker])


def _voters(match: Match, asker: Seat) -> list[Player]:
    """Whose yes is needed: every other person who has not resigned."""
    return [player for seat, player in match.people() if seat is not asker and not seat.resigned]


def _end_request(work: Work, match: Match) -> None:
    questions.close(work, game_id=match.game.id, topic=_TOPIC)
    match.game.undo_asker = None


def _take_back(work: Work, match: Match, request: AllowUndo) -> None:
    game, asker, turn = match.game, match.seats[request.asker], match.turn - request.later - 1
    # Against bots alone a running clock goes on, or a player could wind it back without anyone's consent.
    if match.awaited is not asker or _voters(match, asker):
        clocks.reset(game)
        game.waiting_since = work.now
    questions.close(work, game_id=game.id)
    game.moves, game.undone_to, game.undone_at = " ".join(game.moves.split()[:turn]), turn, work.now
    game.version = game.undone_version = game.version + 1
    game.undo_asker = None
    match.replay()
    for seat in match.seats:
        seat.hand_changes += 1
        seat.queued = seat.queued_for = seat.hinted_at = None
        seat.news_from = seat.told + 1  # Repeating moves that no longer stand would mislead.
    work.announce(match, Happened.UNDONE, asker, cards=request.cards, later=request.later)


def _turn_to_take_back(match: Match, seat: Seat, happened: Sequence[PastEvent]) -> int:
    """The index of the player's last chosen move. Raises Refused if there is none, or a person has moved since."""
    chosen = history.chosen_turns(happened, seat)
    if not chosen:
        raise Refused("undo_nothing")
    for move in history.standing_moves(happened)[chosen[-1] + 1 :]:
        # Outside a quick game an order is its owner's secret, so its move must count as theirs.
        by_open_order = move.details["by"] in BY_ORDER and (match.game.quick or move.seat == seat.number)
        if not by_open_order and move.details["by"] not in (By.BOT, By.STAND_IN):
            raise Refused("undo_too_late")
    return chosen[-1]


def waiting(work: Work, match: Match) -> Answer:
    silent = {question.player_id for question in questions.all_open(work, game_id=match.game.id, topic=_TOPIC)}
    names = [name for seat, name in zip(match.seats, match.names(), strict=True) if seat.player_id in silent]
    return tell("undo_waiting", names=names)
