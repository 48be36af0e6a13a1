"""The last step of all work: each person who is owed a letter gets one, and only one for each game."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta

from sqlmodel import col, select

from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Kind, Order, Status
from ketchup_pbem.outgoing import Draft, Renderer
from ketchup_pbem.store.tables import Event, Player, Seat
from ketchup_pbem.usecases.club import records
from ketchup_pbem.usecases.core import caps, clocks, history, links, people
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.board import board
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, kinds, posting, spectators, timing
from ketchup_pbem.usecases.letters.posting import Post, issue_token
from ketchup_pbem.usecases.letters.routing import Owed, Routes
from ketchup_pbem.usecases.letters.timing import Reader, Timing

_WITHOUT_THE_BOARD = {"settings", "games", "help", "commands", "ratings", "stats", "players"}
_SLOW = timedelta(hours=12)
_NEWS_A_DAY = 3  # Mails that one player can cause to another, other than by moving


def write_all(work: Work, renderer: Renderer) -> None:
    """Call once, after every game has been advanced."""
    posting.send(work, renderer, *_posts(work))


def _posts(work: Work) -> Iterator[Post]:
    routes = Routes(work)
    for match in list(work.matches.values()):
        yield from (_to_table if match.game.dealt else _to_invited)(work, match, routes)
        if match.game.watched:
            yield from spectators.posts(work, match, routes)
    for player in routes.answered_alone():
        yield _answer_alone(work, player, routes.owed(player, None).answer or Answer())
    for notice in work.owed:
        if notice.why is Why.NOTICE and notice.reader:
            says = notice.says
            draft = Draft(notice.kind.value, notice.reader.name, list(says.notes), headline=says.headline)
            draft.sections, draft.choices, draft.is_urgent = list(says.sections), list(says.choices), bool(notice.game)
            yield Post(notice.reader, draft, work.match(notice.game) if notice.game else None)


def _to_table(work: Work, match: Match, routes: Routes) -> Iterator[Post]:
    readers = []
    for seat, player in match.people():
        owed, reader = routes.owed(player, match.game.id), _reader(work, match, seat, player)
        if owed.answer and owed.answer.played:  # The daily mail need not ask for this move again.
            seat.mail_due = None
        moment = timing.when(owed, reader)
        if isinstance(moment, datetime):
            seat.mail_due = (reader.daily_mail and seat.mail_due) or moment
        elif moment is Timing.NOW or (moment is Timing.NOW_UNLESS_CAPPED and _may_disturb(work, player)):
            readers.append((seat, player, owed, timing.is_turn_mail(owed, reader)))
    if readers:
        whole = any(owed.answer and "history" in owed.answer.topics for _, _, owed, _ in readers)
        happened = history.events(work, match, 1 if whole else min(seat.news_from for seat, *_ in readers))
        for seat, player, owed, is_turn_mail in readers:
            yield _to_seat(work, match, seat, player, owed, is_turn_mail, happened)


def _reader(work: Work, match: Match, seat: Seat, player: Player) -> Reader:
    is_over = match.game.ended_at is not None
    return Reader(
        is_listening=player.gets_mail and (is_over or not seat.resigned),
        wants_each_move=match.is_to_move(seat) or posting.wants_all_mail(work, match, player),
        needs_turn_mail=clocks.needs_turn_mail(match, seat),
        is_over=is_over,
        is_welcomed=seat.welcomed,
        has_an_order=seat.order is not None,
        daily_mail=people.next_daily(work, player),
        turn_can_wait_for_it=clocks.waits_for_daily(work, match, seat, player),
        at_table_until=seat.at_table_until if links.is_still_to_come(work, seat.at_table_until) else None,
    )


def _may_disturb(work: Work, reader: Player) -> bool:
    """Whether news of what another player did gets a letter of its own. If not, it is told in the next."""
    if work.caused_by is None or work.caused_by is reader:
        return True
    return caps.allow(work, caps.key(f"news for {reader.id} from", work.caused_by.address), _NEWS_A_DAY, caps.DAY)


def _is_beside_the_game(seat: Seat, owed: Owed) -> bool:
    """Whether the letter only shows something that was asked for, which the board would push off the screen."""
    answer = owed.answer
    has_news = owed.whys & {Why.MOVE, Why.END, Why.POSITION} or not seat.welcomed
    return bool(answer and answer.topics and answer.topics <= _WITHOUT_THE_BOARD and not has_news and answer.is_done)


def _to_seat(
    work: Work, match: Match, seat: Seat, player: Player, owed: Owed, is_turn_mail: bool, happened: Sequence[Event]
) -> Post:
    game, answer, my_turn = match.game, owed.answer, match.is_to_move(seat)
    kind = kinds.of_game(
        game.status, my_turn, bool(owed.whys & {Why.MOVE, Why.END}), is_turn_mail or Why.POSITION in owed.whys, answer
    )
    draft = Draft(str(kind), player.name, list(owed.unasked.notes))
    draft.token = issue_token(work, player, match, answer.question if answer else None)
    draft.sections += owed.unasked.sections
    if answer and not is_turn_mail and _is_beside_the_game(seat, owed):
        drafting.add_answer(work, draft, player, answer)
        return Post(player, draft, match)
    seat.mail_due = (
        (seat.mail_due or people.next_daily(work, player)) if match.expects(seat) and player.daily_at else None
    )
    if is_turn_mail:
        clocks.run(work, game, player, draft.token)
        caps.answer_again(work, player)
    elif my_turn and answer and answer.is_unclear:
        clocks.questioned(work, game, draft.token)
    draft.board = board(match, seat, clocks.deadline_for(work, match, seat))
    if not seat.welcomed:
        draft.topics |= _rules_unless_known(work, player)
        seat.welcomed = draft.welcome = True
        draft.notes += _order_in_force(match, seat)
    if kind is Kind.RESULT and game.status is Status.FINISHED:
        draft.tally = records.tally(work, match)
    if answer and "history" in answer.topics:
        draft.news = history.numbered(work, match, happened, player)
    else:
        draft.news = history.news(work, match, happened, seat, player)
    seat.told = game.events
    if answer:
        drafting.add_answer(work, draft, player, answer)
    draft.unsaid, seat.unsaid = seat.unsaid, None
    is_held_up = game.clock and not game.clock.stopped_at and work.now - game.waiting_since > _SLOW
    draft.may_nudge = bool(is_held_up) and not my_turn
    routine = kind is Kind.STATUS and not draft.notes and not draft.topics and (not answer or answer.played)
    return Post(player, draft, match, routine)


def _rules_unless_known(work: Work, player: Player) -> set[str]:
    has_played = select(Seat.id).where(Seat.player_id == player.id, col(Seat.welcomed)).limit(1)
    return set() if work.session.exec(has_played).first() else {"rules"}


def _order_in_force(match: Match, seat: Seat) -> list[Note]:
    """What an invitation or a first mail must say about moves that we will make for the reader."""
    if match.game.quick and seat.order is Order.ROUTINE:
        return [Note("quick_terms")]
    return [Note("order_carried_over", {"order": seat.order})] if seat.order else []


def _to_invited(work: Work, match: Match, routes: Routes) -> Iterator[Post]:
    called_off = match.game.status is Status.CANCELLED
    for seat, player in match.people():
        all_owed = routes.owed(player, match.game.id)
        answer, owed = all_owed.answer, Why.POSITION in all_owed.whys
        owed = owed and (seat.accepted is None or _may_disturb(work, player))
        if not (answer or owed or (Why.END in all_owed.whys and seat.accepted)):
            continue
        if (
            not answer
            and not player.daily_at
            and not all_owed.unasked.notes
            and not all_owed.unasked.sections
            and not seat.order
            and links.is_still_to_come(work, seat.at_table_until)
        ):
            seat.mail_due = seat.at_table_until
            continue
        is_open = seat.accepted is None and not called_off
        kind = kinds.of_invitation(is_open, owed, answer)
        draft = Draft(str(kind), player.name, list(all_owed.unasked.notes))
        if is_open:
            draft.question = drafting.invitation(match, seat)
            draft.topics = _rules_unless_known(work, player)
            if terms := _order_in_force(match, seat):  # Below the question, which says who invites.
                draft.sections.append(Section(Note("good_to_know"), lines=terms, below=True))
        elif called_off:
            draft.notes.append(Note("dropped"))
            draft.sections += all_owed.unasked.sections
        else:
            pending = match.company(seat, only_invited=True)
            draft.notes.append(Note("waiting_for", {"names": pending}) if seat.accepted else Note("you_declined"))
        if answer:
            drafting.add_answer(work, draft, player, answer)
            draft.token = issue_token(work, player, match, answer.question)
        yield Post(player, draft, match)


def _answer_alone(work: Work, player: Player, answer: Answer) -> Post:
    draft = Draft(str(kinds.of_answer(answer)), player.name)
    drafting.add_answer(work, draft, player, answer)
    if player.stopped:
        draft.notes.append(Note("stopped"))
    draft.token = issue_token(work, player, question=answer.question)
    return Post(player, draft)
