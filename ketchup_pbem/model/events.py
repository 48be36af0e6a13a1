"""The kinds of event in a game's history, and what other people may see of each."""

from collections.abc import Callable
from datetime import datetime
from enum import StrEnum
from typing import Any, NamedTuple

from ketchup_pbem.model.states import By, Order

A_REMARK = 200  # Characters. Longer talk is a letter.
Details = dict[str, Any]
BY_ORDER = tuple(map(By, Order))
SECRET_CHOOSERS = (By.QUEUE, *BY_ORDER)  # To everyone else, these are the player's own moves.


class Happened(StrEnum):
    """Each value is stored, and is a macro among the news in `templates/words/`."""

    MOVE = "move"
    TALK = "talk"
    WITHHELD = "withheld"  # Talk that a mail server would not carry. Nobody is shown it again.
    AWAY = "away"
    BACK = "back"
    MISSED = "missed"
    LEFT = "left"
    RESIGNED = "resigned"
    REPLACED = "replaced"
    UNREACHABLE = "unreachable"
    BOUNCED = "bounced"  # So the turn has more time.
    GAVE_TIME = "gave_time"
    PAUSED = "paused"
    DESERTED = "deserted"
    RESUMED = "resumed"
    CANCELLED = "cancelled"
    RESTORED = "restored"
    DECLINED = "declined"
    RELENTED = "relented"
    UNDELIVERED = "undelivered"
    SILENT = "silent"
    HINTED = "hinted"
    UNDO_ASKED = "undo_asked"
    UNDO_REFUSED = "undo_refused"
    UNDO_LAPSED = "undo_lapsed"
    UNDONE = "undone"  # The move of these `cards`, and the `later` moves after it
    WATCHING = "watching"


class PastEvent(NamedTuple):
    """An event as it stands in a game's history, secrets and all."""

    number: int
    at: datetime
    kind: str
    seat: int | None
    player_id: int | None  # Who held the seat then
    details: Details


def _only(*names: str) -> Callable[[Details], Details]:
    return lambda details: {name: details[name] for name in names}


def _move(details: Details) -> Details:
    by = By.PLAYER.value if details["by"] in SECRET_CHOOSERS else details["by"]
    return {"cards": details["cards"], "points": details["points"], "by": by}


_PUBLIC: dict[str, Callable[[Details], Details]] = {
    Happened.MOVE: _move,
    Happened.TALK: _only("text"),
    Happened.WITHHELD: _only(),
    Happened.AWAY: _only("until", "bot"),
    Happened.BACK: _only(),
    Happened.MISSED: _only(),
    Happened.LEFT: _only(),
    Happened.RESIGNED: _only(),
    Happened.REPLACED: _only("number"),
    Happened.UNREACHABLE: _only(),
    Happened.BOUNCED: _only(),
    Happened.GAVE_TIME: _only(),
    Happened.PAUSED: _only(),
    Happened.DESERTED: _only(),
    Happened.RESUMED: _only(),
    Happened.CANCELLED: _only("by_host"),
    Happened.RESTORED: _only(),
    Happened.DECLINED: _only(),
    Happened.RELENTED: _only(),
    Happened.UNDELIVERED: _only(),
    Happened.SILENT: _only(),
    Happened.HINTED: _only(),
    Happened.UNDO_ASKED: _only(),
    Happened.UNDO_REFUSED: _only(),
    Happened.UNDO_LAPSED: _only(),
    Happened.UNDONE: _only("cards", "later"),
    Happened.WATCHING: _only("name"),
}


def seen_by_others(kind: str, details: Details) -> Details | None:
    """The part of an event that everyone may see. None for a kind that is not listed, which stays hidden."""
    return _PUBLIC[kind](details) if kind in _PUBLIC else None
