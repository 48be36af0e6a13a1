"""Whom a player means in `new "Bob Miller" cy@y bot`."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from sqlmodel import col, or_, select

from ketchup_pbem.model.notes import Note
from ketchup_pbem.store.tables import Player
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.answers import Refused
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.core.work import Work

_WORDS_IN_A_NAME = 4
_CHOICES = 5


class Guest(NamedTuple):
    who: Player | Person | str  # Someone we know, someone new, or a bot's level
    typed: str = ""  # The address or name by which they were asked for. Empty in a rematch.


def resolve(work: Work, asker: Player, words: Sequence[str], typed: str = "") -> list[Guest]:
    """Everyone that the words name, but for the asker. `typed` is the whole line, to be offered back corrected.

    Someone who is named in two ways is listed twice: to refuse that would tell whose an address is.
    """
    guests: list[Guest] = []
    rest = list(words)
    while rest:
        who: Player | Person | str | None = people.bot_level(rest[0])
        length = 1
        if not who and "@" in rest[0]:
            who = _by_address(work, asker, rest[0])
        elif not who:
            who, length = _by_name(work, asker, rest, typed)
        guest = Guest(who, " ".join(rest[:length]))
        if not isinstance(who, str) and any(_is_plainly_the_same(guest, other) for other in guests):
            raise Refused("named_twice", word=guest.typed)
        if who is not asker:
            guests.append(guest)
        del rest[:length]
    return guests


def without_labels(work: Work, asker: Player, words: Sequence[str]) -> tuple[str, ...]:
    """The words without any unknown name that stands just before an address, as in `new Jo jo@x`."""
    kept, rest = [], list(words)
    while rest:
        length, unknown = 1, list(takewhile(lambda word: not people.is_address_or_bot(word), rest))
        try:
            length = _by_name(work, asker, rest, "")[1] if unknown else 1
        except Refused:
            if len(unknown) <= _WORDS_IN_A_NAME and "@" in "".join(rest[len(unknown) : len(unknown) + 1]):
                del rest[0]
                continue
        kept += rest[:length]
        del rest[:length]
    return tuple(kept)


def named(work: Work, asker: Player, name: str) -> Player:
    """The one player whom `name` means to the asker. Raises Refused."""
    return _by_name(work, asker, name.split(), "")[0]


def _is_plainly_the_same(one: Guest, other: Guest) -> bool:
    return one.typed == other.typed if "@" in one.typed + other.typed else one.who is other.who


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


def _by_name(work: Work, asker: Player, words: list[str], typed: str) -> tuple[Player, int]:
    """The player that the first words name, and how many words that took. The longest name wins.

    A first name will do for someone the asker has played with. Someone who is not listed is found only by a full
    name, and is never suggested.
    """
    met = or_(col(Player.id).in_(people.played_with(asker)), Player.address == asker.address)
    friends = work.session.exec(select(Player).where(Player.address != "", met)).all()
    members = work.session.exec(select(Player.id, Player.name, Player.listed).where(col(Player.known))).all()
    for length in range(min(len(words), _WORDS_IN_A_NAME), 0, -1):
        written = " ".join(words[:length])
        name = written.casefold()
        found = [one for one in friends if one.name.casefold() == name]
        found = found or [one for one in friends if one.name.casefold().split()[0] == name]
        found = [one for one in found if one is not asker] or found
        found = found or [
            work.session.get_one(Player, player_id)
            for player_id, called, listed in members
            if called.casefold() == name and (listed or " " in name)
        ]
        if len(found) == 1:
            return found[0], length
        if names := [one.name for one in found]:
            if len(set(map(str.casefold, names))) < len(names):
                raise Refused("several_called", word=written)
            raise _question(written, names, typed)
    visible = {one.name for one in friends} | {called for _, called, listed in members if listed}
    near = [name for name in sorted(visible - {asker.name}) if people.resembles(name, words[0])]
    raise _question(words[0], near, typed)


def _question(written: str, names: list[str], typed: str) -> Refused:
    """Ask who was meant, with a button for each name that sends the same line with that name in it."""
    in_line = re.search(rf"""["“„«]?(?<![\w@.]){re.escape(written)}(?![\w@])["”“»]?""", typed, re.IGNORECASE)
    if not names or not in_line:
        return Refused("unknown_player", word=one_line(written, 40))
    before, after = typed[: in_line.start()], typed[in_line.end() :]
    choices = tuple((f'{before}"{name}"{after}', Note("guest_choice", {"name": name})) for name in names[:_CHOICES])
    return Refused("guest_which", word=one_line(written, 40), choices=choices)
