"""From a person's commands to the use cases, and on to their one answer."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from ketchup_pbem import engine
from ketchup_pbem.incoming import Reading, commands
from ketchup_pbem.incoming.commands import Ask, Command, New, Next, Play, Stop, YesNo
from ketchup_pbem.store.tables import Player, Token
from ketchup_pbem.usecases import absence, asking, caps, playing, preferences
from ketchup_pbem.usecases.reply import Refused, Reply
from ketchup_pbem.usecases.settling import settle
from ketchup_pbem.usecases.work import Work

USE_CASES: dict[type[Command], Callable[[Work, Reply, Any], None]] = {
    commands.Play: playing.play,
    commands.Next: playing.queue,
    commands.Auto: playing.set_order,
    commands.Say: playing.say,
    commands.Ask: playing.ask,
    commands.Resign: playing.resign,
    commands.Away: absence.away,
    commands.Back: absence.back,
    commands.Stop: absence.stop,
    commands.New: asking.new,
    commands.YesNo: asking.answer,
    commands.Rematch: asking.rematch,
    commands.Mail: preferences.set_mail,
    commands.Name: preferences.set_name,
    commands.Remove: preferences.remove,
}


def carry_out(work: Work, reading: Reading, player: Player, token: Token, received: datetime) -> str:
    """Apply the commands of a mail that has a good token and the right sender."""
    # The sender's clock may be wrong, but they wrote after we did and before the mail came.
    written = max(token.issued_at, min(reading.date or received, received))
    reply = Reply(player, token, written)
    if reading.robot:  # Clients mark their own List-Unsubscribe requests as automatic. We obey, and do not answer.
        _apply(absence.stop, work, reply, Stop())
        return "unsubscribed" if player.stopped else "refused: overtaken"
    if token.game_id and (match := work.match(token.game_id)).seat_of(player):
        reply.match = match
    reply.question = work.open_question(token)
    if reading.commands:
        _note_presence(work, reply, reading)
    for command in _clear_commands(reply, reading):
        _apply(USE_CASES[type(command)], work, reply, command)
    return _answer(work, reply, reading.commands)


def confirm(work: Work, player: Player, request: New) -> str:
    reply = Reply(player)
    _apply(asking.confirm_first, work, reply, request)
    return "no token; " + _answer(work, reply, (request,), "asked to confirm")


def offer_games(work: Work, reading: Reading, player: Player) -> str:
    """Without a token nothing changes. The player gets mail that they can answer, at their own address."""
    reply, games = Reply(player), work.games_of(player)
    asks = [command for command in reading.commands if isinstance(command, Ask)]
    if len(games) == 1:
        reply.match = work.match(games[0])
    reply.topics.add("status" if reply.match else "games")
    for ask in asks:
        _apply(playing.ask, work, reply, ask)
    if len(asks) < len(reading.commands):
        reply.refuse(Refused("no_token", one_game=reply.match is not None))
    return "no token; " + _answer(work, reply, reading.commands, "sent their games")


def _apply(use_case: Callable[[Work, Reply, Any], None], work: Work, reply: Reply, command: Command) -> None:
    try:
        use_case(work, reply, command)
    except Refused as refused:
        reply.refuse(refused)


def _note_presence(work: Work, reply: Reply, reading: Reading) -> None:
    """A command shows that our mail reaches a person, and that they want it."""
    player = reply.player
    player.mail_problem = None
    if reply.match and (seat := reply.match.seat_of(player)):
        seat.replied, seat.unreachable = True, False
    leaving = any(isinstance(command, Stop) or command == YesNo(False) for command in reading.commands)
    if player.stopped and not leaving and not reply.is_late(player, "stop"):
        reply.claim(player, "stop", reading.commands[0])
        player.stopped = False
        absence.rejoin(work, player)


def _clear_commands(reply: Reply, reading: Reading) -> list[Command]:
    """The commands that leave no doubt, the move first. The rest is refused."""
    plays = reading.plays
    others = [command for command in reading.commands if not isinstance(command, Play)]
    if reading.over_limit:
        reply.refuse(Refused("over_limit", limit=reading.over_limit))
    elif plays and reading.move is None:
        reply.tried_move = True
        reply.refuse(Refused("ambiguous", typed=[play.typed for play in plays[:4]]))
        plays = []
    elif not plays and (meant := _meant(reply, reading.near_miss)):
        reply.tried_move, reply.suggestion = True, meant
        reply.refuse(Refused("near_miss", typed=reading.first_line, cards=meant))
    elif not reading.commands:
        reply.refuse(Refused("unreadable", typed=reading.first_line))
    queued = [command for command in others if isinstance(command, Next)]
    if len(queued) > 1:
        reply.refuse(Refused("ambiguous", typed=[command.typed for command in queued[:4]]))
        others = [command for command in others if command not in queued]
    if YesNo(True) in others and YesNo(False) in others:
        reply.refuse(Refused("yes_and_no"))
        others = [command for command in others if not isinstance(command, YesNo)]
    # `stop` comes last, since it ends what the other commands need.
    return [*plays, *sorted(others, key=lambda command: isinstance(command, Stop))]


def _meant(reply: Reply, cards: engine.Cards | None) -> engine.Cards | None:
    """The near miss, if the player could play it now."""
    match = reply.match
    seat = match.seat_of(reply.player) if match else None
    playable = match and seat and match.is_to_move(seat) and cards in engine.legal_moves(match.position)
    return cards if playable else None


def _answer(work: Work, reply: Reply, given: tuple[Command, ...], done: str = "") -> str:
    caps.limit_answer(work, reply, held_command=bool(given))
    settle(work, reply)
    # The host reads this and may be playing: no cards, and no word of standing orders.
    outcome = "a move was played" if reply.played else done or "carried out"
    if reply.refusal and not reply.played:
        outcome = "refused" if reply.refusal.startswith("queue") else f"refused: {reply.refusal.replace('_', ' ')}"
    return outcome if reply.wanted else f"{outcome}; not answered (capped)"
