"""`act`: the one way in for a player's commands, from any front end."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any, NamedTuple

from ketchup_pbem.model import commands as c
from ketchup_pbem.model.commands import Command
from ketchup_pbem.model.states import Outcome
from ketchup_pbem.usecases.core import questions
from ketchup_pbem.usecases.core.actor import Actor, Move, claim, is_late, place_if_any, seeing_the_present
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where, refusal, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence, undo
from ketchup_pbem.usecases.player import (
    aliases,
    entries,
    going_away,
    hints,
    lookups,
    moves,
    new_games,
    preferences,
    seekers,
    talk,
    waiting,
    watching,
    yes_no,
)

UseCase = Callable[[Work, Actor, Any], Answer]

USE_CASES: dict[type[Command], UseCase] = {
    c.Play: moves.play,
    c.Next: moves.queue,
    c.Auto: moves.set_order,
    c.Resign: moves.resign,
    c.Hint: hints.take,
    c.Undo: new_games.take_back,
    c.AllowUndo: undo.allow,
    c.Say: talk.say,
    c.Share: talk.set_sharing,
    c.TellHost: talk.tell_host,
    c.Nudge: waiting.nudge,
    c.Give: waiting.give,
    c.Ask: lookups.ask,
    c.Away: going_away.away,
    c.Back: going_away.back,
    c.Stop: going_away.stop,
    c.Likewise: going_away.likewise,
    c.Revoke: preferences.revoke_links,
    c.New: new_games.new,
    c.Rematch: new_games.rematch,
    c.Cancel: new_games.cancel,
    c.Start: new_games.start,
    c.YesNo: yes_no.answer,
    c.Mail: preferences.set_mail,
    c.Language: preferences.set_language,
    c.Timezone: preferences.set_zone,
    c.Quiet: preferences.set_quiet,
    c.Name: preferences.set_name,
    c.Listed: preferences.set_listed,
    c.AddAlias: aliases.add,
    c.Remove: aliases.remove,
    c.Join: entries.join,
    c.Leave: entries.leave,
    c.Standings: entries.standings,
    c.Seek: seekers.seek,
    c.Watch: watching.watch,
    c.Spectators: watching.set_spectators,
}
# Before a command is asked about. Each returns it as the question is to show it, or raises Refused.
_CHECKS: dict[type[Command], Callable[[Work, Actor, Any], Command]] = {
    c.Play: moves.checked,
    c.Say: talk.checked,
    c.TellHost: talk.checked_for_host,
    c.Away: going_away.checked,
    c.New: new_games.checked,
    c.Rematch: new_games.checked,
    c.Join: entries.checked,
    c.Seek: seekers.checked,
}
# `share` decides what goes with a move, `next` and `auto` depend on the move, and `stop` ends the rest.
_ORDER: dict[type[Command], int] = {c.Share: -2, c.Play: -1, c.Stop: 1}
_YES, _NO = c.YesNo(True), c.YesNo(False)


class _Step(NamedTuple):
    actor: Actor
    command: Command

    @property
    def game_id(self) -> int | None:
        return self.command.game or self.actor.game_id


def act(work: Work, actor: Actor, commands: Sequence[Command], doubt: Command | None = None) -> list[Answer]:
    """Carry out the commands, and ask about the `doubt`. A command that is refused changes nothing.

    Returns what to tell the player. Bots move, and the others are told, when the work ends.
    """
    work.caused_by = actor.player
    steps, answers = _steps(work, actor, commands, doubt)
    questions.close_at_the_table(work, actor)
    if commands:
        answers += _note_presence(work, actor, steps)
    tried = {step.command for step in steps}
    untried = [each.game or actor.game_id for each in commands if isinstance(each, c.Play) and each not in tried]
    fates = dict.fromkeys(untried, Move.FAILED)
    if isinstance(doubt, c.Play):
        fates[None] = Move.FAILED  # None stands for every game, since we cannot tell which was meant.
    for step in sorted(steps, key=lambda step: _ORDER.get(type(step.command), 0)):
        answers.append(apply(work, replace(step.actor, move=_move_before(step, fates)), step.command))
        if isinstance(step.command, c.Play):
            fates[step.game_id] = Move.PLAYED if answers[-1].played else Move.FAILED
    if doubt:
        asked = ask(work, actor, doubt)
        if asked.question and not doubt.facts.passes_words:  # A question about words quotes them already.
            asked += tell("unsure", typed=doubt.typed)
        answers.append(replace(asked, outcome=Outcome.ASKED) if asked.question else asked)
    # "OK" or "no" beside a command, when nothing was asked, is a figure of speech.
    answers = [answer for answer in answers if answer.outcome is not Outcome.NOT_UNDERSTOOD] or answers
    return [placed(answer, actor) for answer in answers]


def apply(work: Work, actor: Actor, command: Command, use_case: UseCase | None = None) -> Answer:
    """Carry out one command, in the game that it names or else the actor's."""
    try:
        with nullcontext() if command.facts.checks_first else work.undone_if_refused():
            actor = _in_named_game(work, actor, command)
            answer = (use_case or USE_CASES[type(command)])(work, actor, command)
    except Refused as refused:
        answer = refused.answer
    # A question comes without the game, unless the player must see the cards to answer it.
    shows_game = command.facts.shows_game and (command.facts.plays_cards or not answer.question)
    return placed(answer + Answer(shows_game=shows_game), actor)


def ask(work: Work, actor: Actor, command: Command, vouches: bool = False, topic: str = "") -> Answer:
    """Change nothing, and ask whether to carry the command out. The answer is a refusal if a yes could not."""

    def asking(work: Work, actor: Actor, command: Command) -> Answer:
        if check := _CHECKS.get(type(command)):
            command = check(work, actor, command)
        present = seeing_the_present(work, actor)
        # A refusal of what a stranger asks for would repeat their words to an address that may be forged.
        if not isinstance(command, c.Play) and not (vouches and command.facts.for_newcomers):
            with work.rehearsal():
                USE_CASES[type(command)](work, present, command)
        return Answer(question=questions.ask(work, present, [command], vouches, topic))

    return apply(work, actor, command, asking)


def ask_together(work: Work, actor: Actor, commands: Sequence[Command], vouches: bool) -> Answer:
    """One question, whose yes carries out those of the commands that can be. The others are refused."""
    answers = [ask(work, actor, command, vouches) for command in commands]
    asked = [answer.question for answer in answers if answer.question]
    together = sum(answers[1:], answers[0])
    return replace(together, question=questions.merged(asked)) if asked else together


def is_possible(work: Work, actor: Actor, command: Command) -> bool:
    """Whether it would be worth asking about."""
    with work.rehearsal():
        was_asked = ask(work, actor, command).question is not None
    return was_asked


def placed(answer: Answer, actor: Actor) -> Answer:
    """The answer, with "here" made definite."""
    return replace(answer, where=actor.game_id or Where.ALONE) if answer.where is Where.HERE else answer


def _steps(
    work: Work, actor: Actor, commands: Sequence[Command], doubt: Command | None = None
) -> tuple[list[_Step], list[Answer]]:
    """What to carry out, with a yes replaced by what was asked; and a refusal for commands that contradict others."""
    kept, refusals = _without_conflicts(commands, doubt)
    question = questions.still_open(work, actor.question_id)
    this_game = (None, actor.game_id, question and question.game_id)
    meant: list[_Step] = []
    if any(isinstance(each, c.Play) and each.game in this_game for each in commands):
        kept = [each for each in kept if each not in (_YES, _NO)]  # Beside a move, it is a figure of speech.
    elif question and _YES in kept:
        question.answer = True
        meant, more = _steps(work, questions.as_when_asked(actor, question), questions.commands_of(question))
        kept = [each for each in kept if each != _YES and each not in (step.command for step in meant)]
        refusals += more
    return [*meant, *(_Step(actor, each) for each in kept)], refusals


def _without_conflicts(commands: Sequence[Command], doubt: Command | None) -> tuple[list[Command], list[Answer]]:
    kept, refusals = list(commands), []
    counts = Counter((type(each), each.game) for each in commands if each.facts.once_a_mail)
    for (kind, game), count in counts.items():
        if count > 1:
            clash = [each for each in kept if type(each) is kind and each.game == game]
            typed = [each.typed for each in clash[:4]]
            why = refusal("yes_and_no") if kind is c.YesNo else refusal("ambiguous", typed=typed)
            refusals.append(replace(why, shows_game=kind.facts.shows_game))
            kept = [each for each in kept if each not in clash]
    # A move beside `undo` is meant for the turn that is taken back, not for the present one.
    if any(isinstance(each, c.Undo) for each in (*kept, doubt)):
        clash = [each for each in kept if isinstance(each, c.Play | c.Next) and each.cards]
        refusals += [refusal("undo_comes_first", typed=each.typed) for each in clash]
        kept = [each for each in kept if each not in clash]
    return kept, refusals


def _move_before(step: _Step, fates: dict[int | None, Move]) -> Move:
    """What became of the move that this step follows. A move for no game may have been meant for any."""
    concerned = fates if isinstance(step.command, c.Auto) and step.command.everywhere else (step.game_id, None)
    has_failed = any(fates.get(each) is Move.FAILED for each in concerned)
    return Move.FAILED if has_failed else fates.get(step.game_id, Move.NONE)


def _note_presence(work: Work, actor: Actor, steps: Sequence[_Step]) -> list[Answer]:
    """A command shows that we reach a person, and that they want to hear from us. A move shows that they are back."""
    player, commands = actor.player, [step.command for step in steps]
    named = {step.game_id for step in steps} - {None, actor.game_id}
    games = [actor.game_id, *(named.intersection(work.games_of(player)) if named else ())]
    places = [found for each in games if (found := place_if_any(work, replace(actor, game_id=each)))]
    player.mail_problem = None
    for _, seat in places:
        seat.replied, seat.unreachable = True, False
    speaks_of_others = all(each == _NO or isinstance(each, c.Likewise) for each in commands)
    is_leaving = speaks_of_others or any(isinstance(each, c.Stop) for each in commands)
    if player.stopped and not is_leaving and not is_late(actor, player, "stop"):
        claim(actor, player, "stop", commands[0])
        presence.set_gets_mail(work, player, False, player.blocked)
    moving_in = {step.game_id for step in steps if isinstance(step.command, c.Play)}
    return [
        tell("back", where=match.game.id)
        for match, seat in places
        if match.game.id in moving_in and presence.take_seat_back(work, match, seat)
    ]


def _in_named_game(work: Work, actor: Actor, command: Command) -> Actor:
    """For `game 11: 3`. The player is taken to know the position only if what they are looking at is newer."""
    if command.game in (None, actor.game_id) or isinstance(command, c.Watch):
        return actor
    match = work.find_match(command.game or 0)
    if match is None or not match.seat_of(actor.player):
        raise Refused("not_your_game", game=command.game)
    is_newer = actor.seen_at is not None and actor.seen_at > match.game.waiting_since
    return replace(actor, game_id=match.game.id, version=match.game.version if is_newer else None)
