"""What was decided before release 0.4, which kept no record.

It is told from the games' events, and from each tournament as the upgrade noted it down.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVarTuple

from sqlmodel import col, select

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import CURRENT, Stage
from ketchup_pbem.store.tables import Event, Game, Player
from ketchup_pbem.usecases.club import entries, season
from ketchup_pbem.usecases.club.season import Season
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations, status
from ketchup_pbem.usecases.host import amending, games, tournaments

Arguments = TypeVarTuple("Arguments")
Same = dict[int, Player]  # By a player's id in the present database, their row in the restored one
_BY_THE_HOST: dict[str, Callable[[Work, Match], None]] = {
    Happened.PAUSED: games.pause,
    Happened.RESUMED: games.resume,
    Happened.CANCELLED: games.cancel,
}


def decide_again(present: Work, restored: Work, same: Same, at_upgrade: list[dict[str, Any]]) -> None:
    """Leaving comes last, since it resigns games."""
    players = {player.identity: player for player in same.values()}
    seasons = [(then, noted) for noted in at_upgrade if (then := season.named(restored, noted["key"]))]
    staying = {then.id: [players[each] for each in noted["staying"] if each in players] for then, noted in seasons}
    current = restored.session.exec(select(Game.thread, Game.id).where(col(Game.status).in_(CURRENT))).all()
    known = set(present.session.exec(select(Game.thread)))
    matches = [restored.match(game) for thread, game in current if thread in known]
    for match in matches:
        _events(present, restored, match, same, staying.get(match.game.tournament_id or 0))
    for then, noted in seasons:
        _amendments(restored, season.load(restored, then.id), noted, players)
    for match in matches:
        for before, after in zip(match.seats, present.peek(match.game.id).seats, strict=False):
            if len(after.former_players) > len(before.former_players):
                _attempt(games.unseat, restored, match, before, same.get(after.player_id or 0), after.bot)
    for then, _ in seasons:
        _attempt(entries.sign_up, restored, then, *staying[then.id])
        entered = season.load(restored, then.id)
        leavers = [one for one in entered.players.values() if entered.is_in(one.id) and one not in staying[then.id]]
        if leavers:
            _attempt(entries.drop, restored, then, *leavers)


def _attempt(use_case: Callable[[Work, *Arguments], object], restored: Work, *arguments: *Arguments) -> None:
    """A decision that no longer applies leaves nothing behind."""
    with suppress(HostError), restored.undone_if_refused():
        use_case(restored, *arguments)


def _events(present: Work, restored: Work, match: Match, same: Same, staying: list[Player] | None) -> None:
    since = select(Event).where(Event.game_id == match.game.id, Event.number > match.game.events)
    for event in present.session.exec(since.order_by(col(Event.number))):
        player = same.get(event.player_id or 0)
        seat = match.seat_of(player) if player else None
        if event.kind == Happened.DECLINED and seat:
            _attempt(invitations.decline, restored, match, seat)
        elif event.kind == Happened.RELENTED and seat:
            _attempt(invitations.accept, restored, match, seat)
        elif event.kind == Happened.RESIGNED and seat and staying is not None and player not in staying:
            _attempt(status.resign, restored, match, seat)  # By leaving the tournament
        elif event.kind in _BY_THE_HOST and event.details.get("by_host", True):
            _attempt(_BY_THE_HOST[event.kind], restored, match)


def _amendments(restored: Work, then: Season, noted: dict[str, Any], players: dict[str, Player]) -> None:
    for place, (before, after) in enumerate(zip(then.fixtures, noted["tables"], strict=False)):
        seated = (restored.session.get_one(Player, each) for each in before.players)
        leavers = [player for player in seated if player.identity not in after["players"]]
        latecomers = [players[each] for each in after["players"] if players[each].id not in then.entries]
        for leaver, latecomer in zip(leavers, latecomers, strict=False):
            _attempt(amending.substitute, restored, then.tournament, leaver, latecomer)
        if after["annulled"]:
            _attempt(amending.strike_out, restored, then.tournament, place)
    if noted["stage"] == Stage.CANCELLED:
        _attempt(tournaments.cancel, restored, then.tournament)
