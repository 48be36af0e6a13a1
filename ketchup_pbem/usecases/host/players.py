"""What a host can do to a player."""

from sqlmodel import col, delete, update

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import UNSENT, Delivery
from ketchup_pbem.store.tables import Alias, Letter, Player, Token, new_key
from ketchup_pbem.usecases.core import clocks, links, people
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence, undo


def readdress(work: Work, player: Player, address: str) -> None:
    """Move a player to a new address. Whoever has the old mailbox can no longer act for them."""
    there = people.at_address(work, address)
    if any(people.is_called(other, player.name) for other in there):
        raise HostError(f"{address} already has a player called {player.name}")
    places = work.seats_of(player)
    work.session.exec(delete(Token).where(col(Token.player_id) == player.id))
    links.end_all(work, player)
    work.session.exec(delete(Alias).where(col(Alias.address) == address))
    for match, seat in places:
        work.drop_unsent(player, match.game.id)
        seat.unreachable = False
        seat.welcomed = seat.welcomed and seat.replied  # The rules may have gone to a mistyped address.
        undo.lapse(work, match)  # The mail that could answer it no longer works.
        work.owe(match, seat, Note("readdressed"))
        if match.is_to_move(seat):
            clocks.reset(match.game)
    unsent = update(Letter).where(col(Letter.player_id) == player.id, col(Letter.state).in_(UNSENT))
    work.session.exec(unsent.values(address=address, state=Delivery.WAITING, retry_at=None, done_at=None))
    player.address, player.mail_problem, player.idle_answers, player.idle_gists = address, None, 0, []
    player.fails_dmarc, player.link_key = False, new_key()
    if not places:
        work.notify(player, Note("readdressed"))


def rename(work: Work, player: Player, written: str) -> None:
    name = people.checked_person(player.address, written).name
    if name is None:
        raise HostError("give a name")
    if any(other is not player and people.is_called(other, name) for other in people.at_address(work, player.address)):
        raise HostError(f"{player.address} already has a player called {name}")
    player.name = player.given_name = name
    for match, _ in work.seats_of(player):
        for seat in match.seats:
            seat.subject = None  # It names the players.


def block(work: Work, player: Player) -> None:
    presence.set_gets_mail(work, player, player.stopped, True)


def unblock(work: Work, player: Player) -> None:
    presence.set_gets_mail(work, player, player.stopped, False)
