"""The last step of all work: each person who is owed a letter gets one, and only one for each game."""

from collections.abc import Sequence
from typing import Any

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Kind, Status
from ketchup_pbem.outgoing import Draft
from ketchup_pbem.store.tables import Event, Player, Seat
from ketchup_pbem.usecases.core import caps, clock, people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.request import Answer
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import daily_schedule
from ketchup_pbem.usecases.letters import drafting, kinds, showing, spectators
from ketchup_pbem.usecases.letters.posting import issue_token, post
from ketchup_pbem.usecases.letters.routing import Routes, route

_ASKS_WHAT_WAS_MEANT = ("doubt", "unreadable")
_NEWS_A_DAY = 3  # Mails that one player can cause to another, other than by moving


def write_all(work: Work) -> None:
    """Call once, after every game has been advanced."""
    routes = route(work)
    for match in list(work.matches.values()):
        (_write_to_table if match.game.dealt else _write_to_invited)(work, match, routes)
        if match.game.watched:
            spectators.write(work, match, routes)
    for player in {player.id: player for player, _ in work.answers}.values():
        if answer := routes.get((player.id, None)):
            _answer_alone(work, player, answer)
    for player, draft in work.notices:
        post(work, player, draft)


def _write_to_table(work: Work, match: Match, routes: Routes) -> None:
    answers = [(seat, player, routes.get((player.id, match.game.id))) for seat, player in match.people()]
    for seat, _, answer in answers:
        if answer and answer.played:  # The daily mail need not ask for this move again.
            seat.daily_due = None
    readers = []
    for seat, player, answer in (each for each in answers if _gets_a_letter(work, match, *each)):
        if player.daily_at and _can_wait(match, seat, player, answer):
            seat.daily_due = seat.daily_due or people.next_daily(work, player)
        else:
            readers.append((seat, player, answer))
    if readers:
        whole = any(answer and "history" in answer.topics for _, _, answer in readers)
        happened = showing.events(work, match, 1 if whole else min(seat.news_from for seat, _, _ in readers))
        common = showing.in_common(work, match)
        for seat, player, answer in readers:
            _write_to_seat(work, match, seat, player, answer, happened, common)


def _is_asked_to_move(match: Match, seat: Seat, player: Player) -> bool:
    return match.owed.turn_mail and match.is_to_move(seat) and not player.away_until


def _needs_answering(answer: Answer | None) -> bool:
    """A bare move does not. It gets the status that follows, unless the player has turned those off."""
    return answer is not None and bool(not answer.played or answer.notes or answer.topics or answer.sections)


def _can_wait(match: Match, seat: Seat, player: Player, answer: Answer | None) -> bool:
    """Whether the daily mail will do in place of this letter, as all that it would tell is among the game's events."""
    if _needs_answering(answer) or match.owed.ended or not seat.welcomed or match.owed.notes.get(seat.number):
        return False
    return not (match.game.had_daily and _is_asked_to_move(match, seat, player))


def _gets_a_letter(work: Work, match: Match, seat: Seat, player: Player, answer: Answer | None) -> bool:
    owed = match.owed
    if _needs_answering(answer):
        return True
    if not player.gets_mail or (seat.resigned and not match.game.ended_at):
        return False
    if owed.ended or seat.number in owed.notes or _is_asked_to_move(match, seat, player):
        return True
    if owed.moved and (match.is_to_move(seat) or showing.wants_all_mail(work, match, player)):
        return True
    # Talk after the end has a cap of its own, and no next mail to wait for.
    return seat.number in owed.notified and (match.game.ended_at is not None or _may_disturb(work, player))


def _may_disturb(work: Work, reader: Player) -> bool:
    """Whether news of what another player did gets a letter of its own. If not, it is told in the next."""
    if work.actor is None or work.actor is reader:
        return True
    return caps.allow(work, caps.key(f"news for {reader.id} from", work.actor.address), _NEWS_A_DAY, caps.DAY)


def _write_to_seat(
    work: Work,
    match: Match,
    seat: Seat,
    player: Player,
    answer: Answer | None,
    happened: Sequence[Event],
    common: dict[str, Any],
) -> None:
    game, owed, my_turn = match.game, match.owed, match.is_to_move(seat)
    asked = _is_asked_to_move(match, seat, player)
    kind = kinds.of_game(game.status, my_turn, owed.moved or owed.ended, asked or seat.number in owed.notes, answer)
    draft = Draft(str(kind), player.name, list(owed.notes.get(seat.number, ())))
    draft.token = issue_token(work, player, match, answer.question if answer else None)
    draft.sections += owed.sections.get(seat.number, ())
    due = None
    seat.daily_due = (
        (seat.daily_due or people.next_daily(work, player)) if daily_schedule.awaits(match, seat, player) else None
    )
    if asked and not daily_schedule.waits_for_daily(match, seat, player):
        due = clock.start(work, game, player, draft.token).deadline
        caps.answer_again(work, player)
    elif my_turn and game.turn_letter and answer and answer.refusal in _ASKS_WHAT_WAS_MEANT:
        clock.allow_for_doubt(work, game, draft.token)
    draft.board = showing.board(work, match, seat, player, due, common)
    if not seat.welcomed:
        seat.welcomed = draft.welcome = True
        # The players of a rematch know the game. A substitute may not.
        if not draft.board.rematch or any(event.kind == Happened.REPLACED for event in happened):
            draft.topics.add("rules")
        draft.notes += _order_in_force(match, seat)
    if answer and "history" in answer.topics:
        draft.news = showing.history(work, match, happened, player)
    else:
        draft.news = showing.news(work, match, happened, seat, player)
    seat.told = game.events
    if answer:
        drafting.add_answer(work, draft, player, answer)
    routine = kind is Kind.STATUS and not draft.notes and not draft.topics and (not answer or answer.played)
    post(work, player, draft, match, routine)


def _order_in_force(match: Match, seat: Seat) -> list[Note]:
    """What an invitation or a first mail must say about moves that we will make for the reader."""
    if match.game.quick and seat.order == "safe":
        return [Note("quick_terms")]
    return [Note("order_carried_over", {"order": seat.order})] if seat.order else []


def _write_to_invited(work: Work, match: Match, routes: Routes) -> None:
    called_off = match.game.status is Status.CANCELLED
    for seat, player in match.people():
        answer, owed = routes.get((player.id, match.game.id)), seat.number in match.owed.notes
        owed = owed and (seat.accepted is None or _may_disturb(work, player))
        if not (answer or owed or (match.owed.ended and seat.accepted)):
            continue
        is_open = seat.accepted is None and not called_off
        kind = kinds.of_invitation(is_open, owed, answer)
        draft = Draft(str(kind), player.name, list(match.owed.notes.get(seat.number, ())))
        if is_open:
            draft.question = drafting.invitation(match, seat)
            draft.topics = set() if match.game.is_rematch else {"rules"}
            if terms := _order_in_force(match, seat):  # Below the question, which says who invites.
                draft.sections.append(Section(Note("good_to_know"), lines=terms, below=True))
        elif called_off:
            draft.notes.append(Note("dropped"))
        else:
            pending = match.company(seat, only_invited=True)
            draft.notes.append(Note("waiting_for", {"names": pending}) if seat.accepted else Note("you_declined"))
        if answer:
            drafting.add_answer(work, draft, player, answer)
            draft.token = issue_token(work, player, match, answer.question)
        post(work, player, draft, match)


def _answer_alone(work: Work, player: Player, answer: Answer) -> None:
    draft = Draft(str(kinds.of_answer(answer)), player.name)
    drafting.add_answer(work, draft, player, answer)
    if player.stopped:
        draft.notes.append(Note("stopped"))
    draft.token = issue_token(work, player, question=answer.question)
    post(work, player, draft)
