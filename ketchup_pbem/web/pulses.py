"""Answering the polls of all open tabs from one query, so that they leave the processor to mail."""

import time
from collections.abc import Awaitable, Callable

_FRESH_FOR, _WANTED_FOR = 0.5, 15  # Seconds


class Pulses:
    """Used by the event loop's thread alone."""

    def __init__(self, read: Callable[[list[int]], Awaitable[dict[int, str]]]) -> None:
        self._read, self._read_at = read, 0.0
        self._known: dict[int, str] = {}
        self._asked_at: dict[int, float] = {}

    async def of(self, game: int) -> str:
        now = self._asked_at[game] = time.monotonic()
        if game not in self._known or now - self._read_at > _FRESH_FOR:
            self._read_at = now
            self._asked_at = {each: at for each, at in self._asked_at.items() if now - at < _WANTED_FOR}
            self._known = await self._read(list(self._asked_at))
        return self._known.get(game, "")
