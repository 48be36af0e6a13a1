"""The two places that a letter can be handed to: an SMTP relay, or a Maildir."""

import base64
import os
import re
import smtplib
import time
from contextlib import suppress
from pathlib import Path

from ketchup_pbem.config import Config
from ketchup_pbem.transports import accounts
from ketchup_pbem.transports.faults import Deferred, Fault, Rejected

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
# Answers to RCPT that are about us and not the recipient. Postfix saves up all its objections until then, and by
# default it denies relaying with a 4xx.
_NO_RELAYING = re.compile(r"relay(ing)? (access )?(denied|not)|(unable|not permitted) to relay", re.I)
_OUR_FAULT = re.compile(r"^53\d|\b5\.7\.\d|\b5\.4\.5\b|sender|authenticat|helo command|client host", re.I)
_CHECK_US = "check service.address and the login in [send]"


class Smtp:
    """Keeps its connection from one letter to the next."""

    def __init__(self, config: Config) -> None:
        self.config, self.account = config, config.send
        self.port = self.account.port or _PORTS[self.account.security]
        self._client: smtplib.SMTP | None = None

    def send(self, address: str, raw: bytes) -> None:
        reused, client = self._client is not None, self.open()
        try:
            step, code, said = _hand_over(client, self.config.service.address, address, raw)
        except OSError as error:  # smtplib's own errors are of this kind too.
            step, code, said = "", 0, str(accounts.connection_fault(error, "send", self.account.host, self.port))
        if step == "done":
            return
        self.close()
        if reused and step in ("", "MAIL"):  # The relay may just have tired of the connection.
            return self.send(address, raw)
        if step == "MAIL":
            remedy = f"; {_CHECK_US}" if code >= 500 else ""
            raise Fault(f"{self.account.host} takes no mail from us ({said}){remedy}", code >= 500)
        if step == "RCPT":
            raise _refusal(address, code, said)
        # Even a hang-up may be this very letter's doing, so it must not block the others.
        raise Deferred(said, needs_host=code >= 500)

    def open(self) -> smtplib.SMTP:
        if self._client is None:
            try:
                self._connect()
            except Fault:
                self.close()
                raise
            except (OSError, UnicodeError) as error:
                self.close()
                raise accounts.connection_fault(error, "send", self.account.host, self.port) from None
        assert self._client
        return self._client

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            with suppress(OSError):
                client.quit()
            client.close()

    def _connect(self) -> None:
        account, where = self.account, (self.account.host, self.port, self.config.service.domain)
        if account.security == "tls":
            client: smtplib.SMTP = smtplib.SMTP_SSL(
                *where, timeout=accounts.TIMEOUT, context=accounts.tls_context(account)
            )
        else:
            client = smtplib.SMTP(*where, timeout=accounts.TIMEOUT)
        self._client = client
        if account.security == "starttls":
            client.starttls(context=accounts.tls_context(account))
        client.ehlo_or_helo_if_needed()
        if account.username:
            self._log_in(client, accounts.secret(account, "send", self.config))

    def _log_in(self, client: smtplib.SMTP, password: str) -> None:
        user = self.account.username
        try:
            if self.account.auth == "xoauth2":
                # A challenge holds the error, and wants an empty line in answer.
                bearer = f"user={user}\1auth=Bearer {password}\1\1"
                client.auth("XOAUTH2", lambda challenge=None: bearer if challenge is None else "")
            elif (user + password).isascii():
                client.login(user, password)
            else:  # smtplib cannot encode it.
                code, said = client.docmd("AUTH PLAIN", base64.b64encode(f"\0{user}\0{password}".encode()).decode())
                if code != 235:
                    raise smtplib.SMTPAuthenticationError(code, said)
        except smtplib.SMTPAuthenticationError as refused:
            code, answer = _answer(refused.smtp_code, refused.smtp_error)
            fault = accounts.login_fault(answer, password, "send", self.account, self.config)
            fault.needs_host = code >= 500
            raise fault from None
        except smtplib.SMTPNotSupportedError:
            raise Fault(f"{self.account.host} offers no login here; check send.security and port", True) from None


class Maildir:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def send(self, address: str, raw: bytes) -> None:
        self.open()
        now = time.time_ns()
        name = f"{now // 10**9}.N{now % 10**9:09}P{os.getpid()}.ketchup"
        try:
            with open(self.folder / "tmp" / name, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                file.write(raw.replace(b"\r\n", b"\n"))
                file.flush()
                os.fsync(file.fileno())
            os.rename(self.folder / "tmp" / name, self.folder / "new" / name)
            if os.name == "posix":  # The new name must be on disk too.
                folder = os.open(self.folder / "new", os.O_RDONLY)
                try:
                    os.fsync(folder)
                finally:
                    os.close(folder)
        except OSError as error:
            raise self._fault(error) from None

    def open(self) -> None:
        try:
            for part in ("", "tmp", "new", "cur"):
                (self.folder / part).mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise self._fault(error) from None

    def close(self) -> None:
        pass

    def _fault(self, error: OSError) -> Fault:
        return Fault(f"cannot write to {self.folder} ({error.strerror}); check send.maildir", needs_host=True)


def _hand_over(client: smtplib.SMTP, sender: str, recipient: str, raw: bytes) -> tuple[str, int, str]:
    """The step at which it ended, and the answer. `sendmail` spends as long again on parsing and regexes."""
    stuffed = raw.replace(b"\n.", b"\n..") + b".\r\n"  # RFC 5321, 4.5.2. Our letters end with a line end.
    for step, data, good in (
        ("MAIL", f"MAIL FROM:<{sender}>\r\n", (250,)),
        ("RCPT", f"RCPT TO:<{recipient}>\r\n", (250, 251)),
        ("DATA", "DATA\r\n", (354,)),
        ("DATA", stuffed, (250,)),
    ):
        client.send(data)
        code, said = client.getreply()
        if code not in good:
            return step, *_answer(code, said)
    return "done", code, ""


def relay_for(config: Config) -> Smtp | Maildir:
    return Smtp(config) if config.send.via == "smtp" else Maildir(config.send.folder)


def _refusal(address: str, code: int, said: str) -> Fault:
    reason = said.replace(address, "")  # It may be alexsender@.
    if _NO_RELAYING.search(reason) or (code >= 500 and _OUR_FAULT.search(reason)):
        return Deferred(f"{said}; {_CHECK_US}", needs_host=True)
    return Rejected(said) if code >= 500 else Deferred(said)


def _answer(code: int, said: bytes | str) -> tuple[int, str]:
    return code, f"{code} {said.decode(errors='replace') if isinstance(said, bytes) else said}"
