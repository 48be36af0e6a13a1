"""From a file's records to one row for each person in it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ketchup_pbem.cli.members import columns
from ketchup_pbem.cli.members.columns import Columns
from ketchup_pbem.cli.members.formats import Record, is_addresses
from ketchup_pbem.errors import HostError
from ketchup_pbem.text import ADDRESS, one_line

_MEANT_AS_AN_ADDRESS = re.compile(r"@|[(\[]at[)\]]|(?:^|[\s<])[^\s<]{2,}\.[a-z]{2,}>?$")
_BEFORE_A_NAME = re.compile(r"(?i)^(?:(?:to|cc|bcc|an|à|a|kopie) ?:|\d+[.)]|[\W_])+")
_AFTER_A_NAME = re.compile(r"(?i)(?:mailto:|e-?mail ?:|[\s,;:<>(\[\"'=/|–-])+$")


class Row(NamedTuple):
    place: str
    name: str | None
    address: str  # As written, and perhaps mistyped
    language: str | None = None


def read(records: Sequence[Record], address: str | None, names: Sequence[str]) -> tuple[list[Row], list[str]]:
    """The rows, and a remark on whatever was chosen or passed over."""
    is_a_table = any(len(record.cells) > 1 and any(map(is_addresses, record.cells)) for record in records)
    table = columns.find(records, address, names) if is_a_table else None
    rows: list[Row] = []
    remarks = list(table.remarks) if table else []
    for record in records:
        if table and table.headings and record.cells == table.headings.cells:
            continue
        is_a_line = sum(map(bool, record.cells)) == 1 and not is_addresses(
            record.cell(table.address if table else None)
        )
        found, spare = _in_a_table(record, table) if table and not is_a_line else _in_a_line(record)
        rows += found
        remarks += [f"{record.place}: {found[0].address} is used, and not {each}." for each in spare]
        if not found:
            remarks.append(f"{record.place} has no address, and is passed over: {_shown(record, table)}")
    if not rows:
        raise HostError("it holds no email address; give one player a line, such as: Ann <ann@example.org>")
    return rows, remarks


def _shown(record: Record, table: Columns | None) -> str:
    name = _name(record, table) if table else ""
    return one_line(name or " ".join(record.cells), 40)


def _in_a_table(record: Record, table: Columns) -> tuple[list[Row], list[str]]:
    """The record's person, if it has an address, and their further addresses."""
    cell, name = record.cell(table.address), _name(record, table)
    if not is_addresses(cell) and len(ADDRESS.findall(cell)) != 1:
        return [Row(record.place, name, cell)] if _MEANT_AS_AN_ADDRESS.search(cell) else [], []
    (first, *others), spare = _in_a_line(Record(record.place, [cell]))
    row = Row(record.place, name or first.name, first.address, record.cell(table.language) or None)
    return [row], [*spare, *(other.address for other in others)]


def _name(record: Record, table: Columns) -> str | None:
    parts = [part for part in map(record.cell, table.names) if part and "@" not in part]
    if len(parts) == 2 and parts[0] in parts[1].split() and " " in parts[1]:  # A first name beside the full name
        del parts[0]
    return _first_name_first(" ".join(parts))


def _in_a_line(record: Record) -> tuple[list[Row], list[str]]:
    """Typed or pasted text. Each address has its name before it, or else a lone one after it."""
    line = " ".join(filter(None, record.cells))
    addresses, between = [each.strip(".'") for each in ADDRESS.findall(line)], ADDRESS.split(line)
    if line.count("@") != len(addresses) or not addresses:
        return [Row(record.place, None, line)] if _MEANT_AS_AN_ADDRESS.search(line) else [], []
    names = [_first_name_first(_AFTER_A_NAME.sub("", _BEFORE_A_NAME.sub("", text[-200:]))) for text in between]
    if len(addresses) == 1:
        return [Row(record.place, names[0] or (names[1] or "").rstrip(")") or None, addresses[0])], []
    if names[0] and "<" not in line and not any(names[2:]) and len(addresses) == 2 and len(names[1] or "") < 5:
        return [Row(record.place, names[0], addresses[0])], addresses[1:]  # As in "Ann ann@x or ann@y"
    return [Row(record.place, name, each) for name, each in zip(names, addresses, strict=False)], []


def _first_name_first(name: str) -> str | None:
    surname, comma, given = name.partition(", ")
    is_reversed = comma and "," not in given and not given.endswith(".")  # "Lee, Ann", but not "Ann Lee, Jr."
    return f"{given} {surname}" if is_reversed else name or None
