"""The parent of every server. It has done the imports and loaded the templates, but holds no database or socket.

A line on standard input forks a server, and the next line kills it. On standard output go a capital letter when
the server begins an activity, a small one when it ends it, and the other marks.
"""

import gc
import json
import os
import signal
import sys
import threading
import traceback
from contextlib import contextmanager
from pathlib import Path

from benchmarks.soak import marks
from benchmarks.soak.clock import Clock
from benchmarks.soak.plants import PLANTS
from benchmarks.soak.rehearsal import warmed_renderer
from ketchup_pbem import config
from ketchup_pbem.cli import wiring
from ketchup_pbem.service.server import serving
from ketchup_pbem.usecases.office import Office


def _mark(letter):
    os.write(1, letter.encode())


@contextmanager
def _marked(letter, inner):
    _mark(letter)
    try:
        with inner as value:
            yield value
    finally:
        _mark(letter.lower())


class _WatchedOffice(Office):
    """An office that says what it is doing, so that a kill can be aimed and counted."""

    def __init__(self, settings, clock, renderer):
        super().__init__(settings, clock)
        self.renderer, lock = renderer, self.database.sole_sender
        self.database.sole_sender = lambda wait: _marked(marks.SENDING, lock(wait))

    def work(self):
        thread = threading.current_thread().name
        if thread == "courier":  # It is sending already.
            return super().work()
        return _marked(marks.CLOCKS if thread == "clocks" else marks.HANDLING, super().work())

    def look(self):
        if threading.current_thread().name == "clocks":
            _mark(marks.LOOKED)
        return super().look()


def _serve(settings, folder, renderer, plant):
    os.dup2(os.open(folder / "serve.log", os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), 2)
    wiring.log_to_stderr(everything=True)
    if plant:
        PLANTS[plant].sow()
    with serving(settings, lambda settings: _WatchedOffice(settings, Clock(folder / "clock"), renderer)):
        _mark(marks.READY)
        threading.Event().wait()


def main():
    renderer = warmed_renderer()
    gc.freeze()  # Else each server's collector would touch, and so copy, all of this process's memory.
    gc.set_threshold(5_000, 4, 4)  # As `ketchup serve` does
    while line := sys.stdin.readline():
        folder, port, plant = json.loads(line)
        settings = config.load(Path(folder, "service", "config.toml"), environ={"KETCHUP_LISTEN__PORT": str(port)})
        _mark(marks.BORN)
        if not (child := os.fork()):
            try:
                _serve(settings, Path(folder), renderer, plant)
            except BaseException:
                traceback.print_exc()
            _mark(marks.CRASHED)
            os._exit(1)
        sys.stdin.readline()
        os.kill(child, signal.SIGKILL)
        _, status = os.waitpid(child, 0)
        _mark(marks.KILLED if os.waitstatus_to_exitcode(status) == -signal.SIGKILL else marks.CRASHED)


if __name__ == "__main__":
    main()
