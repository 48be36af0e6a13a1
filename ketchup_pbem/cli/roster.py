"""The host's file of players: a plain list, or a spreadsheet's CSV."""

import csv
import io
import re
import unicodedata
from dataclasses import dataclass

from ketchup_pbem.errors import HostError
from ketchup_pbem.text import ADDRESS, decode_file, one_line

_SEPARATORS = ",;\t|"
_MAILBOX = re.compile(
    rf'(?:(?P<name>"[^"]*+" ?|(?>[^<>,;|\t"]|, )*+)<(?P<named>{ADDRESS.pattern})>'
    rf"|(?:mailto:)?(?P<bare>{ADDRESS.pattern}))"
)
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # Our own CSV has it.
_NOT_CONTENT = re.compile("(?m)[\x00\x1a\u200b\ufeff]|^```\\w*")  # Invisible characters, and Markdown's fences
# Headings, in lower case and without spaces or punctuation.
_EMAIL = re.compile(r"\w{0,12}mail(?:add?ress?e?s?)?\d?(?:value)?|courriel|correo\w*|epost\w*")
_MAYBE_EMAIL = re.compile(r"add?ress?e?|contact")
_FIRST = re.compile(r"first(?:name)?|givenname|forename|vorname|prénom|voornaam|nombre")
_LAST = re.compile(r"last(?:name)?|surname|familyname|nachname|achternaam|apellidos?")
_NAME = re.compile(r"(?:full|display|player|member|nick)?names?|players?|members?|spieler|nom|nome|naam|namn|navn")
_LANGUAGE = re.compile(r"(?:preferred|mail)?(?:languages?|lang)(?:code)?|locale|sprache|langue|idioma|lingua|taal")
_LANGUAGE_CODE = re.compile(r"[a-z]{2}(?:[-_][A-Z]{2})?")

_Record = tuple[int, list[str]]  # A line number and its cells.


@dataclass(frozen=True)
class Row:
    line: int
    name: str | None
    address: str
    language: str | None = None  # As written.


def read_roster(data: bytes) -> list[Row]:
    """Every player in the file, or HostError for the first bad row."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise HostError("This is a spreadsheet's own format. Save it as CSV, and give that file.")
    text = unicodedata.normalize("NFC", decode_file(data))
    records = _records(_NOT_CONTENT.sub("", text))
    start = next((at for at, (_, cells) in enumerate(records) if any(map(_MAILBOX.fullmatch, cells))), None)
    if start is None:
        raise HostError("The file holds no email address. Give one player a line, such as: Ann <ann@example.org>")
    header = next((at for at in reversed(range(start)) if _is_header(records[at][1], records[start][1])), None)
    if header is None:
        return [_guessed_row(*record) for at, record in enumerate(records) if at >= start or not _is_title(record[1])]
    headings, body = records[header][1], records[header + 1 :]
    address = _address_column(headings, body)
    names, language = _name_columns(headings), _columns(headings, _LANGUAGE)
    rows = [(line, cells) for line, cells in body if cells != headings and not _is_total(cells)]
    return [_row(line, cells, address, names, language) for line, cells in rows]


def _records(text: str) -> list[_Record]:
    if declared := re.match(r'(?i)"?sep=(.)[^\r\n]*', text):  # Excel's hint.
        return _split(text[declared.end() :], declared[1])
    lines = [(number, line.strip()) for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)]
    # The right separator sets most addresses apart. On a tie a plain list wins, for "Lee, Ann <ann@x>".
    plain = [(number, [line]) for number, line in lines if line and line[0] != "#"]
    candidates = [plain, *(_split(text, separator) for separator in sorted(_SEPARATORS, key=text.count, reverse=True))]
    return max(candidates, key=lambda records: sum(any(map(_MAILBOX.fullmatch, cells)) for _, cells in records))


def _split(text: str, separator: str) -> list[_Record]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    records, line = [], 1
    try:
        for cells in reader:
            if any("@" in cell and re.search("[\r\n]", cell.strip()) and separator in cell for cell in cells):
                raise HostError(f"Line {line}: a quotation mark is never closed. Close it, or remove it.")
            cells = [_FORMULA_GUARD.sub("", " ".join(cell.split())) for cell in cells]
            if any(cells) and not (cells[0].startswith("#") and len(cells[0]) > 1):
                records.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise HostError(f"Line {line} cannot be read ({error}). Save the file again as CSV.") from None
    return records


def _columns(headings: list[str], pattern: re.Pattern[str]) -> list[int]:
    return [at for at, heading in enumerate(headings) if pattern.fullmatch(re.sub(r"[\W_]", "", heading.lower()))]


def _is_header(cells: list[str], first_row: list[str]) -> bool:
    known = any(_columns(cells, pattern) for pattern in (_EMAIL, _MAYBE_EMAIL, _NAME, _FIRST, _LAST))
    # A lone "Players" above two columns is a title.
    return known and "@" not in "".join(cells) and sum(map(bool, cells)) >= min(2, sum(map(bool, first_row)))


def _is_title(cells: list[str]) -> bool:
    """One cell of words, which is not a mistyped address."""
    return sum(map(bool, cells)) == 1 and not re.search(r"[@<]|^\S+\.\w+$", "".join(cells))


def _is_total(cells: list[str]) -> bool:
    return "@" not in "".join(cells) and next(filter(None, cells)).lower().rstrip(":") in ("total", "totals", "sum")


def _address_column(headings: list[str], body: list[_Record]) -> int:
    holding = sorted({at for _, cells in body for at, cell in enumerate(cells) if _MAILBOX.fullmatch(cell)})
    return next((at for at in _columns(headings, _EMAIL) if at in holding), holding[0])


def _name_columns(headings: list[str]) -> list[int]:
    first, last, name = (_columns(headings, pattern)[:1] for pattern in (_FIRST, _LAST, _NAME))
    # Beside "Vorname" or "Prénom", "Name" and "Nom" are the surname.
    return first + (last or name) if first else name + last


def _guessed_row(line: int, cells: list[str]) -> Row:
    """With no header, the name is the words just before the address, or else just after it.

    A last cell such as `de` is the language.
    """
    addresses = [at for at, cell in enumerate(cells) if "@" in cell]
    if len(addresses) > 1:
        raise HostError(f"Line {line} has more than one address. Give each player a line.")
    if not addresses:
        shown = one_line(" ".join(cells), 60)
        raise HostError(f"Line {line} ({shown}) has no email address. Add one, or remove the line.")
    words = [at for at, cell in enumerate(cells) if at != addresses[0] and any(map(str.isalpha, cell))]
    language = [words.pop()] if len(words) > 1 and _LANGUAGE_CODE.fullmatch(cells[words[-1]]) else []
    return _row(line, cells, addresses[0], [at for at in words if at < addresses[0]][:2] or words[:1], language)


def _row(line: int, cells: list[str], address: int, names: list[int], language: list[int]) -> Row:
    cell = cells[address] if address < len(cells) else ""
    mailbox = _MAILBOX.fullmatch(cell)
    if not mailbox:
        shown = one_line(cell or " ".join(cells), 60)
        cause = f'"{shown}" is not one email address' if cell else f"{shown} has no email address"
        raise HostError(f"Line {line}: {cause}. Correct it, or remove the line.")
    parts = [cells[at] for at in names if at < len(cells) and at != address and cells[at]]
    if len(parts) == 2 and parts[1].startswith(parts[0] + " "):  # A first name beside the full name.
        del parts[0]
    name = " ".join(parts) or (mailbox["name"] or "").strip('" ')
    surname, comma, given = name.partition(", ")
    if comma and "," not in given and not given.endswith("."):  # "Lee, Ann", but not "Ann Lee, Jr."
        name = f"{given} {surname}"
    spoken = next((cells[at] for at in language if at < len(cells)), "")
    return Row(line, name or None, mailbox["named"] or mailbox["bare"], spoken or None)
