"""One soak: many short lives of the server, and then a last one in which every game is played out."""

import threading
import time
from collections import Counter
from contextlib import closing
from math import inf
from random import Random

from benchmarks.rig import Service
from benchmarks.soak import marks
from benchmarks.soak.clock import Winder
from benchmarks.soak.host import Host
from benchmarks.soak.players import Players
from benchmarks.soak.referee import Evidence
from benchmarks.soak.relay import Relay
from tests.support.ports import free_port

GAMES_AT_ONCE = 14
# What a kill is aimed at: its share of the kills, and how often the server may begin that activity first.
_AIMS = {marks.BORN: (15, 1), marks.CLOCKS: (15, 4), marks.HANDLING: (45, 10), marks.SENDING: (25, 3)}
_LONGEST_LIFE = 12  # In messages handled, since a paused courier never begins to send.


class Soak:
    def __init__(self, server, folder, url, seed, plant=None):
        self._server, self._plant, self._port, self._rng = server, plant, free_port(), Random(f"{seed} kills")
        folder.mkdir(parents=True, exist_ok=True)
        self._clock = Winder(folder / "clock", Random(f"{seed} clock"))
        self._players = Players(Random(f"{seed} players"), self._clock)
        self._relay = Relay(Random(f"{seed} relay"), self._clock, self._players.read)
        self._service = Service(folder / "service", self._relay, url, web=True)
        self._service.office.clock = self._clock
        self.folder, self.host = folder, Host(self._service.office, Random(f"{seed} host"))
        self._kills, self._stepped = Counter(), 0.0
        self._carriers = [threading.Thread(target=self._players.carry, args=(server, self._port)) for _ in range(2)]

    def run(self, kills, games_at_once=GAMES_AT_ONCE, patience=30, until=inf, progress=lambda line: None):
        """Kill that often, or `until` that monotonic time, and return the evidence.

        The last life ends when nothing is left, or no mail has come for `patience` steps of the clock.
        """
        self._players.is_unruly = self._relay.is_moody = kills > 0
        with closing(self):
            for carrier in self._carriers:
                carrier.start()
            for life in range(kills):
                if games_at_once and life % 10 == 0:
                    self.host.fill_the_club(games_at_once)
                self._live_and_die()
                if life % 100 == 99:
                    progress(f"{life + 1} kills, {len(self._relay.taken)} mails")
                if time.monotonic() > until:
                    break
            self._play_out(patience)
            return self._evidence()

    def close(self):
        self._players.stop()
        if self._server.is_alive:
            self._server.kill()
        for carrier in self._carriers:
            carrier.join()
        self._relay.close()
        self._service.office.database.close()

    def _live_and_die(self):
        rng, server = self._rng, self._server
        (aim,) = rng.choices(list(_AIMS), [share for share, _ in _AIMS.values()])
        times, delay = rng.randint(1, _AIMS[aim][1]), rng.random()
        self._start()
        while server.begun[aim] < times and server.begun[marks.HANDLING] < _LONGEST_LIFE:
            self._wait()
        time.sleep(delay * server.usual[aim])
        self._kills.update(["in all", *(server.kill() or ["between activities"])])

    def _play_out(self, patience):
        self._relay.is_moody = False
        self._players.calm_down()
        self._start()
        mails = quiet = 0
        while quiet < patience:
            has_stepped = self._wait()
            if len(self._relay.taken) > mails or not self._players.are_idle:
                mails, quiet = len(self._relay.taken), 0
            elif not self._server.doing:
                quiet += has_stepped
                if self.host.sees_nothing_left and self._players.are_idle:
                    return

    def _start(self):
        self._step()
        self._server.start(self.folder, self._port, self._plant)

    def _wait(self):
        """Follow the server for a moment. Returns whether the clock was moved on."""
        self._server.listen(0.1)
        return time.monotonic() - self._stepped > 1 and self._step()

    def _step(self):
        """Time moves on once the server's clocks have seen it, however slow the machine is."""
        has_looked, self._server.has_looked = self._server.has_looked, False
        if not (has_looked and (self._clock.is_a_year_ahead or self.host.sees_serve_on_time)):
            return False
        self._clock.step(may_jump=self._players.is_unruly)
        self._stepped = time.monotonic()
        return True

    def _evidence(self):
        counts = {f"kills: {name}": count for name, count in self._kills.items()}
        counts |= {f"relay: {name}": count for name, count in self._relay.faults.items()}
        counts |= {f"clock: {name}": count for name, count in self._clock.jumps.items()}
        log = (self.folder / "serve.log").read_text()
        facts = self.host.deals(), self.host.seasons, self._players.replies, self._relay.taken
        return Evidence(*facts, log, Counter(counts) + self._players.counts)
