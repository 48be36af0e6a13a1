"""Which columns of a table hold the addresses, names and languages. What they hold decides, and headings help."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ketchup_pbem.cli.members.formats import Record, is_addresses
from ketchup_pbem.errors import HostError
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core.people import checked_language

# Parts of headings, as the languages of western Europe have them.
_MAIL = re.compile(r"mail|courriel|correo")
_NAME = re.compile(r"nam[en]|nom|naam|navn|apellido|player|spieler|joueur|^(?:first|last)$")
_FIRST = re.compile(r"first|given|fore|voo?r|prenom|fornavn|fornamn")
_LAST = re.compile(r"last|sur|famil|nach|achter|e[ft]ter|apellido|cognome")
_LANGUAGE = re.compile(r"lang|sprach|locale|idioma|lingua|taal")
_TOO_CLOSE = 0.75  # Between the worths of two columns, to be sure of the better
_SAMPLE = 200  # Rows


class Columns(NamedTuple):
    headings: Record | None
    address: int
    names: list[int]  # First names first
    language: int | None
    remarks: list[str]


class _Column:
    """One column, in the rows that have an address."""

    def __init__(self, at: int, headings: Record | None, rows: Sequence[Record]) -> None:
        self.at, self.title = at, headings.cell(at) if headings else ""
        self.heading, self.cells = _plain(self.title), [row.cell(at) for row in rows]
        self.filled = list(filter(None, self.cells))

    def __str__(self) -> str:
        return f'"{one_line(self.title, 40)}"' if self.title else f"column {self.at + 1}"

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell)) for cell in self.filled) / max(1, len(self.filled))

    @property
    def variety(self) -> float:
        """Near 1 if each row has a value of its own, as with names and unlike with "yes" or a town."""
        return len(set(self.filled)) / len(self.cells)

    @property
    def is_headed_as_names(self) -> bool:
        return _NAME.search(self.heading) is not None

    @property
    def has_full_names(self) -> bool:
        return self.share(lambda cell: " " in cell) > 0.5

    def is_headed(self, part: re.Pattern[str], not_also: re.Pattern[str]) -> bool:
        return self.is_headed_as_names and bool(part.search(self.heading)) and not not_also.search(self.heading)


def find(records: Sequence[Record], address: str | None, names: Sequence[str]) -> Columns:
    """`address` and `names` are what the host has said of the columns: headings, or numbers from 1."""
    rows = [record for record in records if any(map(is_addresses, record.cells))]
    headings, rows = _headings(records[: records.index(rows[0])], rows[0]), rows[:_SAMPLE]
    columns = [_Column(at, headings, rows) for at in range(max(len(record.cells) for record in records))]
    mail, doubt = (_named(columns, address), None) if address else _addresses(columns)
    remarks = [f"{doubt} has addresses too; --address-column chooses it."] if doubt else []
    spoken = next(filter(_is_of_languages, columns), None)
    if names:
        chosen = [_named(columns, each) for each in names]
    else:
        chosen, doubt = _names([each for each in columns if each not in (mail, spoken)], mail)
        remarks += [f"The names may be in {doubt}; --name-column says where they are."] if doubt else []
    used = f"Addresses are read from {mail}" + f", and names from {' and '.join(map(str, chosen))}" * bool(chosen)
    return Columns(
        headings, mail.at, [each.at for each in chosen], spoken.at if spoken else None, [f"{used}.", *remarks]
    )


def _headings(above: Sequence[Record], first: Record) -> Record | None:
    """Titles and members without an address may stand above the first address too."""
    mail = next(at for at, cell in enumerate(first.cells) if is_addresses(cell))
    wide = [each for each in above if sum(map(bool, each.cells)) > 1 and "@" not in "".join(each.cells)]
    named = (
        each for each in wide if any(_MAIL.search(_plain(cell)) or _NAME.search(_plain(cell)) for cell in each.cells)
    )
    return next(named, None) or next((each for each in wide if re.fullmatch(r"[^.]{2,}", each.cell(mail))), None)


def _named(columns: list[_Column], wanted: str) -> _Column:
    for column in columns:
        if _plain(wanted) in (column.heading, str(column.at + 1)):
            return column
    there = ", ".join(str(each) for each in columns if each.filled)
    raise HostError(f"it has no column {one_line(wanted, 40)!r}; give a number, or one of {there}")


def _addresses(columns: list[_Column]) -> tuple[_Column, _Column | None]:
    """The likeliest column, and another that could be meant."""
    counts = {column: sum(map(is_addresses, column.cells)) for column in columns}
    full = [column for column in columns if 2 * counts[column] > max(counts.values())]
    best, *others = sorted(full, key=lambda column: not _MAIL.search(column.heading))
    return best, next((other for other in others if other.cells != best.cells), None)


def _is_of_languages(column: _Column) -> bool:
    """Without a heading that says so, "DE" and "FR" are likelier to be countries."""

    def is_a_language(cell: str) -> bool:
        with suppress(HostError):
            return not cell.isupper() and bool(checked_language(cell))
        return False

    return bool(_LANGUAGE.search(column.heading)) or column.share(is_a_language) == 1


def _names(columns: list[_Column], mail: _Column) -> tuple[list[_Column], _Column | None]:
    """The column of full names, or those of first and last names; and another that could be meant."""
    possible = [
        each
        for each in columns
        if each.share(_may_be_a_name) >= 0.5 and (each.is_headed_as_names or each.variety > 0.5)
    ]
    echoes = {column: _echo(column, mail) for column in possible}
    worth = {
        each: each.variety + 2 * echoes[each] + 1.5 * each.is_headed_as_names + 0.5 * each.has_full_names
        for each in possible
    }
    ranked = sorted(possible, key=lambda column: -worth[column])
    first = next((column for column in ranked if column.is_headed(_FIRST, not_also=_LAST)), None)
    if first:  # Beside "Vorname" or "Prénom", "Name" and "Nom" are the surname.
        others = [column for column in ranked if column is not first and column.is_headed_as_names]
        return [first, *sorted(others, key=lambda column: not column.is_headed(_LAST, not_also=_FIRST))[:1]], None
    if not ranked:
        return [], None
    best, *rest = ranked
    partners = [
        each for each in rest if abs(each.at - best.at) == 1 and not (best.has_full_names or each.has_full_names)
    ]
    for partner in partners:
        if partner.is_headed_as_names == best.is_headed_as_names or echoes[partner] > 0.5:
            return sorted(
                [best, partner], key=lambda column: (column.is_headed(_LAST, not_also=_FIRST), column.at)
            ), None
    return [best], next((each for each in rest if worth[best] - worth[each] < _TOO_CLOSE), None)


def _may_be_a_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and not re.search(r"[\d@!?]|://", cell) and len(cell.split()) <= 6


def _echo(column: _Column, mail: _Column) -> float:
    """The share of rows in which a word of the cell is part of the address, as a name often is."""
    pairs = zip(column.cells, mail.cells, strict=True)
    words = ((re.findall(r"\w{3,}", _plain(cell)), address.partition("@")[0].lower()) for cell, address in pairs)
    return sum(any(word[:5] in local for word in found) for found, local in words) / len(column.cells)


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)).strip()
