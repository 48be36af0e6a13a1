"""`status`: the host's look at the service."""

from datetime import datetime

import click

from ketchup_pbem.cli import wiring
from ketchup_pbem.cli.screen import json_option, print_json, print_wrapped
from ketchup_pbem.config import spell_duration
from ketchup_pbem.usecases.host import attention


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether mail is flowing, and list what needs you, each with its remedy. It changes nothing.

    Example: ketchup status
    """
    with wiring.open_office().look() as look:
        latest, matters = attention.latest(look), attention.matters(look)

    def ago(moment: datetime | None) -> str:
        return f"{spell_duration(abs(look.now - moment))} ago" if moment else "never"

    if as_json:
        print_json({"attention": [matter._asdict() for matter in matters], **latest._asdict()})
        return
    if not matters:
        click.echo(f"All is well. Last mail out: {ago(latest.sent_at)}. Last tick: {ago(latest.ticked_at)}.")
        return
    print_wrapped(
        f"Last mail in: {ago(latest.received_at)}. Out: {ago(latest.sent_at)}. Tick: {ago(latest.ticked_at)}."
    )
    for matter in matters:
        print_wrapped(matter.text, "• ")
        print_wrapped(matter.remedy, "  → ", "    ")
