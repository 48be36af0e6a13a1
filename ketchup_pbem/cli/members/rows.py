"""From a file's records to one row for each person in it."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ketchup_pbem.cli.members import columns
from ketchup_pbem.cli.members.columns import Columns
from ketchup_pbem.cli.members.formats import MEANT_AS_AN_ADDRESS, Record, is_addresses
from ketchup_pbem.cli.members.names import SUFFIX
from ketchup_pbem.errors import HostError
from ketchup_pbem.text import ADDRESS, one_line

_BEFORE_A_NAME = re.compile(r"(?i)^(?:(?:from|von|de|to|cc|bcc|an|à|a|kopie|name|nom) ?:|\d+[.)]|[\W_])+")
_AFTER_A_NAME = re.compile(r"(?i)(?:mailto:|e-?mail ?:|[\s,;:<>(\[\"'=/|–-])+$")
_PHONE_NUMBER = re.compile(r"(?i)(?:\btel\.?:? ?)?[+(]?\d[\d ()/.-]{4,}\d\)?")
_BROKEN_OFF = re.compile(r"(?<=>[,;])[^<>@]*$")  # A list of recipients that ends inside the next one's name
_ADDRESS_IN_A_NAME = re.compile(rf"\({ADDRESS.pattern}\)(?=\W{{0,2}}<{ADDRESS.pattern})")  # Outlook writes it twice.
_OR = re.compile(r"(?:or|oder|ou)?")
_SPACE_IN_AN_ADDRESS = re.compile(r"[\w.-]+ [\w. -]+@")


class Row(NamedTuple):
    place: str
    name: str | None
    address: str  # As written, and perhaps mistyped
    language: str | None = None


class _Found(NamedTuple):
    """What one record holds."""

    rows: Sequence[Row] = ()
    unused: Sequence[str] = ()  # Further addresses of its one person, and recipients who have none


def read(records: Sequence[Record], address: str | None, names: Sequence[str]) -> tuple[list[Row], list[str]]:
    """The rows, and a remark on whatever was chosen or passed over."""
    is_a_table = any(len(record.cells) > 1 and record.has_addresses for record in records)
    table = columns.find(records, address, names) if is_a_table else None
    rows: list[Row] = []
    remarks = list(table.remarks) if table else []
    for record, found in _in_a_table(records, table) if table else _in_a_list(records):
        shown = one_line((table and _name(record, table)) or record.text, 40)
        if not found.rows:
            remarks.append(f"{record.place} has no member's address, and is passed over: {shown}")
        elif reason := "is hidden" if record.is_hidden else columns.opt_out(record, table):
            remarks.append(f"{record.place} {reason}, and is passed over: {shown}")
        else:
            rows += found.rows
            remarks += [f"{record.place}: {one_line(each, 60)} is passed over." for each in found.unused]
    if not rows:
        raise HostError("it holds no email address, or only hidden or unsubscribed ones; write: Ann <ann@example.org>")
    return rows, remarks


def _in_a_table(records: Sequence[Record], table: Columns) -> Iterator[tuple[Record, _Found]]:
    """Where there are headings, what stands above them is a title, and a lone cell of text is a note."""
    titles = records[: records.index(table.headings)] if table.headings else []
    for record in records:
        is_text = record.width == 1 and not record.has_addresses
        if not table.headings:
            yield record, _in_a_line(record) if is_text else _in_cells(record, table)
        elif record in titles or (is_text and " " in record.text):
            yield record, _Found()
        elif record.cells != table.headings.cells:
            yield record, _in_cells(record, table)


def _in_cells(record: Record, table: Columns) -> _Found:
    cell, name = next(filter(None, map(record.cell, table.addresses)), ""), _name(record, table)
    has_one_address = len(ADDRESS.findall(cell)) == 1 and not (name and _SPACE_IN_AN_ADDRESS.match(cell))
    if not (has_one_address or is_addresses(cell)):
        return _mistyped(record.place, cell)
    (first, *others), unused = _in_a_line(Record(record.place, [cell]))
    row = Row(record.place, name or first.name, first.address, record.cell(table.language) or None)
    return _Found([row], [*unused, *(other.address for other in others)])


def _name(record: Record, table: Columns) -> str | None:
    parts = [part for part in map(record.cell, table.names) if part] or [record.cell(table.spare_name)]
    return _first_name_first(" ".join(part for part in parts if "@" not in part))


def _in_a_list(lines: Sequence[Record]) -> Iterator[tuple[Record, _Found]]:
    """A name may begin on the line above its address: in a wrapped To: line, or where all names stand so."""
    with_addresses = [(above, line) for above, line in pairwise(lines) if "@" in line.text]
    names_stand_above = len(with_addresses) > 1 and all(
        "@" not in above.text and not _name_in(ADDRESS.split(line.text)[0]) for above, line in with_addresses
    )
    carried = ""
    for line, following in pairwise([*lines, Record("", [])]):
        text, carried = f"{carried} {line.text}".strip(), ""
        if "@" not in text and "@" in following.text and (names_stand_above or following.text.startswith("<")):
            carried = text
            continue
        if "<" in following.text and (rest := _BROKEN_OFF.search(text)):
            text, carried = text[: rest.start()], rest[0]
        yield line, _in_a_line(Record(line.place, [text]))


def _in_a_line(line: Record) -> _Found:
    """Typed or pasted text. Each address has its name before it, or else a lone one after it."""
    text = _ADDRESS_IN_A_NAME.sub("", line.text)
    addresses, between = [each.strip(".'") for each in ADDRESS.findall(text)], ADDRESS.split(text)
    if not addresses or text.count("@") != len(addresses):
        return _mistyped(line.place, text)
    before, after = map(_name_in, between[:2])
    if len(addresses) == 1 and "<" not in between[1]:
        return _Found([Row(line.place, before or (after or "").rstrip(")") or None, addresses[0])])
    if before and "<" not in text and len(addresses) == 2 and _OR.fullmatch(after or ""):
        return _Found([Row(line.place, before, addresses[0])], addresses[1:])
    return _recipients(line.place, addresses, between)


def _recipients(place: str, addresses: list[str], between: list[str]) -> _Found:
    """Between two addresses stands the second one's name, and perhaps someone whose address is mistyped or missing."""
    rows = [row for text in between for part in re.split("[,;]", text) for row in _mistyped(place, part.strip()).rows]
    strays = []
    for text, address in zip(between, [*addresses, None], strict=True):
        names = list(filter(None, map(_name_in, text.split(";"))))
        if address:
            rows.append(Row(place, names.pop() if names else None, address))
        strays += names
    return _Found(rows, strays)


def _mistyped(place: str, text: str) -> _Found:
    return _Found([Row(place, None, text)]) if MEANT_AS_AN_ADDRESS.search(text) else _Found()


def _name_in(text: str) -> str | None:
    return _first_name_first(_AFTER_A_NAME.sub("", _BEFORE_A_NAME.sub("", _PHONE_NUMBER.sub("", text[-200:]))))


def _first_name_first(name: str) -> str | None:
    surname, comma, given = re.sub(rf"(?:, {SUFFIX}){{1,3}}$", "", name).partition(", ")
    is_reversed = comma and "," not in given  # "Lee, Ann", but not "Ann Lee, PhD"
    return f"{given} {surname}" if is_reversed else name or None
