"""Links to the web table, and what ends them. `table/seating.py` says what each lets a browser do.

A link is signed, and names a game, a player's key, their seat's key and how often its hand had changed. No key comes
twice, so a link never revives. The player's own key changes with their address, which ends every link.
"""

from datetime import datetime

from sqlmodel import col, delete, func, select, update

from ketchup_pbem import signing
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.signing import Claim, Purpose
from ketchup_pbem.store.tables import Browser, Player, Seat, new_key
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work


def url(work: Work, purpose: Purpose, claim: Claim) -> str | None:
    """None if the host has no web table."""
    web = work.config.web
    return f"{web.url}/{purpose}/{signing.sign(work.token_key, purpose, claim)}" if web else None


def for_mail(work: Work, match: Match, player: Player) -> str | None:
    """The link in a mail about a running game. Someone who has no seat gets the public view."""
    if not (work.config.web and match.game.status in RUNNING and player.gets_mail):
        return None
    held = (seat.mailed_key, seat.hand_changes) if (seat := match.seat_of(player)) else ("", 0)
    return url(work, "table", Claim(match.game.id, player.link_key, *held))


def to_stop(work: Work, player: Player) -> str | None:
    """For one-click unsubscribing. A provider posts to it from outside the home network, and RFC 8058 wants https."""
    web = work.config.web
    return url(work, "stop", Claim(player_key=player.link_key)) if web and web.is_safe_on_the_way else None


def holder(work: Work, claim: Claim, lock: bool) -> Player | None:
    query = select(Player).where(Player.link_key == claim.player_key, col(Player.address) != "")
    return work.session.exec(query.with_for_update(key_share=True) if lock else query).first()


def is_still_to_come(work: Work, moment: datetime | None) -> bool:
    """For a wait for someone at the table. One that is longer than any can be was set by a system clock gone wrong."""
    web = work.config.web
    return bool(web and moment and work.now < moment <= work.now + web.mail_after)


def count_browsers(work: Work, player: Player) -> int:
    known = Browser.player_id == player.id, Browser.known_until > work.now
    return work.session.exec(select(func.count()).where(*known)).one()


def end_all(work: Work, player: Player | None = None) -> None:
    """Forget this player's browsers, or everyone's, and leave their links only the public table."""
    whose = {"player_id": player.id} if player else {}
    work.session.exec(update(Seat).filter_by(**whose).values(mailed_key=new_key(), at_table_until=None))
    work.session.exec(delete(Browser).filter_by(**whose))
