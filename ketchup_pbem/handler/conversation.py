"""A mail with a good token from the right person: act on what is certain, ask about what is not, and answer once."""

from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem.handler import provenance, reply_limits
from ketchup_pbem.incoming import Reading, language_of, wishes
from ketchup_pbem.model.commands import Away, YesNo, wish_of
from ketchup_pbem.model.states import Outcome
from ketchup_pbem.usecases.core import questions
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.answers import Answer, not_understood
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import guessing
from ketchup_pbem.usecases.player.acting import act, placed

_SETTINGS = ("away", "stop", "mail", "name", "language", "timezone", "quiet")
_SURE_OF_THE_LANGUAGE = 0.9
_WORDS_OF_A_WISH = 3  # Fewer tell no language, and beside a command they are a greeting.


def carry_out(work: Work, reading: Reading, actor: Actor) -> tuple[Outcome, str]:
    """Returns what came of the mail, and that in the words of `inbox`."""
    if actor.player.stopped and any(isinstance(each, Away) for each in (*reading.commands, reading.doubt)):
        # It is likely a vacation reply to our receipt.
        return Outcome.REFUSED, "ignored: an absence of someone who gets no mail"
    if reading.agrees and not (reading.commands or reading.doubt) and _is_easily_undone(work, actor):
        reading = replace(reading, commands=(YesNo(True, typed=reading.first_line),))
    if is_suspect := provenance.is_marked_as_forged(work, reading, actor):
        answers = provenance.ask_about_forged(work, actor, reading)
    else:
        old = [each for each in reading.commands if provenance.reaches_a_newer_game(work, actor, each)]
        answers = act(work, actor, [each for each in reading.commands if each not in old], reading.doubt)
        answers += [provenance.ask_about_old(work, actor, old)] if old else []
    if reading.over_limit:
        answers.append(placed(not_understood("over_limit", limit=reading.over_limit), actor))
    if is_guessed := not answers:
        answer, reading = _by_guessing(work, reading, actor, is_suspect)
        is_telling = len(reading.words.split()) >= _WORDS_OF_A_WISH
        written_in = language_of(reading.words, _SURE_OF_THE_LANGUAGE) if is_telling else None
        answers.append(guessing.in_language(work, actor, answer, written_in))
    elif not is_suspect:
        answers += _further_wish(work, reading, actor, answers)
    understood = not is_guessed and not all(answer.is_unclear for answer in answers)
    words = respond(work, actor, answers + _asked_again(work, actor, answers, understood), understood, reading.gist)
    if any(answer.question and answer.question.topic == "host" for answer in answers):
        return Outcome.FOR_THE_HOST, f"has words for the host; {words}"
    if not understood and not any(guess.sure and guess.name != "move" for guess in reading.guesses):
        return Outcome.NOT_UNDERSTOOD, f"not understood; {words}"
    return sum(answers, Answer()).outcome, words


def _is_easily_undone(work: Work, actor: Actor) -> bool:
    """Whether our mail asked something for which a yes in loose words will do."""
    question = questions.still_open(work, actor.question_id)
    return actor.sees_invitation or bool(question and not questions.needs_plain_yes(question) and not question.vouches)


def _by_guessing(work: Work, reading: Reading, actor: Actor, is_suspect: bool) -> tuple[Answer, Reading]:
    """The answer, and the reading with its guesses as the situation makes them.

    Where our mail asked something that matters, an unclear reply is likely about that, and it is asked again.
    """
    guesses, wished = wishes.of(reading, guessing.situation(work, actor))
    reading, question = replace(reading, guesses=(*wished, *guesses)), questions.still_open(work, actor.question_id)
    was_asked = actor.sees_invitation or (question and questions.needs_plain_yes(question))
    if actor.player.stopped and not any(each.name in ("back", "host") and each.sure for each in wished):
        return placed(not_understood("unreadable", typed=reading.first_line), actor), reading
    if wished and not (was_asked and reading.agrees):
        return guessing.follow(work, actor, wished, is_suspect), reading
    return guessing.offer(work, actor, () if was_asked else guesses, reading.words, is_suspect), reading


def _further_wish(work: Work, reading: Reading, actor: Actor, answers: Sequence[Answer]) -> list[Answer]:
    """As in "No thanks, and please send me no more mail". Words beside a move or beside talk are for people."""
    has_chat = any(each.facts.plays_cards or each.facts.passes_words for each in reading.commands)
    is_open = any(answer.question or not answer.is_done for answer in answers)
    if has_chat or is_open or actor.player.stopped or len(reading.rest.split()) < _WORDS_OF_A_WISH:
        return []
    wish = wishes.beside_commands(reading, guessing.situation(work, actor))
    is_a_setting = wish and wish.name in _SETTINGS and wish.name not in map(wish_of, reading.commands)
    if not wish or not is_a_setting or wish.lacks_a_detail:
        return []
    asked = guessing.follow(work, actor, [wish], vouches=False)
    return [replace(asked, outcome=Outcome.DONE, where=answers[-1].where)] if asked.question else []


def respond(work: Work, actor: Actor, answers: Sequence[Answer], understood: bool, gist: str, done: str = "") -> str:
    """Have the answers sent, unless the player has had too many. Returns the outcome."""
    player, played = actor.player, any(answer.played for answer in answers)
    # Someone who has stopped all mail is still asked about what looks like a command.
    if player.stopped and not understood and not any(answer.outcome is Outcome.ASKED for answer in answers):
        last = None
    elif actor.seen_at is None:
        last = reply_limits.for_a_mail_without_a_token(work, player)
    elif understood:
        last = reply_limits.for_a_command(work, player, played)
    else:
        last = reply_limits.for_an_unreadable_mail(work, player, gist)
    if last is not None:
        for answer in answers:
            work.answer(player, answer)
        if last.notes:
            work.answer(player, replace(last, where=answers[-1].where))
    # The host reads the outcome and may be playing: no cards, and no word of standing orders.
    refused = next((answer for answer in answers if not answer.is_done), None)
    if played or not refused:
        outcome = "a move was played" if played else done or "carried out"
    elif refused.outcome is Outcome.ASKED or not refused.notes:
        outcome = "asked what was meant"
    else:
        code = refused.notes[0].code
        outcome = "refused" if code.startswith("queue") else f"refused: {code.replace('_', ' ')}"
    return outcome if last is not None else f"{outcome}; not answered (capped)"


def _asked_again(work: Work, actor: Actor, answers: Sequence[Answer], understood: bool) -> list[Answer]:
    """A letter carries one question. If the answers ask none, it is a request to undo that still waits for the reader.

    Any other stays in the mail that asked it, unless it matters and we could not make out the reply to that mail.
    """
    here = [answer for answer in answers if answer.where == placed(Answer(), actor).where]
    if not here or actor.player.stopped or any(answer.question or answer.played for answer in here):
        return []
    waiting = list(questions.all_open(work, player_id=actor.player.id, game_id=actor.game_id, topic="allow_undo"))
    if not understood and (own := questions.still_open(work, actor.question_id)) and not _is_easily_undone(work, actor):
        waiting.append(own)
    return [Answer(question=question, where=here[0].where) for question in waiting[-1:]]
