"""From the invitations to the deal, or to a game that is called off."""

from datetime import datetime, timedelta

from sqlmodel import col, select

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Delivery, Kind, Status
from ketchup_pbem.store.tables import Letter, Player, Seat
from ketchup_pbem.text import parted_address
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.decisions import decision
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import dealing, status

OPEN_FOR = timedelta(days=3)
_FOR_THE_HOST = {
    Happened.DECLINED: "declined the invitation",
    Happened.SILENT: "did not answer the invitation",
    Happened.UNDELIVERED: "could not be sent the invitation",
}


def send(work: Work, match: Match) -> None:
    """Invite everyone but those at the address of the player who asked for the game. With nobody left, deal it."""
    match.game.lapses_at, asker = work.now + OPEN_FOR, match.players.get(match.game.asker_id or 0)
    for seat, player in match.people():
        if asker and player.address == asker.address:
            seat.invited_as = None
        else:
            seat.accepted = None
            work.owe(match, seat)
    _deal_or_call_off(work, match)


@decision("accept")
def accept(work: Work, match: Match, seat: Seat) -> None:
    if match.game.status is not Status.INVITING:
        return
    if seat.accepted is False:
        work.record(match, Happened.RELENTED, seat)
    if player := match.player(seat):
        if (name := match.greeting(seat)) != player.name:
            player.name = player.given_name = name
        player.known = True
        _remove_second_seats(work, match, player)
    seat.accepted, seat.invited_as = True, None
    _deal_or_call_off(work, match)


def _remove_second_seats(work: Work, match: Match, player: Player) -> None:
    """Remove the empty seats that were kept for the player's addresses, since they were named more than once."""
    for seat in [seat for seat in match.seats if seat.invited_as and not seat.player_id]:
        if player in people.writing_from(work, people.usable_address(parted_address(seat.invited_as or "")[1]) or ""):
            match.seats.remove(seat)
            work.session.delete(seat)
    for number, seat in enumerate(match.seats):
        seat.number = number


@decision("decline")
def decline(work: Work, match: Match, seat: Seat) -> None:
    if match.game.status is Status.INVITING:
        leave(work, match, seat)


def leave(work: Work, match: Match, seat: Seat) -> None:
    """If it was this player who asked for the game, nobody plays."""
    if seat.player_id == match.game.asker_id:
        seat.accepted = False
        status.cancel(work, match, by_host=False)
    elif seat.accepted is not False:
        _go_on_without(work, match, [seat], Happened.DECLINED)


@decision("deal early")
def start(work: Work, match: Match) -> None:
    """Deal the game to those who have said yes."""
    if match.game.status is Status.INVITING:
        for seat in match.seats:
            if seat.accepted is None and (player := match.player(seat)):
                work.notify(player, Note("dealt_without_you", {"game": match.game.id}))
            seat.accepted = bool(seat.accepted)
        _deal_or_call_off(work, match)


@decision("undelivered")
def give_up_on(work: Work, match: Match, seat: Seat) -> None:
    """The invitation cannot be delivered."""
    if seat.accepted is None and match.game.status is Status.INVITING:
        _go_on_without(work, match, [seat], Happened.UNDELIVERED)


@decision("lapse")
def lapse(work: Work, match: Match) -> None:
    if match.game.status is Status.INVITING:
        _go_on_without(work, match, [seat for seat in match.seats if seat.accepted is None], Happened.SILENT)


def expiry(work: Work, match: Match) -> datetime:
    """Everyone has the whole time from when their first invitation left. One that still waits counts as leaving now."""
    letters = work.session.exec(
        select(Letter.player_id, Letter.left_at)
        .where(Letter.game_id == match.game.id, Letter.kind == Kind.INVITATION)
        .where((col(Letter.state) == Delivery.WAITING) | col(Letter.left_at).is_not(None))
        .order_by(col(Letter.id).desc())
    )
    first = dict(letters.all())  # A player's later copies, which they can ask for, are overwritten.
    return max(((left or work.now) + OPEN_FOR for left in first.values()), default=work.now)


def _go_on_without(work: Work, match: Match, seats: list[Seat], why: Happened) -> None:
    """Whoever asked for the game is told: a player, or else the host."""
    names = [match.names()[seat.number] for seat in seats]
    asker = next((seat for seat, player in match.people() if player.id == match.game.asker_id), None)
    for seat in seats:
        seat.accepted = False
        work.record(match, why, seat, **({"called": match.name_for(None, seat)} if seat.invited_as else {}))
        if asker:
            work.owe(match, asker, Note(why.value, {"name": match.name_for(asker, seat)}))
    if match.game.is_rematch and seats:
        _offer_it_to_the_rest(work, match, [Note(why.value, {"name": name}) for name in names], asker)
    else:
        _deal_or_call_off(work, match)
    if names and match.game.asker_id is None:
        work.tell_host(f"game {match.game.id}: {', '.join(names)} {_FOR_THE_HOST[why]}; it is {match.game.status}")


def _offer_it_to_the_rest(work: Work, match: Match, why: list[Note], asker: Seat | None) -> None:
    """Whoever agreed to a rematch of four has not agreed to a duel."""
    status.cancel(work, match, by_host=False)
    rest = [seat for seat in match.seats if seat.accepted is not False]
    offer = Section(Note("rematch_of_the_rest"), choices=[("rematch", Note("wish", {"name": "rematch"}))])
    for seat in rest:
        work.owe(match, seat, *(why if seat is not asker else ()), sections=(offer,) if len(rest) > 1 else ())


def _deal_or_call_off(work: Work, match: Match) -> None:
    remaining = [seat for seat in match.seats if seat.accepted is not False]
    if len(remaining) < 2 or not any(seat.player_id for seat in remaining):
        status.cancel(work, match, by_host=False)
    elif all(seat.accepted for seat in remaining):
        dealing.deal(work, match, draw_seats=not match.game.is_rematch)
