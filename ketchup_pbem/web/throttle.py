"""How much anyone may ask of the web table, so that mail is never kept waiting."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

REQUESTS_A_MINUTE = 300  # From one address, with one link
POLLS_A_MINUTE = 3000  # Of one game, whose tabs may all be on one Wi-Fi
MAX_BODY = 4096  # Bytes
_SECONDS_FOR_A_BODY = 10
_WORKERS, _MOST_WAITING = 2, 250
T = TypeVar("T")


class Limits:
    """Used by the event loop's thread alone."""

    def __init__(self) -> None:
        self._workers = ThreadPoolExecutor(_WORKERS, thread_name_prefix="web")
        self._slow_worker = ThreadPoolExecutor(1, thread_name_prefix="review")  # So that no move waits behind a review
        self._requests: Counter[tuple[str, object]] = Counter()
        self._minute, self._waiting = time.monotonic(), 0

    def count(self, request: Request, link: object, is_poll: bool = False) -> None:
        """`link` is None for all that we did not sign, so that making links up gains nothing."""
        if time.monotonic() - self._minute > 60:
            self._requests, self._minute = Counter(), time.monotonic()
        who = request.client.host if request.client else "", link
        self._requests[who] += 1
        if self._requests[who] > (POLLS_A_MINUTE if is_poll else REQUESTS_A_MINUTE):
            raise HTTPException(429)

    async def run(self, job: Callable[[], T], is_slow: bool = False) -> T:
        """Off the event loop, since it may wait for the database."""
        if self._waiting >= _MOST_WAITING:
            raise HTTPException(503)
        pool = self._slow_worker if is_slow else self._workers
        self._waiting += 1
        try:
            return await asyncio.wrap_future(pool.submit(job))
        finally:
            self._waiting -= 1

    def close(self) -> None:
        self._workers.shutdown()
        self._slow_worker.shutdown()


async def body_of(request: Request) -> bytes:
    body = b""
    if int(request.headers.get("content-length", 0)) > MAX_BODY:
        raise HTTPException(413)
    try:
        async with asyncio.timeout(_SECONDS_FOR_A_BODY):
            async for chunk in request.stream():
                if len(body := body + chunk) > MAX_BODY:
                    raise HTTPException(413)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408) from None
    return body
