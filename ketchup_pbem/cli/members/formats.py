"""From the bytes of a file to its records, whether it is text, CSV, a workbook or address cards."""

import csv
import io
import quopri
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple
from xml.etree import ElementTree
from zipfile import ZipFile

from ketchup_pbem.errors import HostError
from ketchup_pbem.text import ADDRESS, Decoded, as_name, decode_file

MOST_BYTES, MOST_ROWS = 10_000_000, 10_000  # The bytes count for a workbook's unpacked size and its text too.
_MOST_COLUMNS, _LONGEST_CELL, _LONGEST_NOTE = 200, 100_000, 200
_TOO_LARGE = f"it is over {MOST_BYTES // 10**6} MB or {MOST_ROWS:,} rows; keep only the members' names and addresses"
_SEPARATORS = ",;\t|"
_MAILBOX = rf'(?:(?:"[^"]*+" ?|(?>[^<>,;|\t"]|, )*+)<{ADDRESS.pattern}>|(?:mailto:)?{ADDRESS.pattern})'
_ADDRESSES = re.compile(rf"{_MAILBOX}(?>[\s,;:/]++{_MAILBOX})*+[\s,;]*+")
MEANT_AS_AN_ADDRESS = re.compile(r"@|[(\[]at[)\]]|(?:^|[\s<])[^\s<]{2,}\.(?!e?mail$)[a-z]{2,}>?$")
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # Our own CSV has it.
_NOT_CONTENT = re.compile("(?m)[\x00\x1a\u200b\ufeff]|^```\\w*")  # Invisible characters, and Markdown's fences
_FIRST_CARD = re.compile(rb"(?i)\W*BEGIN:VCARD")
_QUOTED_FIELD = re.compile(rb"(?im)^[^:\n]*?QUOTED-PRINTABLE(?>.*=\n)*+")  # Each line but its last ends in "=".
_CARD_FIELD = re.compile(rb'(?im)^(?:[\w-]+\.)?(FN|N|EMAIL)((?:;(?>[^":\n]|"[^"\n]*")*+)?):(.*)')
_LINK_TO_A_SHEET = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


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
    if _FIRST_CARD.match(data):
        return _cards(data, encoding, is_recoded=False)
    text, is_assumed = decode_file(data, encoding)
    text = _NOT_CONTENT.sub("", text)
    if _FIRST_CARD.match(recoded := text.encode()):  # Cards in UTF-16 cannot be parted as they are.
        return _cards(recoded, encoding, is_recoded=True)
    return _text(text.rstrip()), [], is_assumed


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
        archive = ZipFile(io.BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > MOST_BYTES:
            raise HostError(_TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # They are about styles and rules that we do not need.
            # A full load would tell which rows are hidden, but it makes an object for each cell of a merged range.
            book, parts = load_workbook(io.BytesIO(data), read_only=True, data_only=True), _parts(archive)
            sheets = {sheet.title: _sheet(sheet, archive.read(parts[sheet.title])) for sheet in book}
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


def _parts(archive: ZipFile) -> dict[str, str]:
    """Where in the archive each sheet is, by its title."""
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): "xl/" + link.attrib["Target"].removeprefix("/xl/") for link in links}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    return {sheet.attrib["name"]: targets.get(sheet.get(_LINK_TO_A_SHEET), "") for sheet in sheets}


def _sheet(sheet: Any, xml: bytes) -> list[Record]:
    sheet.reset_dimensions()  # Some programs state the size wrongly.
    word, rows = f"{sheet.title}, row", (row[:_MOST_COLUMNS] for row in sheet.iter_rows(values_only=True))
    # Long notes are cut, since a workbook can repeat one at no cost in size.
    cut = ([cell if "@" in str(cell) else cell and str(cell)[:_LONGEST_NOTE] for cell in row] for row in rows)
    stated = enumerate(ElementTree.fromstring(xml).iterfind("{*}sheetData/*"), 1)
    hidden = {f"{word} {row.get('r', number)}" for number, row in stated if row.get("hidden") in ("1", "true")}
    records = _records(word, enumerate(cut, 1))
    return [each._replace(is_hidden=sheet.sheet_state != "visible" or each.place in hidden) for each in records]


def _cards(data: bytes, encoding: str | None, is_recoded: bool) -> tuple[list[Record], list[str], bool]:
    """Only names and addresses are decoded, each by itself, so that no other field can spoil them."""
    joined = _QUOTED_FIELD.sub(lambda field: field[0].replace(b"=\n", b""), re.sub(rb"\r+\n?", b"\n", data))
    _, *cards = re.split(rb"(?i)BEGIN:VCARD(?!\\)", re.sub(rb"\n[ \t]", b"", joined), maxsplit=MOST_ROWS + 1)
    if len(cards) > MOST_ROWS or b"END:VCARD" not in b"".join(cards[-1:]).upper():
        raise HostError(_TOO_LARGE if len(cards) > MOST_ROWS else "its last address card is damaged; export them again")
    fields = [[_field(found, encoding, is_recoded) for found in _CARD_FIELD.finditer(card)] for card in cards]
    records = [Record("Heading", ["Name", "Email"]), *_records("Card", enumerate(map(_card, fields), 1))]
    return records, [], any(value.is_assumed for card in fields for _, _, value in card)


def _field(found: re.Match[bytes], encoding: str | None, is_recoded: bool) -> tuple[str, int, Decoded]:
    """Its kind, rank and value. PREF ranks from 1 to 100, and has no number before version 4."""
    kind, parameters, value = found.groups()
    pref = re.search(rb'(?i)\bPREF\b(?:="?(\d{1,3}))?', parameters)
    stated = re.search(rb'(?i)CHARSET="?([\w-]+)', parameters)
    charset = stated[1].decode() if stated else encoding
    if b"QUOTED-PRINTABLE" in parameters.upper():
        text, is_assumed = decode_file(quopri.decodestring(value), charset)
    else:
        text, is_assumed = decode_file(value, "utf-8" if is_recoded else charset)
    text = re.sub(r"\\[nN]", " ", _NOT_CONTENT.sub("", text)).replace("\\", "")
    return kind.decode().upper(), int(pref[1] or 1) if pref else 101, Decoded(text, is_assumed)


def _card(fields: list[tuple[str, int, Decoded]]) -> list[str]:
    ranked = [(kind, value.text) for kind, _, value in sorted(fields, key=lambda field: field[1])]
    names = [text for kind, text in ranked if kind == "FN"]
    names += [" ".join(reversed(text.replace(",", " ").split(";")[:2])) for kind, text in ranked if kind == "N"]
    name = next(filter(as_name, names), None) or next(filter(str.strip, names), "")
    return [name, " ".join(text for kind, text in ranked if kind == "EMAIL")]
