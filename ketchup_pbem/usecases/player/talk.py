"""Table talk."""

from datetime import timedelta

from ketchup_pbem import leaks
from ketchup_pbem.model.commands import Say
from ketchup_pbem.model.events import Happened
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import caps
from ketchup_pbem.usecases.core.actor import Actor, Move, place, saw_undone_position, turn_seen
from ketchup_pbem.usecases.core.answers import Answer, Refused, tell
from ketchup_pbem.usecases.core.work import Work

LINES_AN_HOUR = 30
LINES_A_DAY_AFTERWARDS = 10  # After the end, each line costs everyone a mail.
OPEN_AFTERWARDS = timedelta(weeks=1)


def say(work: Work, actor: Actor, command: Say) -> Answer:
    """Pass one line to the table: with the next mail while the game runs, and at once in the week after it."""
    match, seat = place(work, actor, command)
    ended = match.game.ended_at
    if not match.game.dealt:
        raise Refused("game_over" if ended else "not_started", typed=command.typed)
    if ended and work.now > ended + OPEN_AFTERWARDS:
        raise Refused("talk_closed")
    seen = 0 if saw_undone_position(match, actor) else turn_seen(match, actor, command) or 0
    hands = [position.hands[seat.number] for position in (match.position, match.position_after(seen))]
    text = leaks.without_our_mail(command.text, hands)
    if not text:
        raise Refused("nothing_said")
    afterwards = ended and not match.owed.ended
    limit, window = (LINES_A_DAY_AFTERWARDS, caps.DAY) if afterwards else (LINES_AN_HOUR, caps.HOUR)
    if not caps.allow(work, caps.key(f"talk {match.game.id} {seat.number} {limit}"), limit, window):
        raise Refused("said_enough")
    work.record(match, Happened.TALK, seat, text=text)
    actor.player.knows_say = True
    if afterwards:
        match.notify_all(but=seat)
    return Answer() if actor.move is Move.PLAYED or match.owed.ended else tell("passed_on" if afterwards else "said")


def explain_once(work: Work, player: Player, game_id: int) -> Answer:
    """For a greeting beside a move. The first time that other people could have read it, say how."""
    if player.knows_say or len(work.match(game_id).people()) < 2:
        return Answer()
    player.knows_say = True
    return tell("say_would_send")
