"""Which letter carries each answer to a player's mail."""

from dataclasses import replace

from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core.answers import Answer, Where, tell
from ketchup_pbem.usecases.core.work import Work

GAMES_AT_ONCE = 10
Routes = dict[tuple[int, int | None], Answer]  # By player and game. The game is None for a letter of its own.


def route(work: Work) -> Routes:
    """Add up the answers, so that a player gets one letter for each game that their mail was about."""
    routes: Routes = {}
    for player, given in work.answers:
        for game_id, answer in _destinations(work, player, given):
            key = player.id, game_id
            routes[key] = routes[key] + answer if key in routes else answer
    return routes


def _destinations(work: Work, player: Player, answer: Answer) -> list[tuple[int | None, Answer]]:
    if player.stopped:  # No game writes to them.
        return [(None, answer)]
    if isinstance(answer.where, int):
        match = work.match(answer.where)
        return [(answer.where if match.seat_of(player) or player.id in match.owed.spectators else None, answer)]
    if answer.where not in (Where.EACH_GAME, Where.EACH_TURN):
        return [(None, answer)]
    places = work.seats_of(player)
    waiting = [match.game.id for match, seat in places if match.is_to_move(seat)]
    others = [match.game.id for match, seat in places if not match.is_to_move(seat)]
    games = waiting if waiting and answer.where is Where.EACH_TURN else waiting + others
    if not games:
        return [(None, answer + Answer(topics=frozenset({"games"})))]
    # Each is that game's usual mail, with the answer's notes on top.
    answer = replace(answer, refusal=None, topics=answer.topics | {"status"})
    if len(games) > GAMES_AT_ONCE:
        answer += tell("some_games_sent", sent=GAMES_AT_ONCE, total=len(games), example=games[GAMES_AT_ONCE])
    return [(game_id, answer) for game_id in games[:GAMES_AT_ONCE]]
