"""Mail with a good token that may still not be the player's: it is asked about, at their stored address."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from ketchup_pbem.handler.dispatch import HARMLESS
from ketchup_pbem.incoming import Reading
from ketchup_pbem.model.commands import Auto, Away, Command, Leave, Play, Watch, YesNo
from ketchup_pbem.model.states import Asked, Status
from ketchup_pbem.store.tables import Question, Token
from ketchup_pbem.usecases.core.request import Answer, Request, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import doubts

_OPEN_FOR = timedelta(days=3)
_ABOUT_THE_SENDER = (Asked.SENDER, Asked.ALIAS, Asked.START)
_MOST_QUOTED = 5


def is_marked_as_forged(work: Work, reading: Reading, request: Request) -> bool:
    """Whether the mail fails DMARC, and that tells against it.

    It does not if it answers our question about who sent a mail, which went only to the player's stored address. Unless
    that answer is no, it shows that their own mail fails.
    """
    if not reading.fails_dmarc or request.player.fails_dmarc:
        return False
    question = work.open_question(request.token)
    if question is None or question.kind not in _ABOUT_THE_SENDER:
        return True
    request.player.fails_dmarc = bool(reading.commands) and YesNo(False) not in reading.commands
    return False


def reaches_a_newer_game(work: Work, request: Request, command: Command) -> bool:
    """Whether the command would act in a game that began after the mail that it answers.

    That mail may have been forwarded long ago. A move is left to the rule for mails from before its turn.
    """
    if request.token is None or isinstance(command, (*HARMLESS, Play, Watch)):
        return False
    if _plays_in_all_games(command):
        games = work.games_of(request.player)
    elif isinstance(command, Leave):
        games = [each for each in work.games_of(request.player) if work.peek(each).game.tournament_id]
    elif command.game in (None, request.game_id):
        return False
    else:
        games = [each for each in work.games_of(request.player, tuple(Status), declined=True) if each == command.game]
    return any(work.peek(each).game.created_at > request.token.issued_at for each in games)


def _plays_in_all_games(command: Command) -> bool:
    if isinstance(command, Auto):
        return command.everywhere and command.order != "off"
    return isinstance(command, Away) and command.bot


def ask_about_forged(work: Work, request: Request, commands: Sequence[Command]) -> Answer:
    """A yes carries the commands out as a reply to the mail that they answered, so a late move stays late."""
    return tell("marked_as_forged") + _ask(work, request, commands, request.token)


def ask_about_old(work: Work, request: Request, commands: Sequence[Command]) -> Answer:
    """A yes carries the commands out as a reply to the question."""
    answer = tell("older_than_the_game") + _ask(work, request, commands, None)
    return replace(answer, where=commands[0].game or answer.where)


def vouched_for(work: Work, request: Request, question: Question) -> tuple[Token | None, list[Command]]:
    """The commands that the player has just said yes to, and the token that they count as a reply to."""
    question.answer = True
    token = work.session.get(Token, question.about["token"]) if question.about["token"] else request.token
    return token, [doubts.command_of(each) for each in question.about["commands"]]


def _ask(work: Work, request: Request, commands: Sequence[Command], token: Token | None) -> Answer:
    shown = commands[:_MOST_QUOTED]  # A yes must not carry out what the player has not read.
    about = {"commands": list(map(doubts.stored, shown)), "typed": [each.typed for each in shown]}
    question = work.ask(request.player, Asked.SENDER, about | {"token": token and token.value}, _OPEN_FOR)
    return Answer(question=question, refusal="doubt")
