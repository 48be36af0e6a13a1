"""The daily mail: every game that waits for a player, and the news that was kept for them."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate

from ketchup_pbem.model.board import Line
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Priority
from ketchup_pbem.outgoing import Renderer
from ketchup_pbem.outgoing.compose import Said, Seen, letter
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import clocks, history, people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import daily_schedule
from ketchup_pbem.usecases.letters import drafting, kinds, posting, seats
from ketchup_pbem.usecases.letters.posting import Post

_MOST_GAMES, _MOST_NEWS = 12, 3000  # In one letter. The news is counted in bytes.
_TOO_CLOSE = timedelta(hours=1)  # To a deadline, for a mail that asks for the move


@dataclass(repr=False)
class _Item:
    """One game in the mail."""

    match: Match
    seat: Seat
    news: list[Line]
    waits: bool
    is_new: bool  # Its clock starts with this mail.


def send(work: Work, renderer: Renderer, player: Player) -> str | None:
    """Write the player's daily mail, if it is due and has anything to tell. Returns a line for the log."""
    places = daily_schedule.put_off(work, player)
    due = [seat for _, seat in places if seat.mail_due and seat.mail_due <= work.now]
    if not due:  # Another process was here first.
        return None
    items = [
        _item(work, match, seat, player)
        for match, seat in places
        if player.gets_mail and (match.expects(seat) or seat.told < match.game.events)
    ]
    if later := _better_moment(work, player, items):
        for seat in due:
            seat.mail_due = later
        return None
    for _, seat in places:
        seat.mail_due = None
    rest = sorted(items, key=lambda item: (not item.waits, not item.is_new))
    while rest:
        count = _how_many_fit(rest)
        posting.send(work, renderer, [_post(work, player, rest[:count], sum(item.waits for item in rest))])
        del rest[:count]
    games = ", ".join(str(item.match.game.id) for item in items)
    return f"game {games}: the daily mail goes to {player.name}" if items else None


def _item(work: Work, match: Match, seat: Seat, player: Player) -> _Item:
    news = history.news(work, match, history.events(work, match, seat.news_from), seat, player)
    return _Item(match, seat, news, match.expects(seat), clocks.needs_turn_mail(match, seat))


def _better_moment(work: Work, player: Player, items: list[_Item]) -> datetime | None:
    """When to write instead of now: once a deadline that is at hand has been judged, or after the quiet hours."""
    games = [item.match.game for item in items if item.waits and not item.is_new]
    deadlines = [deadline for game in games if (deadline := clocks.deadline(work, game))]
    is_new = any(item.is_new for item in items)
    if close := [deadline for deadline in deadlines if abs(deadline - work.now) < _TOO_CLOSE]:
        return max(min(close), work.now + timedelta(minutes=1))
    morning = people.quiet_hours_of(work, player).put_off(work.now)
    # Quiet hours hold back reminders only, so a mail that brings a new turn goes now.
    return morning if morning > work.now and not is_new else None


def _how_many_fit(items: list[_Item]) -> int:
    """In one letter, from the first. One with much news gets a letter of its own."""
    bulk = accumulate(sum(len(str(line.details).encode()) for line in item.news) for item in items[:_MOST_GAMES])
    return max(1, sum(each <= _MOST_NEWS for each in bulk))


def _post(work: Work, player: Player, items: list[_Item], waiting: int) -> Post:
    """With one game to answer, the letter is that game's own, so that a bare move will do."""
    first, is_one = items[0], waiting == 1 or len(items) == 1
    own = posting.reference(work, player, first.match if is_one else None)
    wound = [clocks.started(work, item.match.game, player, own.value) for item in items if item.is_new]
    due, others = {each.game.id: each.deadline for each in wound}, items[1:] if is_one else items
    listed, references = drafting.listed(work, player, [item.match for item in others], due)
    news = {item.match.game.id: tuple(item.news) for item in others}
    said, seen = Said(games=tuple(each._replace(news=news[each.game]) for each in listed)), Seen()
    if is_one:
        deadline = due.get(first.match.game.id) or clocks.deadline(work, first.match.game)
        happened = history.events(work, first.match, first.seat.news_from)
        seen = seats.seen(work, first.match, first.seat, happened, deadline)
    else:
        notes = (Note("after_deadline"),) if any(each.board and each.board.due for each in listed) else ()
        said = said._replace(notes=notes, headline=Note("daily_headline", {"name": player.name, "waiting": waiting}))
    draft = letter(kinds.of_daily(is_one, first.waits, first.is_new), player.name, said, seen, is_daily=True)
    priority = Priority.TURN if first.waits or not is_one else Priority.NEWS
    places = [(item.match, item.seat) for item in items]
    match = first.match if is_one else None
    return Post(
        player, draft, [own, *references], match, priority, clocks=wound, starts_turn=bool(wound), news_of=places
    )
