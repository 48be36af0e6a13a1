"""A game's events, and each as a reader may see it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from sqlmodel import bindparam, select

from ketchup_pbem.engine import Position
from ketchup_pbem.model.board import BotName, Line
from ketchup_pbem.model.events import A_REMARK, SECRET_CHOOSERS, Happened, PastEvent, seen_by_others
from ketchup_pbem.model.states import By
from ketchup_pbem.store.tables import Event, Player, Seat
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

_EVENTS = (
    select(*(getattr(Event, name) for name in PastEvent._fields))
    .where(Event.game_id == bindparam("game"), Event.number >= bindparam("first"))
    .order_by("number")
)
_REPEATED = 12  # How many lines that were in an earlier mail are shown again.


def events(work: Work, match: Match, first: int = 1) -> Sequence[PastEvent]:
    """The game's events from number `first`, secrets and all. Show them only through `line`."""
    rows = work.session.connection().execute(_EVENTS, {"game": match.game.id, "first": first})
    return [PastEvent(*row) for row in rows]


def standing_moves(happened: Sequence[PastEvent]) -> list[PastEvent]:
    """Of all a game's events, the moves that have not been taken back: one for each in `Game.moves`."""
    moves = []
    for event in happened:
        if event.kind == Happened.MOVE:
            moves.append(event)
        elif event.kind == Happened.UNDONE:
            del moves[-1 - event.details["later"] :]
    return moves


def move_numbers(happened: Sequence[PastEvent]) -> dict[int, int]:
    """Each standing move's number, from 1, by the number of its event."""
    return {event.number: number for number, event in enumerate(standing_moves(happened), 1)}


def chosen_turns(happened: Sequence[PastEvent], seat: Seat) -> list[int]:
    """Which standing moves, from 0, the seat's present player chose themselves. `happened` is all the game's events.

    Moves before a restore are left out: the hands that they were chosen from are lost with the new deal.
    """
    moves = list(enumerate(standing_moves(happened)))[moves_before(happened, Happened.RESTORED) :]
    theirs = ((turn, move) for turn, move in moves if move.player_id == seat.player_id)
    return [turn for turn, move in theirs if move.details["by"] in (By.PLAYER, By.QUEUE)]


def moves_before(happened: Sequence[PastEvent], kind: Happened, seat: int | None = None) -> int:
    """How many moves had been made at the latest event of this kind and seat. 0 if there is none."""
    latest = max((event.number for event in happened if (event.kind, event.seat) == (kind, seat)), default=0)
    return sum(move.number < latest for move in standing_moves(happened))


def positions(match: Match, happened: Sequence[PastEvent]) -> list[Position]:
    """The position before each move, with the seats that had resigned by then."""
    gone = {
        seat.number: moves_before(happened, Happened.RESIGNED, seat.number) for seat in match.seats if seat.resigned
    }
    return [
        replace(match.position_after(turn), resigned=frozenset(seat for seat, at in gone.items() if at <= turn))
        for turn in range(match.turn)
    ]


def line(work: Work, match: Match, names: tuple[str, ...], event: PastEvent, reader_id: int | None) -> Line | None:
    """An event as this player may see it, or None if they may not. The host and spectators read as nobody."""
    mine = reader_id is not None and event.player_id == reader_id
    is_whole = mine and event.kind != Happened.WITHHELD  # It would get its writer's own letter refused.
    details = event.details if is_whole else seen_by_others(event.kind, event.details)
    if details is None:
        return None
    details = {name: value for name, value in details.items() if name != "called"}
    if "cards" in details:
        details = {**details, "cards": tuple(details["cards"])}
    vital = event.kind != Happened.MOVE or (mine and details["by"] in (*SECRET_CHOOSERS, By.DEADLINE))
    return Line(event.kind, _who(work, match, names, event), mine, details, vital)


def lines(work: Work, match: Match, happened: Sequence[PastEvent], reader: Player | None) -> list[Line]:
    names, reader_id = match.names(), reader.id if reader else None
    return [shown for event in happened if (shown := line(work, match, names, event, reader_id))]


def numbered(work: Work, match: Match, happened: Sequence[PastEvent], reader: Player | None) -> list[Line]:
    """All of a game's events, with the moves numbered. One that was taken back has no number."""
    names, numbers = match.names(), move_numbers(happened)
    shown = ((event, line(work, match, names, event, reader.id if reader else None)) for event in happened)
    return [replace(each, number=numbers.get(event.number)) for event, each in shown if each]


def news(work: Work, match: Match, happened: Sequence[PastEvent], seat: Seat, player: Player) -> list[Line]:
    """What has happened since this player's last turn. Some of what they have been told already is told again."""
    names, recent = match.names(), [event for event in happened if event.number >= seat.news_from]
    leads, outdated = _taking_the_lead(match, recent), _outdated_absences(recent, seat.told)
    return [
        replace(shown, takes_the_lead=True) if event.number in leads else shown
        for event in recent
        if event.number not in outdated
        and (shown := line(work, match, names, event, player.id))
        and (event.number > seat.told or _bears_repeating(match, event, shown))
    ]


def _bears_repeating(match: Match, event: PastEvent, shown: Line) -> bool:
    if match.game.ended_at or (shown.mine and (shown.kind == Happened.TALK or shown.details.get("by") == By.PLAYER)):
        return False
    if shown.kind == Happened.TALK and len(shown.details["text"]) > A_REMARK:
        return False
    return shown.kind != Happened.BACK and (shown.vital or event.number > match.game.events - _REPEATED)


def _taking_the_lead(match: Match, latest: Sequence[PastEvent]) -> set[int]:
    """The numbers of the events in which someone went ahead of all others. It counts back from the present scores."""
    scores, found = list(match.position.scores), set()
    for event in takewhile(lambda event: event.kind != Happened.UNDONE, reversed(latest)):
        if event.kind == Happened.MOVE and event.seat is not None and event.details["points"]:
            best_other = max(score for seat, score in enumerate(scores) if seat != event.seat)
            if scores[event.seat] - event.details["points"] <= best_other < scores[event.seat]:
                found.add(event.number)
            scores[event.seat] -= event.details["points"]
    return found


def _outdated_absences(latest: Sequence[PastEvent], told: int) -> set[int]:
    """The numbers of all but each seat's last change of absence, and of that too if it only undoes the others."""
    found: set[int] = set()
    absences = [event for event in latest if event.kind in (Happened.AWAY, Happened.BACK)]
    for seat in {event.seat for event in absences}:
        changes = [event for event in absences if event.seat == seat]
        unheard = [event.kind for event in changes if event.number > told]
        cancel_out = unheard and unheard[0] == Happened.AWAY and unheard[-1] == Happened.BACK
        found.update(event.number for event in (changes if cancel_out else changes[:-1]))
    return found


def _who(work: Work, match: Match, names: tuple[str, ...], event: PastEvent) -> str:
    if event.seat is None:
        return ""
    if "called" in event.details:  # They never accepted, so the table has not learnt their name.
        return str(event.details["called"])
    if event.seat < len(names) and match.seats[event.seat].player_id == event.player_id:
        return names[event.seat]
    return work.session.get_one(Player, event.player_id).name if event.player_id else BotName.of(None)
