"""Which kind a letter is, for its X-Ketchup-Mail header. Pure functions."""

from ketchup_pbem.model.states import Kind, Status
from ketchup_pbem.usecases.core.answers import Answer


def of_game(status: Status, my_turn: bool, moved: bool, owed: bool, answer: Answer | None) -> str:
    """The kind of a letter about a game that has been dealt.

    `moved`: the game has just begun, gone on or ended. `owed`: the reader is sent the position for another reason.
    """
    if status is Status.PLAYING:
        position = Kind.TURN if my_turn else Kind.STATUS
    else:
        position = Kind.NOTICE if status is Status.PAUSED else Kind.RESULT
    if moved:
        return position
    if answer and not answer.is_done:
        return Kind.REFUSAL
    if owed or (answer and "status" in answer.topics):
        return position
    if not answer:
        return Kind.NOTICE
    return min(answer.topics, default=Kind.TURN if my_turn else Kind.RECEIPT)


def of_invitation(is_open: bool, owed: bool, answer: Answer | None) -> str:
    """The kind of a letter about a game that has not been dealt. `is_open`: the reader can still say yes or no."""
    position = Kind.INVITATION if is_open else Kind.NOTICE
    if answer and not answer.is_done:
        return Kind.REFUSAL
    if not answer or "status" in answer.topics or (owed and is_open):
        return position
    return min(answer.topics, default=Kind.RECEIPT)


def of_daily(is_one_game: bool, waits: bool, is_new: bool) -> str:
    """The kind of a daily mail. One that is about one game is that game's own. `is_new`: it starts that clock."""
    if not is_one_game:
        return Kind.DAILY
    return Kind.TURN if is_new else Kind.REMINDER if waits else Kind.NOTICE


def of_answer(answer: Answer) -> str:
    """The kind of a letter that is about no game."""
    if not answer.is_done:
        return Kind.REFUSAL
    if "directions" in answer.topics:  # What a stranger gets in place of the help
        return "help"
    return Kind.CONFIRMATION if answer.question else min(answer.topics - {"status"}, default=Kind.RECEIPT)
