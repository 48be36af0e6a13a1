"""The further addresses that a player may write from."""

from sqlmodel import select

from ketchup_pbem.model.commands import AddAlias, Remove
from ketchup_pbem.store.tables import Alias, Player, Question
from ketchup_pbem.usecases.core import caps, people, questions
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.answers import Answer, Refused, tell
from ketchup_pbem.usecases.core.work import Work

QUESTIONS_A_DAY = 3


def offer(work: Work, player: Player, sender: str) -> Question | None:
    """The question whether `sender` is the player's address too. None if it should not be asked."""
    address = people.usable_address(sender)
    if not address:
        return None
    asked = select(Question).filter_by(player_id=player.id, topic="add_alias").where(Question.expires_at > work.now)
    if not player.gets_mail or any([AddAlias(address)] == questions.commands_of(q) for q in work.session.exec(asked)):
        return None
    if not caps.allow(work, caps.key("aliases", player.address), QUESTIONS_A_DAY, caps.DAY):
        return None
    return questions.ask(work, Actor(player), [AddAlias(address)], vouches=True)


def add(work: Work, actor: Actor, command: AddAlias) -> Answer:
    address = command.address
    if is_anothers(work, actor.player, address):
        raise Refused("alias_taken", address=address)
    work.session.merge(Alias(address=address, player_id=actor.player.id))
    return tell("alias_added", address=address)


def remove(work: Work, actor: Actor, command: Remove) -> Answer:
    address = command.address.lower()
    if not people.remove_alias(work, actor.player, address):
        raise Refused("no_such_alias", address=address)
    return tell("alias_removed", address=address)


def is_anothers(work: Work, player: Player, address: str) -> bool:
    """Whether the address belongs to someone outside this player's own mailbox."""
    return any(other.address != player.address for other in people.writing_from(work, address))
