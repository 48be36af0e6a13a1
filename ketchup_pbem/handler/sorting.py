"""In a mailbox that is also someone's own: which mail is for the game."""

import re
from collections.abc import Sequence

from sqlmodel import col, select

from ketchup_pbem import incoming, tokens
from ketchup_pbem.incoming.commands import New
from ketchup_pbem.store.tables import Token
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.request import Refused
from ketchup_pbem.usecases.office import Office
from ketchup_pbem.usecases.player import guests

# As one word it must be the whole subject: "Do we need ketchup?" and "yes" is not for us.
_NAMES_THE_GAME = re.compile(r"(?i)\bketch[ -]up\b|^(re: *)?ketchup( game)?\W*$")


def is_for_the_game(office: Office, raw: bytes) -> bool:
    try:
        reading = incoming.skim(raw)
    except Exception:  # Then a token must do. The door parks the message.
        return _has_our_token(office, raw, tokens.find(raw.decode("latin-1"))[:100])
    if reading.robot == "own":  # Our letters to a host who plays from this address
        return False
    if _has_our_token(office, raw, reading.tokens) or (reading.commands and _NAMES_THE_GAME.search(reading.subject)):
        return True
    return any(isinstance(each, New) and _starts_a_game(office, reading.sender, each) for each in reading.commands)


def _has_our_token(office: Office, raw: bytes, found: Sequence[str]) -> bool:
    """The shape is not enough: the random letters in a newsletter's links have it now and then."""
    if not found:
        return False
    # In an address or a message id of ours it counts even if a restore has voided it.
    lowered = raw.lower()
    if any(f"{token}@{office.config.service.domain}".encode() in lowered for token in found):
        return True
    with office.look() as look:
        return look.session.exec(select(Token.value).where(col(Token.value).in_(found))).first() is not None


def _starts_a_game(office: Office, sender: str, request: New) -> bool:
    """Everyday mail has lines such as "New kitchen". This one names players, and its sender may start a game."""
    signup = office.config.service.signup
    with office.look() as look:
        known = [player for player in people.writing_from(look, sender) if player.known]
        if signup == "off" or not request.players:
            return False
        if not known:
            return signup == "open" and all(map(guests.is_plain, request.players))
        try:
            return bool(guests.resolve(look, known[0], request.players))
        except Refused:
            return False
