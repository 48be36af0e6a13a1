"""Open questions. Each belongs to a player, and perhaps to a game, and keeps the commands that a yes carries out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlmodel import bindparam, col, or_, select, update

from ketchup_pbem.model.commands import BY_NAME, Command, as_data, from_data
from ketchup_pbem.store.tables import Question
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.work import Work

SENT = "sent"  # The topic of "Did you send this?"
AT_THE_TABLE = "table"  # The topic of whatever the web table asks. It lapses when the player does anything else.
_ABOUT_THE_TURN = (SENT, AT_THE_TABLE, *(name for name, kind in BY_NAME.items() if kind.facts.ends_with_turn))

# Every move needs these, and building them takes longer than running them.
_CLOSE = update(Question).filter_by(answer=None).values(answer=False)
_CLOSE_AFTER_A_MOVE = _CLOSE.filter_by(game_id=bindparam("game"), player_id=bindparam("player")).where(
    or_(*(Question.topic == topic for topic in _ABOUT_THE_TURN))
)
_CLOSE_AT_THE_TABLE = _CLOSE.filter_by(player_id=bindparam("player"), topic=AT_THE_TABLE).where(
    col(Question.id) != bindparam("answered")
)


def ask(work: Work, actor: Actor, commands: Sequence[Command], vouches: bool = False, topic: str = "") -> Question:
    """Store a question. Put it in an Answer to have it asked.

    It takes the place of an open one on the same topic. With `vouches`, it is about a mail that may be forged, and a
    yes shows that the mail was the player's. Such a question replaces none, or a forger could close the player's own.
    """
    topic = topic or commands[0].facts.name
    if not vouches:
        close(work, player_id=actor.player.id, game_id=actor.game_id, topic=topic)
    saw = {"version": actor.version, "question_id": actor.question_id, "sees_invitation": actor.sees_invitation}
    question = Question(
        player_id=actor.player.id,
        game_id=actor.game_id,
        topic=topic,
        commands=list(map(as_data, commands)),
        context={"saw": saw, "at": (actor.seen_at or work.now).isoformat()},
        vouches=vouches,
        expires_at=work.now + min(each.facts.open_for for each in commands),
    )
    work.session.add(question)
    work.session.flush()  # Its token needs its id.
    return question


def merged(asked: Sequence[Question]) -> Question:
    """One question in place of these. It ends as soon as any of them would have."""
    kept, *others = sorted(asked, key=lambda question: question.topic not in _ABOUT_THE_TURN)
    kept.commands = [each for question in asked for each in question.commands]
    for other in others:
        kept.expires_at, other.answer = min(kept.expires_at, other.expires_at), False
    return kept


def commands_of(question: Question) -> list[Command]:
    return list(map(from_data, question.commands))


def needs_plain_yes(question: Question) -> bool:
    """If not, a yes in loose words will do."""
    return question.topic == SENT or any(each.facts.needs_plain_yes for each in commands_of(question))


def as_when_asked(actor: Actor, question: Question) -> Actor:
    """The actor as they were when they chose the question's commands, so that a yes cannot move in a later turn."""
    then = replace(actor, game_id=question.game_id, **question.context["saw"])
    return replace(then, seen_at=datetime.fromisoformat(question.context["at"]))


def still_open(work: Work, question_id: int | None) -> Question | None:
    return next(iter(all_open(work, id=question_id)), None) if question_id else None


def all_open(work: Work, **columns: object) -> Sequence[Question]:
    """The open questions that have these values, oldest first."""
    query = select(Question).filter_by(answer=None, **columns).where(Question.expires_at > work.now)
    return work.session.exec(query.order_by(col(Question.id))).all()


def close_after_a_move(work: Work, game_id: int, player_id: int | None) -> None:
    """A question about a holiday or a setting stays open."""
    work.session.connection().execute(_CLOSE_AFTER_A_MOVE, {"game": game_id, "player": player_id})


def close_at_the_table(work: Work, actor: Actor) -> None:
    """End what the web table has asked this player, but for the question that they are answering."""
    if work.config.web:
        values = {"player": actor.player.id, "answered": actor.question_id or 0}
        work.session.connection().execute(_CLOSE_AT_THE_TABLE, values)


def close(work: Work, **columns: object) -> None:
    """End the open questions that have these values, so that no answer to them counts any more."""
    work.session.connection().execute(_CLOSE.filter_by(**columns))
