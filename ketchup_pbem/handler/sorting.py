"""In a mailbox that is also someone's own: which mail is for the game."""

import re
from collections.abc import Sequence

from ketchup_pbem import incoming, tokens
from ketchup_pbem.model.commands import New
from ketchup_pbem.store.tables import Token
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.answers import Refused
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.office import Office
from ketchup_pbem.usecases.player import guests

# As one word it must be the whole subject: "Do we need ketchup?" and "yes" is not for us.
_NAMES_THE_GAME = re.compile(r"(?i)\bketch[ -]up\b|^(re: *)?ketchup( game)?\W*$")


def is_for_the_game(office: Office, raw: bytes) -> bool:
    reading = skim_safely(raw)
    if reading.robot == "own":  # Our letters to a host who plays from this address
        return False
    asks = reading.commands or reading.request or isinstance(reading.doubt, New)
    if _has_our_token(office, raw, reading.tokens) or (asks and _NAMES_THE_GAME.search(reading.subject)):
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
        return issued_token(look, found) is not None


def _starts_a_game(office: Office, sender: str, command: New) -> bool:
    """Everyday mail has lines such as "New kitchen". This one names players, and its sender may start a game."""
    signup = office.config.service.signup
    with office.look() as look:
        known = [player for player in people.writing_from(look, sender) if player.known]
        if signup == "off" or not command.players:
            return False
        if not known:
            return signup == "open" and all(map(people.is_address_or_bot, command.players))
        try:
            return bool(guests.resolve(look, known[0], guests.read_back(look, known[0], command.players)))
        except Refused:
            return False


_THREAD_HEADER = re.compile(rb"(?im)^(?:in-reply-to|references):.*(?:\n[ \t].*)*")


def answers_our_mail(office: Office, raw: bytes) -> bool:
    """A token is not enough here: spam is also sent to reply addresses that were found in an address book."""
    reading = skim_safely(raw)
    threaded = tokens.find(b" ".join(_THREAD_HEADER.findall(raw)).decode("latin-1"))
    with office.look() as look:
        if not issued_token(look, reading.tokens):
            return False
        return reading.robot == "bounce" or bool(threaded) or bool(people.writing_from(look, reading.sender))


def skim_safely(raw: bytes) -> incoming.Reading:
    """A fault in the reader must not stop a fetch. A token must then do, and the message is parked."""
    try:
        return incoming.skim(raw)
    except Exception:
        return incoming.Reading(tokens=tuple(tokens.find(raw.decode("latin-1"))[:100]))


def issued_token(work: Work, found: Sequence[str]) -> str | None:
    return next((value for value in found if work.session.get(Token, value)), None)
