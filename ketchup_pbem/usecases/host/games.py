"""What a host can do to a game."""

from sqlmodel import col, delete

from ketchup_pbem import engine
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import CURRENT, RUNNING, By, Status
from ketchup_pbem.store.tables import Player, Seat, Token
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import clocks, people, questions
from ketchup_pbem.usecases.core.decisions import decision
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import dealing, status, turns, undo
from ketchup_pbem.usecases.host import starting


def find_seat(match: Match, text: str) -> Seat:
    """The seat that the host means by its number, a name, an address or `Name <address>`."""
    found = [
        seat
        for seat, name in zip(match.seats, match.names(), strict=True)
        if text.casefold() in (str(seat.number + 1), name.casefold())
    ]
    if not found:
        found = [seat for seat, player in match.people() if people.by_first_name(text, [player])]
    if not found and "@" in text:
        person = people.parse_person(text)
        found = [
            seat
            for seat, player in match.people()
            if player.address == person.address and (not person.name or people.is_called(player, person.name))
        ]
    if len(found) != 1:
        seats = ", ".join(f"{number} ({name})" for number, name in enumerate(match.names(), 1))
        raise HostError(f"{one_line(text, 80)!r} is not one seat of game {match.game.id}; give one of {seats}")
    return found[0]


def play(work: Work, match: Match, cards: engine.Cards, only_as: str | None) -> None:
    _require(match, Status.PLAYING)
    seat = match.seats[match.position.to_move or 0]
    name = match.names()[seat.number]
    if only_as is not None and find_seat(match, only_as) is not seat:
        raise HostError(f"it is {name}'s turn in game {match.game.id}; nothing was played")
    match.game.host_moved = True
    try:
        turns.make_move(work, match, seat, cards, By.HOST)
    except engine.NotInHand:
        raise HostError(f"{name} cannot play that; nothing was played") from None
    except engine.Refusal:
        raise HostError("a move is one, two or three cards; nothing was played") from None
    work.owe(match, seat)


@decision("pause")
def pause(work: Work, match: Match) -> None:
    if not match.game.deserted:  # A deserted game is paused already, but any player could resume it.
        _require(match, Status.PLAYING)
    status.pause(work, match)


@decision("resume")
def resume(work: Work, match: Match) -> None:
    _require(match, Status.PAUSED)
    if match.game.deserted:
        raise HostError(f"nobody is left playing game {match.game.id}; a player can reply `back`, or use `replace`")
    match.game.waiting_since = work.now
    status.resume(work, match)


@decision("cancel")
def cancel(work: Work, match: Match) -> None:
    _require(match, *CURRENT)
    status.cancel(work, match, by_host=True)


def resend(work: Work, match: Match, only_to: str | None) -> None:
    """Send the position again. The awaited player's clock starts anew, since their mail may have been lost."""
    seats = [seat for seat, _ in match.people()]
    if only_to:
        seat = find_seat(match, only_to)
        if (player := match.player(seat)) is None:
            raise HostError(f"seat {seat.number + 1} is a bot, and gets no mail")
        if seat.resigned and match.game.status in RUNNING:
            raise HostError(f"seat {seat.number + 1} has resigned, and gets only the result")
        starting.available(player)
        seats = [seat]
    for seat in seats:
        if seat.accepted is not False:
            work.owe(match, seat, Note("resent"))
        if match.is_to_move(seat):
            clocks.reset(match.game)


def replace(work: Work, match: Match, old: str, new: str) -> None:
    _require(match, *RUNNING)
    seat, level = find_seat(match, old), people.bot_level(new)
    player = None if level else starting.player_for(work, starting.parse_player(new))
    work.session.flush()
    unseat(work, match, seat, player, level)


@decision("replace")
def unseat(work: Work, match: Match, seat: Seat, player: Player | None, level: str | None) -> None:
    """Give a seat and its hand to a bot of that level, or to a person who has seen no other hand of this game."""
    _require(match, *RUNNING)
    if seat.resigned:
        raise HostError(f"seat {seat.number + 1} has resigned, and a bot plays it out")
    if player and player.id == seat.player_id:
        raise HostError(f"{player.name} has that seat already; `ketchup resend` sends the position again")
    if player:
        check_has_seen_no_other_hand(match, seat, player)
    if leaver := match.player(seat):
        work.notify(leaver, Note("unseated", {"game": match.game.id}))
    give_seat(work, match, seat, player, level)


def check_has_seen_no_other_hand(match: Match, seat: Seat, player: Player) -> None:
    if any(player.id in (other.player_id, *other.former_players) for other in match.seats if other is not seat):
        raise HostError(f"{player.name} has held another seat in game {match.game.id}, and has seen its cards")


def give_seat(work: Work, match: Match, seat: Seat, player: Player | None, level: str | None) -> None:
    """Put a person in the seat, or else a bot of that level."""
    undo.lapse(work, match)
    if leaver := match.player(seat):
        work.session.exec(delete(Token).where(col(Token.game_id) == match.game.id, col(Token.player_id) == leaver.id))
        work.drop_unsent(leaver, match.game.id)
        questions.close(work, player_id=leaver.id, game_id=match.game.id)
    for other in match.seats:
        other.subject = None  # It names whoever had the seat.
    game, former = match.game, [*seat.former_players, leaver.id if leaver else 0]
    new = Seat(game_id=game.id, number=seat.number, bot=level, accepted=True, former_players=former)
    new.told, new.news_from = game.events, game.events + 1
    if player:
        match.players[player.id], new.player_id, new.order = player, player.id, dealing.first_order(game, player)
    work.session.delete(seat)
    work.session.add(new)
    match.seats[seat.number] = new
    work.owe(match, new)
    if match.awaited is new:
        clocks.reset(game)
        game.waiting_since = work.now
    work.announce(match, Happened.REPLACED, new, number=new.number + 1)


def _require(match: Match, *statuses: Status) -> None:
    if match.game.status not in statuses:
        raise HostError(f"game {match.game.id} is {match.game.status}, so nothing was done")
