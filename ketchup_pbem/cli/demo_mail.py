"""The mail client of the demos."""

import email
import email.policy
import re
import smtplib
import textwrap
import time
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from pathlib import Path

import click

_WIDTH = 78
_CHOICE_LINE = re.compile(r"(?m)^• ([3-7 ]+?)(?: → |\r?$)")


def wait_for(folder: Path) -> list[EmailMessage]:
    """Take the new mail out of a Maildir's folder. Empty if none comes for a while."""
    for _ in range(500):
        if files := sorted(folder.glob("*")):
            mails = [email.message_from_bytes(file.read_bytes(), policy=email.policy.default) for file in files]
            for file in files:
                file.unlink()
            return mails
        time.sleep(0.01)
    click.echo("No answer came. The service stops answering what it cannot read; a move always gets through.")
    return []


def show(mail: EmailMessage) -> None:
    click.secho(f"\n{'─' * _WIDTH}\nSubject: {mail['Subject']}\n", bold=True)
    for line in _text(mail).split("\n"):
        click.echo(textwrap.fill(line, _WIDTH, subsequent_indent="  " * (line[:1] == "•")))


def first_choice(mail: EmailMessage) -> str:
    """Chosen from the mail alone, as a player would. In any language, the move that collects most comes first."""
    return str(_CHOICE_LINE.findall(_text(mail))[0])


def reply(port: int, mail: EmailMessage, typed: str) -> None:
    """Send `typed`, above a quote of the mail, to the listener on this machine."""
    answer = EmailMessage()
    answer["From"], answer["To"] = mail["To"], parseaddr(mail["Reply-To"])[1]
    answer["Subject"] = f"Re: {mail['Subject']}"
    answer["Date"], answer["Message-ID"] = formatdate(), make_msgid(domain="demo.example")
    answer.set_content(f"{typed}\n\nKetch Up wrote:\n" + "".join(f"> {line}\n" for line in _text(mail).splitlines()))
    with smtplib.SMTP("127.0.0.1", port, "demo.example", timeout=30) as client:
        client.send_message(answer)


def _text(mail: EmailMessage) -> str:
    return str(next(part for part in mail.walk() if part.get_content_type() == "text/plain").get_content())
