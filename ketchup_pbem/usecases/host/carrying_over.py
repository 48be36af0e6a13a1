"""A restore rewinds games, not people. They stay as they are, and what they have decided since is decided again.

`present` is always the database that is being replaced, and is only read.
"""

from sqlmodel import col, delete, func, select, update

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import UNSENT, Kind
from ketchup_pbem.store import memos
from ketchup_pbem.store.club import Watcher
from ketchup_pbem.store.tables import Alias, Decision, Game, Letter, Memo, Player
from ketchup_pbem.usecases.club import fixtures
from ketchup_pbem.usecases.core import decisions, people
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence
from ketchup_pbem.usecases.host import forgetting, unrecorded
from ketchup_pbem.usecases.host.unrecorded import Same

_REWOUND = {"id", "mu", "sigma", "rated_games"}  # A rating follows the games.
_OF_NO_POSITION = (Kind.TOURNAMENT, Kind.ANNOUNCEMENT)


def is_the_same_service(present: Work, restored: Work) -> bool:
    """A new installation is not: it knows nothing of what people decided in the one that was lost."""
    return present.token_key == restored.token_key or not threads(present).keys().isdisjoint(threads(restored))


def carry_over(present: Work, restored: Work) -> Same:
    everyone = present.session.exec(select(Player).order_by(col(Player.id))).all()
    backed_up = {player.identity: player for player in restored.session.exec(select(Player))}
    same = {player.id: backed_up.get(player.identity) or _row_for(restored, player) for player in everyone}
    restored.session.flush()
    _decide_again(present, restored, same)
    for player in everyone:
        _carry_player(restored, same[player.id], player)
    restored.session.exec(delete(Alias))
    aliases = present.session.exec(select(Alias))
    restored.session.add_all(Alias(address=alias.address, player_id=same[alias.player_id].id) for alias in aliases)
    for watcher in present.session.exec(select(Watcher).where(~col(Watcher.active))):
        left = update(Watcher).filter_by(game_id=watcher.game_id, player_id=same[watcher.player_id].id)
        restored.session.exec(left.values(active=False))
    return same


def reserve_numbers(present: Work, restored: Work) -> None:
    """Mail about the games that are lost is still in people's inboxes, so no new game may get one of their numbers."""
    earlier = present.session.get(Memo, memos.LAST_GAME)
    highest = present.session.exec(select(func.max(Game.id))).one() or 0
    number = max(highest, earlier.details["number"] if earlier else 0)
    memos.remember(restored.session, memos.LAST_GAME, restored.now, number=number)


def threads(work: Work) -> dict[str, int]:
    """Each game's number, by its thread. That is random, so it tells the same game from one with the same number."""
    return dict(work.session.exec(select(Game.thread, Game.id)).all())


def _row_for(restored: Work, now: Player) -> Player:
    player = people.same_as(restored, now) or Player(address=now.address, name=now.name)
    player.identity = now.identity
    restored.session.add(player)
    return player


def _decide_again(present: Work, restored: Work, same: Same) -> None:
    known = set(restored.session.exec(select(Decision.key)))
    for made in present.session.exec(select(Decision).order_by(col(Decision.id))):
        if made.key in known:
            continue
        if made.name == "unrecorded":
            unrecorded.decide_again(present, restored, same, made.arguments)
        else:
            try:
                with restored.undone_if_refused():
                    decisions.make_again(restored, made)
            except decisions.Lost:
                pass  # Its players are told that it is gone.
            except HostError as error:
                restored.tell_host(f"the restore could not repeat a `{made.name}`: {error}")
        fixtures.take_results(restored)
        # Even one that did not apply is kept, since a later backup may be restored next.
        restored.session.add(Decision(key=made.key, name=made.name, arguments=made.arguments))


def _carry_player(restored: Work, player: Player, now: Player) -> None:
    if not now.address:
        if player.address:
            forgetting.forget(restored, player)
        return
    if (player.stopped, player.blocked) != (now.stopped, now.blocked):  # Since before there was a record
        presence.set_gets_mail(restored, player, now.stopped, now.blocked)
    player.sqlmodel_update(
        {name: value for name, value in now if name not in _REWOUND and value != getattr(player, name)}
    )


def carry_outbox(present: Work, restored: Work, same: Same, ended: list[int]) -> None:
    """What has left since the backup does not leave again, and what still waits is not lost.

    `ended` are the games that have just ended as they did before.
    """
    known = set(restored.session.exec(select(Letter.token).where(col(Letter.state).in_(UNSENT))))
    of_both = col(Letter.token).in_(known)
    is_of_no_game = col(Letter.kind).in_(_OF_NO_POSITION) & col(Letter.game_id).is_(None)
    is_a_result = (col(Letter.kind) == Kind.RESULT) & col(Letter.game_id).in_(ended)
    only_now = col(Letter.state).in_(UNSENT) & (is_of_no_game | is_a_result)
    for letter in present.session.exec(select(Letter).where(of_both | only_now)):
        restored.session.exec(delete(Letter).where(col(Letter.token) == letter.token))
        copy = Letter(**letter.model_dump(exclude={"id"}))
        copy.player_id = same[letter.player_id].id
        restored.session.add(copy)
