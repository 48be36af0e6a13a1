"""A yes or a no, to whatever the mail that it answers had asked."""

from dataclasses import replace

from ketchup_pbem.model.commands import YesNo
from ketchup_pbem.model.states import Asked, Status
from ketchup_pbem.store.tables import Question
from ketchup_pbem.usecases.core.request import Answer, Move, Refused, Request, Where, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations
from ketchup_pbem.usecases.player import aliases, doubts, new_games, places, undo


def pending(work: Work, request: Request) -> Question | None:
    """The question of the mail that is answered, if it is still open."""
    question = work.open_question(request.token)
    return None if question is None or doubts.has_lapsed(work, request, question) else question


def answer(work: Work, request: Request, command: YesNo) -> Answer:
    """A yes to a doubt never gets here: the handler puts the doubtful command in its place."""
    question = None if command.game else pending(work, request)
    if question is None:  # A move in the same mail may just have closed it.
        return Answer() if request.move is Move.PLAYED else _answer_invitation(work, request, command)
    question.answer = command.yes
    if question.kind is Asked.ALIAS:
        return aliases.answer(work, request, question, command.yes)
    if question.kind is Asked.UNDO:
        return undo.answer(work, request, question, command.yes)
    if question.kind is Asked.START:
        return new_games.confirmed(work, request, question) if command.yes else tell("not_starting")
    return tell("not_done")


def _answer_invitation(work: Work, request: Request, command: YesNo) -> Answer:
    found, token = places.find(work, request), request.token
    if found and found[0].game.status is Status.INVITING:
        if command.yes:
            invitations.accept(work, *found)
            return Answer()
        invitations.decline(work, *found)
        return replace(tell("you_declined"), where=Where.ALONE)
    if token and token.game_id and token.turn is None and not token.question_id:  # It was an invitation.
        raise Refused("seated" if found and found[0].game.dealt else "invitation_closed", typed=command.typed)
    raise Refused("no_question", typed=command.typed)
