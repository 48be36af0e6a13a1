"""Open questions. Each belongs to a player, and perhaps to a game, and keeps the commands that a yes carries out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from sqlmodel import bindparam, col, select, update

from ketchup_pbem.model.commands import BY_NAME, Command, as_data, from_data
from ketchup_pbem.store.tables import Question
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.work import Work

SENT = "sent"  # The topic of "Did you send this?"
AT_THE_TABLE = "table"  # The topic of whatever the web table asks. It lapses when the player does anything else.
_ABOUT_THE_TURN = (SENT, AT_THE_TABLE, *(name for name, kind in BY_NAME.items() if kind.facts.ends_with_turn))

# Every move needs this, and building it takes longer than running it.
_CLOSE_AFTER_A_MOVE = (
    update(Question)
    .filter_by(answer=None, game_id=bindparam("game"), player_id=bindparam("player"))
    .where(col(Question.topic).in_(_ABOUT_THE_TURN))
    .values(answer=False)
    .execution_options(autoflush=False, synchronize_session="fetch")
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
    question = work.session.get(Question, question_id) if question_id else None
    return question if question and question.answer is None and work.now < question.expires_at else None


def all_open(work: Work, **columns: object) -> Sequence[Question]:
    """The open questions that have these values, oldest first."""
    query = select(Question).filter_by(answer=None, **columns).where(Question.expires_at > work.now)
    return work.session.exec(query.order_by(col(Question.id))).all()


def close_after_a_move(work: Work, game_id: int, player_id: int | None) -> None:
    """A question about a holiday or a setting stays open."""
    work.session.exec(_CLOSE_AFTER_A_MOVE, params={"game": game_id, "player": player_id})


def close(work: Work, but: int | None = None, **columns: object) -> None:
    """End the open questions that have these values, so that no answer to them counts any more."""
    chosen = update(Question).filter_by(answer=None, **columns).where(col(Question.id) != (but or 0))
    work.session.exec(chosen.values(answer=False).execution_options(autoflush=False))
