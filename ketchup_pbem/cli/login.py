"""`login`: sign in to a mailbox that takes no password."""

import click

from ketchup_pbem.cli import wiring
from ketchup_pbem.errors import HostError
from ketchup_pbem.text import one_line
from ketchup_pbem.transports import oauth
from ketchup_pbem.transports.faults import Fault


@click.command()
def login() -> None:
    """Sign in to Outlook.com or Microsoft 365, with a code to enter in any browser.

    The sign-in then renews itself for as long as `tick` or `serve` runs at least every 90 days.

    Example: ketchup login
    """
    config = wiring.load_config()
    accounts = [account for account in (config.imap, config.send) if account and account.uses_stored_login]
    if not accounts:
        raise HostError(
            'this config has no use for a sign-in; `ketchup init` writes one that has, or set auth = "xoauth2" '
            "with no password in [imap] and [send]"
        )

    def show(address: str, code: str) -> None:
        click.echo(f"Open {one_line(address)} in any browser, and enter the code {one_line(code)}")
        click.echo(f"Sign in there as {accounts[0].username}. Waiting...")

    try:
        oauth.log_in(config, show)
    except Fault as fault:
        raise HostError(str(fault)) from None
    click.echo(f"Signed in. The tokens are in {oauth.token_file(config)}, which only you can read.")
    click.echo("Next, check it all with `ketchup doctor`.")
