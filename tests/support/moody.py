"""A real SMTP relay on loopback that can be told to refuse, to dawdle or to hang."""

import asyncio
from contextlib import contextmanager
from uuid import uuid4

from aiosmtpd.controller import Controller

from tests.support.club import SERVICE, Mail
from tests.support.ports import free_port


class MoodyRelay:
    """Delivers to the club's people. The dictionaries are keyed by the part before the @, and "*" is everyone."""

    def __init__(self, club):
        self.club, self.to_sender, self.to_recipient, self.to_data = club, None, {}, {}
        self.hangs_on = {}  # At "RCPT", or at the "dot" once it has the mail
        self.banned = None  # A mail whose text holds this is refused at the final dot.
        self.pipelines = True
        self.dawdles = 0  # Seconds before it says that it has taken a mail
        self.tries, self.connections, self.on_mail = 0, 0, lambda mail: None

    async def handle_EHLO(self, server, session, envelope, hostname, responses):
        self.connections += 1
        session.host_name = hostname
        return [responses[0], *["250-PIPELINING"] * self.pipelines, *responses[1:]]

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.tries += 1
        envelope.mail_from = None if self.to_sender else address
        return self.to_sender or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)  # Even if it is refused. Some relays then agree to DATA.
        await self._hang(address, "RCPT")
        return _for(address, self.to_recipient) or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        (address,) = envelope.rcpt_tos
        if _for(address, self.to_recipient):
            assert not envelope.content.strip()
            return "554 5.5.1 No valid recipients"
        if refusal := _for(address, self.to_data):
            return refusal
        mail = Mail(envelope.content)
        if self.banned and self.banned in mail.text:
            return "550 5.7.1 The message holds something that is on a blocklist"
        self.club.person(address).mails.append(mail)
        self.on_mail(mail)
        await asyncio.sleep(self.dawdles)
        await self._hang(address, "dot")
        return "250 OK"

    async def _hang(self, address, step):
        while _for(address, self.hangs_on) == step:
            await asyncio.sleep(0.02)


def _for(address, table):
    return table.get(address.partition("@")[0]) or table.get("*")


@contextmanager
def moody_relay(club):
    controller = Controller(MoodyRelay(club), hostname="127.0.0.1", port=free_port(), server_hostname="relay.test")
    controller.start()
    club.configure(send={"via": "smtp", "host": "127.0.0.1", "port": controller.port, "security": "none"})
    try:
        yield controller.handler
    finally:
        controller.stop()


def bounce(mail, status, words):
    """The delivery report (RFC 3464) that a mail system would send for `mail`."""
    return (
        f"Return-Path: <>\nFrom: mailer-daemon@relay.test\nTo: {SERVICE}\nMessage-ID: <{uuid4().hex}@relay.test>\n"
        f"In-Reply-To: {mail.id}\nContent-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        "--b\nContent-Type: text/plain\n\nSorry.\n--b\nContent-Type: message/delivery-status\n\n"
        f"Reporting-MTA: dns; relay.test\n\nFinal-Recipient: rfc822; {mail.to}\nAction: failed\nStatus: {status}\n"
        f"Diagnostic-Code: smtp; {words}\n\n--b--\n"
    ).encode()
