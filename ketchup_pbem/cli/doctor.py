"""`doctor`: prove that the set-up works, and name the remedy for whatever does not."""

import os
import ssl
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple
from urllib.request import urlopen

import click
import truststore
from sqlmodel import col, func, select

from ketchup_pbem import config, tokens
from ketchup_pbem.cli import probe, wiring
from ketchup_pbem.cli.probe import Returned
from ketchup_pbem.cli.screen import json_option, print_json, when
from ketchup_pbem.config.schema import Web
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.states import UNSENT
from ketchup_pbem.outgoing import template_check
from ketchup_pbem.service import host_alerts
from ketchup_pbem.store import backups, memos
from ketchup_pbem.store.database import PASSING_FAULTS, describe
from ketchup_pbem.store.tables import Alert, Arrival, Letter, Player
from ketchup_pbem.text import one_line
from ketchup_pbem.transports import unfetched
from ketchup_pbem.transports.faults import Deferred, Fault, Rejected
from ketchup_pbem.transports.mailbox import Mailbox
from ketchup_pbem.transports.maildir import Maildir
from ketchup_pbem.transports.relays import Smtp, relay_for
from ketchup_pbem.usecases.chores import upkeep
from ketchup_pbem.usecases.delivery import outbox
from ketchup_pbem.usecases.host import health
from ketchup_pbem.usecases.office import Office

_MOST_ALERTS = 10
_PLUS_LAG = 3  # Seconds that we spare for a plus address that is not in use.


class Finding(NamedTuple):
    check: str
    verdict: str  # ok, note or FAIL
    text: str


@click.command()
@click.option("--wait", type=click.FloatRange(0), default=60, show_default=True, help="Seconds to wait for the probe.")
@json_option
@click.pass_obj
def doctor(path: Path | None, wait: float, as_json: bool) -> None:
    """Check the config, database, templates, logins and clocks, and send the service a probe.

    Example: ketchup doctor --wait 120
    """
    findings = []
    for finding in _examine(path or config.default_path(), wait):
        findings.append(finding)
        if not as_json:
            colour = {"ok": "green", "note": "yellow", "FAIL": "red"}[finding.verdict]
            click.echo(
                f"{click.style(finding.verdict.ljust(4), colour)}  {finding.check:9}  {one_line(finding.text, 500)}"
            )
    if as_json:
        print_json([finding._asdict() for finding in findings])
    if any(finding.verdict == "FAIL" for finding in findings):
        raise SystemExit(1)


def _examine(file: Path, wait: float) -> Iterator[Finding]:
    check = "config"
    try:
        yield _config_file(file, wiring.load_config())
        check = "database"
        office = wiring.open_office()
    except HostError as error:
        yield Finding(check, "FAIL", str(error))
        return
    except PASSING_FAULTS as error:
        yield Finding(check, "FAIL", f"{describe(error)}; check database.url")
        return
    database = office.database.file
    if database and not backups.is_sound(database):
        yield Finding("database", "FAIL", f"{database} is damaged; `ketchup restore` puts a backup in its place")
        return
    yield Finding("database", "ok", str(database or "PostgreSQL"))
    faults = template_check.faults(office.renderer)
    yield from (Finding("templates", "FAIL", f"{fault}; mend or remove the file") for fault in faults)
    if not faults:
        yield Finding("templates", "ok", str(office.config.service.templates or "the built-in ones"))
    yield from _health(office)
    yield from _alerts(office)
    if office.config.web:
        yield _web(office.config.web)
    yield from _mail(office, wait)


def _config_file(file: Path, settings: config.Config) -> Finding:
    if not file.exists():
        return Finding("config", "note", "no file; run `ketchup init`")
    passwords = [account.password for account in (settings.send, settings.imap) if account and account.password]
    if passwords and os.name == "posix" and file.stat().st_mode & 0o004:
        return Finding("config", "note", f"everyone on this machine can read {file}; `chmod 600` hides its password")
    return Finding("config", "ok", str(file))


def _health(office: Office) -> Iterator[Finding]:
    with office.look() as look:
        ran = memos.recall(look.session, memos.CLOCKS_RAN)
        remedy = "schedule `ketchup tick`, or run `ketchup serve`"
        if ran is None:
            yield Finding("clocks", "note", f"have not run yet; {remedy}")
        elif look.now - ran > health.CLOCKS_STALE:
            yield Finding("clocks", "FAIL", f"last ran {config.spell_duration(look.now - ran)} ago; {remedy}")
        elif upkeep.listener_is_down(look):
            yield Finding("clocks", "FAIL", "no deadline is judged since `ketchup serve` stopped; start it again")
        else:
            yield Finding("clocks", "ok", f"last ran {config.spell_duration(look.now - ran)} ago")
        if paused := outbox.pause(look):
            until = when(paused[0], office.config.service.zone)
            yield Finding("pause", "FAIL", f"sending is paused until {until}, or `ketchup outbox retry`: {paused[1]}")
        for skipped in unfetched.all_skipped(look.session) if office.config.imap else ():
            yield Finding("fetching", "FAIL", skipped.complaint)
        stuck = col(Letter.state).in_(UNSENT) & col(Letter.error).is_not(None)
        for check, what, query in (
            ("inbox", "parked messages", select(func.count()).where(Arrival.state == "parked")),
            ("outbox", "letters that could not be sent", select(func.count()).where(stuck)),
            ("players", "addresses that fail", select(func.count()).where(col(Player.mail_problem).is_not(None))),
        ):
            if count := look.session.exec(query).one():
                yield Finding(check, "FAIL" if check == "inbox" else "note", f"{what}: {count}; see `ketchup {check}`")


def _alerts(office: Office) -> Iterator[Finding]:
    with office.look() as look:
        recent = select(Alert).where(Alert.at > look.now - host_alerts.NEWS_FOR).order_by(col(Alert.id).desc())
        alerts = look.session.exec(recent.limit(_MOST_ALERTS)).all()
        for alert in reversed(alerts):
            yield Finding("alert", "note", f"{when(alert.at, office.config.service.zone)}: {alert.text}")
    if address := host_alerts.host_address(office.config):
        yield Finding("alerts", "ok", f"are mailed to {address}")
    else:
        yield Finding(
            "alerts", "note", "are only printed; put your address in service.host_contact to have them mailed"
        )


def _web(web: Web) -> Finding:
    try:
        with urlopen(f"{web.url}/health", timeout=10, context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)) as answer:
            fault = None if answer.read(9) == b"ok" else "another program answers there"
    except (OSError, HTTPException) as error:
        fault = str(reason := getattr(error, "reason", error))
        if isinstance(reason, ssl.SSLCertVerificationError):
            return Finding("web", "FAIL", f"{web.url}: {fault}; give the proxy a certificate that phones trust")
    if fault:
        remedy = f"the table needs `ketchup serve` running, and a proxy that passes this address to port {web.port}"
        return Finding("web", "FAIL", f"{web.url}/health: {fault}; {remedy}")
    return Finding("web", "ok", f"{web.url} answers, and will while `ketchup serve` runs")


def _mail(office: Office, wait: float) -> Iterator[Finding]:
    """Both logins are tried whatever becomes of the other, so that one run shows all that is wrong."""
    with ExitStack() as stack:
        relay, imap = stack.enter_context(closing(relay_for(office.config))), office.config.imap
        look_for: Callable[[str], Returned | None] = partial(probe.stored, office)
        working = True
        try:
            relay.open()
            if isinstance(relay, Maildir):
                yield Finding("sending", "note", f"letters only go into {relay.folder}; set send.host for real mail")
            else:
                yield Finding("sending", "ok", f"{office.config.send.host} lets us in")
        except Fault as fault:
            working = False
            yield Finding("sending", "FAIL", str(fault))
        check = "mailbox"
        try:
            if imap:
                look_for = partial(_fetched, stack.enter_context(Mailbox(office, imap)))
                yield Finding(check, "ok", f"{imap.host} lets us in")
            check = "probe"
            if working and isinstance(relay, Smtp):
                yield from _probe(office, relay, look_for, wait)
        except Rejected as fault:
            yield Finding(check, "FAIL", f"mail to our own address is refused ({fault}); check service.address")
        except Fault as fault:
            yield Finding(check, "FAIL", str(fault))


def _fetched(mailbox: Mailbox, token: str) -> Returned | None:
    found = mailbox.take_probe(token)
    return Returned(*found) if found else None


def _probe(office: Office, relay: Smtp, look_for: Callable[[str], Returned | None], wait: float) -> Iterator[Finding]:
    comes_back = partial(probe.round_trip, office, relay, look_for)
    service, imap, began = office.config.service, office.config.imap, time.monotonic()
    click.echo(f"Sending a probe, and waiting up to {wait:g} seconds for it...", err=True)
    if not (returned := comes_back(service.address, tokens.mint(), wait)):
        remedy = "start `ketchup serve`, or look in the mail server's log"
        if imap:
            remedy = "check that [imap] is this address's mailbox, and that no filter moves or deletes its mail"
        yield Finding("probe", "FAIL", f"a mail to {service.address} was not back in {wait:g} seconds; {remedy}")
        return
    if misreading := probe.misreading(returned):
        remedy = "switch off the rule, list or forwarding that changes our mail"
        yield Finding("probe", "FAIL", f"a reply that comes this way {misreading}; {remedy}")
    elif imap and returned.folder != imap.folder:
        remedy = "replies are taken from there too, but requests for new games are not"
        yield Finding("probe", "note", f"a mail to {service.address} came back in {returned.folder}; {remedy}")
    else:
        yield Finding("probe", "ok", f"a mail to {service.address} came back, and reads as a player's reply")
    if not service.plus_addressing:
        wait = min(wait, time.monotonic() - began + _PLUS_LAG)
    token = tokens.mint()
    try:
        works = bool(comes_back(service.address.replace("@", f"+{token}@"), token, wait))
    except (Rejected, Deferred):
        works = False
    if service.plus_addressing and not works:
        yield Finding("plus", "FAIL", "a mail to a plus address did not come back; set service.plus_addressing = false")
    elif service.plus_addressing:
        yield Finding("plus", "ok", "plus addresses work")
    elif works:
        yield Finding("plus", "note", "plus addresses work here; service.plus_addressing = true makes replies surer")
    else:
        yield Finding("plus", "ok", "plus addresses are off, and replies work without them")
