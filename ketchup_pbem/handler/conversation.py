"""A mail with a good token from the right person: act on what is certain, ask about what is not, and answer once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem.handler import provenance, reply_limits
from ketchup_pbem.handler.dispatch import HARMLESS, apply, placed
from ketchup_pbem.incoming import Reading
from ketchup_pbem.model.commands import Auto, Away, Command, Next, Play, Say, Stop, Undo, YesNo
from ketchup_pbem.model.states import Asked
from ketchup_pbem.store.tables import Player, Question, Token
from ketchup_pbem.usecases.core.request import Answer, Move, Request, refusal, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence
from ketchup_pbem.usecases.player import doubts, places, questions, talk

_NOT_UNDERSTOOD = ("doubt", "unreadable", "no_question", "over_limit")


def carry_out(work: Work, reading: Reading, request: Request) -> str:
    """Apply the mail's commands, if it is surely the player's. Returns the outcome, as `inbox` shows it."""
    meant = [each for each in (*reading.commands, reading.doubt) if each]
    if request.player.stopped and any(isinstance(each, Away) for each in meant):
        return "ignored: an absence of someone who gets no mail"  # It is likely a vacation reply to our receipt.
    if provenance.is_marked_as_forged(work, reading, request) and meant:
        if all(isinstance(each, HARMLESS) for each in meant):
            answers = [apply(work, request, each) for each in meant]
        else:
            quotable = [replace(each, typed=each.typed or reading.first_line) for each in meant]
            answers = [placed(provenance.ask_about_forged(work, request, reading.commands or quotable), request)]
        return respond(work, request, answers, True, reading.gist)
    question = questions.pending(work, request)
    if question and question.kind is Asked.SENDER and reading.commands == (YesNo(True),):
        token, vouched = provenance.vouched_for(work, request, question)
        if token is None:
            return respond(work, request, [placed(refusal("no_token", one_game=True), request)], True, reading.gist)
        request = replace(request_for(work, request.player, token), written=request.written)
        return _apply_and_answer(work, replace(reading, commands=tuple(vouched)), request, held=[])
    held = [each for each in reading.commands if provenance.reaches_a_newer_game(work, request, each)]
    return _apply_and_answer(work, reading, request, held)


def request_for(work: Work, player: Player, token: Token) -> Request:
    """A reply to the token's mail is about its game, unless the player has no seat there."""
    is_seated = token.game_id is not None and work.match(token.game_id).seat_of(player) is not None
    return Request(player, token, None, token.game_id, token.turn) if is_seated else Request(player, token)


def _apply_and_answer(work: Work, reading: Reading, request: Request, held: list[Command]) -> str:
    """The `held` commands are only asked about."""
    reading = replace(reading, commands=tuple(each for each in reading.commands if each not in held))
    question = questions.pending(work, request)
    commands, answers = _without_conflicts(reading)
    commands = _with_doubt_resolved(commands, reading.plays, question, request)
    doubt = reading.doubt
    if reading.commands:
        answers += _note_presence(work, request, commands)
    answers += _apply_all(work, request, commands, _unplayed(reading, request, commands))
    if held:
        answers.append(provenance.ask_about_old(work, request, held))
    if doubt:
        answers += _ask_about(work, request, replace(doubt, typed=doubt.typed or reading.first_line), bool(commands))
    elif not reading.commands and not answers:
        answers.append(refusal("unreadable", typed=reading.first_line))
    # "OK" or "no" beside a command, when nothing was asked, is a figure of speech.
    answers = [answer for answer in answers if answer.refusal != "no_question"] or answers
    played_in = next((answer.where for answer in answers if answer.played), None)
    if reading.chat and isinstance(played_in, int) and not any(isinstance(each, Say) for each in commands):
        answers.append(replace(talk.explain_once(work, request.player, played_in), played=True, where=played_in))
    answers = [placed(answer, request) for answer in answers]
    understood = any(answer.refusal not in _NOT_UNDERSTOOD for answer in answers)
    if (found := places.find(work, request)) and found[1].misread is understood:
        found[1].misread = not understood
    if question and _is_asked_again(question, request, answers, understood):
        answers.append(placed(Answer(question=question), request))
    return respond(work, request, answers, understood, reading.gist)


def respond(
    work: Work, request: Request, answers: Sequence[Answer], understood: bool, gist: str, done: str = ""
) -> str:
    """Have the answers sent, unless the player has had too many. Returns the outcome."""
    player, played = request.player, any(answer.played for answer in answers)
    if request.token is None:
        last = reply_limits.for_a_mail_without_a_token(work, player) if understood or not player.stopped else None
    elif understood:
        last = reply_limits.for_a_command(work, player, played)
    else:  # Someone who has stopped all mail is still asked about what looks like a command.
        is_wanted = not player.stopped or any(answer.refusal == "doubt" for answer in answers)
        last = reply_limits.for_an_unreadable_mail(work, player, gist) if is_wanted else None
    if last is not None:
        work.answers += [(player, answer) for answer in answers]
        work.answers += [(player, replace(last, where=answers[-1].where))] if last.notes else []
    # The host reads the outcome and may be playing: no cards, and no word of standing orders.
    refused = next((answer.refusal for answer in answers if answer.refusal), None)
    if played or not refused:
        outcome = "a move was played" if played else done or "carried out"
    elif refused == "doubt":
        outcome = "asked what was meant"
    else:
        outcome = "refused" if refused.startswith("queue") else f"refused: {refused.replace('_', ' ')}"
    return outcome if last is not None else f"{outcome}; not answered (capped)"


def _without_conflicts(reading: Reading) -> tuple[list[Command], list[Answer]]:
    """The commands in the order in which they are carried out, and a refusal for those that contradict each other."""
    commands = list(reading.commands)
    refusals = [refusal("over_limit", limit=reading.over_limit)] if reading.over_limit else []
    counts = Counter((type(each), each.game) for each in commands if isinstance(each, Play | Next | YesNo))
    for (kind, game), count in counts.items():
        if count > 1:
            clash = [each for each in commands if type(each) is kind and each.game == game]
            typed = [each.typed for each in clash[:4]]
            refusals.append(refusal("yes_and_no") if kind is YesNo else refusal("ambiguous", typed=typed))
            commands = [each for each in commands if each not in clash]
    # A move beside `undo` is meant for the turn that is taken back, not for the present one.
    if any(isinstance(each, Undo) for each in (*commands, reading.doubt)):
        clash = [each for each in commands if isinstance(each, Play | Next) and each.cards]
        refusals += [refusal("undo_comes_first", typed=each.typed) for each in clash]
        commands = [each for each in commands if each not in clash]
    return commands, refusals


def _with_doubt_resolved(
    commands: list[Command], moves: Sequence[Play], question: Question | None, request: Request
) -> list[Command]:
    """A yes to "Play 4 4?" stands for that command. Beside a move in the same game, it is a figure of speech."""
    others = [each for each in commands if each not in (YesNo(True), YesNo(False))]
    this_game = (None, request.game_id, question.about.get("game") if question else None)
    if any(each.game in this_game for each in moves):
        return others
    if question and question.kind is Asked.DOUBT and YesNo(True) in commands:
        meant = doubts.command_of(question.about)
        if meant.game is None and request.game_id is None:  # It was asked outside its game's thread.
            meant = replace(meant, game=question.about["game"])
        question.answer = True
        return others if meant in others else [*others, meant]
    return commands


def _unplayed(reading: Reading, request: Request, commands: Sequence[Command]) -> set[int | None]:
    """The games whose move is not even tried. None is any game: a reading keeps only one of its doubtful moves."""
    clashing = {each.game or request.game_id for each in reading.plays if each not in commands}
    return clashing | {None} if isinstance(reading.doubt, Play) else clashing


def _apply_all(work: Work, request: Request, commands: Sequence[Command], unplayed: set[int | None]) -> list[Answer]:
    """Moves come first, since `next` and `auto` depend on them. `stop` comes last, as it ends the rest."""
    answers, moves = [], dict.fromkeys(unplayed, Move.FAILED)
    for command in sorted(commands, key=lambda each: isinstance(each, Stop) - isinstance(each, Play)):
        game_id = command.game or request.game_id
        answers.append(apply(work, replace(request, move=_move_before(command, game_id, moves)), command))
        if isinstance(command, Play):
            moves[game_id] = Move.PLAYED if answers[-1].played else Move.FAILED
    return answers


def _move_before(command: Command, game_id: int | None, moves: dict[int | None, Move]) -> Move:
    """What became of the move that `command` follows. A move for no game may have been meant for any."""
    concerned = moves if isinstance(command, Auto) and command.everywhere else (game_id, None)
    has_failed = any(moves.get(each) is Move.FAILED for each in concerned)
    return Move.FAILED if has_failed else moves.get(game_id, Move.NONE)


def _ask_about(work: Work, request: Request, doubt: Command, has_commands: bool) -> list[Answer]:
    answer = apply(work, request, doubt, doubts.ask_if_possible)
    return [] if has_commands and answer.refusal == "unreadable" else [answer]


def _is_asked_again(question: Question, request: Request, answers: Sequence[Answer], understood: bool) -> bool:
    """An open question goes along with the next letter in its thread, so that a yes to that one still counts."""
    if question.answer is not None or request.player.stopped or any(answer.question for answer in answers):
        return False
    here = placed(Answer(), request).where
    return any(answer.where == here for answer in answers) and not (
        understood and question.kind in (Asked.DOUBT, Asked.SENDER)
    )


def _note_presence(work: Work, request: Request, commands: Sequence[Command]) -> list[Answer]:
    """A command shows that our mail reaches a person, and that they want it. A move shows that they are back."""
    player, seats = request.player, places.concerned(work, request, commands)
    if player.mail_problem:
        player.mail_problem = None
    for _, seat in seats:
        if seat.unreachable or not seat.replied:
            seat.replied, seat.unreachable = True, False
    leaving = any(isinstance(each, Stop) for each in commands) or all(each == YesNo(False) for each in commands)
    if player.stopped and not leaving and not places.is_late(request, player, "stop"):
        places.claim(request, player, "stop", commands[0])
        player.stopped = False
        presence.rejoin(work, player)
    moving_in = {each.game or request.game_id for each in commands if isinstance(each, Play)}
    return [
        replace(tell("back"), where=match.game.id)
        for match, seat in seats
        if match.game.id in moving_in and presence.take_seat_back(work, match, seat)
    ]
