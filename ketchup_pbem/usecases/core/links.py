"""Links to the web table: what each may do, and what ends it.

A link is signed, and names a game, a player and a key. It is live while that player's seat has the same key. No key
comes twice, so a spent link never revives. The player's own key changes with their address, which ends every link.
"""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement
from sqlmodel import col, select, update

from ketchup_pbem import signing
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import RUNNING, Access
from ketchup_pbem.signing import Claim, Purpose
from ketchup_pbem.store.club import Watcher
from ketchup_pbem.store.tables import Player, Question, Seat, new_key
from ketchup_pbem.usecases.core import questions
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work


@dataclass(repr=False)
class Visit:
    """Whose link has been opened, and where it leads."""

    player: Player
    match: Match  # The game that is shown: the link's own, or its latest rematch that has been dealt
    latest: Match  # That, or a rematch which has not been dealt
    access: Access

    @property
    def seat(self) -> Seat | None:
        return self.match.seat_of(self.player)


def url(work: Work, purpose: Purpose, claim: Claim) -> str | None:
    """None if the host has no web table."""
    web = work.config.web
    return f"{web.url}/{purpose}/{signing.sign(work.token_key, purpose, claim)}" if web else None


def for_mail(work: Work, match: Match, player: Player) -> str | None:
    """The link in a mail about a running game. Someone who has no seat gets the public view."""
    seat = match.seat_of(player)
    claim = Claim(match.game.id, player.link_key, seat.mailed_key if seat else "")
    return url(work, "table", claim) if match.game.status in RUNNING and player.gets_mail else None


def new_for_table(match: Match, seat: Seat, player: Player) -> Claim:
    seat.table_key = new_key()
    return Claim(match.game.id, player.link_key, seat.table_key)


def is_still_to_come(work: Work, moment: datetime | None) -> bool:
    """For a wait for someone at the table. One that is longer than any can be was set by a system clock gone wrong."""
    web = work.config.web
    return bool(web and moment and work.now < moment <= work.now + web.mail_after)


def spend_mailed(seat: Seat) -> None:
    seat.mailed_key = new_key()


def end_table(seat: Seat) -> None:
    """The player has gone back to mail."""
    seat.table_key = seat.at_table_until = None


def carry_over(old: Match, rematch: Match) -> None:
    """A rematch goes on at the same table."""
    for seat, player in rematch.people():
        if former := old.seat_of(player):
            seat.table_key, former.table_key = former.table_key, None
            seat.at_table_until = former.at_table_until


def end_all(work: Work, *whose: ColumnElement[bool]) -> None:
    work.session.exec(update(Seat).where(*whose).values(mailed_key=new_key(), table_key=None, at_table_until=None))


def holder(work: Work, claim: Claim, lock: bool) -> Player | None:
    query = select(Player).where(Player.link_key == claim.player_key, col(Player.address) != "")
    return work.session.exec(query.with_for_update(key_share=True) if lock else query).first()


def follow(work: Work, claim: Claim, lock: bool = False) -> Visit | None:
    """None if the link leads nowhere."""
    if (player := holder(work, claim, lock)) is None:
        return None
    try:
        first = work.match(claim.game) if lock else work.peek(claim.game)
    except HostError:  # A restore has lost the game.
        return None
    if not first.game.dealt or not (first.seat_of(player) or _may_look_on(work, first, player)):
        return None
    games = [each for each in work.run_of_rematches(first, lock) if each is first or each.seat_of(player)]
    visit = Visit(player, [each for each in games if each.game.dealt][-1], games[-1], Access.PUBLIC)
    if (seat := visit.latest.seat_of(player)) and seat.table_key == claim.seat_key:
        visit.access = Access.TABLE
    elif visit.seat and visit.seat.mailed_key == claim.seat_key:
        visit.access = Access.HAND
    return visit


def open_questions(work: Work, visit: Visit) -> list[Question]:
    """The table's own, and a request to undo. A question that was asked by mail is answered in that mail."""
    waiting = questions.all_open(work, player_id=visit.player.id, game_id=visit.match.game.id)
    return [question for question in waiting if question.topic in (questions.AT_THE_TABLE, "allow_undo")]


def _may_look_on(work: Work, match: Match, player: Player) -> bool:
    """A spectator may, and so may someone whose seat was given to another."""
    watcher = work.session.get(Watcher, (match.game.id, player.id))
    is_welcome = all(each.spectators for _, each in match.people())
    return bool(watcher and watcher.active and is_welcome) or any(player.id in s.former_players for s in match.seats)
