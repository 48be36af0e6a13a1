"""From the bytes of a file to its records, whether it is text, CSV, a workbook or address cards."""

import csv
import io
import quopri
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from ketchup_pbem.errors import HostError
from ketchup_pbem.text import ADDRESS, Decoded, as_name, decode_file

MOST_BYTES, MOST_ROWS = 10_000_000, 10_000  # The bytes count for a workbook's unpacked size and its text too.
_MOST_COLUMNS, _LONGEST_CELL, _LONGEST_NOTE = 200, 100_000, 200
_TOO_LARGE = f"it is over {MOST_BYTES // 10**6} MB or {MOST_ROWS:,} rows; keep only the members' names and addresses"
_SEPARATORS = ",;\t|"
_MAILBOX = rf'(?:(?:"[^"]*+" ?|(?>[^<>,;|\t"]|, )*+)<{ADDRESS.pattern}>|(?:mailto:)?{ADDRESS.pattern})'
_ADDRESSES = re.compile(rf"{_MAILBOX}(?:[\s,;:/]++{_MAILBOX})*+[\s,;]*+")
MEANT_AS_AN_ADDRESS = re.compile(r"@|[(\[]at[)\]]|(?:^|[\s<])[^\s<]{2,}\.(?!e?mail$)[a-z]{2,}>?$")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # Our own CSV has it.
_NOT_CONTENT = re.compile("(?m)[\x00\x1a\u200b\ufeff]|^```\\w*")  # Invisible characters, and Markdown's fences
_QUOTED_FIELD = re.compile(r"(?im)^[^:\n]*?QUOTED-PRINTABLE(?:.*=\n)*+")  # Each line but its last ends in "=".
_CARD_FIELD = re.compile(r'(?im)^(?:[\w-]+\.)?(FN|N|EMAIL)((?:;(?:[^":\n]|"[^"\n]*")*+)?):(.*)')


class Record(NamedTuple):
    place: str  # Such as "Line 3"
    cells: list[str]  # A line of a plain list is one cell.
    is_hidden: bool = False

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


def read(data: bytes, encoding: str | None = None) -> tuple[list[Record], list[str], bool]:
    """Its records that are not empty, a remark on each sheet left unread, and whether an encoding was assumed."""
    if len(data) > MOST_BYTES:
        raise HostError(_TOO_LARGE)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise HostError("it is an old or locked Excel file; save it as .xlsx or CSV")
    if data.startswith(b"PK\x03\x04"):
        return *_workbook(data), False
    text, is_assumed = decode_file(data, encoding)
    text = _NOT_CONTENT.sub("", text)
    is_of_cards = text.lstrip()[:11].upper() == "BEGIN:VCARD"
    records, is_assumed_in_a_card = _cards(text, encoding) if is_of_cards else (_text(text.rstrip()), False)
    return records, [], is_assumed or is_assumed_in_a_card


def _records(word: str, rows: Iterable[tuple[int, Sequence[object]]]) -> list[Record]:
    found, size = [], 0
    for number, row in rows:
        if any(row) and any(cells := list(map(_tidy, row[:_MOST_COLUMNS]))):
            found.append(Record(f"{word} {number}", cells))
            size += sum(map(len, cells))
            if len(found) > MOST_ROWS or size > MOST_BYTES:
                raise HostError(_TOO_LARGE)
    return [record for record in found if not re.match(r"#.", record.cells[0])]


def _tidy(cell: object) -> str:
    words = unicodedata.normalize("NFC", "" if cell is None else str(cell)[:_LONGEST_CELL]).split()
    return _FORMULA_GUARD.sub("", " ".join(words))


def _with_addresses(records: list[Record]) -> int:
    return sum(record.has_addresses and not record.is_hidden for record in records)


def _text(text: str) -> list[Record]:
    if declared := re.match(r'(?i)"?sep=(.)[^\r\n]*', text):  # Excel's hint
        return _records("Line", _split(text[declared.end() :], declared[1]))
    numbered = enumerate(io.StringIO(text, newline=None), 1)
    lines = _records("Line", ((number, [line]) for number, line in numbered if line.strip(f"{_SEPARATORS} \n")))
    if _are_recipients(lines):
        return lines
    # The right separator sets most addresses apart. On a tie the plain list wins, for "Lee, Ann <ann@x>".
    separators = sorted(filter(text.count, _SEPARATORS), key=text.count, reverse=True)
    tables = (_records("Line", _split(text, separator)) for separator in separators)
    return max([lines, *tables], key=lambda records: (_with_addresses(records), _heads_several_addresses(records)))


def _heads_several_addresses(records: list[Record]) -> bool:
    """Under headings, the addresses in a row are one person's. With none, they are a list of people."""
    above = takewhile(lambda record: not record.has_addresses, records)
    headings = max((record.width for record in above), default=0)
    return 1 < max((sum(map(is_addresses, record.cells)) for record in records), default=0) <= headings


def _are_recipients(lines: list[Record]) -> bool:
    """Whether it was pasted from a mail, where commas and semicolons part people and not columns."""
    whole = " ".join(line.text for line in lines)
    if len(lines) == 1:
        return whole.count("@") > 1 or whole.count("<") > 1
    return "<" in whole and (is_addresses(whole) or lines[0].text.count("<") > 1)


def _split(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    line, has_odd_marks = 1, text.count('"') % 2
    try:
        for cells in reader:
            # An open quotation mark swallows all the rows after it, and leaves an odd number of marks.
            if has_odd_marks and re.search("\n.*@", "".join(cells)):
                raise HostError(f"line {line}: a quotation mark is never closed; close it, or remove it")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise HostError(f"line {line} cannot be read ({error}); save the file again as CSV") from None


def _workbook(data: bytes) -> tuple[list[Record], list[str]]:
    """Its first visible sheet of addresses. One that has far fewer than another is a cover, or the committee."""
    from openpyxl import load_workbook

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_BYTES:
            raise HostError(_TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and rules that we do not need.
            # Only a full load tells what is hidden, but walking through that makes a cell for every gap.
            layout = load_workbook(io.BytesIO(data), data_only=True)
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {sheet.title: _sheet(sheet, layout[sheet.title]) for sheet in book}
    except HostError:
        raise
    except Exception:  # A damaged workbook can fail in any of the library's parsers.
        raise HostError("it is no Excel workbook that we can read; save it as .xlsx or CSV") from None
    counts = {title: _with_addresses(rows) for title, rows in sheets.items() if any(row.has_addresses for row in rows)}
    most = max(counts.values(), default=0)
    chosen = next((title for title, count in counts.items() if count == most or count > max(1, most / 4)), "")
    why = {title: "has addresses too" if count else "is hidden" for title, count in counts.items()}
    remark = 'The sheet "{}" {}, and is not read; to add its members, save it as a file of its own.'
    return sheets.get(chosen, []), [remark.format(title, why[title]) for title in counts if title != chosen]


def _sheet(sheet: Any, layout: Any) -> list[Record]:
    sheet.reset_dimensions()  # Some programs state the size wrongly.
    word, rows = f"{sheet.title}, row", (row[:_MOST_COLUMNS] for row in sheet.iter_rows(values_only=True))
    # Long notes are cut, since a workbook can repeat one at no cost in size.
    cut = ([cell if "@" in str(cell) else cell and str(cell)[:_LONGEST_NOTE] for cell in row] for row in rows)
    hidden = {f"{word} {number}" for number, row in layout.row_dimensions.items() if row.hidden}
    records = _records(word, enumerate(cut, 1))
    return [each._replace(is_hidden=layout.sheet_state != "visible" or each.place in hidden) for each in records]


def _cards(text: str, encoding: str | None) -> tuple[list[Record], bool]:
    """Only names and addresses are read, so that no other field can spoil the file."""
    joined = _QUOTED_FIELD.sub(lambda field: field[0].replace("=\n", ""), re.sub(r"\r+\n?", "\n", text))
    _, *cards = re.split(r"(?im)BEGIN:VCARD(?!\\)", re.sub(r"\n[ \t]", "", joined), maxsplit=MOST_ROWS + 1)
    if len(cards) > MOST_ROWS or "END:VCARD" not in "".join(cards[-1:]).upper():
        raise HostError(_TOO_LARGE if len(cards) > MOST_ROWS else "its last address card is damaged; export them again")
    fields = [[_field(encoding, *found) for found in _CARD_FIELD.findall(card)] for card in cards]
    records = [Record("Heading", ["Name", "Email"]), *_records("Card", enumerate(map(_card, fields), 1))]
    return records, any(value.is_assumed for card in fields for _, _, value in card)


def _field(encoding: str | None, kind: str, parameters: str, value: str) -> tuple[str, int, Decoded]:
    """Its kind, rank and value. PREF ranks from 1 to 100, and has no number before version 4."""
    pref = re.search(r'(?i)\bPREF\b(?:="?(\d{1,3}))?', parameters)
    decoded = Decoded(re.sub(r"\\[nN]", " ", value).replace("\\", ""), is_assumed=False)
    if "QUOTED-PRINTABLE" in parameters.upper():
        stated = re.search(r'(?i)CHARSET="?([\w-]+)', parameters)
        decoded = decode_file(quopri.decodestring(decoded.text.encode()), stated[1] if stated else encoding)
    return kind.upper(), int(pref[1] or 1) if pref else 101, decoded


def _card(fields: list[tuple[str, int, Decoded]]) -> list[str]:
    ranked = [(kind, value.text) for kind, _, value in sorted(fields, key=lambda field: field[1])]
    names = [text for kind, text in ranked if kind == "FN"]
    names += [" ".join(reversed(text.replace(",", " ").split(";")[:2])) for kind, text in ranked if kind == "N"]
    name = next(filter(as_name, names), None) or next(filter(str.strip, names), "")
    return [name, " ".join(text for kind, text in ranked if kind == "EMAIL")]
