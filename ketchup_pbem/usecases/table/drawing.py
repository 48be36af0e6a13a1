"""A page of the web table, made from the same board and lines as a letter."""

from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row
from sqlmodel import col, select

from ketchup_pbem.model import card_counting
from ketchup_pbem.model.board import Board, Line
from ketchup_pbem.model.card_counting import Choice
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Access, Kind, Status
from ketchup_pbem.outgoing.blocks import Paragraph
from ketchup_pbem.outgoing.compose import game
from ketchup_pbem.outgoing.compose.letter import of_the_game
from ketchup_pbem.signing import Claim
from ketchup_pbem.store.tables import Game
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core import clocks, history, links, people
from ketchup_pbem.usecases.core.links import Visit
from ketchup_pbem.usecases.core.showing import board
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import undo
from ketchup_pbem.usecases.letters import drafting, insights, spectators

_LINES, _LINES_OF_TALK = 60, 8  # In a quick game, one move can set off dozens.


@dataclass(repr=False)
class Page:
    language: str
    zone: str | None
    board: Board
    headline: Note
    lead: Note | None
    small_print: list[Paragraph]
    effects: list[tuple[Choice, Note | None]]
    news: list[Line]
    talk: list[Line]
    access: Access
    version: int
    latest_game: int  # The board's, or a rematch that has not been dealt
    pulses: dict[str, str]  # What each of these addresses answers for as long as the page is true
    has_seat: bool
    notes: list[Note] = field(default_factory=list)
    tally: tuple[tuple[str, int], ...] = ()
    hint: Section | None = None
    question: Note | None = None
    question_id: int | None = None  # None for an invitation
    waiting: Note | None = None  # For others to answer


def pulses(work: Work, games: list[int]) -> dict[int, str]:
    """A game's pulse changes whenever its page does, and holds nothing that is not public."""
    query = select(Game.id, Game.events, Game.status, Game.rematch_id).where(col(Game.id).in_(games))
    return {row.id: _pulse_of(row) for row in work.session.connection().execute(query)}


def draw(work: Work, visit: Visit) -> Page:
    match, player = visit.match, visit.player
    seat = visit.seat if visit.access is not Access.PUBLIC else None
    seen = board(work, match, seat, clocks.deadline_for(work, match, seat) if seat else None)
    lines = history.numbered(work, match, history.events(work, match), player if seat else None)
    lines = [line for line in lines if seat or line.kind in spectators.SHOWN]
    games = [match.game] if visit.latest is match else [match.game, visit.latest.game]
    page = Page(
        people.language_of(work, player),
        player.zone,
        seen,
        of_the_game(seen, player.name, Kind.RESULT),
        None if seen.watching else game.lead(seen),
        [] if match.game.ended_at else list(game.small_print(seen, in_full=False)),
        [(choice, game.effect(choice)) for choice in card_counting.choices(seen.view)],
        [line for line in lines if line.kind != Happened.TALK][-_LINES:],
        [line for line in lines if line.kind == Happened.TALK][-_LINES_OF_TALK:],
        visit.access,
        match.game.version,
        latest_game=games[-1].id,
        # From the rows that the page is made of, so that no change can fall between the two.
        pulses={links.url(work, "pulse", Claim(each.id)) or "": _pulse_of(each) for each in games},
        has_seat=visit.seat is not None,
    )
    if seat and match.game.status is Status.FINISHED:
        page.tally = records.tally(work, match)
    if seat and visit.access is Access.TABLE:
        page.hint = insights.hint(match, seat)
        _add_what_is_open(work, visit, page)
    return page


def _pulse_of(game: Game | Row[Any]) -> str:
    return f"{game.events} {game.status} {game.rematch_id}"


def _add_what_is_open(work: Work, visit: Visit, page: Page) -> None:
    match, latest = visit.match, visit.latest
    if latest.game.status is Status.INVITING and (seat := latest.seat_of(visit.player)):
        if seat.accepted is None:
            page.question = drafting.invitation(latest, seat)
        else:
            page.waiting = Note("waiting_for", {"names": latest.company(seat, only_invited=True)})
    elif latest is not match:
        page.notes.append(Note("rematch_called_off"))
    elif asked := links.open_questions(work, visit):
        page.question, page.question_id = drafting.asking(work, visit.player, asked[-1]).question, asked[-1].id
    elif match.game.undo_asker is not None:
        (page.waiting,) = undo.waiting(work, match).notes
