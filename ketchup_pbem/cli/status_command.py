"""`status`: the host's look at the service."""

from datetime import datetime

import click

from ketchup_pbem.cli import wiring
from ketchup_pbem.cli.screen import json_option, print_json, print_wrapped
from ketchup_pbem.config import spell_duration
from ketchup_pbem.usecases.host import attention, health


@click.command()
@click.option("--check", is_flag=True, help="For a monitor: exit 1 while the service itself is at fault.")
@json_option
def status(check: bool, as_json: bool) -> None:
    """Say whether mail is flowing, and list what needs you, each with its remedy. It changes nothing.

    Example: ketchup status
    """
    with wiring.open_office().look() as look:
        latest, faults = health.latest(look), health.faults(look)
        matters = [*faults, *attention.matters(look)]  # The faults come first, since they may cause the rest.
    if as_json:
        listed = [{"text": matter.text, "remedy": matter.remedy} for matter in matters]
        print_json({"attention": listed, **latest._asdict()})
    else:
        _print(latest, matters, look.now)
    if check and faults:
        raise SystemExit(1)


def _print(latest: health.Latest, matters: list[health.Matter], now: datetime) -> None:
    received, sent, ticked = (f"{spell_duration(abs(now - each))} ago" if each else "never" for each in latest)
    if not matters:
        click.echo(f"All is well. Last mail out: {sent}. Last tick: {ticked}.")
        return
    print_wrapped(f"Last mail in: {received}. Out: {sent}. Tick: {ticked}.")
    for matter in matters:
        print_wrapped(matter.text, "• ")
        print_wrapped(matter.remedy, "  → ", "    ")
