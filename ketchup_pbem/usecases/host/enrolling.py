"""Finding or adding the people whom the host names, be they one or thousands."""

from collections import defaultdict
from collections.abc import Iterable

from sqlmodel import col, select

from ketchup_pbem.errors import HostError
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Alias, Player
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.core.work import Work


class Roll:
    """Who is at these addresses. It takes two queries, however many they are."""

    def __init__(self, work: Work, addresses: Iterable[str]) -> None:
        lock_people(work.session)
        wanted, session = set(addresses), work.session
        self._session = session
        self.at: dict[str, list[Player]] = defaultdict(list)  # First comer first
        for player in session.exec(select(Player).where(col(Player.address).in_(wanted)).order_by(col(Player.id))):
            self.at[player.address].append(player)
        second = select(Alias.address, Player).join(Player).where(col(Alias.address).in_(wanted))
        self._owners = dict(session.exec(second).all())

    def enrol(self, person: Person, name_the_nameless: bool = True) -> Player:
        """A new name at an address that has a named player adds a second one there."""
        others, name = self.at[person.address], person.name
        if not others and (owner := self._owners.get(person.address)):
            raise HostError(f"{person.address} is a second address of {owner.name}; use {owner.address}")
        player = next((one for one in others if not name or people.is_called(one, name)), None)
        if name and not player and others and not others[0].given_name:
            unnamed = others[0]
            if name_the_nameless or people.is_called(unnamed, name.split()[0]):
                player, unnamed.name = unnamed, name
        if player is None:
            others.append(player := people.new_player(person))
            self._session.add(player)
        player.known, player.given_name = True, player.given_name or name
        return player
