"""Whom a player means in `new "Bob Miller" cy@y bot`."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from sqlmodel import col, or_, select

from ketchup_pbem.model.notes import Note
from ketchup_pbem.store.tables import Player
from ketchup_pbem.text import as_name, one_line, parted_address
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
            who = _by_address(work, asker, *parted_address(rest[0]))
        elif not who:
            who, length = _by_name(work, asker, rest, typed)
        guest = Guest(who, " ".join(rest[:length]))
        if not isinstance(who, str) and any(_is_plainly_the_same(guest, other) for other in guests):
            raise Refused("named_twice", word=guest.typed)
        if who is not asker:
            guests.append(guest)
        del rest[:length]
    return guests


def read_back(work: Work, asker: Player, words: Sequence[str]) -> tuple[str, ...]:
    """The words as we take them, one for each guest.

    A name that we do not know belongs to the address after it, as in `new Jo jo@x`. A past opponent's name is a guest
    of its own, also at the start of `Tom Oma <hk@x>`.
    """
    taken: list[str] = []
    rest = list(words)
    while rest:
        plain = list(takewhile(lambda word: "@" not in word and not people.bot_level(word), rest))
        following = "".join(rest[len(plain) : len(plain) + 1])
        if not plain:
            taken += _parted_from_a_friend(work, asker, rest.pop(0))
        elif length := _words_of_a_name(work, asker, plain):
            taken.append(" ".join(rest[:length]))
            del rest[:length]
        elif len(plain) <= _WORDS_IN_A_NAME and "@" in following and not parted_address(following)[0]:
            taken.append(f'"{" ".join(plain)}" <{following}>')
            del rest[: len(plain) + 1]
        else:
            taken.append(rest.pop(0))
    return tuple(taken)


def is_a_guess(words: Sequence[str], read: Sequence[str]) -> bool:
    """Whether `read_back` has had to decide which name goes with an address."""
    return [word for word in words if "@" in word] != [word for word in read if "@" in word]


def _words_of_a_name(work: Work, asker: Player, words: list[str]) -> int:
    try:
        return _by_name(work, asker, words, "")[1]
    except Refused:
        return 0


def _parted_from_a_friend(work: Work, asker: Player, word: str) -> list[str]:
    label, address = parted_address(word)
    first, _, others = label.partition(" ")
    if word.startswith('"') or not others or first.casefold() in address:
        return [word]
    is_a_friend = any(one is not asker and one.name.casefold() == first.casefold() for one in friends(work, asker))
    return [first, f"{others} <{address}>"] if is_a_friend else [word]


def friends(work: Work, player: Player) -> Sequence[Player]:
    """Those whom the player has played with, and everyone at their address, themselves too."""
    met = or_(col(Player.id).in_(people.played_with(player)), Player.address == player.address)
    return work.session.exec(select(Player).where(Player.address != "", met)).all()


def named(work: Work, asker: Player, name: str) -> Player:
    """The one player whom `name` means to the asker. Raises Refused."""
    return _by_name(work, asker, name.split(), "")[0]


def _is_plainly_the_same(one: Guest, other: Guest) -> bool:
    return one.typed == other.typed if "@" in one.typed + other.typed else one.who is other.who


def _by_address(work: Work, asker: Player, label: str, word: str) -> Player | Person:
    """A new name at the asker's own address is a new player there. Elsewhere it only names a newcomer."""
    address, name = people.usable_address(word), as_name(label)
    if not address:
        raise Refused("bad_address", word=one_line(word, 80))
    known = people.writing_from(work, address)
    if not known and work.config.service.owns(address):
        raise Refused("bad_address", word=address)
    called = next((one for one in known if name and people.is_called(one, name)), None)
    if not any(one is asker for one in known):
        return called or (known[0] if known else Person(address, name))
    return called or (Person(asker.address, name) if name else asker)


def _by_name(work: Work, asker: Player, words: list[str], typed: str) -> tuple[Player, int]:
    """The player that the first words name, and how many words that took. The longest name wins.

    A first name will do for someone the asker has played with. Someone who is not listed is found only by a full
    name, and is never suggested.
    """
    met = friends(work, asker)
    members = work.session.exec(select(Player.id, Player.name, Player.listed).where(col(Player.known))).all()
    for length in range(min(len(words), _WORDS_IN_A_NAME), 0, -1):
        written = " ".join(words[:length])
        name = written.casefold()
        found = [one for one in met if one.name.casefold() == name]
        found = found or people.by_first_name(written, met)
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
    visible = {one.name for one in met} | {called for _, called, listed in members if listed}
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
