"""The page behind a mail's unsubscribe link."""

from typing import Literal, NamedTuple

from ketchup_pbem.model import commands as c
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING, Mailing, Status
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import acting

_LESS_THAN: dict[Mailing, tuple[Literal["turns", "daily"], ...]] = {
    Mailing.ALL: ("turns", "daily"),
    Mailing.TURNS: ("daily",),
    Mailing.DAILY: (),
}


class Offer(NamedTuple):
    name: str
    stopped: bool
    less: tuple[str, ...]
    consequences: list[Note]  # Of stopping


def offer(work: Work, player: Player) -> Offer:
    running, invited = (len(work.games_of(player, statuses)) for statuses in (RUNNING, (Status.INVITING,)))
    consequences = [Note("stop_leaves_games", {"count": running}), Note("stop_ends_invitations", {"count": invited})]
    less = _LESS_THAN[people.mailing_of(work, player)]
    return Offer(player.name, player.stopped, less, [each for each in consequences if each.fields["count"]])


def stop(work: Work, player: Player) -> None:
    acting.act(work, Actor(player, seen_at=work.now, chosen_at=work.now), [c.Stop()])


def ask_for_less(work: Work, player: Player, chosen: list[str]) -> tuple[Note, ...]:
    """Returns the receipt. It is mailed too, since the link may have been forwarded."""
    less = [which for which in _LESS_THAN[people.mailing_of(work, player)] if [which] == chosen]
    if not less or not player.gets_mail:
        return ()
    (answer,) = acting.act(work, Actor(player, seen_at=work.now, chosen_at=work.now), [c.Mail(less[0])])
    work.answer(player, answer)
    return answer.notes
