"""A page of the web table, made from the same board and lines as a letter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ketchup_pbem.model import card_counting
from ketchup_pbem.model.board import Board, Line
from ketchup_pbem.model.card_counting import Choice
from ketchup_pbem.model.events import Happened, PastEvent
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import RUNNING, Kind, Status
from ketchup_pbem.outgoing.compose import game, result
from ketchup_pbem.outgoing.compose.letter import of_the_game
from ketchup_pbem.signing import Claim
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core import clocks, history, links, people
from ketchup_pbem.usecases.core.showing import board
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import undo
from ketchup_pbem.usecases.letters import drafting, posting, reviews, spectators
from ketchup_pbem.usecases.player import new_games, talk
from ketchup_pbem.usecases.table import changes, seating, visiting
from ketchup_pbem.usecases.table.seating import Visit

_LINES, _LINES_OF_TALK = 60, 20  # In a quick game, one move can set off dozens.


@dataclass(repr=False)
class Page:
    language: str
    zone: str | None
    board: Board
    player: tuple[int, str]  # Id and name
    headline: Note
    news: list[Line]
    talk: list[Line]
    version: int
    events: int
    latest_game: int  # The board's, or a rematch that has not been dealt
    pulses: dict[str, str]  # What each of these addresses answers for as long as the page is true
    is_known: bool
    sharers: list[tuple[int, str]]  # Of a tablet
    may_take_seat: bool
    may_talk: bool
    is_learning: bool = False
    notes: list[Note] = field(default_factory=list)
    asides: list[Note] = field(default_factory=list)  # Below the hand, or in its place
    effects: list[tuple[Choice, Note | None]] = field(default_factory=list)
    hint: Section | None = None
    question: Note | None = None
    question_id: int | None = None  # None for an invitation
    may_withdraw: bool = False  # From a rematch
    ways_on: list[str] = field(default_factory=list)  # The buttons in the hand's place
    links_mailed: int = 0
    tools: list[tuple[str, str]] = field(default_factory=list)  # Each button's command, and the name of its label
    cheer: Note | None = None
    why_it_ended: Note | None = None
    tally: tuple[tuple[str, int], ...] = ()
    has_a_review: bool = False

    @property
    def waits(self) -> bool:
        """For others, and not for its reader."""
        return (self.board.status in RUNNING or self.may_withdraw) and not (self.board.my_turn or self.question)


def draw(work: Work, visit: Visit) -> Page:
    match, player = visit.match, visit.player
    seat, happened = visit.seat if visit.sees_hand else None, history.events(work, match)
    seen = board(work, match, seat, clocks.deadline_for(work, match, seat) if seat else None)
    lines = history.numbered(work, match, happened, player if seat else None)
    news = [line for line in lines if line.kind != Happened.TALK and (seat or line.kind in spectators.SHOWN)]
    pulses = changes.pulses(work, {each.game.id for each in (match, visit.latest, visit.run[-1])})
    may_act = visit.seat is not None and (visit.is_known or visit.is_fresh)
    page = Page(
        people.language_of(work, player),
        player.zone,
        seen,
        (player.id, player.name),
        of_the_game(seen, player.name, Kind.RESULT),
        news if match.game.ended_at else news[-_LINES:],
        [line for line in lines if seat and line.kind == Happened.TALK][-_LINES_OF_TALK:],
        match.game.version,
        match.game.events,
        visit.latest.game.id,
        {links.url(work, "pulse", Claim(number)) or "": pulse for number, pulse in pulses.items()},
        visit.is_known,
        [(each.id, each.name) for each in visit.sharers],
        may_take_seat=visit.is_fresh and not visit.is_known,
        may_talk=may_act and len(match.people()) > 1 and not talk.is_closed(work, match),
    )
    if match.game.ended_at:
        _add_the_end(work, visit, page)
    elif seat and not seat.resigned:
        _add_the_hand(work, visit, seat, happened, page)
    else:
        page.ways_on = ["mail link"] * visiting.may_mail_link(work, visit)
        page.links_mailed = len(visiting.links_mailed(work, visit.seat)) if visit.seat else 0
        page.asides = list(_why_no_hand(visit, can_mail=bool(page.ways_on)))
    if may_act:
        _add_what_is_open(work, visit, page)
    return page


def review(work: Work, visit: Visit) -> list[Section] | None:
    """None unless the game is over, and the visitor may see this seat's cards."""
    match, seat = visit.match, visit.seat
    if seat is None or not visit.sees_hand or match.game.status is not Status.FINISHED:
        return None
    happened = history.events(work, match)
    return reviews.review(match, seat, happened, (match.game.luck or reviews.luck(match, happened))[seat.number])


def _add_the_hand(work: Work, visit: Visit, seat: Seat, happened: Sequence[PastEvent], page: Page) -> None:
    seen = page.board
    has_played = seat.has_chosen or visit.match.game.is_rematch
    page.is_learning = not has_played and visit.player.turn_mails < posting.TURNS_WITH_TIPS
    page.effects = [(choice, game.effect(choice)) for choice in card_counting.choices(seen.view)]
    page.hint = reviews.hint(visit.match, seat) if visit.is_known else None
    asides = [
        Note("a_bot_plays") if seen.bot_plays else game.lead(seen),
        *(each.text for each in game.small_print(seen, in_full=False)),
        game.has_the_even_bot(seen) and not has_played and Note("even_bot_adapts"),
        seen.order and Note("order_state", {"order": seen.order}),
        seen.queued and Note("queue_overruled" if seen.my_turn else "queue_stands", {"cards": seen.queued}),
    ]
    page.asides = [each for each in asides if isinstance(each, Note)]
    if visit.is_known:
        page.tools = list(_tools(work, visit, seat, happened, page))


def _tools(
    work: Work, visit: Visit, seat: Seat, happened: Sequence[PastEvent], page: Page
) -> Iterator[tuple[str, str]]:
    """Only those that can work now."""
    match, seen = visit.match, page.board
    if seen.bot_plays:
        yield "back", "back"
    if seen.my_turn and not (seen.tournament or page.hint):
        yield "hint", "hint" if game.has_company(seen) else "hint alone"
    if undo.can_ask(match, seat, happened):
        yield "undo", "undo" if undo.needs_consent(match, seat) else "undo alone"
    order = "auto off" if seen.order else "auto routine"
    yield order, order
    if not visiting.is_asked_to_resign(work, visit):
        yield "resign", "resign"


def _why_no_hand(visit: Visit, can_mail: bool) -> Iterator[Note]:
    player, seat = visit.player, visit.seat
    if seat is None:
        yield Note("seat_given_away" if visit.match.has_seated(player) else "you_are_watching")
    elif seat.resigned:
        yield Note("you_have_resigned")
    elif player.blocked:
        yield from (Note("a_bot_plays"), Note("blocked_by_the_host"), Note("contact"))
    elif player.stopped:
        yield Note("stopped")
    elif visit.is_fresh:
        yield Note("hand_has_changed")
    else:
        yield from (Note("link_is_old", {"name": player.name}), *[Note("links_enough")] * (not can_mail))


def _add_the_end(work: Work, visit: Visit, page: Page) -> None:
    seen = page.board
    page.cheer, page.why_it_ended = result.cheer(seen), result.why_it_ended(seen)
    if visit.sees_hand and seen.status == Status.FINISHED:
        page.tally, page.has_a_review = records.tally(work, visit.match, from_games=2), True
    if not visit.seat or visit.match.tournament:
        return
    can_ask = new_games.can_ask_for_rematch(work, visit.player, visit.run[-1])
    if visit.player.stopped:
        page.asides = [Note("stopped")]
    elif not visit.is_known:
        page.asides = [Note("play_again_by_mail")] * (can_ask or seating.is_invited(visit))
    elif can_ask:
        page.ways_on = ["rematch" if game.has_company(seen) else "rematch alone"]
    elif seen.may_rematch and visit.latest.game.ended_at:
        page.asides = [Note("nobody_for_a_rematch" if visit.run[-1].game.ended_at else "rematch_without_you")]


def _add_what_is_open(work: Work, visit: Visit, page: Page) -> None:
    match, latest = visit.match, visit.latest
    seat = latest.seat_of(visit.player)
    assert seat
    if seating.is_invited(visit):
        page.question = drafting.invitation(latest, seat)
    elif latest.game.status is Status.INVITING:
        page.notes.append(Note("waiting_for", {"names": latest.company(seat, only_invited=True)}))
        page.may_withdraw = True
    elif latest is not match:
        gone = [latest.name_for(seat, each) for each in latest.seats if each.accepted is False]
        page.notes.append(Note("rematch_called_off", {"names": () if seat.accepted is False else gone}))
    elif asked := seating.open_questions(work, visit):
        page.question, page.question_id = drafting.asking(work, visit.player, asked[-1]).question, asked[-1].id
    elif match.game.undo_asker is not None:
        page.notes += undo.waiting(work, match).notes
    if visit.is_known and match.game.status in RUNNING and visiting.is_asked_to_resign(work, visit):
        page.notes.append(Note("resign_by_mail"))
