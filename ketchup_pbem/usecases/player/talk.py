"""Table talk, and words for the host."""

from dataclasses import replace
from datetime import timedelta

from ketchup_pbem import leaks
from ketchup_pbem.model import card_words
from ketchup_pbem.model.commands import Say, TellHost
from ketchup_pbem.model.events import Happened
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import caps
from ketchup_pbem.usecases.core.actor import Actor, Move, place, saw_undone_position, turn_seen
from ketchup_pbem.usecases.core.answers import Answer, Refused, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

LINES_AN_HOUR = 30
LIVE_LINES_AN_HOUR = 300  # At the web table
LINES_A_DAY_AFTERWARDS = 10  # After the end, each line costs everyone a mail.
FOR_THE_HOST_A_DAY = 3
OPEN_AFTERWARDS = timedelta(weeks=1)


def say(work: Work, actor: Actor, command: Say) -> Answer:
    """Pass one line to the table: with the next mail while the game runs, and at once in the week after it."""
    match, seat = place(work, actor, command)
    ended, text = match.game.ended_at, checked(work, actor, command).text
    afterwards = ended and not work.has_just_ended(match)
    live = work.config.web if actor.at_table and (not ended or work.now < ended + caps.HOUR) else None
    if live:
        limit, window = LIVE_LINES_AN_HOUR, caps.HOUR
    else:
        limit, window = (LINES_A_DAY_AFTERWARDS, caps.DAY) if afterwards else (LINES_AN_HOUR, caps.HOUR)
    if not caps.allow(work, caps.key(f"talk {match.game.id} {seat.number} {limit}"), limit, window):
        raise Refused("said_enough")
    work.record(match, Happened.TALK, seat, text=text)
    if afterwards:
        work.tell_table(match, but=seat)
    if afterwards and live:  # One mail tells all of it, once the talk has died down.
        for each in match.seats:
            each.at_table_until = work.now + live.mail_after
    return (
        Answer()
        if actor.move is Move.PLAYED or work.has_just_ended(match)
        else tell("passed_on" if afterwards else "said")
    )


def checked(work: Work, actor: Actor, command: Say) -> Say:
    """With the very words that the table would read."""
    match, seat = place(work, actor, command)
    ended = match.game.ended_at
    if not match.game.dealt:
        raise Refused("game_over" if ended else "not_started", typed=command.typed)
    if is_closed(work, match):
        raise Refused("talk_closed")
    seen = 0 if saw_undone_position(match, actor) else turn_seen(match, actor, command) or 0
    hands = [position.hands[seat.number] for position in (match.position, match.position_after(seen))]
    if not (text := leaks.without_our_mail(command.text, hands)):
        raise Refused("nothing_said")
    return replace(command, text=text)


def is_closed(work: Work, match: Match) -> bool:
    return match.game.ended_at is not None and work.now > match.game.ended_at + OPEN_AFTERWARDS


def keep_unsaid(work: Work, player: Player, game_id: int, chat: str) -> None:
    """Keep the words beside a move, so that the player's next mail can offer to pass them on."""
    match = work.match(game_id)
    if (seat := match.seat_of(player)) and len(match.people()) > 1:
        seat.unsaid = leaks.without_our_mail(chat) or None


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
