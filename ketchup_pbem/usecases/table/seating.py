"""Who a visitor is, from their link and their browser.

A link alone shows the hand that was mailed with it. It is fresh until its player next chooses a move, and a fresh link
can make a browser known as that player. A known browser is that player at all their links.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import col, delete, select

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import RUNNING, Status
from ketchup_pbem.signing import Claim
from ketchup_pbem.store.club import Watcher
from ketchup_pbem.store.tables import Browser, Player, Question, Seat
from ketchup_pbem.usecases.core import links, questions
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

KNOWN_FOR = timedelta(weeks=2)  # From the last thing that the browser did


@dataclass(frozen=True, repr=False)
class Caller:
    claim: Claim
    browser: str | None = None  # The digest of its cookie
    wanted: int | None = None  # On a shared tablet: the id of the player who has it in hand
    wanted_at: int | None = None  # If given, they have it only for this version of the game.


@dataclass(repr=False)
class Visit:
    caller: Caller
    player: Player
    run: list[Match]  # The link's game, and its rematches
    is_known: bool
    sharers: Sequence[Player] = ()  # The others at this table whom the browser is known as

    @property
    def games(self) -> list[Match]:
        return [each for each in self.run if each is self.run[0] or each.seat_of(self.player)]

    @property
    def match(self) -> Match:
        """The game that is shown."""
        return [each for each in self.games if each.game.dealt][-1]

    @property
    def latest(self) -> Match:
        """That game, or a rematch which has not been dealt."""
        return self.games[-1]

    @property
    def seat(self) -> Seat | None:
        return self.match.seat_of(self.player)

    @property
    def is_fresh(self) -> bool:
        return self._names_the_seat and self.match.game.status in RUNNING

    @property
    def sees_hand(self) -> bool:
        if self.seat is None:
            return False
        return self.is_known or (self._names_the_seat and self.seat.hand_changes == self.caller.claim.hand_changes)

    @property
    def _names_the_seat(self) -> bool:
        seat = self.seat
        return seat is not None and self.match is self.run[0] and seat.mailed_key == self.caller.claim.seat_key


def follow(work: Work, caller: Caller, lock: bool = False) -> Visit | None:
    """None if the link leads nowhere."""
    if (owner := links.holder(work, caller.claim, lock)) is None:
        return None
    try:
        first = work.match(caller.claim.game) if lock else work.peek(caller.claim.game)
    except HostError:  # A restore has lost the game.
        return None
    if not first.game.dealt or not (first.seat_of(owner) or _may_look_on(work, first, owner)):
        return None
    run, known = work.run_of_rematches(first, lock), _known_as(work, caller.browser)
    visit = Visit(caller, owner, run, owner.id in known)
    company = [player for _, player in visit.match.people() if player.id in known]
    if owner not in company or len(company) == 1:
        return visit
    shared = (Visit(caller, one, run, True, [other for other in company if other is not one]) for one in company)
    return min(shared, key=lambda each: _place_in_line(work, each))


def open_questions(work: Work, visit: Visit) -> list[Question]:
    """A request to undo, and the table's own. A question that was asked by mail is answered in that mail."""
    topics = ("allow_undo", questions.AT_THE_TABLE) if visit.is_known else ("allow_undo",) if visit.is_fresh else ()
    waiting = questions.all_open(work, player_id=visit.player.id, game_id=visit.match.game.id)
    return [question for question in waiting if question.topic in topics]


def is_invited(visit: Visit) -> bool:
    seat = visit.latest.seat_of(visit.player)
    return visit.latest.game.status is Status.INVITING and seat is not None and seat.accepted is None


def remember(work: Work, browser: str, player: Player) -> None:
    work.session.exec(delete(Browser).filter_by(player_id=player.id).where(col(Browser.known_until) <= work.now))
    work.session.merge(Browser(digest=browser, player_id=player.id, known_until=work.now + KNOWN_FOR))


def forget(work: Work, browser: str) -> None:
    work.session.exec(delete(Browser).filter_by(digest=browser))


def _known_as(work: Work, browser: str | None) -> set[int]:
    query = select(Browser.player_id).where(Browser.digest == browser, Browser.known_until > work.now)
    return set(work.session.exec(query)) if browser else set()


def _place_in_line(work: Work, visit: Visit) -> tuple[bool, bool, bool, int]:
    """A shared tablet is for whoever has taken it, or else has a question to answer, or else moves next."""
    match, seat = visit.match, visit.seat
    assert seat
    turns_to_wait = (seat.number - (match.position.to_move or 0)) % len(match.seats)
    is_asked = is_invited(visit) or bool(open_questions(work, visit))
    is_out = seat.number not in match.position.winners if match.game.ended_at else seat.resigned
    has_it = visit.player.id == visit.caller.wanted and visit.caller.wanted_at in (None, match.game.version)
    return not has_it, not is_asked, is_out, turns_to_wait


def _may_look_on(work: Work, match: Match, player: Player) -> bool:
    """A spectator may, and so may someone whose seat was given to another."""
    watcher = work.session.get(Watcher, (match.game.id, player.id))
    is_welcome = all(each.spectators for _, each in match.people())
    return bool(watcher and watcher.active and is_welcome) or match.has_seated(player)
