"""Who wrote a message, and whether they are heard."""

from datetime import datetime
from typing import NamedTuple

from sqlmodel import bindparam, col, select

from ketchup_pbem.handler import dispatch
from ketchup_pbem.incoming import Reading
from ketchup_pbem.incoming.commands import New, YesNo
from ketchup_pbem.store.tables import Alias, Player, Token
from ketchup_pbem.text import as_name
from ketchup_pbem.usecases import asking, outbox, people, preferences
from ketchup_pbem.usecases.reply import Reply
from ketchup_pbem.usecases.settling import settle
from ketchup_pbem.usecases.work import Work

_HOLDER = (
    select(Token, Player)
    .join(Player, col(Player.id) == Token.player_id)
    .where(Token.value == bindparam("value"))
    .with_for_update(key_share=True, of=Player)  # So that one player's mails take turns.
)


class Outcome(NamedTuple):
    outcome: str  # As `inbox` shows it
    player_id: int | None = None
    game_id: int | None = None


def screen(work: Work, reading: Reading, received: datetime) -> Outcome:
    """The checks, in their order."""
    if reading.robot == "bounce":
        return _bounce(work, reading)
    if reading.robot and not reading.unsubscribe:
        return Outcome(f"ignored: {reading.robot} mail")
    if not reading.sender:
        return Outcome("ignored: no single sender")
    token, player = _holder(work, reading)
    if token and player and (_is_theirs(work, player, reading.sender) or _vouches(work, token, reading)):
        if player.blocked:
            return Outcome("ignored: blocked", player.id)
        return Outcome(dispatch.carry_out(work, reading, player, token, received), player.id, token.game_id)
    if reading.robot:
        return Outcome(f"ignored: {reading.robot} mail")
    if token and player and not preferences.is_anothers(work, player, reading.sender):
        return Outcome(_other_address(work, player, reading), player.id)
    senders = people.writing_from(work, reading.sender)
    return Outcome(_without_token(work, reading, senders), senders[0].id if senders else None)


def _holder(work: Work, reading: Reading) -> tuple[Token, Player] | tuple[None, None]:
    """The most trusted of the tokens that we issued, and its player."""
    for value in reading.tokens:
        if found := work.session.exec(_HOLDER, params={"value": value}).first():
            return found
    return None, None


def _is_theirs(work: Work, player: Player, sender: str) -> bool:
    return sender == player.address or work.session.get(Alias, (sender, player.id)) is not None


def _vouches(work: Work, token: Token, reading: Reading) -> bool:
    """Whether this is the yes or no to our question about this very address.

    Someone whose mail is forwarded can answer from nowhere else, and that token went only to their stored address.
    """
    question = work.open_question(token)
    asked = question is not None and question.about.get("address") == reading.sender
    return asked and [type(command) for command in reading.commands] == [YesNo]


def _bounce(work: Work, reading: Reading) -> Outcome:
    letter = outbox.mark_bounced(work, reading.tokens, reading.diagnosis)
    if letter is None:
        return Outcome("ignored: a bounce of no letter of ours")
    return Outcome(f"a bounce of letter {letter.id}", letter.player_id, letter.game_id)


def _other_address(work: Work, player: Player, reading: Reading) -> str:
    question = preferences.offer_alias(work, player, reading.sender)
    if question is None:
        return "ignored: not the token's owner"
    settle(work, Reply(player, question=question))
    return "not the token's owner, who is asked about this address"


def _without_token(work: Work, reading: Reading, senders: list[Player]) -> str:
    if any(player.blocked for player in senders):
        return "ignored: blocked"
    request = next((command for command in reading.commands if isinstance(command, New)), None)
    heard = [player for player in senders if player.known or (work.games_of(player) and not request)]
    if request and not heard and (stranger := _sign_up(work, reading, senders)):
        heard = [stranger]
    if not heard:
        return "ignored: a stranger"
    if request:
        return dispatch.confirm(work, heard[0], request)
    # At a shared address, whoever has a game going is meant.
    playing = [player for player in heard if work.games_of(player)] or heard[:1]
    return ", ".join({dispatch.offer_games(work, reading, player) for player in playing})


def _sign_up(work: Work, reading: Reading, senders: list[Player]) -> Player | None:
    address = people.usable_address(reading.sender)
    if not address or any(player.stopped for player in senders) or not asking.may_confirm_stranger(work, address):
        return None
    player = people.find_or_create(work, people.Person(address, as_name(reading.sender_name)))
    work.session.flush()
    return player
