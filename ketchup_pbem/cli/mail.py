"""`inbox` and `outbox`. Neither shows a letter's text or a quote of it, which holds a hand."""

import re
from datetime import tzinfo
from typing import Any

import click
from sqlalchemy.orm import defer
from sqlmodel import col, select

from ketchup_pbem import incoming, tokens
from ketchup_pbem.cli import wiring
from ketchup_pbem.cli.screen import json_option, print_json, print_table, print_wrapped, when
from ketchup_pbem.errors import HostError
from ketchup_pbem.handler import receiving
from ketchup_pbem.model import card_words
from ketchup_pbem.model.states import Handling
from ketchup_pbem.store.tables import PARKED, Arrival, Letter
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.delivery import outbox as letters

_OUR_LINK = re.compile(r"(?:https?://|mailto:)\S*\[ref\]\S*")
_ID = click.IntRange(1, 2**31 - 1)
_ids = click.argument("ids", nargs=-1, type=_ID, metavar="[ID]...")
_some_ids = click.argument("ids", nargs=-1, type=_ID, required=True, metavar="ID...")
_last = click.option(
    "--last", type=click.IntRange(0, 10**9), default=20, show_default=True, help="How many more to list."
)


@click.group(invoke_without_command=True)
@_last
@json_option
@click.pass_context
def inbox(ctx: click.Context, last: int, as_json: bool) -> None:
    """List every parked message and the latest others, with what became of each.

    Example: ketchup inbox --last 50
    """
    if ctx.invoked_subcommand is None:
        columns = {"id": "Id", "received_at": "When", "sender": "From", "game_id": "Game", "state": ""}
        _list(Arrival, PARKED, columns | {"outcome": "Outcome"}, last, as_json)


@inbox.command("show")
@click.argument("number", type=_ID, metavar="ID")
@click.option("--reveal", is_flag=True, help="Show card values and links too.")
@json_option
def show_message(number: int, reveal: bool, as_json: bool) -> None:
    """Show what the writer of a message typed, without its quote. Card values and our links are masked.

    Example: ketchup inbox show 12
    """
    with wiring.open_office().look() as look:
        arrival = look.session.get(Arrival, number)
    if arrival is None:
        raise HostError(f"there is no message {number}; `ketchup inbox` lists them")
    reading = incoming.read(arrival.raw or b"")
    subject, *lines = (one_line(line, 2000) for line in (reading.subject, *reading.lines))
    if not reveal:
        subject, *lines = (
            card_words.masked(_OUR_LINK.sub("[link]", tokens.redact(line))) for line in (subject, *lines)
        )
    if as_json:
        facts = {key: getattr(arrival, key) for key in ("id", "received_at", "sender", "game_id", "outcome")}
        print_json(facts | {"subject": subject, "text": "\n".join(lines)})
        return
    print_wrapped(f"From {arrival.sender or 'nobody'}, {when(arrival.received_at, look.config.service.zone)}")
    print_wrapped(f"Subject: {subject}")
    print_wrapped(f"Outcome: {arrival.outcome}")
    click.echo()
    for line in lines or ["(Nothing was typed, or the text is not kept: see service.keep_text.)"]:
        print_wrapped(line, rest="")


@inbox.command("retry")
@_ids
def retry_messages(ids: tuple[int, ...]) -> None:
    """Handle parked messages again: these, or all.

    Example: ketchup inbox retry 12
    """
    office = wiring.open_office()
    tried = receiving.retry_parked(office, ids)
    wiring.send(office)
    with office.look() as look:
        for arrival in (look.session.get_one(Arrival, each) for each in tried):
            click.echo(f"Message {arrival.id} is {arrival.state}: {arrival.outcome}")
    if not tried:
        click.echo("No message is parked.")


@inbox.command("drop")
@_some_ids
def drop_messages(ids: tuple[int, ...]) -> None:
    """Give up on parked messages, so that their senders' deadlines run again.

    Example: ketchup inbox drop 12
    """
    receiving.drop_parked(wiring.open_office(), ids)
    click.echo(f"Dropped: {len(ids)}.")


@click.group(invoke_without_command=True)
@_last
@json_option
@click.pass_context
def outbox(ctx: click.Context, last: int, as_json: bool) -> None:
    """List every letter that has not arrived, and the latest others.

    Example: ketchup outbox
    """
    if ctx.invoked_subcommand is None:
        columns = {
            "id": "Id",
            "created_at": "When",
            "address": "To",
            "game_id": "Game",
            "kind": "Kind",
            "state": "State",
        }
        troubled = col(Letter.state).in_(("waiting", "failed", "refused", "bounced")) & col(Letter.raw).is_not(None)
        _list(Letter, troubled, columns | {"retry_at": "", "error": ""}, last, as_json)


@outbox.command("retry")
@_ids
def retry_letters(ids: tuple[int, ...]) -> None:
    """Try to send now: these letters, or all that have not arrived, even to an address that was refused.

    Example: ketchup outbox retry
    """
    office = wiring.open_office()
    with wiring.changing(office) as work:
        count = letters.retry(work, ids)
    with office.look() as look:
        click.echo(f"Tried: {count}. Still waiting: {letters.waiting(look)}.")


@outbox.command("drop")
@_some_ids
def drop_letters(ids: tuple[int, ...]) -> None:
    """Never send these letters. A dropped turn mail is written anew at the time of its reminder.

    Example: ketchup outbox drop 31 32
    """
    with wiring.changing() as work:
        letters.drop(work, ids)
    click.echo(f"Dropped: {len(ids)}.")


def _list(table: Any, always: Any, columns: dict[str, str], last: int, as_json: bool) -> None:
    with wiring.open_office().look() as look:
        query = select(table).options(defer(table.raw))
        found = [
            *look.session.exec(query.where(always)),
            *look.session.exec(query.order_by(table.id.desc()).limit(last)),
        ]
    rows = [{key: getattr(row, key) for key in columns} for _, row in sorted({row.id: row for row in found}.items())]
    if as_json:
        print_json(rows)
        return
    zone = look.config.service.zone
    cells = [[_cell(key, value, zone) for key, value in row.items()] for row in rows]
    print_table(list(columns.values()), cells, "Nothing yet.")


def _cell(key: str, value: Any, zone: tzinfo) -> object:
    if key == "retry_at":
        return value and f"next try {when(value, zone)}"
    if key.endswith("_at"):
        return when(value, zone)
    return None if value is Handling.HANDLED else value
