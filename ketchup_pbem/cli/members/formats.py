"""From the bytes of a file to its records, whether it is text, CSV, a workbook or address cards."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable
from itertools import islice
from typing import Any, NamedTuple

from ketchup_pbem.errors import HostError
from ketchup_pbem.text import ADDRESS, decode_file

MOST_BYTES, MOST_ROWS = 10_000_000, 10_000  # The bytes count for a workbook's unpacked size too.
_MOST_COLUMNS, _LONGEST_CELL = 200, 100_000
_SEPARATORS = ",;\t|"
_MAILBOX = rf'(?:(?:"[^"]*+" ?|(?>[^<>,;|\t"]|, )*+)<{ADDRESS.pattern}>|(?:mailto:)?{ADDRESS.pattern})'
_ADDRESSES = re.compile(rf"{_MAILBOX}(?:[\s,;:/]++{_MAILBOX})*+[\s,;]*+")
MEANT_AS_AN_ADDRESS = re.compile(r"@|[(\[]at[)\]]|(?:^|[\s<])[^\s<]{2,}\.(?!e?mail$)[a-z]{2,}>?$")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # Our own CSV has it.
_NOT_CONTENT = re.compile("(?m)[\x00\x1a\u200b\ufeff]|^```\\w*")  # Invisible characters, and Markdown's fences


class Record(NamedTuple):
    place: str  # Such as "Line 3"
    cells: list[str]

    def cell(self, at: int | None) -> str:
        return self.cells[at] if at is not None and at < len(self.cells) else ""

    @property
    def width(self) -> int:
        """How many cells it fills."""
        return sum(map(bool, self.cells))

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def has_addresses(self) -> bool:
        return any(map(is_addresses, self.cells))


def is_addresses(cell: str) -> bool:
    """Whether it holds one or more, perhaps with names, and nothing else."""
    return "@" in cell and _ADDRESSES.fullmatch(cell) is not None


def read(data: bytes) -> tuple[list[Record], list[str]]:
    """Its records that are not empty, and a remark on each sheet left unread. A plain list has one cell in each."""
    if len(data) > MOST_BYTES:
        raise _too_large()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise HostError("it is an old or locked Excel file; save it as .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        return _workbook(data)
    text = _NOT_CONTENT.sub("", decode_file(data))
    return _cards(text) if text.lstrip()[:11].upper() == "BEGIN:VCARD" else _text(text), []


def _records(word: str, rows: Iterable[tuple[int, Iterable[object]]]) -> list[Record]:
    tidied = (Record(f"{word} {number}", list(map(_tidy, islice(row, _MOST_COLUMNS)))) for number, row in rows)
    found = list(islice((record for record in tidied if any(record.cells)), MOST_ROWS + 1))
    if len(found) > MOST_ROWS:
        raise _too_large()
    return [record for record in found if not re.match(r"#.", record.cells[0])]


def _tidy(cell: object) -> str:
    words = unicodedata.normalize("NFC", "" if cell is None else str(cell)[:_LONGEST_CELL]).split()
    return _FORMULA_GUARD.sub("", " ".join(words))


def _too_large() -> HostError:
    return HostError(
        f"it is over {MOST_BYTES // 10**6} MB or {MOST_ROWS:,} rows; keep only the members' names and addresses"
    )


def _with_addresses(records: list[Record]) -> int:
    return sum(record.has_addresses for record in records)


def _text(text: str) -> list[Record]:
    if declared := re.match(r'(?i)"?sep=(.)[^\r\n]*', text):  # Excel's hint
        return _split(text[declared.end() :], declared[1])
    lines = _records("Line", ((number, [line]) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)))
    if _are_recipients(lines):
        return lines
    # The right separator sets most addresses apart. On a tie the plain list wins, for "Lee, Ann <ann@x>".
    separators = sorted(filter(text.count, _SEPARATORS), key=text.count, reverse=True)
    return max([lines, *(_split(text, separator) for separator in separators)], key=_with_addresses)


def _are_recipients(lines: list[Record]) -> bool:
    """Whether it was pasted from a mail, where commas and semicolons part people and not columns."""
    whole = " ".join(line.text for line in lines)
    if len(lines) == 1:
        return whole.count("@") > 1 or whole.count("<") > 1
    return "<" in whole and (is_addresses(whole) or lines[0].text.count("<") > 1)


def _split(text: str, separator: str) -> list[Record]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise HostError(f"line {line} cannot be read ({error}); save the file again as CSV") from None
    # An open quotation mark swallows all the rows after it, and leaves an odd number of marks.
    if text.count('"') % 2 and (swallowing := [at for at, cells in rows if re.search("\n.*@", "".join(cells))]):
        raise HostError(f"line {swallowing[0]}: a quotation mark is never closed; close it, or remove it")
    return _records("Line", rows)


def _workbook(data: bytes) -> tuple[list[Record], list[str]]:
    """Its first sheet of addresses. One that has far fewer than another is a cover, or the committee."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_BYTES:
            raise _too_large()
        with warnings.catch_warnings(action="ignore"):  # They are about styles and rules that we do not need.
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {sheet.title: _sheet(sheet) for sheet in book}
    except HostError:
        raise
    except Exception:  # A damaged workbook can fail in any of the library's parsers.
        raise HostError("it is no Excel workbook that we can read; save it as .xlsx or CSV") from None
    counts = {title: count for title, records in sheets.items() if (count := _with_addresses(records))}
    most = max(counts.values(), default=0)
    chosen = next((title for title, count in counts.items() if count == most or count > max(1, most / 4)), "")
    remark = 'The sheet "{}" has addresses too, and is not read; to add those, save it as a file of its own.'
    return sheets.get(chosen, []), [remark.format(title) for title in counts if title != chosen]


def _sheet(sheet: Any) -> list[Record]:
    sheet.reset_dimensions()  # Some programs state the size wrongly.
    return _records(f"{sheet.title}, row", enumerate(sheet.iter_rows(values_only=True), 1))


def _cards(text: str) -> list[Record]:
    import vobject

    try:
        cards = vobject.readComponents(text.lstrip(), allowQP=True, ignoreUnreadable=True)
        rows = ((number, _card(card.contents)) for number, card in enumerate(cards, 1))
        return [Record("Heading", ["Name", "Email"]), *_records("Card", rows)]
    except (vobject.base.VObjectError, ValueError, LookupError):
        raise HostError("its address cards are damaged; export them again") from None


def _card(fields: dict[str, Any]) -> list[str]:
    parts = [f"{each.value.given} {each.value.family}" for each in fields.get("n", ())]
    names = filter(str.strip, [*(each.value for each in fields.get("fn", ())), *parts])
    preferred_first = sorted(
        fields.get("email", ()), key=lambda each: "pref" not in each.serialize().split(":")[0].lower()
    )
    return [next(names, ""), " ".join(each.value for each in preferred_first)]
