"""A page of the web table, made from the same board and lines as a letter."""

from typing import Any

from sqlalchemy import Row
from sqlmodel import col, select

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Access, Kind, Status
from ketchup_pbem.outgoing import Draft
from ketchup_pbem.outgoing.table_page import TablePage
from ketchup_pbem.signing import Claim
from ketchup_pbem.store.tables import Game
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core import clocks, history, links, people
from ketchup_pbem.usecases.core.board import board
from ketchup_pbem.usecases.core.links import Visit
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import undo
from ketchup_pbem.usecases.letters import drafting, insights, spectators

_LINES, _LINES_OF_TALK = 60, 8  # In a quick game, one move can set off dozens.


def pulses(work: Work, games: list[int]) -> dict[int, str]:
    """A game's pulse changes whenever its page does, and holds nothing that is not public."""
    query = select(Game.id, Game.events, Game.status, Game.rematch_id).where(col(Game.id).in_(games))
    return {row.id: _pulse_of(row) for row in work.session.connection().execute(query)}


def draw(work: Work, visit: Visit) -> TablePage:
    match, player = visit.match, visit.player
    seat = visit.seat if visit.access is not Access.PUBLIC else None
    mail = Draft(Kind.RESULT if match.game.ended_at else Kind.STATUS, player.name, game=match.game.id)
    mail.language, mail.zone = people.language_of(work, player), player.zone
    mail.board = board(match, seat, clocks.deadline_for(work, match, seat) if seat else None)
    lines = history.numbered(work, match, history.events(work, match), player if seat else None)
    lines = [line for line in lines if seat or line.kind in spectators.SHOWN]
    mail.news = [line for line in lines if line.kind != Happened.TALK][-_LINES:]
    games = [match.game] if visit.latest is match else [match.game, visit.latest.game]
    page = TablePage(
        mail,
        visit.access,
        match.game.version,
        latest_game=games[-1].id,
        # From the rows that the page is made of, so that no change can fall between the two.
        pulses={links.url(work, "pulse", Claim(game.id)) or "": _pulse_of(game) for game in games},
        has_seat=visit.seat is not None,
        talk=tuple(line for line in lines if line.kind == Happened.TALK)[-_LINES_OF_TALK:],
    )
    if seat and match.game.status is Status.FINISHED:
        mail.tally = records.tally(work, match)
    if visit.access is Access.TABLE:
        if match.game.status is Status.PLAYING:
            insights.add(work, mail, player, frozenset({"hint"}))
        _add_what_is_open(work, visit, page)
    return page


def _pulse_of(game: Game | Row[Any]) -> str:
    return f"{game.events} {game.status} {game.rematch_id}"


def _add_what_is_open(work: Work, visit: Visit, page: TablePage) -> None:
    match, latest = visit.match, visit.latest
    if latest.game.status is Status.INVITING and (seat := latest.seat_of(visit.player)):
        if seat.accepted is None:
            page.question = drafting.invitation(latest, seat)
        else:
            page.waiting = Note("waiting_for", {"names": latest.company(seat, only_invited=True)})
    elif latest is not match:
        page.mail.notes.append(Note("rematch_called_off"))
    elif asked := links.open_questions(work, visit):
        worded = Draft(Kind.CONFIRMATION, visit.player.name, board=page.mail.board)
        drafting.add_question(worded, visit.player, asked[-1])
        page.question, page.question_id = worded.question, asked[-1].id
    elif match.game.undo_asker is not None:
        (page.waiting,) = undo.waiting(work, match).notes
