"""When someone who has a seat is written to about that game. Pure."""

from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple

from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.letters.routing import Owed


class Timing(Enum):
    NEVER = auto()  # Their next letter tells it.
    NOW = auto()
    NOW_UNLESS_CAPPED = auto()  # It is only news, and no player may cause another more than a few such letters.


class Reader(NamedTuple):
    """How things stand for the reader in this game."""

    is_listening: bool = True  # They get mail, and have not resigned from a game that goes on.
    wants_each_move: bool = False
    needs_turn_mail: bool = False  # The game waits for them, and no clock runs yet.
    is_over: bool = False
    is_welcomed: bool = True  # They have had this game's first letter.
    has_an_order: bool = False
    daily_mail: datetime | None = None  # When their next one is due
    turn_can_wait_for_it: bool = False
    at_table_until: datetime | None = None  # They have just moved on the web.


def when(owed: Owed, reader: Reader) -> Timing | datetime:
    """A moment means that the letter is put off until then, and is written from the game's events as they are then."""
    if needs_answering(owed):
        return Timing.NOW
    is_wanted = (
        bool(owed.whys & {Why.END, Why.POSITION})
        or reader.needs_turn_mail
        or (Why.MOVE in owed.whys and reader.wants_each_move)
    )
    if not reader.is_listening or not (is_wanted or Why.EVENT in owed.whys):
        return Timing.NEVER
    if later := put_off_until(owed, reader):
        return later
    # Talk after the end has a cap of its own, and no next mail to wait for.
    return Timing.NOW if is_wanted or reader.is_over else Timing.NOW_UNLESS_CAPPED


def needs_answering(owed: Owed) -> bool:
    """A bare move does not. It gets the status that follows, unless the player has turned those off."""
    answer = owed.answer
    return answer is not None and bool(not answer.played or answer.notes or answer.topics or answer.sections)


def is_turn_mail(owed: Owed, reader: Reader) -> bool:
    """Whether a letter that is written now starts the clock. A daily reader who has just moved is at their mail."""
    has_moved = owed.answer is not None and owed.answer.played
    return reader.needs_turn_mail and (has_moved or not reader.turn_can_wait_for_it)


def shows_game(owed: Owed, reader: Reader) -> bool:
    """If not, the letter is only an answer."""
    answer = owed.answer
    if answer is None or owed.whys != {Why.ANSWER} or reader.needs_turn_mail or not reader.is_welcomed:
        return True
    return answer.shows_game or not answer.topics.isdisjoint(("status", "history"))


def put_off_until(owed: Owed, reader: Reader) -> datetime | None:
    if owed.unasked.notes or owed.unasked.sections:  # A later letter could not tell these.
        return None
    if reader.daily_mail:
        is_pressing = Why.END in owed.whys or not reader.is_welcomed or is_turn_mail(owed, reader)
        return None if is_pressing else reader.daily_mail
    # No card is played by a rule that has not been told.
    return None if owed.answer or (reader.has_an_order and not reader.is_welcomed) else reader.at_table_until
