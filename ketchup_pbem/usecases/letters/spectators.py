"""Letters to those who watch a game. They show what lies open on the table, and none of the players' talk."""

from collections.abc import Iterator

from sqlmodel import col, select

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Kind, Priority
from ketchup_pbem.outgoing.compose import Seen, letter
from ketchup_pbem.store.club import Watcher
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import history, links
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.showing import board
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, posting
from ketchup_pbem.usecases.letters.posting import Post
from ketchup_pbem.usecases.letters.routing import Routes

SHOWN = (
    Happened.MOVE,
    Happened.UNDONE,
    Happened.RESIGNED,
    Happened.REPLACED,
    Happened.PAUSED,
    Happened.RESUMED,
    Happened.CANCELLED,
)
_LINES_AT_FIRST = 8


def posts(work: Work, match: Match, routes: Routes) -> Iterator[Post]:
    """Someone who gets all mail hears of every move, someone with a daily mail of the end, and others once a round."""
    query = select(Watcher, Player).join(Player).where(Watcher.game_id == match.game.id, col(Watcher.active))
    watchers = work.session.exec(query).all()
    welcome = all(player.spectators for _, player in match.people())
    for watcher, player in watchers:
        if match.seat_of(player):  # The host has given them a seat.
            watcher.active = False
        elif not welcome:
            watcher.active = False
            work.notify(player, Note("watch_unwanted", {"game": match.game.id}))
        elif (owed := routes.owed(player, match.game.id)).whys:
            yield from _to_watcher(work, match, watcher, player, owed.answer)
    match.game.watched = any(watcher.active for watcher, _ in watchers)


def _to_watcher(work: Work, match: Match, watcher: Watcher, player: Player, answer: Answer | None) -> Iterator[Post]:
    game = match.game
    happened = [event for event in history.events(work, match, watcher.told + 1) if event.kind in SHOWN]
    is_due = drafting.wants_all_mail(work, match, player) or len(happened) >= len(match.seats)
    if not (answer or game.ended_at or (is_due and not player.daily_at)):
        return
    said, references = drafting.said(work, player, answer or Answer(), match)
    news = history.lines(work, match, happened[-_LINES_AT_FIRST:] if answer else happened, None)
    seen = Seen(board(work, match, None), tuple(news), links.for_mail(work, match, player))
    yield Post(
        player,
        letter(Kind.WATCH, player.name, said, seen),
        [posting.reference(work, player, match), *references],
        match,
        Priority.ANSWER if answer else Priority.NEWS,
        is_answer=answer is not None,
        is_routine=not answer and not game.ended_at,
        news_of=[(match, watcher)],
    )
