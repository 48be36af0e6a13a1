"""The daily mail: every game that waits for a player, and the news that was kept for them."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from ketchup_pbem.model.board import Line
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing import Draft, Renderer, Summary
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import caps, clocks, history, people
from ketchup_pbem.usecases.core.board import board
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import daily_schedule
from ketchup_pbem.usecases.letters import drafting, kinds, posting
from ketchup_pbem.usecases.letters.posting import Post, issue_token

_MOST_GAMES = 15  # In one letter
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
    for match, seat in places:
        goes_on = player.gets_mail and match.expects(seat)
        seat.mail_due = people.next_daily(work, player) if goes_on else None
    rest = sorted(items, key=lambda item: (not item.waits, not item.is_new))
    while rest:
        count = _write(work, renderer, player, rest)
        for item in rest[:count]:
            item.seat.told = item.match.game.events
        del rest[:count]
    games = ", ".join(str(item.match.game.id) for item in items)
    return f"game {games}: the daily mail goes to {player.name}" if items else None


def _item(work: Work, match: Match, seat: Seat, player: Player) -> _Item:
    news = history.news(work, match, history.events(work, match, seat.news_from), seat, player)
    waits = match.expects(seat)
    return _Item(match, seat, news, waits, clocks.needs_turn_mail(match, seat))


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


def _write(work: Work, renderer: Renderer, player: Player, items: list[_Item]) -> int:
    """Write one letter about as many of these games as fit, from the first. Returns how many."""
    first, waiting = items[0], sum(item.waits for item in items)
    # With one game to answer, the letter is that game's own, so that a bare move will do.
    is_one = waiting == 1 or len(items) == 1 or _is_bulky(first)
    own, others = ([first], items[1:]) if is_one else ([], items)
    match = first.match if is_one else None
    token = issue_token(work, player, match)
    for item in items:
        if item.is_new:  # If this game has to go in a further letter, that one takes over as its turn mail.
            clocks.run(work, item.match.game, player, token)
            caps.answer_again(work, player)
    kind = kinds.of_daily(is_one, first.waits, first.is_new)
    draft = Draft(str(kind), player.name, token=token, topics={"games"}, daily=True, games_in_full=_MOST_GAMES)
    for item in others[:_MOST_GAMES]:
        if _is_bulky(item) or (own and item.waits):
            break
        draft.games.append(_summary(work, player, item))
    if own:
        draft.unsaid, first.seat.unsaid = first.seat.unsaid, None
        draft.board, draft.news = board(first.match, first.seat, clocks.deadline(work, first.match.game)), first.news
    else:
        draft.headline = Note("daily_headline", {"name": player.name, "waiting": waiting})
        draft.notes = [Note("daily_deadlines")] * any(game.board and game.board.due for game in draft.games)
    posting.send(work, renderer, Post(player, draft, match))
    return max(1, len(own) + len(draft.games))


def _summary(work: Work, player: Player, item: _Item) -> Summary:
    return replace(drafting.summary(work, item.match, player), news=tuple(item.news))


def _is_bulky(item: _Item) -> bool:
    """Whether the game has so much news that it needs a letter of its own."""
    return sum(len(str(line.details).encode()) for line in item.news) > 3000
