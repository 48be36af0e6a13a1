"""`demo`: a game through the real listener, handler and templates, in a folder that is thrown away."""

import email
import email.policy
import re
import smtplib
import sys
import tempfile
import textwrap
import time
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from pathlib import Path

import click

from ketchup_pbem import languages
from ketchup_pbem.config import Config
from ketchup_pbem.transports.server import serving
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting

_YOU = "you@demo.example"
_WIDTH = 78
_CHOICE_LINE = re.compile(r"(?m)^  ([3-7 ]+?) +→ ")


@click.command()
@click.option("--auto", is_flag=True, help="Play by itself, as it also does with no terminal.")
@click.option("--language", type=click.Choice(languages.available()), default="en", help="The language of the mails.")
def demo(auto: bool, language: str) -> None:
    """Play against two bots. Each mail is printed, and what you type is sent as the reply.

    Nothing leaves this machine, and your own config and games are not touched.

    Example: ketchup demo --auto
    """
    auto = auto or not sys.stdin.isatty()
    with tempfile.TemporaryDirectory() as folder, serving(_config(Path(folder), language)) as server:
        with server.office.work() as work:
            entrants = starting.parse_entrants([f"Alex <{_YOU}>", "bot", "bot:hard"])
            starting.start_for_host(work, entrants, Terms.of(work.config.games))
        last = None
        while True:
            for last in _wait_for_mail(Path(folder, "Maildir", "new")):
                click.secho(f"\n{'─' * _WIDTH}\nSubject: {last['Subject']}\n", bold=True)
                click.echo(_wrapped(_text(last)))
            if last is None:
                raise click.ClickException("no mail came; run the tests to find out why")
            if last["X-Ketchup-Mail"] == "result":
                click.echo("That was the demo. To host real games, run `ketchup init`.")
                return
            typed = _first_choice(_text(last)) if auto else click.prompt("Your reply (Ctrl-C quits)")
            if auto:
                click.secho(f"Your reply: {typed}", bold=True)
            with smtplib.SMTP("127.0.0.1", server.port, "demo.example", timeout=30) as client:
                client.send_message(_reply(last, typed))


def _config(folder: Path, language: str) -> Config:
    settings = {
        "service": {
            "address": "ketchup@demo.example",
            "host_name": "Demo",
            "signup": "off",
            "ratings": False,
            "language": language,
        },
        "games": {"deadline": "none"},
        "database": {"url": "sqlite:///demo.db"},
        "send": {"maildir": "Maildir"},
    }
    config = Config.model_validate(settings, context={"folder": folder})
    return config.model_copy(update={"listen": config.listen.model_copy(update={"port": 0})})  # Any free port


def _wait_for_mail(folder: Path) -> list[EmailMessage]:
    for _ in range(500):
        if files := sorted(folder.glob("*")):
            mails = [email.message_from_bytes(file.read_bytes(), policy=email.policy.default) for file in files]
            for file in files:
                file.unlink()
            return mails
        time.sleep(0.01)
    click.echo("No answer came. The service stops answering what it cannot read; a move always gets through.")
    return []


def _text(mail: EmailMessage) -> str:
    return str(next(part for part in mail.walk() if part.get_content_type() == "text/plain").get_content())


def _wrapped(text: str) -> str:
    """As a mail client would show it."""
    return "\n".join(
        textwrap.fill(line, _WIDTH, subsequent_indent="  " * (line[:1] == "•")) for line in text.split("\n")
    )


def _first_choice(text: str) -> str:
    """Chosen from the mail alone, as a player would. In any language, the move that collects most comes first."""
    return str(_CHOICE_LINE.findall(text)[0])


def _reply(mail: EmailMessage, typed: str) -> EmailMessage:
    reply = EmailMessage()
    reply["From"], reply["To"], reply["Subject"] = _YOU, parseaddr(mail["Reply-To"])[1], f"Re: {mail['Subject']}"
    reply["Date"], reply["Message-ID"] = formatdate(), make_msgid(domain="demo.example")
    reply.set_content(f"{typed}\n\nKetch Up wrote:\n" + "".join(f"> {line}\n" for line in _text(mail).splitlines()))
    return reply
