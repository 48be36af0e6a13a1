"""Handing letters to an SMTP relay, and what its refusals mean."""

import base64
import smtplib
from typing import Any

from ketchup_pbem.config import Config
from ketchup_pbem.transports import accounts
from ketchup_pbem.transports.faults import Barred, Deferred, Fault, Rejected
from ketchup_pbem.transports.handover import Connection, Handover, Refusal
from ketchup_pbem.transports.maildir import Maildir
from ketchup_pbem.usecases.delivery import blame
from ketchup_pbem.usecases.delivery.blame import Blame

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_CHECK_US = "check service.address and the login in [send]"


class Smtp:
    """Keeps its connection from one letter to the next."""

    def __init__(self, config: Config) -> None:
        self.config, self.account = config, config.send
        self.port = self.account.port or _PORTS[self.account.security]
        self._connection: Connection | None = None

    def send(self, address: str, raw: bytes) -> None:
        """Return when the relay has taken the letter. Raises Fault."""
        pending = self.offer(address, raw, accounts.TIMEOUT)
        while pending and not pending.advance(accounts.TIMEOUT):
            pass

    def offer(self, address: str, raw: bytes, patience: float, following: str | None = None) -> "Pending | None":
        """Like `send`, but if an answer takes over `patience` seconds, return the letter as pending.

        To name the address of the `following` letter saves a round trip. Call `withdraw` when no more will come.
        """
        self.withdraw(unless=address)
        reused, connection = self._connection is not None, self.open()
        handover = Handover(connection, self.config.service.address, address, raw, following)
        self._connection, pending = None, Pending(self, connection, handover)
        try:
            return None if pending.advance(patience) else pending
        except Fault:
            if not reused or handover.step != "MAIL":
                raise
        return self.offer(address, raw, patience, following)  # The relay may just have tired of the connection.

    def withdraw(self, unless: str | None = None) -> None:
        """Take back an envelope that was sent ahead. Only hanging up can do that."""
        if self._connection and self._connection.begun_for not in (None, unless):
            self.close()

    def keep(self, connection: Connection) -> None:
        """Use this connection for the next letter."""
        self.close()
        self._connection = connection

    def open(self) -> Connection:
        if self._connection is None:
            try:
                self._connect()
            except Fault:
                self.close()
                raise
            except (OSError, UnicodeError) as error:
                self.close()
                raise accounts.connection_fault(error, "send", self.account, self.port) from None
        assert self._connection
        return self._connection

    def close(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.hang_up()

    def _connect(self) -> None:
        account, where = self.account, (self.account.host, self.port, self.config.service.domain)
        if account.security == "tls":
            client: smtplib.SMTP = smtplib.SMTP_SSL(
                *where, timeout=accounts.TIMEOUT, context=accounts.tls_context(account)
            )
        else:
            client = smtplib.SMTP(*where, timeout=accounts.TIMEOUT)
        self._connection = Connection(client)
        if account.security == "starttls":
            client.starttls(context=accounts.tls_context(account))
        client.ehlo_or_helo_if_needed()
        if account.username:
            self._log_in(client, accounts.secret(account, "send", self.config))

    def _log_in(self, client: smtplib.SMTP, password: str) -> None:
        user, offered = self.account.username, client.esmtp_features.get("auth", "").upper().split()
        ways: dict[str, Any] = {
            "PLAIN": client.auth_plain,
            "LOGIN": client.auth_login,
            "CRAM-MD5": client.auth_cram_md5,
        }
        if not offered:
            raise Fault(f"{self.account.host} offers no login here; check send.security and port", True)
        try:
            if self.account.auth == "xoauth2":
                # A challenge holds the error, and wants an empty line in answer.
                bearer = f"user={user}\1auth=Bearer {password}\1\1"
                client.auth("XOAUTH2", lambda challenge=None: bearer if challenge is None else "")
            elif (user + password).isascii():
                # One try only: after a refusal `login` would try the next way, and report the hang-up that follows.
                client.user, client.password = user, password
                way = next((way for way in ways if way in offered), "PLAIN")
                client.auth(way, ways[way])
            else:  # smtplib cannot encode it.
                code, said = client.docmd("AUTH PLAIN", base64.b64encode(f"\0{user}\0{password}".encode()).decode())
                if code != 235:
                    raise smtplib.SMTPAuthenticationError(code, said)
        except smtplib.SMTPAuthenticationError as refused:
            words = refused.smtp_error
            answer = f"{refused.smtp_code} {words.decode(errors='replace') if isinstance(words, bytes) else words}"
            if refused.smtp_code < 500:
                raise accounts.busy_fault(answer, password, self.account) from None
            raise accounts.login_fault(answer, password, "send", self.account, self.config) from None


class Pending:
    """A letter that the relay has not yet taken or refused. It has its connection to itself until then."""

    def __init__(self, relay: Smtp, connection: Connection, handover: Handover) -> None:
        self._relay, self._connection, self._handover = relay, connection, handover

    def advance(self, patience: float) -> bool:
        """True once the letter is taken; False if the relay is silent for `patience` seconds. Raises Fault."""
        relay, handover = self._relay, self._handover
        try:
            if not handover.advance(patience):
                return False
        except OSError as error:
            self.abandon()
            if not handover.refusal:
                fault = accounts.connection_fault(error, "send", relay.account, relay.port)
                # Past MAIL, even a hang-up may be this very letter's doing, so it must not block the others.
                raise fault if handover.step == "MAIL" else Deferred(str(fault)) from None
        if refusal := handover.refusal:
            fault = _as_fault(refusal, relay.account.host)
            fault.may_be_the_text = refusal.step == "dot" and blame.may_be_the_text(refusal.said)
            if isinstance(fault, Deferred | Rejected) and self._connection.reset():
                relay.keep(self._connection)
            else:
                self._connection.hang_up()
            raise fault
        relay.keep(self._connection)
        return True

    def abandon(self) -> None:
        self._connection.client.close()


def relay_for(config: Config) -> Smtp | Maildir:
    return Smtp(config) if config.send.via == "smtp" else Maildir(config.send.folder)


def _as_fault(refusal: Refusal, host: str) -> Fault:
    step, code, words = refusal
    verdict, said, is_permanent = blame.judge(words), blame.harmless(words), code >= 500
    if code == 421 or verdict in (Blame.LIMIT, Blame.ACCOUNT):
        remedy = "; a lower send.daily_cap avoids it" if verdict is Blame.LIMIT else ""
        return Barred(f"{host} takes no more mail for now ({said}){remedy}", is_permanent)
    if step == "MAIL" or (verdict is Blame.SENDER and is_permanent):
        remedy = f"; {accounts.advice(words) or _CHECK_US}" if is_permanent else ""
        return (Fault if step == "MAIL" else Barred)(f"{host} takes no mail from us ({said}){remedy}", is_permanent)
    if verdict is Blame.ADDRESS and is_permanent:
        return Rejected(said)
    if verdict is Blame.POLICY and "relay" in words.lower():
        return Deferred(f"{said}; {_CHECK_US}", needs_host=True)
    return Deferred(said, is_permanent, is_personal=step == "RCPT" and not is_permanent)
