"""The time that the server is given. It lives in a mapped file, so that every process sees each jump at once."""

import mmap
import struct
import time
from collections import Counter
from datetime import UTC, datetime

MINUTE, HOUR, YEAR = 60, 3600, 365 * 86400


class Clock:
    def __init__(self, file):
        with open(file, "r+b") as opened:
            self._offset = mmap.mmap(opened.fileno(), 8)

    def __call__(self):
        return datetime.fromtimestamp(time.time() + self.offset, UTC)

    @property
    def offset(self):
        return struct.unpack("d", self._offset)[0]


class Winder(Clock):
    """The one who sets the clock. `lived` counts the seconds that players have really had, and never goes back."""

    def __init__(self, file, rng):
        file.write_bytes(bytes(8))
        super().__init__(file)
        self._rng, self._skipped, self._began = rng, 0.0, time.monotonic()
        self.is_a_year_ahead = False
        self.jumps = Counter()

    def lived(self):
        return time.monotonic() - self._began + self._skipped

    def step(self, may_jump):
        """Under ten minutes, as the server takes more for an outage and then holds all deadlines for hours."""
        rng = self._rng
        luck = rng.random() if may_jump else 1
        if self.is_a_year_ahead:
            self.is_a_year_ahead = False
            self._shift(-YEAR)
        elif luck < 0.01:
            self.jumps["forwards"] += 1
            self._pass(rng.uniform(20 * MINUTE, 8 * HOUR))
        elif luck < 0.025:
            self.jumps["backwards"] += 1
            self._shift(-rng.choice((5 * MINUTE, HOUR, 24 * HOUR)) * rng.uniform(0.5, 1))
        elif luck < 0.033:
            self.jumps["a year ahead and back"] += 1
            self.is_a_year_ahead = True
            self._shift(YEAR)
        else:
            self._pass(rng.uniform(6 * MINUTE, 9 * MINUTE))

    def _pass(self, seconds):
        self._skipped += seconds
        self._shift(seconds)

    def _shift(self, seconds):
        self._offset[:] = struct.pack("d", self.offset + seconds)
