"""The SMTP or LMTP listener. It takes mail for the service's own address and its postmaster, and relays nothing."""

import asyncio
import logging
import re
import ssl
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, AnyStr

from aiosmtpd import smtp
from aiosmtpd.lmtp import LMTP

from ketchup_pbem.config import Config
from ketchup_pbem.errors import HostError
from ketchup_pbem.handler.receiving import Envelope
from ketchup_pbem.handler.screening import is_postmaster
from ketchup_pbem.incoming import MAX_BYTES
from ketchup_pbem.store.database import PASSING_FAULTS, describe

MAX_RECIPIENTS = 100
_LATER = "451 4.3.0 Please try again later"
_FINAL_DOT = b"\r\n.\r\n"
# What nearly every client sends, with a size that is well within MAX_BYTES. Only the rest goes to aiosmtpd, whose
# parser of addresses is slow.
_ADDRESS = r"<([\w+=-]+(?:\.[\w+=-]+)*@[\w-]+(?:\.[\w-]+)*)>"
_PLAIN_MAIL = re.compile(rf"(?ai)FROM:{_ADDRESS}(?: SIZE=\d{{1,7}}| BODY=8BITMIME)*")
_PLAIN_RCPT = re.compile(rf"(?ai)TO:{_ADDRESS}")
log = logging.getLogger(__name__)
Receiver = Callable[[bytes, Envelope], None]


class _Smtp(smtp.SMTP):
    line_length_limit = 64 * 1024  # For commands, and the size of the read buffer. A message's lines have no limit.
    connections: set["_Smtp"]

    @smtp.syntax("MAIL FROM: <address>", extended=" [SP <mail-parameters>]")
    async def smtp_MAIL(self, arg: str | None) -> None:
        assert self.session and self.envelope
        if (plain := _PLAIN_MAIL.fullmatch(arg or "")) and self.session.extended_smtp and not self.envelope.mail_from:
            self.envelope.mail_from = plain[1]
            await self.push("250 2.1.0 OK")
        else:
            await super().smtp_MAIL(arg)

    @smtp.syntax("RCPT TO: <address>", extended=" [SP <mail-parameters>]")
    async def smtp_RCPT(self, arg: str | None) -> None:
        assert self.envelope
        if (plain := _PLAIN_RCPT.fullmatch(arg or "")) and self.envelope.mail_from:
            await self.push(await self.event_handler.handle_RCPT(self, self.session, self.envelope, plain[1], []))
        else:
            await super().smtp_RCPT(arg)

    @smtp.syntax("DATA")
    async def smtp_DATA(self, arg: str) -> None:
        """Take the message in blocks. aiosmtpd keeps an object for each line, 90 times the size of a blank one."""
        assert self.envelope
        if arg or not self.envelope.rcpt_tos:
            await super().smtp_DATA(arg)  # It says what is wrong.
            return
        await self.push("354 End data with <CR><LF>.<CR><LF>")
        self.envelope.original_content = await self._read_message()
        too_large = self.envelope.original_content is None
        status = "552 5.3.4 The message is too large" if too_large else await self._call_handler_hook("DATA")
        self._set_post_data_state()  # type: ignore[no-untyped-call]
        await self.push(status)

    async def _read_message(self) -> bytes | None:
        """All up to the final dot, with doubled dots undone (RFC 5321, 4.5.2); None if it is too large."""
        data, too_large = bytearray(b"\r\n"), False  # So that the first line is like any other.
        searched = 0
        while (end := data.find(_FINAL_DOT, searched)) < 0:
            if len(data) > MAX_BYTES + len(_FINAL_DOT):
                too_large = True
                del data[: -len(_FINAL_DOT)]
            searched = max(len(data) - len(_FINAL_DOT), 0)
            block = await self._reader.read(MAX_BYTES)
            if not block:
                raise asyncio.CancelledError  # As aiosmtpd does when the client hangs up.
            data += block
        if next_commands := data[end + len(_FINAL_DOT) :]:
            self._reader.feed_data(next_commands)  # The last read emptied its buffer, so the order is kept.
        del data[end + 2 :]
        if too_large or end > MAX_BYTES:
            return None
        data = data.replace(b"\r\n.", b"\r\n")
        del data[:2]
        return bytes(data)

    def connection_lost(self, error: Exception | None) -> None:
        self.connections.discard(self)
        super().connection_lost(error)

    async def handle_exception(self, error: Exception) -> str:
        # aiosmtpd would answer 500, which bounces the mail and quotes the error to its sender.
        self._set_post_data_state()  # type: ignore[no-untyped-call]
        if isinstance(error, smtp.TLSSetupException):
            log.info("in: a TLS handshake failed; if many do, check listen.certificate")
        else:
            reason = describe(error) if isinstance(error, PASSING_FAULTS) else type(error).__name__
            log.warning("in: put off: %s", reason)
        return _LATER


class _Lmtp(_Smtp, LMTP):
    """RFC 2033 wants an answer to the message for each recipient; aiosmtpd gives one in all."""

    _answers_owed = 1

    async def push(self, status: AnyStr) -> None:
        count, self._answers_owed = self._answers_owed, 1
        for _ in range(count):
            await super().push(status)
        if status[:3] == "354" and self.envelope:
            self._answers_owed = len(self.envelope.rcpt_tos)


class _Busy(asyncio.Protocol):
    def connection_made(self, transport: Any) -> None:
        transport.write(b"421 4.3.2 Too many connections, please try again later\r\n")
        transport.close()


class Listener:
    """Binds its port when made, so that a taken one is found before anything else is touched."""

    def __init__(self, config: Config) -> None:
        logging.getLogger("mail.log").disabled = True  # aiosmtpd logs every address, tokens and all.
        self.config, self._tls = config, _tls_context(config)
        self._connections: set[_Smtp] = set()
        self._loop = asyncio.SelectorEventLoop()  # In Windows' usual one, an aborted connection can close the port.
        self._receive: Receiver | None = None
        self._in_hand = 0
        self._workers = ThreadPoolExecutor(2, "handler")  # One reads while one writes. More only cost memory.
        host, port = config.listen.host, config.listen.port
        try:
            self._server = self._loop.run_until_complete(self._loop.create_server(self._protocol, host, port))
        except OSError as error:
            self._loop.close()
            reason = (error.strerror or "").rpartition(": ")[2]
            raise HostError(f"cannot listen on {host}:{port} ({reason}); free it or change listen.port") from None
        self.port: int = self._server.sockets[0].getsockname()[1]

    @contextmanager
    def running(self, receive: Receiver) -> Iterator[None]:
        self._receive = receive
        thread = threading.Thread(target=self._loop.run_forever, name="listener")
        thread.start()
        try:
            yield
        finally:
            asyncio.run_coroutine_threadsafe(self._finish(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            thread.join()

    def close(self) -> None:
        self._server.close()
        self._workers.shutdown()
        self._loop.close()

    async def handle_RCPT(self, server: Any, session: Any, envelope: smtp.Envelope, address: str, options: Any) -> str:
        if not self.config.service.owns(address) and not is_postmaster(self.config, address):
            is_our_domain = address.lower().rpartition("@")[2] == self.config.service.domain
            return "550 5.1.1 No such address here" if is_our_domain else "550 5.7.1 Relaying denied"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(address)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: Any, session: Any, envelope: smtp.Envelope) -> str:
        if self._receive is None:
            return _LATER
        stamped = Envelope("" if envelope.mail_from == "<>" else envelope.mail_from, envelope.rcpt_tos)
        self._in_hand += 1
        try:
            await self._loop.run_in_executor(self._workers, self._receive, envelope.original_content or b"", stamped)
        finally:
            self._in_hand -= 1
        return "250 2.0.0 Stored"

    def _protocol(self) -> asyncio.BaseProtocol:
        if len(self._connections) >= self.config.limits.connections:
            return _Busy()
        protocol = (_Lmtp if self.config.listen.protocol == "lmtp" else _Smtp)(
            self,
            hostname=self.config.service.domain,
            ident="Ketch Up",
            data_size_limit=MAX_BYTES,
            enable_SMTPUTF8=True,
            tls_context=self._tls,
            loop=self._loop,
        )
        protocol.connections = self._connections
        self._connections.add(protocol)
        return protocol

    async def _finish(self) -> None:
        """Take no more, answer what is in hand, and hang up."""
        self._server.close()
        self._receive = None
        while self._in_hand:
            await asyncio.sleep(0.01)
        for connection in list(self._connections):
            if connection.transport:
                connection.transport.close()
        await asyncio.sleep(0.02)  # For the last answers to leave.


def _tls_context(config: Config) -> ssl.SSLContext | None:
    if config.listen.certificate is None:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(config.listen.certificate, config.listen.key)
    except OSError:
        raise HostError("listen.certificate and listen.key must be a readable, matching pair in PEM format") from None
    return context
