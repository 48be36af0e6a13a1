"""Following other people's games: `watch`, `unwatch` and `spectators off`."""

from dataclasses import replace

from sqlmodel import col, select

from ketchup_pbem.model.commands import Spectators, Watch
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.club import Watcher
from ketchup_pbem.store.tables import Game, Player
from ketchup_pbem.usecases.core.actor import Actor, claim
from ketchup_pbem.usecases.core.answers import Answer, Refused, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import guests

WATCHED_AT_ONCE = 5


def watch(work: Work, actor: Actor, command: Watch) -> Answer:
    """Follow a running game, unless someone at its table has said no. `unwatch` alone ends all watching."""
    player = actor.player
    mine = select(Watcher).join(Game).where(Watcher.player_id == player.id, col(Game.status).in_(RUNNING))
    watching = {watcher.game_id: watcher for watcher in work.session.exec(mine)}
    if not command.on:
        for watcher in watching.values():
            watcher.active = watcher.active and command.game not in (None, watcher.game_id)
        return tell("watch_off", game=command.game)
    if not player.known:
        raise Refused("club_members_only")
    if player.stopped:
        raise Refused("not_while_stopped")
    if command.whose:
        command = replace(command, game=_game_of(work, player, command.whose))
    if command.game is None:
        raise Refused("watch_which")
    match = work.find_match(command.game)
    if match is None or match.game.status not in RUNNING:
        raise Refused("watch_not_running", game=command.game)
    if match.seat_of(player):
        raise Refused("watch_own", game=command.game)
    if not all(one.spectators for _, one in match.people()):
        raise Refused("watch_unwanted", game=command.game)
    if sum(watcher.active for game, watcher in watching.items() if game != command.game) >= WATCHED_AT_ONCE:
        raise Refused("watch_enough", most=WATCHED_AT_ONCE)
    if command.game not in watching:
        work.record(match, Happened.WATCHING, spectator=player.id, name=player.name)
    work.session.merge(Watcher(game_id=match.game.id, player_id=player.id, active=True, told=0))
    match.game.watched = True
    return tell("watch_on", where=match.game.id)


def _game_of(work: Work, asker: Player, name: str) -> int:
    """The newest running game of the player with this name, without the asker in it."""
    own = work.games_of(asker, RUNNING)
    games = [each for each in work.games_of(guests.named(work, asker, name), RUNNING) if each not in own]
    if not games:
        raise Refused("watch_no_game", name=name)
    return games[-1]


def set_spectators(work: Work, actor: Actor, command: Spectators) -> Answer:
    """Allow or forbid spectators at all of the player's tables. Those who are watching are told when the work ends."""
    claim(actor, actor.player, "spectators", command)
    work.seats_of(actor.player, RUNNING)
    actor.player.spectators = command.allowed
    return tell("spectators_set", allowed=command.allowed)
