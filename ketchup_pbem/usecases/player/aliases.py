"""The further addresses that a player may write from."""

from datetime import timedelta

from sqlmodel import select

from ketchup_pbem.model.commands import Remove
from ketchup_pbem.model.states import Asked
from ketchup_pbem.store.tables import Alias, Player, Question
from ketchup_pbem.usecases.core import caps, people
from ketchup_pbem.usecases.core.request import Answer, Refused, Request, tell
from ketchup_pbem.usecases.core.work import Work

OPEN_FOR = timedelta(days=7)
QUESTIONS_A_DAY = 3


def offer(work: Work, player: Player, sender: str) -> Question | None:
    """The question whether `sender` is the player's address too. None if it should not be asked."""
    address = people.usable_address(sender)
    if not address:
        return None
    asked = work.session.exec(
        select(Question).where(Question.player_id == player.id, Question.expires_at > work.now)
    ).all()
    if not player.gets_mail or any(question.about.get("address") == address for question in asked):
        return None
    if not caps.allow(work, caps.key("aliases", player.address), QUESTIONS_A_DAY, caps.DAY):
        return None
    return work.ask(player, Asked.ALIAS, {"address": address}, OPEN_FOR)


def answer(work: Work, request: Request, question: Question, yes: bool) -> Answer:
    address = question.about["address"]
    if not yes:
        return tell("alias_removed", address=address)
    if is_anothers(work, request.player, address):
        raise Refused("alias_taken", address=address)
    work.session.merge(Alias(address=address, player_id=request.player.id))
    return tell("alias_added", address=address)


def remove(work: Work, request: Request, command: Remove) -> Answer:
    address = command.address.lower()
    if not people.remove_alias(work, request.player, address):
        raise Refused("no_such_alias", address=address)
    return tell("alias_removed", address=address)


def is_anothers(work: Work, player: Player, address: str) -> bool:
    """Whether the address belongs to someone outside this player's own mailbox."""
    return any(other.address != player.address for other in people.writing_from(work, address))
