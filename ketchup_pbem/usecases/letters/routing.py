"""Adding up what is owed, so that a player gets one letter for each game."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from ketchup_pbem.model.states import Outcome
from ketchup_pbem.store.club import Watcher
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core.answers import Answer, Where, tell
from ketchup_pbem.usecases.core.tellings import Telling, Why
from ketchup_pbem.usecases.core.work import Work

GAMES_AT_ONCE = 10


class Owed(NamedTuple):
    """All that one reader is owed about one game."""

    whys: frozenset[Why] = frozenset()
    unasked: Answer = Answer()  # The words that come with the position
    answer: Answer | None = None

    @property
    def words(self) -> Answer:
        return self.answer + self.unasked if self.answer else self.unasked

    def plus(self, telling: Telling) -> "Owed":
        whys = self.whys | {telling.why}
        if telling.why is Why.ANSWER:
            return Owed(whys, self.unasked, self.answer + telling.says if self.answer else telling.says)
        return Owed(whys, self.unasked + telling.says if telling.why is Why.POSITION else self.unasked, self.answer)


class Routes:
    def __init__(self, work: Work) -> None:
        self._by_game: dict[int | None, list[Telling]] = defaultdict(list)
        for telling in list(work.owed):
            if telling.why is Why.ANSWER and telling.reader:
                for game, answer in _destinations(work, telling.reader, telling.says):
                    self._by_game[game].append(replace(telling, says=answer))
            elif telling.why is not Why.NOTICE:
                self._by_game[telling.game].append(telling)

    def owed(self, reader: Player, game: int | None) -> Owed:
        owed = Owed()
        for telling in self._by_game[game]:
            if telling.reader is None or telling.reader.id == reader.id:
                owed = owed.plus(telling)
        return owed

    def answered_alone(self) -> list[Player]:
        """Those who get an answer that is about no game."""
        return list({each.reader.id: each.reader for each in self._by_game[None] if each.reader}.values())


def _destinations(work: Work, player: Player, answer: Answer) -> list[tuple[int | None, Answer]]:
    if answer.comes_later:
        return []
    if player.stopped:  # No game writes to them.
        return [(None, answer)]
    if isinstance(answer.where, int):
        is_at_the_table = work.match(answer.where).seat_of(player) or _is_watching(work, player, answer.where)
        return [(answer.where if is_at_the_table else None, answer)]
    if answer.where not in (Where.EACH_GAME, Where.EACH_TURN):
        return [(None, answer)]
    places = work.seats_of(player)
    waiting = [match.game.id for match, seat in places if match.is_to_move(seat)]
    others = [match.game.id for match, seat in places if not match.is_to_move(seat)]
    games = waiting if waiting and answer.where is Where.EACH_TURN else waiting + others
    if not games:
        return [(None, answer + Answer(topics=frozenset({"games"})))]
    # Each is that game's usual mail, with the answer's notes on top.
    answer = replace(answer, outcome=Outcome.DONE, topics=answer.topics | {"status"})
    if len(games) > GAMES_AT_ONCE:
        answer += tell("some_games_sent", sent=GAMES_AT_ONCE, total=len(games), example=games[GAMES_AT_ONCE])
    return [(game_id, answer) for game_id in games[:GAMES_AT_ONCE]]


def _is_watching(work: Work, player: Player, game: int) -> bool:
    watcher = work.session.get(Watcher, (game, player.id))
    return watcher is not None and watcher.active
