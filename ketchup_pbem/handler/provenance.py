"""Mail with a good token that may still not be the player's: it is asked about, at their stored address."""

from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem.incoming import Reading
from ketchup_pbem.model.commands import Auto, Away, Command, Leave, Play, Watch, YesNo
from ketchup_pbem.model.states import Outcome, Status
from ketchup_pbem.usecases.core import questions
from ketchup_pbem.usecases.core.actor import Actor, seeing_the_present
from ketchup_pbem.usecases.core.answers import Answer, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import acting

_MOST_QUOTED = 5


def is_marked_as_forged(work: Work, reading: Reading, actor: Actor) -> bool:
    """Whether the mail fails DMARC, and that tells against it.

    It does not if it answers our question about who sent a mail, which went only to the player's stored address. Unless
    that answer is no, it shows that their own mail fails.
    """
    if not reading.fails_dmarc or actor.player.fails_dmarc:
        return False
    question = questions.still_open(work, actor.question_id)
    if question is None or not question.vouches:
        return True
    actor.player.fails_dmarc = bool(reading.commands) and YesNo(False) not in reading.commands
    return False


def reaches_a_newer_game(work: Work, actor: Actor, command: Command) -> bool:
    """Whether the command would act in a game that began after the mail that it answers.

    That mail may have been forwarded long ago. A move is left to the rule for mails from before its turn.
    """
    if actor.seen_at is None or command.facts.harmless or isinstance(command, Play | Watch):
        return False
    if _plays_in_all_games(command):
        games = work.games_of(actor.player)
    elif isinstance(command, Leave):
        games = [each for each in work.games_of(actor.player) if work.peek(each).game.tournament_id]
    elif command.game in (None, actor.game_id):
        return False
    else:
        games = [each for each in work.games_of(actor.player, tuple(Status), declined=True) if each == command.game]
    return any(work.peek(each).game.created_at > actor.seen_at for each in games)


def _plays_in_all_games(command: Command) -> bool:
    if isinstance(command, Auto):
        return command.everywhere and command.order != "off"
    return isinstance(command, Away) and command.bot


def ask_about_forged(work: Work, actor: Actor, reading: Reading) -> list[Answer]:
    """Show what was only asked to see. Ask about the certain commands together, or else about the doubtful one."""
    if not all(each.facts.harmless for each in reading.commands):
        return [_did_you_send(work, actor, reading.commands) + tell("marked_as_forged")]
    answers = [acting.apply(work, actor, each) for each in reading.commands]
    if reading.doubt:
        asked = acting.ask(work, actor, reading.doubt, vouches=True)
        answers.append(asked + replace(tell("marked_as_forged"), outcome=Outcome.ASKED) if asked.question else asked)
    return answers


def ask_about_old(work: Work, actor: Actor, commands: Sequence[Command]) -> Answer:
    in_that_game = seeing_the_present(work, replace(actor, game_id=commands[0].game or actor.game_id))
    return _did_you_send(work, in_that_game, commands) + tell("older_than_the_game")


def _did_you_send(work: Work, actor: Actor, commands: Sequence[Command]) -> Answer:
    shown = commands[:_MOST_QUOTED]  # A yes must not carry out what the player has not read.
    question = questions.ask(work, actor, shown, vouches=True, topic=questions.SENT)
    return acting.placed(
        Answer(question=question, outcome=Outcome.ASKED, shows_game=any(each.facts.shows_game for each in shown)), actor
    )
