"""Asking to see something. The letter is filled when the work ends, so that it shows the state after all commands."""

from sqlmodel import col, select

from ketchup_pbem.model.commands import Ask
from ketchup_pbem.model.states import Status
from ketchup_pbem.store.tables import Game, Seat
from ketchup_pbem.usecases.core.actor import Actor, place_if_any
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

_ABOUT_ONE_GAME = ("status", "history")


def ask(work: Work, actor: Actor, command: Ask) -> Answer:
    if command.topic == "ratings" and not work.config.service.ratings:
        raise Refused("no_ratings")
    if command.topic == "review":
        return _review(work, actor, work.match(_game_to_review(work, actor, command)))
    if command.topic == "tally" and not ((found := place_if_any(work, actor)) and found[0].game.dealt):
        return Answer(topics=frozenset({"stats"}))  # Before the deal it would tell who is behind an address.
    if command.topic == "players" and not actor.player.known:
        raise Refused("club_members_only")
    no_game = command.topic in _ABOUT_ONE_GAME and actor.game_id is None
    return Answer(topics=frozenset({command.topic}), where=Where.EACH_GAME if no_game else Where.HERE)


def _review(work: Work, actor: Actor, match: Match) -> Answer:
    """The first to be asked for must wait for the game's luck, which would hold up other players' moves here."""
    if match.game.luck is None and (seat := match.seat_of(actor.player)):
        seat.review_asked_at = work.now
        return Answer(comes_later=True)
    return Answer(topics=frozenset({"review"}), where=match.game.id)


def _game_to_review(work: Work, actor: Actor, command: Ask) -> int:
    """The game that was named or answered, or else the last that the player finished."""
    finished = select(Game.id).join(Seat).where(Seat.player_id == actor.player.id, Game.status == Status.FINISHED)
    if actor.game_id and (actor.seen_at or command.game):
        finished = finished.where(Game.id == actor.game_id)
    game_id = work.session.exec(finished.order_by(col(Game.ended_at).desc(), col(Game.id).desc()).limit(1)).first()
    if game_id is None:
        raise Refused("review_not_over")
    return game_id
