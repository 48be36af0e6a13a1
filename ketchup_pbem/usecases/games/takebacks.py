"""Taking a move back, with everyone's consent.

`Game.moves` loses the move and all that followed it. The events stay, and one more says what was taken back.
"""

from datetime import timedelta

from sqlmodel import col, update

from ketchup_pbem.model.commands import Command
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Asked
from ketchup_pbem.store.tables import Player, Question, Seat, Token
from ketchup_pbem.usecases.core import clock
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.request import Answer, Refused, Request
from ketchup_pbem.usecases.core.work import Work

_OPEN_FOR = timedelta(days=3650)  # The next move closes it.
_VOID_TURN = -1  # In the tokens of mails from before an undo, since their turn's number will come again


def voters(match: Match, asker: Seat) -> list[Player]:
    """Whose yes is needed: every other person who has not resigned."""
    return [player for seat, player in match.people() if seat is not asker and not seat.resigned]


def ask(work: Work, match: Match, asker: Seat, turn: int) -> None:
    """Ask each voter whether the game may go back to when `turn` moves had been made. The clock runs on."""
    about = {"game": match.game.id, "seat": asker.number, "turn": turn, "cards": match.position.turns[turn].cards}
    about["later"] = match.turn - turn - 1
    questions = [(player, work.ask(player, Asked.UNDO, about, _OPEN_FOR)) for player in voters(match, asker)]
    match.game.undo_questions = [question.id for _, question in questions]
    work.record(match, Happened.UNDO_ASKED, asker)
    for player, question in questions:
        work.answers.append((player, Answer(question=question, topics=frozenset({"undo"}), where=match.game.id)))


def missing(work: Work, match: Match) -> list[Seat]:
    """The voters who have not said yes to the open request."""
    silent = {question.player_id for question in _questions(work, match) if not question.answer}
    return [seat for seat in match.seats if seat.player_id in silent]


def close(work: Work, match: Match) -> Seat | None:
    """End the request, if there is one, so that no answer to it counts any more. Returns the seat that asked."""
    questions = _questions(work, match)
    for question in questions:
        question.answer = bool(question.answer)
    match.game.undo_questions = None
    return match.seats[questions[0].about["seat"]] if questions else None


def lapse(work: Work, match: Match) -> None:
    """End the request because the game has gone on or its players have changed. Costs nothing if there is none."""
    if match.game.undo_questions and (asker := close(work, match)):
        work.record(match, Happened.UNDO_LAPSED, asker)
        match.owed.notified.add(asker.number)


def has_asked(work: Work, match: Match, seat: Seat) -> bool:
    return any(question.about["seat"] == seat.number for question in _questions(work, match))


def carry_out(work: Work, match: Match, asker: Seat, turn: int) -> None:
    """Go back to when `turn` moves had been made, and ask for that move again."""
    game = match.game
    cards, later = match.position.turns[turn].cards, match.turn - turn - 1
    if match.awaited is asker and not voters(match, asker):  # Nobody has agreed to give them more time.
        clock.stop(work, game)
    else:
        clock.reset(game)
        game.waiting_since = work.now
    close(work, match)
    game.moves, game.undone_to, game.undone_at = " ".join(game.moves.split()[:turn]), turn, work.now
    match.replay()
    for seat in match.seats:
        seat.queued = seat.queued_for = seat.hinted_at = None
        seat.news_from = seat.told + 1  # Repeating moves that no longer stand would mislead.
    work.session.exec(update(Token).where(col(Token.game_id) == game.id).values(turn=_VOID_TURN, question_id=None))
    work.announce(match, Happened.UNDONE, asker, cards=cards, later=later)
    match.owe(asker, Note("undo_done", {"cards": cards}))
    match.ask_for_move()


def predates(match: Match, request: Request) -> bool:
    """Whether the mail that is answered was written before a move of this game was taken back."""
    token, undone_at = request.token, match.game.undone_at
    if token is None or undone_at is None:
        return False
    return token.turn == _VOID_TURN if token.game_id == match.game.id else token.issued_at <= undone_at


def check_mail_is_newer(match: Match, request: Request, command: Command) -> None:
    """Raise Refused if the player may have a position in mind that has been undone."""
    if predates(match, request):
        raise Refused("before_undo", typed=command.typed)


def _questions(work: Work, match: Match) -> list[Question]:
    """The open request's. A restore or `forget` deletes questions, and their ids can then be given out again."""
    found = (work.session.get(Question, each) for each in match.game.undo_questions or ())
    return [each for each in found if each and each.kind is Asked.UNDO and each.about["game"] == match.game.id]
