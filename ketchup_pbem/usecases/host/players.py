"""What a host can do to a player."""

import re

from sqlmodel import col, delete, or_, select, update

from ketchup_pbem.errors import HostError
from ketchup_pbem.outgoing import Note
from ketchup_pbem.store.states import UNSENT, Delivery, Handling
from ketchup_pbem.store.tables import (
    ERASABLE_ARRIVAL,
    ERASABLE_LETTER,
    Alert,
    Alias,
    Arrival,
    Event,
    Letter,
    Player,
    Question,
    Seat,
    Token,
)
from ketchup_pbem.usecases.club import entries
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.events import Happened
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence, takebacks, turns
from ketchup_pbem.usecases.letters.posting import post_notice

FORGOTTEN = "Former player"


def readdress(work: Work, player: Player, address: str) -> None:
    """Move a player to a new address. Whoever has the old mailbox can no longer move for them."""
    there = people.at_address(work, address)
    if any(people.is_called(other, player.name) for other in there):
        raise HostError(f"{address} already has a player called {player.name}")
    places = work.seats_of(player)
    work.session.exec(delete(Token).where(col(Token.player_id) == player.id))
    work.session.exec(delete(Alias).where(col(Alias.address) == address))
    for match, seat in places:
        work.drop_unsent(player, match.game.id)
        seat.unreachable = False
        seat.welcomed = seat.welcomed and seat.replied  # The rules may have gone to a mistyped address.
        takebacks.lapse(work, match)  # The mail that could answer it no longer works.
        match.owe(seat, Note("readdressed"))
        if match.is_to_move(seat):
            turns.restart(match)
    unsent = update(Letter).where(col(Letter.player_id) == player.id, col(Letter.state).in_(UNSENT))
    work.session.exec(unsent.values(address=address, state=Delivery.WAITING, retry_at=None, done_at=None))
    player.address, player.mail_problem, player.idle_answers, player.idle_gists = address, None, 0, []
    if not places:
        post_notice(work, player, Note("readdressed"))


def block(work: Work, player: Player) -> None:
    presence.withdraw(work, player)
    player.blocked = True


def unblock(work: Work, player: Player) -> None:
    was_blocked, player.blocked = player.blocked, False
    if was_blocked and player.gets_mail:
        presence.rejoin(work, player)


def forget(work: Work, player: Player) -> None:
    """Erase the address, the name, the talk and the stored mail. The moves stay, so the others' games are whole."""
    session = work.session
    player.name, player.given_name = FORGOTTEN, None  # First, since withdrawing writes to the others about them.
    presence.withdraw(work, player)
    entries.forget(work, player)
    addresses = [player.address, *session.exec(select(Alias.address).where(Alias.player_id == player.id))]
    games = (
        select(Seat.game_id)
        .where(Seat.player_id == player.id)
        .union(
            select(Token.game_id).where(Token.player_id == player.id),
            select(Event.game_id).where(Event.player_id == player.id),
        )
    )
    shared = len(people.at_address(work, player.address)) > 1
    theirs = col(Arrival.player_id) == player.id
    if not shared:
        theirs = or_(theirs, col(Arrival.sender).in_(addresses))
    session.exec(
        update(Arrival).where(theirs).values(raw=None, sender="", envelope={}, token=None, state=Handling.HANDLED)
    )
    session.exec(update(Letter).where(col(Letter.player_id) == player.id).values(raw=None, address="", error=None))
    # Mail to and from the others names them too. Only what is still owed or unread must stay.
    done = col(Letter.state).not_in(UNSENT)
    lists = col(Letter.game_id).is_(None) & col(Letter.player_id).in_(people.played_with(player))
    session.exec(update(Letter).where(col(Letter.game_id).in_(games) | lists, done).values(raw=None))
    session.exec(
        update(Arrival).where(col(Arrival.game_id).in_(games), col(Arrival.state) == Handling.HANDLED).values(raw=None)
    )
    session.exec(update(Seat).where(col(Seat.game_id).in_(games)).values(subject=None))
    talk = update(Event).where(col(Event.player_id) == player.id, col(Event.kind) == Happened.TALK)
    session.exec(talk.values(details={"text": "…"}))
    for table in (Token, Question, Alias):
        session.exec(delete(table).where(col(table.player_id) == player.id))
    if not shared:
        _forget_mentions(work, addresses)
    player.address, player.mail_problem, player.order, player.stamps = "", None, None, {}
    player.language = player.zone = player.mail = player.daily_at = player.quiet_from = player.quiet_until = None
    session.exec(update(Seat).where(col(Seat.player_id) == player.id).values(daily_due=None))
    player.known, player.away_since, player.away_until, player.away_bot = False, None, None, False


def _forget_mentions(work: Work, addresses: list[str]) -> None:
    """Someone else's `new` line, our question about it or an alert may hold the address."""
    # Whole addresses only: joann@x and ann@x.org are other people than ann@x.
    mention = re.compile(rf"(?<![\w.+-])({'|'.join(map(re.escape, addresses))})(?![\w-]|\.\w)", re.IGNORECASE)
    for question in work.session.exec(select(Question)).all():
        if mention.search(str(question.about)):
            question.about, question.expires_at = {}, work.now
    for alert in work.session.exec(select(Alert)).all():
        if mention.search(alert.text):
            work.session.delete(alert)
    for table, erasable in ((Arrival, ERASABLE_ARRIVAL), (Letter, ERASABLE_LETTER)):
        kept = select(table.id, table.raw).where(erasable)
        rows = work.session.exec(kept.execution_options(yield_per=100))
        for id_ in [id_ for id_, raw in rows if raw and mention.search(raw.decode("latin-1"))]:
            work.session.exec(update(table).where(col(table.id) == id_).values(raw=None))
