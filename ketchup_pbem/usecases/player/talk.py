"""Table talk, and words for the host."""

from dataclasses import replace
from datetime import timedelta

from ketchup_pbem import leaks
from ketchup_pbem.model import card_words
from ketchup_pbem.model.commands import Play, Say, Share, TellHost, as_data
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.text import for_others
from ketchup_pbem.usecases.core import caps, questions
from ketchup_pbem.usecases.core.actor import Actor, Move, claim, place, saw_undone_position, turn_seen
from ketchup_pbem.usecases.core.answers import Answer, Refused, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

LONGEST = 2000  # Characters
LINES_AN_HOUR = 30
LIVE_LINES_AN_HOUR = 300  # At the web table
LINES_A_DAY_AFTERWARDS = 10  # After the end, each line costs everyone a mail.
FOR_THE_HOST_A_DAY = 3
OPEN_AFTERWARDS = timedelta(weeks=1)


def say(work: Work, actor: Actor, command: Say) -> Answer:
    """Pass words to the table: with the next mail while the game runs, and at once in the week after it."""
    match, _ = place(work, actor, command)
    _pass_on(work, actor, command)
    if actor.move is Move.PLAYED or work.has_just_ended(match):
        return Answer()
    return tell("passed_on" if match.game.ended_at else "said")


def set_sharing(work: Work, actor: Actor, command: Share) -> Answer:
    _, seat = place(work, actor, command)
    claim(actor, seat, "share", command)
    for question in () if seat.shares else questions.all_open(work, player_id=actor.player.id, topic="play"):
        # What was written in private stays so, though its move is still to be played.
        asked = questions.commands_of(question)
        question.commands = [as_data(replace(each, chat="") if isinstance(each, Play) else each) for each in asked]
    seat.shares = command.on
    return tell("sharing" if command.on else "not_sharing")


def share(work: Work, actor: Actor, match: Match, seat: Seat, chat: str) -> Answer:
    """Pass on what was written beside a move that has been played, or offer to do so in future, once in a game."""
    if not chat or len(match.people()) < 2 or seat.shares is False:
        return Answer()
    if seat.shares is None:
        seat.shares = False
        return tell("not_shared", choices=(("share on", Note("wish", {"name": "share on"})),))
    try:
        _pass_on(work, actor, Say(chat), beside_a_move=True)
    except Refused as refused:  # The move stands.
        return Answer(refused.answer.notes)
    return Answer()


def _pass_on(work: Work, actor: Actor, command: Say, beside_a_move: bool = False) -> None:
    match, seat = place(work, actor, command)
    text, ended = checked(work, actor, command).text, None if work.has_just_ended(match) else match.game.ended_at
    live = work.config.web if actor.at_table and (not ended or work.now < ended + caps.HOUR) else None
    limit, window = _allowance(bool(live), bool(ended))
    if not caps.allow(work, caps.key(f"talk {match.game.id} {seat.number} {limit}"), limit, window):
        raise Refused("said_enough")
    work.record(match, Happened.TALK, seat, text=text, beside_a_move=beside_a_move)
    if ended:
        work.tell_table(match, but=seat)
    if ended and live:  # One mail tells all of it, once the talk has died down.
        for each in match.seats:
            each.at_table_until = work.now + live.mail_after


def _allowance(is_live: bool, is_over: bool) -> tuple[int, timedelta]:
    if is_live:
        return LIVE_LINES_AN_HOUR, caps.HOUR
    return (LINES_A_DAY_AFTERWARDS, caps.DAY) if is_over else (LINES_AN_HOUR, caps.HOUR)


def checked(work: Work, actor: Actor, command: Say) -> Say:
    """With the very words that the table would read. They go whole, or are refused."""
    match, seat = place(work, actor, command)
    ended = match.game.ended_at
    if not match.game.dealt:
        raise Refused("game_over" if ended else "not_started", typed=command.typed)
    if is_closed(work, match):
        raise Refused("talk_closed")
    seen = 0 if saw_undone_position(match, actor) else turn_seen(match, actor, command) or 0
    hands = [position.hands[seat.number] for position in (match.position, match.position_after(seen))]
    if len(command.text) > LONGEST:
        raise Refused("talk_too_long", limit=LONGEST)
    if not (text := in_paragraphs(command.text)):
        raise Refused("nothing_said")
    if leaks.quotes_our_mail(text, hands):
        raise Refused("talk_quotes_us")
    return replace(command, text=text)


def is_closed(work: Work, match: Match) -> bool:
    return match.game.ended_at is not None and work.now > match.game.ended_at + OPEN_AFTERWARDS


def in_paragraphs(text: str) -> str:
    return "\n".join(filter(None, (for_others(line, LONGEST) for line in text.split("\n"))))


def tell_host(work: Work, actor: Actor, command: TellHost) -> Answer:
    player, text = actor.player, checked_for_host(work, actor, command).text
    if not caps.allow(work, caps.key("words for the host", player.address), FOR_THE_HOST_A_DAY, caps.DAY):
        raise Refused("host_told_enough")
    work.tell_host(f"{player.name} <{player.address}> asks for you: “{text}”", quoting=player)
    return tell("host_told")


def checked_for_host(work: Work, actor: Actor, command: TellHost) -> TellHost:
    """The host often plays too, and so reads no card value."""
    if not (text := card_words.masked(leaks.without_our_mail(command.text))):
        raise Refused("nothing_for_host")
    return replace(command, text=text)
