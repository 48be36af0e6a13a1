"""Who wrote a message, and whether they are heard."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from sqlmodel import bindparam, col, select

from ketchup_pbem import tokens
from ketchup_pbem.config import Config
from ketchup_pbem.handler import conversation, provenance, sorting, tokenless
from ketchup_pbem.incoming import Reading
from ketchup_pbem.model.commands import AddAlias, Stop, YesNo
from ketchup_pbem.model.states import Outcome
from ketchup_pbem.store.tables import Alias, Player, Token
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import people, questions
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.answers import Answer, Where
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import undelivered
from ketchup_pbem.usecases.player import acting, aliases

_HOLDER = (
    select(Token, Player)
    .join(Player, col(Player.id) == Token.player_id)
    .where(Token.value == bindparam("value"))
    .with_for_update(key_share=True, of=Player)  # So that one player's mails take turns.
)


class Screened(NamedTuple):
    outcome: str  # As `inbox` shows it
    player_id: int | None = None
    game_id: int | None = None
    keeps_text: bool = False
    result: Outcome | None = None


def screen(work: Work, reading: Reading, received: datetime, recipients: Sequence[str]) -> Screened:
    """Decide who wrote the message, and pass it on if they are heard. The order of the checks matters."""
    if recipients and all(is_postmaster(work.config, each) for each in recipients):
        gist = tokens.redact(f"for the postmaster: {reading.subject}: {reading.first_line}")
        return Screened(one_line(gist), keeps_text=True)
    if reading.robot == "bounce":
        return _bounce(work, reading)
    if reading.robot and not reading.unsubscribe:
        return Screened(f"ignored: {reading.robot} mail")
    if not reading.sender:
        return Screened("ignored: no single sender")
    token, player = _holder(work, reading)
    if token and player and (_is_theirs(work, player, reading.sender) or _vouches(work, token, reading)):
        if player.blocked:
            return Screened("ignored: blocked", player.id, token.game_id)
        actor = _actor(work, reading, player, token, received)
        result, outcome = _from_player(work, reading, actor)
        return Screened(outcome, player.id, token.game_id, keeps_text=True, result=result)
    senders = people.writing_from(work, reading.sender)
    if leaver := tokenless.unsubscriber(work, reading, senders):
        return Screened(_unsubscribe(work, reading, Actor(leaver, chosen_at=received)), leaver.id)
    if reading.robot:
        return Screened(f"ignored: {reading.robot} mail")
    if token and player and not aliases.is_anothers(work, player, reading.sender):
        return Screened(_other_address(work, player, reading), player.id)
    outcome = tokenless.handle(work, reading, senders)
    joining = Outcome.WANTS_TO_JOIN if tokenless.wants_to_join(work, reading, senders) else None
    return Screened(outcome, senders[0].id if senders else None, keeps_text=bool(work.owed), result=joining)


def may_be_a_players(work: Work, reading: Reading) -> bool:
    """Whether the message has a token of ours or a sender whom we know. Only then is a long body worth reading."""
    return bool(sorting.issued_token(work, reading.tokens) or people.writing_from(work, reading.sender))


def is_postmaster(config: Config, address: str) -> bool:
    """Whether `address` is the one that every mail server must accept (RFC 5321, 4.5.1), and not the game's own."""
    service = config.service
    return address.lower() in ("postmaster", f"postmaster@{service.domain}") and not service.owns(address)


def _actor(work: Work, reading: Reading, player: Player, token: Token, received: datetime) -> Actor:
    # The sender's clock may be wrong, but they wrote after we did and before the mail came.
    written = max(token.issued_at, min(reading.date or received, received))
    is_seated = token.game_id is not None and work.match(token.game_id).seat_of(player) is not None
    game_id, version = (token.game_id, token.version) if is_seated else (None, None)
    is_invitation = token.game_id is not None and token.version is None and token.question_id is None
    return Actor(player, game_id, version, token.issued_at, token.question_id, is_invitation, written)


def _from_player(work: Work, reading: Reading, actor: Actor) -> tuple[Outcome, str]:
    if not reading.robot:
        return conversation.carry_out(work, reading, actor)
    if provenance.is_marked_as_forged(work, reading, actor):
        return conversation.carry_out(work, replace(reading, commands=(Stop(typed="unsubscribe"),)), actor)
    return Outcome.DONE, _unsubscribe(work, reading, actor)


def _unsubscribe(work: Work, reading: Reading, actor: Actor) -> str:
    """Clients mark their own List-Unsubscribe requests as automatic. We obey those too, but do not answer them."""
    (answer,) = acting.act(work, actor, [Stop()])
    if not reading.robot:
        conversation.respond(work, actor, [answer], True, reading.gist)
    return "unsubscribed" if answer.is_done else "refused: overtaken"


def _holder(work: Work, reading: Reading) -> tuple[Token, Player] | tuple[None, None]:
    """The most trusted of the tokens that we issued, and its player."""
    for value in reading.tokens:
        for token, player in work.session.exec(_HOLDER, params={"value": value}):
            return token, player
    return None, None


def _is_theirs(work: Work, player: Player, sender: str) -> bool:
    return sender == player.address or work.session.get(Alias, (sender, player.id)) is not None


def _vouches(work: Work, token: Token, reading: Reading) -> bool:
    """Whether this is the yes or no to our question about this very address.

    Someone whose mail is forwarded can answer from nowhere else, and that token went only to their stored address.
    """
    question = questions.still_open(work, token.question_id)
    asked = question is not None and questions.commands_of(question) == [AddAlias(reading.sender)]
    return asked and [type(command) for command in reading.commands] == [YesNo]


def _bounce(work: Work, reading: Reading) -> Screened:
    may_be_the_providers = not reading.fails_dmarc and not people.writing_from(work, reading.sender)
    letter = undelivered.bounced(work, reading.tokens, reading.diagnosis, reading.status, may_be_the_providers)
    if letter is None:
        return Screened("ignored: a bounce of no letter of ours")
    return Screened(f"a bounce of letter {letter.id}", letter.player_id, letter.game_id)


def _other_address(work: Work, player: Player, reading: Reading) -> str:
    question = aliases.offer(work, player, reading.sender)
    if question is None:
        return "ignored: not the token's owner"
    work.answer(player, Answer(question=question, where=Where.ALONE))
    return "not the token's owner, who is asked about this address"
