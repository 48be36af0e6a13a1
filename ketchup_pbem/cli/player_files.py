"""From the host's players file to people who can be added."""

from dataclasses import replace
from pathlib import Path

from ketchup_pbem.cli.names import tidy_name
from ketchup_pbem.cli.roster import read_roster
from ketchup_pbem.errors import HostError
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import people


def read_people(file: Path) -> tuple[list[people.Person], list[str]]:
    """Everyone in the file, and a remark for each cell that had to be changed. Raises HostError for a bad row."""
    persons, remarks, where = [], [], f"{file}: "
    try:
        for row in read_roster(file.read_bytes()):
            where = f"{file}, line {row.line}: "
            name = tidy_name(row.name) if row.name else None
            person = people.checked_person(row.address, name)
            try:
                person = replace(person, language=people.checked_language(row.language) if row.language else None)
            except HostError as error:
                remarks.append(f"Line {row.line}: {error}. The service's language is used.")
            persons.append(person)
            if row.name and name != row.name:
                outcome = f"becomes {name}" if name else "is passed over"
                remarks.append(f'Line {row.line}: "{one_line(row.name, 80)}" cannot be a name here, and {outcome}.')
    except OSError as error:
        raise HostError(f"cannot read {file}: {error.strerror}") from None
    except HostError as error:
        raise HostError(f"{where}{str(error).rstrip('.')}. Nobody was added.") from None
    return persons, remarks
