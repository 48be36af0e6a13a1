"""From the host's file of players to people who can be added."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ketchup_pbem.cli.members import formats, rows
from ketchup_pbem.cli.members.names import tidy_name
from ketchup_pbem.cli.members.rows import Row
from ketchup_pbem.errors import HostError
from ketchup_pbem.store.tables import Player
from ketchup_pbem.text import EncodingError, guess_name, one_line
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.host.enrolling import Roll

_MOST_NAMED = 50  # Mistyped addresses


@dataclass
class Members:
    """A file that has been read. Nobody has been added yet."""

    rows: list[Row]
    remarks: list[str]
    share_addresses: bool

    def persons(self, work: Work) -> list[Person]:
        """A further name at an address may be a second try or a child, so it adds a player only if the host says so."""
        found: list[Person] = []
        owners: dict[str, str] = {}
        persons = list(map(self._person, self.rows))
        roll = Roll(work, (person.address for person in persons))
        for row, person in zip(self.rows, persons, strict=True):
            owner = owners.get(person.address) or _other_name(roll.at[person.address], person)
            if owner and not self.share_addresses:
                self.remarks.append(
                    f"{row.place} ({person.name or 'no name'}) adds nobody, since {person.address} is {owner}'s "
                    "already; --shared-addresses adds both."
                )
                person = Person(person.address, owner)
            if person.address not in owners or self.share_addresses:
                found.append(person)
            owners.setdefault(person.address, person.name or guess_name(person.address))
        return found

    def _person(self, row: Row) -> Person:
        person = people.checked_person(row.address, tidy_name(row.name) if row.name else None)
        if row.name and person.name != row.name:
            outcome = f"becomes {person.name}" if person.name else "is passed over"
            self.remarks.append(f'{row.place}: "{one_line(row.name, 80)}" cannot be a name here, and {outcome}.')
        try:
            return replace(person, language=people.checked_language(row.language) if row.language else None)
        except HostError as error:
            self.remarks.append(f"{row.place}: {error}. The service's language is used.")
            return person


def file_option(flag: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """The options that name a file and say how to read it. The command gets them as `members`."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option(flag, "file", type=click.Path(path_type=Path), help="A list, CSV, .xlsx or vCard file.")
        @click.option("--address-column", "mail", metavar="HEADING|N", help="The column of addresses, if in doubt.")
        @click.option("--name-column", "names", metavar="HEADING|N", multiple=True, help="Of names; twice for two.")
        @click.option("--encoding", metavar="NAME", help="The file's, if it is not Unicode, such as mac-roman.")
        @click.option("--shared-addresses", "share", is_flag=True, help="Add each name at an address, as a child's.")
        @wraps(command)
        def reading(
            file: Path | None, mail: str | None, names: Sequence[str], encoding: str | None, share: bool, **rest: Any
        ) -> None:
            found, remarks = _read(file, mail, names, encoding) if file else ([], [])
            command(members=Members(found, remarks, share), **rest)

        return reading

    return decorate


def _read(file: Path, address: str | None, names: Sequence[str], encoding: str | None) -> tuple[list[Row], list[str]]:
    try:
        with file.open("rb") as opened:
            records, unread, is_assumed = formats.read(opened.read(formats.MOST_BYTES + 1), encoding)
        found, remarks = rows.read(records, address, names)
        _check_addresses(found)
    except OSError as error:
        raise HostError(f"cannot read {file}: {error.strerror}") from None
    except EncodingError as error:
        raise HostError(f"{file}: {error}, or give its encoding, as in --encoding mac-roman") from None
    except HostError as error:
        raise HostError(f"{file}: {error}. Nobody was added.") from None
    if is_assumed:
        doubtful = ", ".join(row.name for row in found if row.name and not row.name.isascii())
        remarks.append("The file is not Unicode, and is read as Windows-1252; --encoding mac-roman chooses a Mac's.")
        remarks.append(f"Names that depend on the encoding: {doubtful or 'none'}.")
    return found, unread + remarks


def _check_addresses(found: list[Row]) -> None:
    """A domain without a dot is right on a home network, but a slip among ordinary addresses."""
    dotless = [row for row in found if "." not in row.address.partition("@")[2]]
    slips = set(dotless) if len(dotless) < len(found) else set()
    if wrong := [row for row in found if row in slips or not people.usable_address(row.address)]:
        named = "; ".join(f'{row.place}: "{one_line(row.address, 60)}"' for row in wrong[:_MOST_NAMED])
        more = f"; and {len(wrong) - _MOST_NAMED} more" if wrong[_MOST_NAMED:] else ""
        raise HostError(f"correct or remove what is no email address: {named}{more}")


def _other_name(at_its_address: list[Player], person: Person) -> str | None:
    """The name of a player at this address, if the person is none of those who are there."""
    there = [one for one in at_its_address if one.given_name]
    is_there = not person.name or any(people.is_called(one, person.name) for one in there)
    return there[0].name if there and not is_there else None
