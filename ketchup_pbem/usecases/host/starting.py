"""Starting a game for the host."""

from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.errors import HostError
from ketchup_pbem.store.tables import Player
from ketchup_pbem.text import as_name
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import invitations
from ketchup_pbem.usecases.games.dealing import Entrant, Terms, create, deal
from ketchup_pbem.usecases.host.enrolling import Roll


def parse_entrants(written: Sequence[str], language: str | None = None) -> list[people.Person | str]:
    """`language` is for those who turn out to be newcomers."""
    if len(written) not in PLAYERS:
        raise HostError(
            f"a game needs 2 to 5 players, not {len(written)}" + "; `bot` fills a seat" * (len(written) < 2)
        )
    code = None if language is None else people.checked_language(language)
    return [people.bot_level(word) or replace(parse_player(word), language=code) for word in written]


def parse_player(word: str) -> people.Person:
    """As `people.parse_person`, but a bare name is taken too. It has no address until `player_for` finds it."""
    return people.Person("", word) if as_name(word) else people.parse_person(word)


def player_for(work: Work, person: people.Person, roll: Roll | None = None) -> Player:
    """Find or add the player. Raises HostError if a bare name is unclear, or if we may not write to them."""
    if not person.address:
        return available(people.lookup(work, person.name or ""))
    return available((roll or Roll(work, [person.address])).enrol(person))


def start_for_host(work: Work, named: Sequence[people.Person | str], terms: Terms, invite: bool = False) -> Match:
    entrants: list[Entrant] = []
    for one in named:
        entrant = one if isinstance(one, str) else player_for(work, one)
        if isinstance(entrant, Player) and any(entrant is other for other in entrants):
            raise HostError(f"{entrant.address} is named twice; give two people at one address different names")
        entrants.append(entrant)
    match = create(work, entrants, terms)
    if invite and match.people():
        invitations.send(work, match)
    else:
        deal(work, match, draw_seats=False)
    return match


def available(player: Player) -> Player:
    """The player, if we may write to them. Raises HostError if not."""
    if player.blocked:
        raise HostError(f"{player.address} is blocked; `ketchup players unblock` undoes that")
    if player.stopped:
        raise HostError(f"{player.address} has asked for no more mail; they can reply `back` to any mail of ours")
    return player
