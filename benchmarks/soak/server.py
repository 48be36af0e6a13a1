"""Starting the server, following what it does, and killing it."""

import json
import os
import select
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

from benchmarks.soak import marks


class Server:
    """One server after another, each forked by the nursery."""

    def __init__(self):
        command, root = [sys.executable, "-m", "benchmarks.soak.nursery"], Path(__file__).parents[2]
        self._nursery = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
        self.is_up = threading.Event()
        self.is_alive = self.has_looked = False
        self.begun, self._open, self._since = Counter(), Counter(), {}
        # How many seconds each activity has lately taken. A busy machine stretches them.
        self.usual = dict.fromkeys((marks.BORN, *marks.ACTIVITIES), 0.03)

    def start(self, folder, port, plant):
        self.begun, self._open = Counter(), Counter()
        self._nursery.stdin.write(json.dumps([str(folder), port, plant]).encode() + b"\n")
        while not self.is_alive:
            self.listen(1)

    def kill(self):
        """Returns what it was doing when it died."""
        self._nursery.stdin.write(b"\n")
        while self.is_alive:
            self.listen(1)
        self.is_up.clear()
        return self.doing

    @property
    def doing(self):
        starting = ["start-up"] * (not self.begun[marks.READY])
        return starting + [name for mark, name in marks.ACTIVITIES.items() if self._open[mark]]

    def listen(self, seconds):
        """Take in what has been reported, or wait this long for it."""
        if select.select([self._nursery.stdout], [], [], seconds)[0]:
            for mark in os.read(self._nursery.stdout.fileno(), 4096).decode() or marks.CRASHED:
                self._note(mark)

    def close(self):
        self._nursery.stdin.close()  # It then kills any server.
        self._nursery.wait()
        self._nursery.stdout.close()

    def _note(self, mark):
        self.begun[mark] += 1
        self._since[mark] = time.monotonic()
        if mark == marks.CRASHED:
            raise RuntimeError("the server ended by itself; see serve.log")
        if mark in (marks.BORN, marks.KILLED):
            self.is_alive = mark == marks.BORN
        elif mark == marks.LOOKED:
            self.has_looked = True
        elif mark == marks.READY:
            self.is_up.set()
            self._measure(marks.BORN)
        elif mark.isupper():
            self._open[mark] += 1
        else:
            self._open[mark.upper()] -= 1
            self._measure(mark.upper())

    def _measure(self, mark):
        self.usual[mark] += (time.monotonic() - self._since[mark] - self.usual[mark]) / 20
