"""Whom a player means in `new Bob cy@y bot`."""

from collections.abc import Sequence

from sqlmodel import col, or_, select

from ketchup_pbem.store.tables import Player
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.core.request import Refused
from ketchup_pbem.usecases.core.work import Work

Guest = Player | Person | str  # Someone we know, someone new, or a bot's level.
_WORDS_IN_A_NAME = 4


def resolve(work: Work, asker: Player, words: Sequence[str]) -> list[Guest]:
    """Everyone that the words name, but for the asker."""
    friends = work.session.exec(
        select(Player)
        .where(Player.address != "")
        .where(or_(col(Player.id).in_(people.played_with(asker)), Player.address == asker.address))
    ).all()
    guests: list[Guest] = []
    rest = list(words)
    while rest:
        guest: Guest | None = people.bot_level(rest[0])
        length = 1
        if not guest and "@" in rest[0]:
            guest = _by_address(work, asker, rest[0])
        elif not guest:
            guest, length = _by_name(asker, friends, rest)
        if not isinstance(guest, str) and guest in guests:
            raise Refused("named_twice", word=" ".join(rest[:length]))
        if guest is not asker:
            guests.append(guest)
        del rest[:length]
    return guests


def is_plain(word: str) -> bool:
    """Whether the word is an address or a bot, and so no free text."""
    return bool(people.bot_level(word) or people.usable_address(word))


def _by_address(work: Work, asker: Player, word: str) -> Player | Person:
    address = people.usable_address(word)
    if not address:
        raise Refused("bad_address", word=one_line(word, 80))
    known = people.writing_from(work, address)
    if not known and work.config.service.owns(address):
        raise Refused("bad_address", word=address)
    if any(player is asker for player in known):
        return asker
    return known[0] if known else Person(address)


def _by_name(asker: Player, friends: Sequence[Player], words: list[str]) -> tuple[Player, int]:
    """The friend that the first words name, and how many words that took. The longest name wins."""
    for length in range(min(len(words), _WORDS_IN_A_NAME), 0, -1):
        name = " ".join(words[:length]).casefold()
        found = [one for one in friends if one.name.casefold() == name]
        found = found or [one for one in friends if one.name.casefold().split()[0] == name]
        found = [one for one in found if one is not asker] or found
        if len(found) > 1:
            raise Refused("several_called", word=name)
        if found:
            return found[0], length
    raise Refused("unknown_player", word=one_line(words[0], 40))
