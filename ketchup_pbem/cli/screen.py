"""Printing for people, and for scripts."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Sequence
from datetime import datetime, tzinfo
from itertools import accumulate

import click

from ketchup_pbem.text import one_line

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_DATE_AND_TIME = re.compile(r"(\d{4}-\d\d-\d\d) (?=\d\d:)")
_GAP, _INDENT = "  ", "      "


def print_json(data: object) -> None:
    click.echo(json.dumps(data, default=datetime.isoformat))


def print_wrapped(text: str, first: str = "", rest: str = "  ", err: bool = False) -> None:
    """An address or a date is never broken."""
    wrapper = textwrap.TextWrapper(_width(), first, rest, break_long_words=False, break_on_hyphens=False)
    click.echo(wrapper.fill(_DATE_AND_TIME.sub("\\1\0", one_line(text, 2000))).replace("\0", " "), err=err)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "") -> None:
    """As many columns as fit are lined up, and empty ones are left out. What a row has no room for goes below it."""
    from rich.cells import cell_len

    cells = [[one_line("" if cell is None else str(cell), 400) for cell in row] for row in rows]
    if not cells:
        click.echo(empty)
        return
    used = [at for at in range(len(columns)) if any(row[at] for row in cells)]
    table = [[row[at] for at in used] for row in (columns, *cells)]
    widths = [max(map(cell_len, column)) + len(_GAP) for column in zip(*table, strict=True)]
    lined_up = sum(end <= _width() for end in accumulate(widths))
    for row in table:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row[:lined_up], widths, strict=False))
        line, rest = "".join(padded), list(filter(None, row[lined_up:]))
        while rest and cell_len(line + rest[0]) <= _width():
            line += rest.pop(0) + _GAP
        click.secho(line.rstrip(), bold=row is table[0])
        if rest and row is not table[0]:
            print_wrapped(" · ".join(rest), _INDENT, _INDENT)


def when(moment: datetime | None, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}" if moment else ""


def _width() -> int:
    return shutil.get_terminal_size().columns if sys.stdout.isatty() else 80
