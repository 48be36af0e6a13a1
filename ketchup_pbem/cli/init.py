"""`init`: a few questions, and a config file with the answers."""

import shlex
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click
import tzlocal
from click.core import ParameterSource
from pydantic import ValidationError

from ketchup_pbem import config, languages
from ketchup_pbem.cli import config_file, providers, schedulers
from ketchup_pbem.cli.config_file import Settings
from ketchup_pbem.cli.providers import PROVIDERS, Provider
from ketchup_pbem.config.schema import Database, Service, Web
from ketchup_pbem.errors import HostError
from ketchup_pbem.model import zones
from ketchup_pbem.text import ADDRESS

_OWN_MAILBOX = (
    "A mailbox of its own is best for the game. Your everyday one works and its other mail is left alone,\n"
    "but its Sent folder may show you every player's hand."
)
_WEB_TABLE = (
    "Players can also play live on the web, if you keep `ketchup serve` running.\n"
    "It needs an https address, or an http one on your home network, such as http://192.168.1.5:8080."
)
_NEEDS_SERVE = "The web table needs `serve` to be running."
_LANGUAGES = ", ".join(languages.available())
_KINDS = click.Choice([*PROVIDERS, "other", "server"])
_KINDS_HELP = '"other" is any IMAP mailbox; "server" is a mail server on this machine.'
_POSTFIX_RECIPE = """\
recipient_delimiter = +
transport_maps = inline:{{ {address}=lmtp:inet:127.0.0.1:8025 }}
local_recipient_maps = proxy:unix:passwd.byname $alias_maps $transport_maps
# Leave these two out if the domain is in mydestination:
virtual_mailbox_domains = {domain}
virtual_mailbox_maps = $transport_maps
"""


@click.command()
@click.option("--address", help="The address that players write to.")
@click.option("--provider", type=_KINDS, help=_KINDS_HELP)
@click.option("--name", help="Your name, for the players.")
@click.option("--contact", help="Your own address. Our alerts and players' calls for help go there.")
@click.option("--language", help=f"For players who have not chosen: {_LANGUAGES}.")
@click.option("--timezone", help="For deadlines: a city, or a zone such as Europe/Vienna.")
@click.option("--imap-host", metavar="HOST[:PORT]", help='For the provider "other".')
@click.option("--smtp-host", metavar="HOST[:PORT]", help='For the provider "other".')
@click.option("--username", help="The login, if it is not the address.")
@click.option("--password-command", help="A command that prints the password or token. Else you are asked.")
@click.option("--client-id", help="For Outlook.com and Microsoft 365: the id of your own app.")
@click.option("--web-url", metavar="URL", help="Where players are to reach the web table. Else there is none.")
@click.option("--database", metavar="FILE|URL", help="Where the games are kept. Else in your data folder.")
@click.option(
    "--scheduler",
    type=click.Choice(schedulers.NAMES),
    default=schedulers.USUAL,
    help="What is to run `tick`, and `serve` for a web table. Given alone, it prints the lines for an existing config.",
)
@click.option("--force", is_flag=True, help="Replace an existing config.")
@click.pass_obj
def init(path: Path | None, /, scheduler: str, force: bool, **given: str | None) -> None:
    """Write a config file, asking for whatever the options leave open.

    Example: ketchup init --address our.games@gmail.com --contact ann@example.org
    """
    file = (path or config.default_path()).absolute()
    if file.exists() and not force:
        asked = click.get_current_context().get_parameter_source("scheduler") is not ParameterSource.DEFAULT
        if not asked or any(given.values()):
            raise HostError(
                f"{file} exists already; edit it, replace it with --force, "
                f"or print its schedule again with `ketchup init --scheduler {scheduler}`"
            )
        click.echo(schedulers.for_tick(scheduler, file))
        if config.load(file).web:
            click.echo(f"\n{_NEEDS_SERVE} {schedulers.for_serve(scheduler, file)}")
        return
    if given["provider"] != "server":
        click.echo(_OWN_MAILBOX + "\n")
    address = _ask_service(given, "address", "The address that players write to")
    kind = given["provider"] or ("other" if given["imap_host"] or given["smtp_host"] else providers.guess(address))
    kind = kind or _ask(given, "provider", f"{_KINDS_HELP}\nIts provider", "other", _KINDS)
    if kind in PROVIDERS and PROVIDERS[kind].warning:
        click.echo(f"\n{PROVIDERS[kind].warning}\n")
    service = {
        "address": address,
        "host_name": _ask(given, "name", "Your name, for the players", ""),
        "host_contact": _ask_contact(given),
        "language": _ask_service(given, "language", f"The players' language ({_LANGUAGES})", "en"),
        "timezone": _ask_service(given, "timezone", "Your city or time zone", _local_zone()),
    }
    settings: Settings = {"service": service, "games": {"mail": "turns"}, "database": {"url": _database(given, file)}}
    if kind == "server":
        settings |= {"listen": {"protocol": "lmtp"}, "send": {"via": "smtp", "host": "127.0.0.1", "security": "none"}}
    else:
        _add_mailbox(settings, PROVIDERS.get(kind), given)
    if web := _ask_web(given):
        settings["web"] = web
    written = config_file.write(file, settings)
    click.echo(f"Wrote {file}, which only you can read.")
    click.echo(f"The games are kept in {written.database.file or 'PostgreSQL'}.")
    click.echo("Players are mailed on their own turns; any of them can ask for every move.\n")
    ketchup = shlex.join(["ketchup", *(["--config", str(file)] if path else [])])
    _say_what_next(ketchup, written, schedulers.for_tick(scheduler, file), schedulers.for_serve(scheduler, file))


def _say_what_next(ketchup: str, written: config.Config, schedule: str, serving: str) -> None:
    timer = f"`tick` must run every few minutes. {schedule}\n"
    if written.imap is None:
        click.echo(f"Keep `{ketchup} serve` running, and have your mail server deliver by LMTP to 127.0.0.1:8025.")
        recipe = _POSTFIX_RECIPE.format(address=written.service.address, domain=written.service.domain)
        click.echo(f"For Postfix, add to main.cf:\n\n{recipe}")
        click.echo(f"Or have it pipe mail to `{ketchup} receive`; then {timer}")
    else:
        click.echo(f"To fetch the players' moves, {timer}")
    if web := written.web:
        click.echo(f"{_NEEDS_SERVE} {serving}\n\n{_way_to_the_table(web)}\n")
    if written.send.uses_stored_login:
        missing = "" if written.oauth.client_id else "Set client_id in [oauth]. "
        click.echo(f"{missing}Sign in with `{ketchup} login`.")
    click.echo(f"Next, check it all with `{ketchup} doctor`.")
    click.echo(f"Then start a game with `{ketchup} new ann@example.org bob@example.org`.")


def _ask_web(given: dict[str, str | None]) -> dict[str, Any] | None:
    while url := _ask(given, "web_url", f"{_WEB_TABLE}\nThat address, or nothing for mail alone", "").strip():
        try:
            Web.model_validate(web := _web(url))
        except ValueError as invalid:
            _say_or_raise(given, "web_url", f"web.url: {_first_fault(invalid)}")
        else:
            return web
    return None


def _web(url: str) -> dict[str, Any]:
    """An http address has no proxy in front of it, so the table must listen just there."""
    checked = Web(url=url)
    if checked.url.startswith("https:"):
        return {"url": url}
    parts = urlsplit(url)
    if parts.port is None:
        parts = parts._replace(netloc=f"{parts.netloc}:8080")
    name, by_ending = parts.hostname or "", {"localhost": "127.0.0.1", "local": "0.0.0.0"}
    return {"url": parts.geturl(), "host": by_ending.get(name.rpartition(".")[2], name), "port": parts.port}


def _way_to_the_table(web: Web) -> str:
    if web.url.startswith("https:"):
        return f"A proxy such as Caddy must pass {web.url} to {web.host}:{web.port}."
    if web.is_loopback:
        return f"{web.url} works on this machine only."
    return (
        f"{web.url} needs no proxy, and works only on your home network, without encryption.\n"
        f"Have your router keep that address for this machine, and let port {web.port} through its firewall."
    )


def _database(given: dict[str, str | None], file: Path) -> str:
    """Its URL, spelt out, since cron or a mail server may have another idea of where the data folder is."""
    named = given["database"]
    if named and "://" in named:
        return named
    path = Path(named).expanduser().absolute() if named else Database().file
    assert path
    if other := config_file.other_user(path, file):
        click.echo(
            f"Warning: {path} is also the database of {other}, so both would have the same games and send "
            "each other's mail; --database names another.",
            err=True,
        )
        if not named and sys.stdin.isatty() and not click.confirm("Share it all the same?"):
            path = file.with_suffix(".db")
    return f"sqlite:///{path}"


def _add_mailbox(settings: Settings, provider: Provider | None, given: dict[str, str | None]) -> None:
    address = settings["service"]["address"]
    if provider is None:
        domain = address.partition("@")[2]
        imap = _ask(given, "imap_host", "Its IMAP server", f"imap.{domain}")
        provider = Provider(imap, _ask(given, "smtp_host", "Its SMTP server", f"smtp.{domain}"), "")
        given["username"] = _ask(given, "username", "The login name", address)
    else:
        click.echo(f"We know this provider's servers. {provider.advice}")
    login = {"username": given["username"] or address, "auth": provider.auth}
    if given["password_command"]:
        login["password_command"] = given["password_command"]
    elif provider.auth == "xoauth2" or given["client_id"]:
        login["auth"] = "xoauth2"
        settings["oauth"] = {"client_id": _ask(given, "client_id", "Your app's client id (or set it later)", "")}
    elif sys.stdin.isatty():
        login["password"] = click.prompt("The password (not shown)", hide_input=True)
    else:
        login["password"] = sys.stdin.readline().rstrip("\r\n")
        if not login["password"]:
            raise HostError("with no terminal, give --password-command, or the password on standard input")
    settings["service"]["plus_addressing"] = provider.plus_addressing
    settings["imap"] = _server(provider.imap, {"143": "starttls"}) | login
    if provider.short_imap_login and not given["username"]:
        settings["imap"]["username"] = address.partition("@")[0]
    settings["send"] = _server(provider.smtp, {"465": "tls"}) | login | {"via": "smtp", "daily_cap": provider.daily_cap}
    if provider.daily_cap:
        click.echo(f"It caps sending, so we keep to {provider.daily_cap} mails a day.")


def _server(text: str, security: dict[str, str]) -> dict[str, Any]:
    host, _, port = text.partition(":")
    return {"host": host, "port": int(port) if port.isdecimal() else port, "security": security.get(port)}


def _ask(given: dict[str, str | None], key: str, question: str, default: str | None = None, kind: Any = None) -> str:
    if (answer := given[key]) is not None:
        return answer
    if sys.stdin.isatty():
        return str(click.prompt(question, default, type=kind, show_default=bool(default)))
    if default is None:
        raise HostError(f"with no terminal to ask at, give --{key.replace('_', '-')}")
    return default


def _ask_service(given: dict[str, str | None], key: str, question: str, default: str | None = None) -> str:
    """A key of [service], checked at once, so that a slip at the terminal costs no other answer."""
    while True:
        answer = _ask(given, key, question, default).strip()
        try:
            return str(getattr(Service.model_validate({key: answer, "plus_addressing": False}), key))
        except ValidationError as invalid:
            fault = _first_fault(invalid)
        if key == "timezone" and (found := zones.find(answer, datetime.now(UTC))).zones:
            if found.sure:
                return found.zones[0]
            fault = f"{answer!r} may mean {' or '.join(found.zones)}"
        _say_or_raise(given, key, fault)


def _first_fault(invalid: ValueError) -> str:
    fault = invalid.errors()[0]["msg"] if isinstance(invalid, ValidationError) else str(invalid)
    return fault.removeprefix("Value error, ")


def _say_or_raise(given: dict[str, str | None], key: str, fault: str) -> None:
    """At a terminal the question is then asked again."""
    if given[key] is not None or not sys.stdin.isatty():
        raise HostError(f"{fault}; correct --{key.replace('_', '-')}")
    click.echo(f"{fault}.")


def _ask_contact(given: dict[str, str | None]) -> str:
    need = "our alerts and players' calls for help need an email address of yours"
    while not ADDRESS.search(
        answer := _ask(given, "contact", "Your own address, for players' questions and our alerts", "")
    ):
        if given["contact"] is not None or not sys.stdin.isatty():
            raise HostError(f"{need}; give it with --contact")
        click.echo(f"{need.capitalize()}.")
    return answer


def _local_zone() -> str:
    return (tzlocal.get_localzone_name() or "UTC").removeprefix("Etc/")
