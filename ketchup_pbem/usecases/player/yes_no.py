"""A no to a question, or a yes or no to an invitation.

A yes to a question never comes here: `act` carries out the question's commands instead.
"""

from ketchup_pbem.model.commands import AddAlias, AllowUndo, New, YesNo
from ketchup_pbem.model.states import Status
from ketchup_pbem.usecases.core import questions
from ketchup_pbem.usecases.core.actor import Actor, Move, place_if_any
from ketchup_pbem.usecases.core.answers import Answer, NotUnderstood, Refused, Where, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations, undo


def answer(work: Work, actor: Actor, command: YesNo) -> Answer:
    question = None if command.game else questions.still_open(work, actor.question_id)
    if question is None and actor.move is Move.PLAYED:
        return Answer()
    if question is None and actor.question_id and not command.game:  # It answers a question that has been settled.
        raise NotUnderstood("no_question", typed=command.typed)
    if question is None:
        return _answer_invitation(work, actor, command)
    question.answer = False
    match questions.commands_of(question):
        case [AllowUndo() as request]:
            return undo.refuse(work, questions.as_when_asked(actor, question), request)
        case [AddAlias(address)]:
            return tell("alias_removed", address=address)
        case [New()]:
            return tell("not_starting")
    return tell("not_done") + Answer(shows_game=any(each.facts.shows_game for each in questions.commands_of(question)))


def _answer_invitation(work: Work, actor: Actor, command: YesNo) -> Answer:
    found = place_if_any(work, actor)
    if found and found[0].game.status is Status.INVITING:
        if command.yes:
            invitations.accept(work, *found)
            return Answer()
        invitations.decline(work, *found)
        return tell("you_declined", where=Where.ALONE)
    if actor.sees_invitation:
        raise Refused("seated" if found and found[0].game.dealt else "invitation_closed", typed=command.typed)
    raise NotUnderstood("no_question", typed=command.typed)
