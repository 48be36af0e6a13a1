"""`seek`: waiting for others who want a game."""

from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.model.commands import Seek
from ketchup_pbem.model.notes import Note
from ketchup_pbem.store.club import Seeker
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.usecases.club import seeking
from ketchup_pbem.usecases.core.actor import Actor, claim
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import new_games


def seek(work: Work, actor: Actor, command: Seek) -> Answer:
    """Wait for others who want the same game, or stop waiting. A new wish takes the place of the last."""
    player = actor.player
    claim(actor, player, "seek", command)
    lock_people(work.session)
    seeker = work.session.get(Seeker, player.id)
    if command.off:
        if seeker:
            work.session.delete(seeker)
        return tell("seek_off", where=Where.ALONE)
    new_games.check_may_start(work, player)
    if command.players not in (None, *PLAYERS):
        raise Refused("seek_size")
    if player.away:
        raise Refused("seek_away")
    new_games.spend_invitations(work, player, 1)
    player.known, lapses_at = True, work.now + seeking.OPEN_FOR
    work.session.merge(Seeker(player_id=player.id, size=command.players, lapses_at=lapses_at))
    work.session.flush()
    if match := seeking.seat(work, player):
        return Answer(where=match.game.id)
    missing = command.players - len(seeking.fitting(seeking.waiting(work), command.players)) if command.players else 1
    choices = (("seek off", Note("seek_stop")),)
    return tell("seek_waiting", where=Where.ALONE, choices=choices, count=missing, until=lapses_at)


def checked(work: Work, actor: Actor, command: Seek) -> Seek:
    new_games.check_signup(work, actor.player)
    return command
