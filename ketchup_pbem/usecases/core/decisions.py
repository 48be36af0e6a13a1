"""The record of what people have decided about games and tournaments, from which a restore decides it again.

A use case is marked with `@decision`, and each call that succeeds is stored with its arguments. Those are games, seats,
tournaments, players and plain values, and never a person's words. Such a use case checks for itself that it still
applies, since it may be called again on games that have gone back.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from sqlmodel import select

from ketchup_pbem.errors import HostError
from ketchup_pbem.store.club import Tournament
from ketchup_pbem.store.tables import Decision, Game, Player, Seat
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

P = ParamSpec("P")
T = TypeVar("T")

_USE_CASES: dict[str, Callable[..., object]] = {}


class Lost(HostError):
    """The decision is about something that this database lacks."""


def decision(name: str) -> Callable[[Callable[P, T]], Callable[P, T]]:
    """The name is stored, so never change one. The use case takes the Work, and then positional arguments only."""

    def mark(use_case: Callable[P, T]) -> Callable[P, T]:
        @wraps(use_case)
        def recording(*args: P.args, **kwargs: P.kwargs) -> T:
            work, *arguments = args
            assert isinstance(work, Work) and not kwargs
            row = Decision(name=name, arguments=[_reference(work, each) for each in arguments])
            result = use_case(*args, **kwargs)
            work.session.add(row)
            return result

        assert name not in _USE_CASES, f"two decisions are called {name}"
        _USE_CASES[name] = use_case
        return recording

    return mark


def make_again(work: Work, made: Decision) -> None:
    """Raises HostError if it no longer applies."""
    _USE_CASES[made.name](work, *(_found(work, each) for each in made.arguments))


def _reference(work: Work, argument: object) -> object:
    """By what is the same in every copy of the database, which a row's id is not."""
    match argument:
        case Player():
            return {"player": argument.identity}
        case Tournament():
            return {"tournament": argument.key}
        case Match():
            return {"game": argument.game.thread}
        case Seat():
            match = work.match(argument.game_id)
            holder = _reference(work, match.player(argument))
            return {"seat": argument.number, "of": _reference(work, match), "holder": holder}
    return argument


def _found(work: Work, reference: Any) -> Any:
    row: object
    match reference:
        case {"player": identity}:
            row = work.session.exec(select(Player).where(Player.identity == identity)).first()
        case {"tournament": key}:
            row = work.session.exec(select(Tournament).where(Tournament.key == key)).first()
        case {"game": thread}:
            row = work.find_match(work.session.exec(select(Game.id).where(Game.thread == thread)).first() or 0)
        case {"seat": number, "of": game, "holder": holder}:
            match, player = _found(work, game), _found(work, holder)
            # A game that is dealt again has its seats drawn again.
            theirs = [seat for seat in match.seats if match.player(seat) is player]
            row = min(theirs, key=lambda seat: seat.number != number, default=None)
        case _:
            return reference
    if row is None:
        raise Lost
    return row
