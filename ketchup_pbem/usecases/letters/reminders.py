"""The letter that reminds a player of the games that wait for them."""

from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Kind, Status
from ketchup_pbem.model.turn_clock import Duty
from ketchup_pbem.outgoing import Draft, Renderer
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.usecases.core import clocks, history
from ketchup_pbem.usecases.core.board import board
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, posting
from ketchup_pbem.usecases.letters.posting import Post, issue_token


def remind(work: Work, renderer: Renderer, match: Match, seat: Seat, player: Player) -> str:
    """Write one letter for this game and any others in which the player is nearly due. Returns a line for the log."""
    matches = [
        other
        for other, place in work.seats_of(player, (Status.PLAYING,))
        if other is match or (other.expects(place) and _is_nearly_due(work, other.game))
    ]
    token = issue_token(work, player, match if len(matches) == 1 else None)
    for each in matches:
        clocks.reminded(work, each.game, token)
    is_last = any((due := clocks.next_due(work, each.game)) and due[0] is Duty.PLAY for each in matches)
    notes = [Note("last_warning", {"several": len(matches) > 1})] if is_last else []
    draft = Draft(Kind.REMINDER.value, player.name, notes, token=token)
    if len(matches) == 1:
        draft.board = board(match, seat, clocks.deadline(work, match.game))
        draft.news = history.news(work, match, history.events(work, match, seat.news_from), seat, player)
        seat.told = match.game.events
    else:
        drafting.add_games(work, draft, player, matches)
    posting.send(work, renderer, Post(player, draft, match if draft.board else None))
    games = ", ".join(str(each.game.id) for each in matches)
    return f"game {games}: {'a last warning' if is_last else 'a reminder'} goes to {player.name}"


def _is_nearly_due(work: Work, game: Game) -> bool:
    """A reminder that is over half way goes along, or a busy player would get them one by one."""
    if game.clock is None or (due := clocks.next_due(work, game)) is None:
        return False
    duty, moment = due
    if duty is Duty.REMIND:
        return moment - work.now <= work.now - clocks.sent_at(work, game.clock).turn_mail
    return duty is Duty.WARN and moment <= work.now < (clocks.deadline(work, game) or moment)
