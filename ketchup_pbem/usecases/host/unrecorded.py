"""What was decided before release 0.4, which kept no record. It shows in how the present differs from the backup."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from sqlmodel import col, select

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import CURRENT, Stage
from ketchup_pbem.store.tables import Event, Game, Player
from ketchup_pbem.usecases.club import entries, season
from ketchup_pbem.usecases.club.season import Season
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations
from ketchup_pbem.usecases.host import amending, games, tournaments

Same = dict[int, Player]  # By a player's id in the present database, their row in the restored one
Steps = Iterator[Callable[[], object]]


def decide_again(present: Work, restored: Work, same: Same) -> None:
    for step in _steps(present, restored, same):
        with suppress(HostError), restored.undone_if_refused():
            step()


def _steps(present: Work, restored: Work, same: Same) -> Steps:
    """Each is worked out once those before it have been taken. Leaving comes last, since it resigns games."""
    seasons = [
        (season.load(restored, older.id), season.load(present, newer.id))
        for older in season.in_stage(restored, *Stage)
        if (newer := season.named(present, older.name))
    ]
    for then, now in seasons:
        yield from _amendments(restored, then, now, same)
    for thread, game in restored.session.exec(select(Game.thread, Game.id).where(col(Game.status).in_(CURRENT))).all():
        if present.session.exec(select(Game.id).filter_by(id=game, thread=thread)).first():
            yield from _at_the_table(present, restored, restored.match(game), same)
    for then, now in seasons:
        staying = {same[each].id: same[each] for each in now.entries if now.is_in(each)}
        yield partial(entries.sign_up, restored, then.tournament, *staying.values())
        entered = season.load(restored, then.tournament.id)
        if leavers := [one for each, one in entered.players.items() if entered.is_in(each) and each not in staying]:
            yield partial(entries.drop, restored, then.tournament, *leavers)


def _amendments(restored: Work, then: Season, now: Season, same: Same) -> Steps:
    for before, after in zip(then.fixtures, now.fixtures, strict=False):
        players = [same[each] for each in after.players]
        leavers = [then.players[each] for each in before.players if all(one.id != each for one in players)]
        latecomers = [one for one in players if one.id not in then.entries]
        for leaver, latecomer in zip(leavers, latecomers, strict=False):
            yield partial(amending.substitute, restored, then.tournament, leaver, latecomer)
        if before.game_id and after.done and not after.result:
            yield partial(amending.strike_out, restored, then.tournament, restored.match(before.game_id))
    if now.tournament.stage is Stage.CANCELLED:
        yield partial(tournaments.cancel, restored, then.tournament)


def _at_the_table(present: Work, restored: Work, then: Match, same: Same) -> Steps:
    now = present.peek(then.game.id)
    since = select(Event).where(Event.game_id == then.game.id, Event.number > then.game.events)
    for event in present.session.exec(since.order_by(col(Event.number))):
        seat = then.seat_of(same[event.player_id]) if event.player_id else None
        if event.kind == Happened.DECLINED and seat:
            yield partial(invitations.decline, restored, then, seat)
        elif event.kind == Happened.RELENTED and seat:
            yield partial(invitations.accept, restored, then, seat)
        elif event.kind == Happened.CANCELLED and event.details["by_host"]:
            yield partial(games.cancel, restored, then)
    for before, after in zip(then.seats, now.seats, strict=False):
        if len(after.former_players) > len(before.former_players):
            player = same[after.player_id] if after.player_id else None
            yield partial(games.unseat, restored, then, before, player, after.bot)
