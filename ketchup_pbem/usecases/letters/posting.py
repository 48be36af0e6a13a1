"""Putting a letter in the outbox, with the token that answers it."""

from sqlmodel import col, update

from ketchup_pbem import signing
from ketchup_pbem.model.states import Delivery, Kind
from ketchup_pbem.outgoing import Draft
from ketchup_pbem.store.tables import Letter, Player, Question, Token
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work


def issue_token(work: Work, player: Player, match: Match | None = None, question: Question | None = None) -> str:
    """A new token that lets a reply act in this turn of `match`, and answer `question`."""
    value = signing.mint(work.token_key, player.address)
    token = Token(value=value, player_id=player.id, issued_at=work.now, question_id=question.id if question else None)
    if match:
        token.game_id, token.turn = match.game.id, match.turn if match.game.dealt else None
    work.session.add(token)
    return value


def post(work: Work, player: Player, draft: Draft, match: Match | None = None, routine: bool = False) -> None:
    """Queue the draft, about `match` if given. Only an answer reaches someone who has said `stop`."""
    if not player.address or player.blocked or (player.stopped and not draft.is_answer):
        return
    draft.token = draft.token or issue_token(work, player, match)
    draft.language, draft.zone = people.language_of(work, player), player.zone
    _place_in_thread(work, player, draft, match)
    if match and draft.board and work.config.send.daily_cap:
        _drop_overtaken(work, player, match)
    letter = Letter(
        token=draft.token,
        player_id=player.id,
        game_id=draft.game,
        address=player.address,
        kind=draft.kind,
        urgent=draft.kind in (Kind.REMINDER, Kind.DAILY) or bool(draft.board and draft.board.my_turn),
        routine=routine,
        created_at=work.now,
        raw=work.renderer.letter(draft, work.now),
    )
    work.session.add(letter)


def _place_in_thread(work: Work, player: Player, draft: Draft, match: Match | None) -> None:
    seat = match.seat_of(player) if match else None
    if match and seat is None and draft.board:  # A spectator
        draft.game, draft.thread = match.game.id, f"{match.game.thread}.{player.id}"
        draft.subject = work.renderer.subject(match.names()[0], list(match.names()[1:]), match.game.id, draft.language)
        return
    if match is None or seat is None:
        draft.thread, draft.subject = (
            f"player.{player.id}",
            work.renderer.subject(player.name, [], None, draft.language),
        )
        return
    if seat.subject is None:
        seat.subject = work.renderer.subject(player.name, match.company(seat), match.game.id, draft.language)
    draft.game, draft.thread, draft.subject = match.game.id, f"{match.game.thread}.{player.id}", seat.subject


def _drop_overtaken(work: Work, player: Player, match: Match) -> None:
    work.session.exec(
        update(Letter)
        .where(col(Letter.state) == Delivery.WAITING, col(Letter.routine).is_(True))
        .where(col(Letter.player_id) == player.id, col(Letter.game_id) == match.game.id)
        .values(state=Delivery.DROPPED, done_at=work.now, error="overtaken by a newer letter")
    )
