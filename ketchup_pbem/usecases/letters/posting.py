"""Putting a letter in the outbox, with the token that answers it."""

from typing import NamedTuple

from sqlmodel import col, insert, update

from ketchup_pbem import signing
from ketchup_pbem.config import Config
from ketchup_pbem.model.states import Delivery, Kind, Mailing, Priority
from ketchup_pbem.outgoing import Draft, Renderer
from ketchup_pbem.signing import Claim
from ketchup_pbem.store.tables import Letter, Player, Question, Token
from ketchup_pbem.usecases.core import links, people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work


class Post(NamedTuple):
    """A letter that is ready to be rendered."""

    player: Player
    draft: Draft
    match: Match | None = None  # The game that it is about
    routine: bool = False  # A status that the next mail about that game makes needless


def renderer_for(config: Config) -> Renderer:
    return Renderer(config.service)


def wants_all_mail(work: Work, match: Match, player: Player) -> bool:
    return not match.game.quick and people.mailing_of(work, player) is Mailing.ALL


def issue_token(work: Work, player: Player, match: Match | None = None, question: Question | None = None) -> str:
    """A new token that lets a reply act in this turn of `match`, and answer `question`."""
    value = signing.mint(work.token_key, player.address)
    work.new_tokens[value] = {
        "value": value,
        "player_id": player.id,
        "issued_at": work.now,
        "question_id": question.id if question else None,
        "game_id": match.game.id if match else None,
        "version": match.game.version if match and match.game.dealt else None,
    }
    return value


def send(work: Work, renderer: Renderer, *posts: Post) -> None:
    """Render the letters and queue them. Only an answer reaches someone who has said `stop`."""
    letters = [
        _letter(work, renderer, post)
        for post in posts
        if post.player.address and not post.player.blocked and (post.draft.is_answer or not post.player.stopped)
    ]
    if letters:  # As plain rows, which take a tenth less of a move's time than objects do.
        work.session.flush()
        work.session.connection().execute(insert(Token), list(work.new_tokens.values()))
        work.session.connection().execute(insert(Letter), letters)
    work.new_tokens.clear()


def _letter(work: Work, renderer: Renderer, post: Post) -> dict[str, object]:
    player, draft, match, routine = post
    draft.token = draft.token or issue_token(work, player, match)
    draft.language, draft.zone = people.language_of(work, player), player.zone
    draft.all_mail = match is not None and wants_all_mail(work, match, player)
    draft.table_link = links.for_mail(work, match, player) if match else None
    draft.stop_link = links.url(work, "stop", Claim(player_key=player.link_key))
    _place_in_thread(renderer, player, draft, match)
    if match and draft.board and work.config.send.daily_cap:
        _drop_overtaken(work, player, match)
    return {
        "token": draft.token,
        "player_id": player.id,
        "game_id": draft.game,
        "address": player.address,
        "kind": draft.kind,
        "priority": _priority(draft),
        "routine": routine,
        "created_at": work.now,
        "raw": renderer.letter(draft, work.now),
    }


def _priority(draft: Draft) -> Priority:
    if draft.is_urgent or draft.kind in (Kind.REMINDER, Kind.DAILY) or (draft.board and draft.board.my_turn):
        return Priority.TURN
    if draft.is_answer:
        return Priority.ANSWER
    return Priority.ANNOUNCEMENT if draft.kind == Kind.ANNOUNCEMENT else Priority.NEWS


def _place_in_thread(renderer: Renderer, player: Player, draft: Draft, match: Match | None) -> None:
    seat = match.seat_of(player) if match else None
    if match and seat is None and draft.board:  # A spectator
        draft.game, draft.thread = match.game.id, f"{match.game.thread}.{player.id}"
        draft.subject = renderer.subject(match.names()[0], list(match.names()[1:]), match.game.id, draft.language)
        return
    if match is None or seat is None:
        draft.thread, draft.subject = (
            f"player.{player.id}",
            renderer.subject(player.name, [], None, draft.language),
        )
        return
    if seat.subject is None:
        seat.subject = renderer.subject(player.name, match.company(seat), match.game.id, draft.language)
    draft.game, draft.thread, draft.subject = match.game.id, f"{match.game.thread}.{player.id}", seat.subject


def _drop_overtaken(work: Work, player: Player, match: Match) -> None:
    work.session.exec(
        update(Letter)
        .where(col(Letter.state) == Delivery.WAITING, col(Letter.routine).is_(True))
        .where(col(Letter.player_id) == player.id, col(Letter.game_id) == match.game.id)
        .values(state=Delivery.DROPPED, done_at=work.now, error="overtaken by a newer letter")
    )
