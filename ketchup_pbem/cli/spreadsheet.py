"""CSV for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Sequence

import click

from ketchup_pbem.errors import HostError
from ketchup_pbem.text import one_line

csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV, for a spreadsheet.")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def one_format(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise HostError("give --json or --csv, not both")


def print_csv(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In UTF-8, with the byte-order mark that Excel needs only if there is more than ASCII."""
    sheet = io.StringIO()
    csv.writer(sheet).writerows([columns, *([_cell(value) for value in row] for row in rows)])
    text = sheet.getvalue()
    click.echo(text.encode("utf-8" if text.isascii() else "utf-8-sig"), nl=False)


def _cell(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, str):
        return value
    text = one_line(value, 1000)
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
