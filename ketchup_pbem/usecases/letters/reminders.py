"""The letter that reminds a player of the games that wait for them."""

from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Kind, Priority, Status
from ketchup_pbem.model.turn_clock import Duty
from ketchup_pbem.outgoing import Renderer
from ketchup_pbem.outgoing.compose import Said, Seen, letter
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.usecases.core import clocks, history
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, posting, seats
from ketchup_pbem.usecases.letters.posting import Post


def remind(work: Work, renderer: Renderer, match: Match, seat: Seat, player: Player) -> str:
    """Write one letter for this game and any others in which the player is nearly due. Returns a line for the log."""
    matches = [
        other
        for other, place in work.seats_of(player, (Status.PLAYING,))
        if other is match or (other.expects(place) and _is_nearly_due(work, other.game))
    ]
    is_one = len(matches) == 1
    own = posting.reference(work, player, match if is_one else None)
    wound = [clocks.reminded(work, each.game, each.game.clock, own.value) for each in matches if each.game.clock]
    is_last = any((due := each.next_due) and due[0] is Duty.PLAY for each in wound)
    said = Said((Note("last_warning", {"several": not is_one}),) if is_last else ())
    if is_one:
        seen = seats.seen(work, match, seat, history.events(work, match, seat.news_from), wound[0].deadline)
        post = Post(player, letter(Kind.REMINDER, player.name, said, seen), [own], match, news_of=[(match, seat)])
    else:
        listed, references = drafting.listed(work, player, matches, {each.game.id: each.deadline for each in wound})
        post = Post(player, letter(Kind.REMINDER, player.name, said._replace(games=listed), Seen()), [own, *references])
    posting.send(work, renderer, [post._replace(priority=Priority.TURN, clocks=wound)])
    games = ", ".join(str(each.game.id) for each in matches)
    return f"game {games}: {'a last warning' if is_last else 'a reminder'} goes to {player.name}"


def _is_nearly_due(work: Work, game: Game) -> bool:
    """A reminder that is over half way goes along, or a busy player would get them one by one."""
    wound = clocks.current(work, game)
    if wound is None or (due := wound.next_due) is None:
        return False
    duty, moment = due
    if duty is Duty.REMIND:
        return moment - work.now <= work.now - wound.sent.turn_mail
    return duty is Duty.WARN and moment <= work.now < (wound.deadline or moment)
