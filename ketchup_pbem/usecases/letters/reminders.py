"""The letter that reminds a player of the games that wait for them."""

from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Kind, Status
from ketchup_pbem.outgoing import Draft
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import clock
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, showing
from ketchup_pbem.usecases.letters.posting import issue_token, post


def remind(work: Work, match: Match, seat: Seat, player: Player) -> str:
    """Write one letter for this game and any others in which the player is nearly due. Returns a line for the log."""
    matches = [
        other
        for other, place in work.seats_of(player, (Status.PLAYING,))
        if other is match or _nearly_due(work, other, place)
    ]
    token = issue_token(work, player, match if len(matches) == 1 else None)
    last = False
    for game in (each.game for each in matches):
        game.warned = game.reminder_letter is not None
        game.reminder_letter = game.reminder_letter or token
        times = clock.schedule(work, game)
        game.wake_at = times.next_for(game)
        last = last or game.warned or bool(times.deadline and not times.warning)
    notes = [Note("last_warning", {"several": len(matches) > 1})] if last else []
    draft = Draft(Kind.REMINDER.value, player.name, notes, token=token)
    if len(matches) == 1:
        draft.board = showing.board(work, match, seat, player)
        draft.news = showing.news(work, match, showing.events(work, match, seat.news_from), seat, player)
        seat.told = match.game.events
        post(work, player, draft, match)
    else:
        drafting.add_games(work, draft, player, matches)
        post(work, player, draft)
    games = ", ".join(str(each.game.id) for each in matches)
    return f"game {games}: {'a last warning' if last else 'a reminder'} goes to {player.name}"


def _nearly_due(work: Work, match: Match, seat: Seat) -> bool:
    """A reminder that is over half way goes along, or a busy player would get them one by one."""
    game = match.game
    if match.awaited is not seat or not game.turn_letter:
        return False
    times = clock.schedule(work, game)
    if not game.reminder_letter:
        return work.now - times.start >= (times.reminder - times.start) / 2
    return not game.warned and bool(times.warning and times.deadline and times.warning <= work.now < times.deadline)
