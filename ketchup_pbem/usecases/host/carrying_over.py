"""A restore rewinds games, not people. All that people have decided since the backup is taken into it."""

from collections import defaultdict

from sqlmodel import col, delete, func, select, update

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING, UNSENT, Stage, Status
from ketchup_pbem.store import memos
from ketchup_pbem.store.club import Entry, Tournament, Watcher
from ketchup_pbem.store.tables import Alias, Event, Game, Letter, Memo, Player, Seat
from ketchup_pbem.usecases.club import entries, season
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations, presence
from ketchup_pbem.usecases.host import forgetting
from ketchup_pbem.usecases.host.games import give_seat

_REWOUND = {"id", "identity", "mu", "sigma", "rated_games"}  # A rating follows the games.
Same = dict[int, Player]  # By a player's id in the present database, their row in the restored one


def is_the_same_service(present: Work, restored: Work) -> bool:
    """A new installation is not: it knows nothing of what people decided in the one that was lost."""
    return present.token_key == restored.token_key or not _threads(present).keys().isdisjoint(_threads(restored))


def carry_over(present: Work, restored: Work) -> None:
    """`present` is the database being replaced, and is only read."""
    everyone = present.session.exec(select(Player).order_by(col(Player.id))).all()
    same = {player.id: _carry_player(present, restored, player) for player in everyone}
    _carry_entries(present, restored, same)
    _tell_of_lost_tournaments(present, restored, same)
    kept = _threads(restored)
    lost = []
    for thread, game_id in _threads(present).items():
        if thread in kept:
            _carry_seats(present, restored, game_id, same)
        else:
            lost.append(game_id)
    _tell_of_lost_games(present, restored, lost, same)


def reserve_numbers(present: Work, restored: Work) -> None:
    """Mail about the games that are lost is still in people's inboxes, so no new game may get one of their numbers."""
    earlier = present.session.get(Memo, memos.LAST_GAME)
    highest = present.session.exec(select(func.max(Game.id))).one() or 0
    number = max(highest, earlier.details["number"] if earlier else 0)
    memos.remember(restored.session, memos.LAST_GAME, restored.now, number=number)


def _threads(work: Work) -> dict[str, int]:
    """Each game's number, by its thread. That is random, so it tells the same game from one with the same number."""
    return dict(work.session.exec(select(Game.thread, Game.id)).all())


def _carry_player(present: Work, restored: Work, now: Player) -> Player:
    session = restored.session
    player = people.same_as(restored, now) or Player(identity=now.identity, address="", name=now.name)
    session.add(player)
    session.flush()
    if not now.address:
        if player.address:
            forgetting.forget(restored, player)
        return player
    had_mail = player.gets_mail
    if not now.gets_mail:
        presence.withdraw(restored, player)
    player.sqlmodel_update(now.model_dump(exclude=_REWOUND))
    if now.gets_mail and not had_mail:
        presence.rejoin(restored, player)
    unsent = update(Letter).where(col(Letter.player_id) == player.id, col(Letter.state).in_(UNSENT))
    session.exec(unsent.values(address=now.address))
    session.exec(delete(Alias).where(col(Alias.player_id) == player.id))
    aliases = present.session.exec(select(Alias.address).where(Alias.player_id == now.id))
    session.add_all(Alias(address=address, player_id=player.id) for address in aliases)
    return player


def _carry_entries(present: Work, restored: Work, same: Same) -> None:
    for tournament in season.in_stage(restored, *season.LIVE):
        if season.named(present, tournament.name) is None:
            continue
        staying = select(Entry.player_id).join(Tournament).where(Tournament.key == tournament.key, ~col(Entry.dropped))
        wanted = {same[each].id: same[each] for each in present.session.exec(staying)}
        entered = season.load(restored, tournament.id, lock=True)
        for player in entered.players.values():
            if player.id not in wanted:
                entries.drop(restored, tournament.id, player)
        for player in wanted.values():
            if player.id not in entered.entries and tournament.stage is Stage.OPEN:
                entries.enter(restored, entered, player)


def _carry_seats(present: Work, restored: Work, game_id: int, same: Same) -> None:
    """A no to an invitation stands, the host's substitutes keep their seats, and spectators who have left stay away."""
    status = restored.session.get_one(Game, game_id).status
    if status is Status.INVITING:
        no = select(Event.player_id).where(Event.game_id == game_id, Event.kind == Happened.DECLINED)
        seated = {seat.player_id for seat in present.peek(game_id).seats if seat.accepted}
        match = restored.match(game_id)
        for decliner in [same[each] for each in present.session.exec(no) if each and each not in seated]:
            if match.game.status is Status.INVITING and (place := match.seat_of(decliner)):
                invitations.decline(restored, match, place)
    if status not in RUNNING:
        return
    match = restored.match(game_id)
    for seat, now in zip(match.seats, present.peek(game_id).seats, strict=False):
        player = same[now.player_id] if now.player_id else None
        if len(now.former_players) > len(seat.former_players) and not seat.resigned:
            give_seat(restored, match, seat, player, now.bot)
    for watcher in present.session.exec(select(Watcher).where(Watcher.game_id == game_id, ~col(Watcher.active))):
        left = update(Watcher).filter_by(game_id=game_id, player_id=same[watcher.player_id].id)
        restored.session.exec(left.values(active=False))


def _tell_of_lost_tournaments(present: Work, restored: Work, same: Same) -> None:
    for tournament in season.in_stage(present, *season.LIVE):
        if season.named(restored, tournament.name) is None:
            for player in season.load(present, tournament.id).active():
                restored.notify(same[player.id], Note("club_lost", {"name": tournament.name}))


def _tell_of_lost_games(present: Work, restored: Work, lost: list[int], same: Same) -> None:
    seated = select(Seat.player_id, Game.id).join(Game).where(col(Game.id).in_(lost), Game.status != Status.CANCELLED)
    games = defaultdict(list)
    for player_id, game_id in present.session.exec(
        seated.where(col(Seat.accepted).is_not(False)).order_by(col(Game.id))
    ):
        if player_id:
            games[player_id].append(game_id)
    for player_id, numbers in games.items():
        restored.notify(same[player_id], Note("games_lost", {"games": tuple(numbers)}))
