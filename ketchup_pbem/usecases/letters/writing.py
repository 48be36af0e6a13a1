"""The last step of all work: each person who is owed a letter gets one, and only one for each game."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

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
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, kinds, posting, spectators
from ketchup_pbem.usecases.letters.posting import Post, issue_token
from ketchup_pbem.usecases.letters.routing import Routes, route

_ASKS_WHAT_WAS_MEANT = ("doubt", "unreadable")
_WITHOUT_THE_BOARD = {"settings", "games", "help", "commands", "ratings", "stats", "players"}
_SLOW = timedelta(hours=12)
_NEWS_A_DAY = 3  # Mails that one player can cause to another, other than by moving


def write_all(work: Work, renderer: Renderer) -> None:
    """Call once, after every game has been advanced."""
    posting.send(work, renderer, *_posts(work))


def _posts(work: Work) -> Iterator[Post]:
    routes = route(work)
    for match in list(work.matches.values()):
        yield from (_to_table if match.game.dealt else _to_invited)(work, match, routes)
        if match.game.watched:
            yield from spectators.posts(work, match, routes)
    for player in {player.id: player for player, _ in work.answers}.values():
        if answer := routes.get((player.id, None)):
            yield _answer_alone(work, player, answer)
    for notice in work.notices:
        draft = Draft(notice.kind.value, notice.player.name, notice.notes, headline=notice.headline)
        draft.sections, draft.choices, draft.is_urgent = notice.sections, list(notice.choices), notice.is_urgent
        yield Post(notice.player, draft, work.match(notice.game_id) if notice.game_id else None)


def _to_table(work: Work, match: Match, routes: Routes) -> Iterator[Post]:
    readers = []
    for seat, player in match.people():
        answer = routes.get((player.id, match.game.id))
        if answer and answer.played:  # The daily mail need not ask for this move again.
            seat.daily_due = None
        if not _gets_a_letter(work, match, seat, player, answer):
            continue
        if player.daily_at and _can_wait(work, match, seat, player, answer):
            seat.daily_due = seat.daily_due or people.next_daily(work, player)
        elif not answer and _can_wait_for_the_table(work, match, seat):
            seat.mail_due = seat.at_table_until
        else:
            readers.append((seat, player, answer))
    if readers:
        whole = any(answer and "history" in answer.topics for _, _, answer in readers)
        happened = history.events(work, match, 1 if whole else min(seat.news_from for seat, _, _ in readers))
        for seat, player, answer in readers:
            yield _to_seat(work, match, seat, player, answer, happened)


def _gets_a_letter(work: Work, match: Match, seat: Seat, player: Player, answer: Answer | None) -> bool:
    owed = match.owed
    if _needs_answering(answer):
        return True
    if not player.gets_mail or (seat.resigned and not match.game.ended_at):
        return False
    if owed.ended or seat.number in owed.notes or clocks.needs_turn_mail(match, seat):
        return True
    if owed.moved and (match.is_to_move(seat) or posting.wants_all_mail(work, match, player)):
        return True
    # Talk after the end has a cap of its own, and no next mail to wait for.
    return seat.number in owed.notified and (match.game.ended_at is not None or _may_disturb(work, player))


def _needs_answering(answer: Answer | None) -> bool:
    """A bare move does not. It gets the status that follows, unless the player has turned those off."""
    return answer is not None and bool(not answer.played or answer.notes or answer.topics or answer.sections)


def _may_disturb(work: Work, reader: Player) -> bool:
    """Whether news of what another player did gets a letter of its own. If not, it is told in the next."""
    if work.caused_by is None or work.caused_by is reader:
        return True
    return caps.allow(work, caps.key(f"news for {reader.id} from", work.caused_by.address), _NEWS_A_DAY, caps.DAY)


def _can_wait(work: Work, match: Match, seat: Seat, player: Player, answer: Answer | None) -> bool:
    """Whether the daily mail will do in place of this letter, as all that it would tell is among the game's events."""
    if _needs_answering(answer) or match.owed.ended or not seat.welcomed or match.owed.notes.get(seat.number):
        return False
    return not _is_the_turn_mail(work, match, seat, player, answer)


def _can_wait_for_the_table(work: Work, match: Match, seat: Seat) -> bool:
    """Whether the player has just moved on the web, and a later letter could tell them all that this one would."""
    names_an_order = seat.order and not seat.welcomed  # No card is played by a rule that has not been told.
    has_more = names_an_order or match.owed.notes.get(seat.number) or match.owed.sections.get(seat.number)
    return links.is_still_to_come(work, seat.at_table_until) and not has_more


def _is_the_turn_mail(work: Work, match: Match, seat: Seat, player: Player, answer: Answer | None) -> bool:
    """A daily reader who has just moved is at their mail, and so is told at once."""
    has_moved = answer is not None and answer.played
    return clocks.needs_turn_mail(match, seat) and (has_moved or not clocks.waits_for_daily(work, match, seat, player))


def _is_beside_the_game(match: Match, seat: Seat, answer: Answer | None) -> bool:
    """Whether the letter only shows something that was asked for, which the board would push off the screen."""
    owed = match.owed
    has_news = owed.moved or owed.ended or seat.number in owed.notes or not seat.welcomed
    return bool(answer and answer.topics and answer.topics <= _WITHOUT_THE_BOARD and not (has_news or answer.refusal))


def _to_seat(
    work: Work, match: Match, seat: Seat, player: Player, answer: Answer | None, happened: Sequence[Event]
) -> Post:
    game, owed, my_turn = match.game, match.owed, match.is_to_move(seat)
    is_turn_mail = _is_the_turn_mail(work, match, seat, player, answer)
    kind = kinds.of_game(
        game.status, my_turn, owed.moved or owed.ended, is_turn_mail or seat.number in owed.notes, answer
    )
    draft = Draft(str(kind), player.name, list(owed.notes.get(seat.number, ())))
    draft.token = issue_token(work, player, match, answer.question if answer else None)
    draft.sections += owed.sections.get(seat.number, ())
    if answer and not is_turn_mail and _is_beside_the_game(match, seat, answer):
        drafting.add_answer(work, draft, player, answer)
        return Post(player, draft, match)
    seat.daily_due = (seat.daily_due or people.next_daily(work, player)) if match.expects(seat) else None
    if is_turn_mail:
        clocks.run(work, game, player, draft.token)
        caps.answer_again(work, player)
    elif my_turn and answer and answer.refusal in _ASKS_WHAT_WAS_MEANT:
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
    seat.told, seat.mail_due = game.events, None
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
        answer, owed = routes.get((player.id, match.game.id)), seat.number in match.owed.notes
        owed = owed and (seat.accepted is None or _may_disturb(work, player))
        if not (answer or owed or (match.owed.ended and seat.accepted)):
            continue
        if not answer and _can_wait_for_the_table(work, match, seat):
            seat.mail_due = seat.at_table_until
            continue
        is_open = seat.accepted is None and not called_off
        kind = kinds.of_invitation(is_open, owed, answer)
        draft = Draft(str(kind), player.name, list(match.owed.notes.get(seat.number, ())))
        if is_open:
            draft.question = drafting.invitation(match, seat)
            draft.topics = _rules_unless_known(work, player)
            if terms := _order_in_force(match, seat):  # Below the question, which says who invites.
                draft.sections.append(Section(Note("good_to_know"), lines=terms, below=True))
        elif called_off:
            draft.notes.append(Note("dropped"))
            draft.sections += match.owed.sections.get(seat.number, ())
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
