"""Serving the web table in a thread of its own."""

import asyncio
import logging
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

import uvicorn

from ketchup_pbem.config.schema import Web
from ketchup_pbem.errors import HostError
from ketchup_pbem.usecases.office import Office
from ketchup_pbem.web import app
from ketchup_pbem.web.pages import Pages
from ketchup_pbem.web.throttle import Limits

_MOST_CONNECTIONS = 700  # Well under the usual limit on open files, so that some are left for mail.


@contextmanager
def running(
    office: Office, web: Web, mail_queued: Callable[[], None], turned_away: Callable[[], None]
) -> Iterator[None]:
    with _listen(web) as listener, closing(Limits()) as limits:
        config = uvicorn.Config(
            app.create(web, office.token_key, Pages(office, web, mail_queued), limits, turned_away),
            log_config=None,
            log_level=logging.CRITICAL,
            access_log=False,  # Each path holds a secret.
            server_header=False,
            lifespan="off",
            ws="none",
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_keep_alive=130,  # Longer than Caddy's, or a move could meet a connection that we have just closed.
            timeout_graceful_shutdown=3,
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=_run, args=(server, listener), name="web")
        thread.start()
        try:
            yield
        finally:
            server.should_exit = True
            thread.join()


def _run(server: uvicorn.Server, listener: socket.socket) -> None:
    # In Windows' usual loop, one aborted connection can close the port for good.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(server.serve([listener]))


def _listen(web: Web) -> socket.socket:
    family = socket.AF_INET6 if ":" in web.host else socket.AF_INET
    try:
        listener = socket.create_server((web.host, web.port), family=family, backlog=512)
    except OSError as error:
        raise HostError(f"cannot listen on {web.host}:{web.port}: {error.strerror}; change web.port") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Else a page's body waits 40 ms behind its headers.
    return listener
