"""The letter about a game, to someone who has a seat in it. Nothing here changes anything."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import col, select

from ketchup_pbem.model.events import Happened, PastEvent
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Kind, Order, Priority, Status
from ketchup_pbem.outgoing.compose import Asking, Seen, letter
from ketchup_pbem.outgoing.compose.game import lead
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core import clocks, history, links
from ketchup_pbem.usecases.core.answers import Answer, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.showing import board
from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, kinds, posting, reviews, timing
from ketchup_pbem.usecases.letters.posting import Post
from ketchup_pbem.usecases.letters.routing import Owed
from ketchup_pbem.usecases.letters.timing import Reader

_SLOW = timedelta(hours=12)
_WAYS_ON = tuple((name, Note("wish", {"name": name})) for name in ("start", "cancel"))


def seen(work: Work, match: Match, seat: Seat, happened: Sequence[PastEvent], due: datetime | None) -> Seen:
    """The game as this seat's player is shown it. `happened` reaches back to their last turn at least."""
    game, player, my_turn = match.game, match.players[seat.player_id or 0], match.is_to_move(seat)
    is_running = game.clock is not None and not game.clock.stopped_at
    return Seen(
        board(work, match, seat, due),
        tuple(history.news(work, match, happened, seat, player)),
        links.for_mail(work, match, player),
        awaits_reader=my_turn,
        is_first_letter=not seat.welcomed,
        is_newcomer=not seat.welcomed and _is_newcomer(work, player),
        is_learning=player.turn_mails < posting.TURNS_WITH_TIPS,
        gets_each_move=drafting.wants_all_mail(work, match, player),
        is_held_up=is_running and not my_turn and work.now - game.waiting_since > _SLOW,
    )


def of_the_game(
    work: Work, match: Match, seat: Seat, owed: Owed, reader: Reader, happened: Sequence[PastEvent]
) -> Post:
    game, player, answer = match.game, match.players[seat.player_id or 0], owed.answer
    is_turn_mail, shows_game = timing.is_turn_mail(owed, reader), timing.shows_game(owed, reader)
    my_turn = shows_game and match.is_to_move(seat)
    moved, is_owed = bool(owed.whys & {Why.MOVE, Why.END}), is_turn_mail or Why.POSITION in owed.whys
    if shows_game and game.ended_at and seat.mail_due:  # This letter takes the place of one that may be the result.
        moved |= any(event.number > seat.told and event.kind != Happened.TALK for event in happened)
    kind = kinds.of_game(game.status, my_turn, moved, is_owed, answer)
    own, wound = posting.reference(work, player, match, answer.question if answer else None), None
    if is_turn_mail:
        wound = clocks.started(work, game, player, own.value)
    elif answer and answer.is_unclear and match.is_to_move(seat):
        wound = clocks.questioned(work, game, own.value)
    words = owed.words if seat.welcomed else owed.words + _order_in_force(match, seat)
    said, references = drafting.said(work, player, words, match)
    if shows_game:
        shown = seen(work, match, seat, happened, wound.deadline if wound else clocks.deadline_for(work, match, seat))
    else:
        hindrance = None if match.is_to_move(seat) else lead(board(work, match, seat))
        shown = Seen(link=links.for_mail(work, match, player), awaits_reader=match.expects(seat), hindrance=hindrance)
    if "history" in said.topics:
        shown = shown._replace(news=tuple(history.numbered(work, match, happened, player)))
    if "hint" in said.topics:
        shown = shown._replace(hint=reviews.hint(match, seat))
    if kind is Kind.RESULT and game.status is Status.FINISHED:
        has_lost_to_a_bot = any(match.seats[each].bot for each in match.position.winners) and not match.tournament
        offers_even = has_lost_to_a_bot and records.needs_an_even_game(work, player)
        shown = shown._replace(tally=records.tally(work, match, from_games=2), offers_even=offers_even)
    return Post(
        player,
        letter(kind, player.name, said, shown),
        [own, *references],
        match,
        Priority.TURN if my_turn else Priority.ANSWER if answer else Priority.NEWS,
        is_answer=answer is not None,
        is_routine=kind is Kind.STATUS and not (said.notes or timing.needs_answering(owed) or shown.is_newcomer),
        clocks=[wound] if wound else [],
        starts_turn=is_turn_mail,
        news_of=[(match, seat)] if shows_game else [],
        language=words.language,
    )


def before_the_deal(work: Work, match: Match, seat: Seat, owed: Owed, is_owed: bool) -> Post:
    player, answer, called_off = match.players[seat.player_id or 0], owed.answer, match.game.status is Status.CANCELLED
    is_open, words = seat.accepted is None and not called_off, owed.words
    if called_off:
        words += tell("dropped")
    elif seat.accepted is False:
        words += tell("you_declined")
    elif seat.accepted and not words.question:
        words += tell("waiting_for", names=match.company(seat, only_invited=True))
        words += Answer(choices=_WAYS_ON if player.id == match.game.asker_id else ())
    elif is_open and (terms := _order_in_force(match, seat).notes):  # Below the question, which says who invites.
        words += Answer(sections=(Section(Note("good_to_know"), terms, below=True),))
    said, references = drafting.said(work, player, words, match)
    if is_open:
        said = said._replace(asking=said.asking or Asking(drafting.invitation(match, seat)))
    shown = Seen(is_newcomer=is_open and _is_newcomer(work, player))
    draft = letter(kinds.of_invitation(is_open, is_owed, answer), match.greeting(seat), said, shown)
    own = posting.reference(work, player, match, answer.question if answer else None)
    priority = Priority.ANSWER if answer else Priority.NEWS
    return Post(player, draft, [own, *references], match, priority, answer is not None, language=words.language)


def _is_newcomer(work: Work, player: Player) -> bool:
    return not work.session.exec(
        select(Seat.id).where(Seat.player_id == player.id, col(Seat.welcomed)).limit(1)
    ).first()


def _order_in_force(match: Match, seat: Seat) -> Answer:
    """What an invitation or a first mail must say about moves that we will make for the reader."""
    if match.game.quick and seat.order is Order.ROUTINE:
        return tell("quick_terms")
    return tell("order_carried_over", order=seat.order) if seat.order else Answer()
