"""`make bench`. To run only some parts: python -m benchmarks.run move startup"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import median

import pytest

from benchmarks import history, peer, tabs
from benchmarks.rig import KETCHUP, Relay, Service, Table
from benchmarks.scale import scaled
from ketchup_pbem.service import ticking
from tests.support.machine import eventually, need
from tests.support.postgres import Postgres


def row(work, ours, other, ratio, goal="", met=None):
    verdict = "" if met is None else "met" if met else "MISSED"
    print(f"{work:38}{ours:>11}{other:>27}{ratio:>7.2f}  {goal:12}{verdict}", flush=True)


def ms(seconds):
    return f"{seconds * 1000:.1f} ms"


def timed(job):
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def in_turns(rounds, *jobs):
    """Each job's median. They take turns, so that a busy moment of the machine's hits all alike."""
    times = [[job() for job in jobs] for _ in range(scaled(rounds) + 1)][1:]
    return [median(column) for column in zip(*times, strict=True)]


def moves_a_second(tables, ports, each):
    each = scaled(each)

    def play(number):
        for _ in range(each):
            tables[number].move(ports[number % len(ports)])

    with ThreadPoolExecutor(len(tables)) as pool:
        return len(tables) * each / timed(lambda: list(pool.map(play, range(len(tables)))))


def fifty_tables(service):
    tables = [Table(service) for _ in range(scaled(50))]
    for table in tables:
        table.deal()
    for table in tables:
        table.collect()
    return tables


def one_by_one(rounds, table, port, take, rest):
    """Our move's time and the peer's. Real mails come singly, and find the processor's caches cold."""

    def rested(job):
        time.sleep(rest)  # Also for the last answer of the relay, and the record that the letters have left.
        return job()

    return in_turns(rounds, partial(rested, partial(table.move, port)), partial(rested, lambda: take(1)[0]))


def distant(folder, relay):
    relay.round_trip, service = 0.03, Service(folder / "service", relay)
    with service.serving() as (port, _), peer.running(folder, relay) as take:
        ours, theirs = one_by_one(30, Table(service), port, take, rest=0.1)
    row("A move, relay 30 ms away", ms(ours), f"Roundup {ms(theirs)}", theirs / ours, ">= 3", theirs / ours >= 3)


def move(folder, relay):
    relay.pipelines = False  # Roundup cannot, so this gives both sides the same conversation.
    service = Service(folder / "service", relay)
    with service.serving() as (port, _), peer.running(folder, relay) as take:
        ours, theirs = one_by_one(300, Table(service), port, take, rest=0.02)
        row("A move, on loopback", ms(ours), f"Roundup {ms(theirs)}", theirs / ours, ">= 1.2", theirs > 1.2 * ours)
        tables = fifty_tables(service)
        ours, theirs = in_turns(5, lambda: moves_a_second(tables, [port], 8), lambda: 100 / sum(take(100)))
    row("Moves a second, 50 games", f"{ours:.0f}", f"Roundup {theirs:.0f}", ours / theirs, "> 1", ours > theirs)


def size(folder, relay):
    empty, full = Service(folder / "empty", relay), Service(folder / "full", relay)
    full.office.database.close()
    history.fill(full.office.config.database.file)
    os.sync()
    with empty.serving() as (small_port, _), full.serving() as (large_port, _):
        small, large = Table(empty), Table(full)
        moving = in_turns(400, lambda: large.move(large_port), lambda: small.move(small_port))
    idling = in_turns(200, *(partial(timed, partial(ticking.tick, one.office)) for one in (full, empty)))
    for work, (ours, base) in (("A move, a million stored", moving), ("An idle tick, a million stored", idling)):
        row(work, ms(ours), f"empty {ms(base)}", ours / base, "<= 1.2", ours / base <= 1.2)


def megabytes(pid):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) * 1024 / 1e6


def web(folder, relay):
    service = Service(folder / "service", relay, web=True)
    games = [tabs.deal(service, number) for number in range(3 + scaled(200))]
    with service.serving() as (port, pid), tabs.polling(service, [game for game, _ in games[3:]]) as are_open:
        eventually(lambda: relay.box(f"tab{len(games) - 1}@players.test").qsize())
        played = median(seconds for game in games[:3] for seconds in tabs.times_of_a_game(service, *game))
        row("From Play to the new page", ms(played), "", played / 0.1, "< 100 ms", played < 0.1)
        table = Table(service)

        def moves(switch):
            switch()
            return median(table.move(port) for _ in range(scaled(40)))

        busy, calm = in_turns(10, partial(moves, are_open.set), partial(moves, are_open.clear))
        row("A move, 200 tables polling", ms(busy), f"none {ms(calm)}", busy / calm, "<= 1.5", busy / calm <= 1.5)
        used = megabytes(pid)
        row("Memory of serve, with the table", f"{used:.0f} MB", "", used / 120, "< 120", used < 120)


def memory(folder, relay):
    service = Service(folder / "service", relay)
    with service.serving() as (port, pid):
        moves_a_second([Table(service)], [port], 110)  # The first game to end imports the ratings library.
        tables = fifty_tables(service)
        moves_a_second(tables, [port], 20)
        early = megabytes(pid)
        moves_a_second(tables, [port], 180)
        late = megabytes(pid)
    flat = late < 100 and late / early < 1.05
    row(
        "Memory of serve, 10,000 moves",
        f"{late:.0f} MB",
        f"after 1,000 {early:.0f} MB",
        late / early,
        "< 100, flat",
        flat,
    )


def startup(folder, relay):
    def process(*command, stdin=b""):
        return timed(lambda: subprocess.run(command, input=stdin, stdout=subprocess.DEVNULL, check=True))

    def receive():
        seconds = process(*service.command, "receive", stdin=table.reply()[2])
        table.collect()
        return seconds

    ours, base = in_turns(30, lambda: process(KETCHUP, "--help"), lambda: process(sys.executable, "-c", "import click"))
    row("ketchup --help", ms(ours), f"import click {ms(base)}", ours / base, "<= 3", ours / base <= 3)
    service = Service(folder / "service", relay)
    table = Table(service)
    table.deal()
    ticking.tick(service.office)
    table.collect()
    ours, base = in_turns(20, receive, lambda: process(sys.executable, "-c", "import sqlmodel"))
    row("ketchup receive", ms(ours), f"import sqlmodel {ms(base)}", ours / base, "<= 1.5", ours / base <= 1.5)


def postgres(folder, relay):
    try:
        server = Postgres(need("pg_ctl", "postgresql"))
    except pytest.skip.Exception:
        print("PostgreSQL: not measured; install postgresql")
        return
    with ExitStack() as stack:
        server.start(durable=True)
        stack.callback(server.remove)
        service = Service(folder / "service", relay, server.new_database())
        ports = [stack.enter_context(service.serving())[0]]
        tables = fifty_tables(service)
        one = moves_a_second(tables, ports, 20)
        ports.append(stack.enter_context(service.serving())[0])
        two = moves_a_second(tables, ports, 20)
    row("Moves a second, PostgreSQL, 2 workers", f"{two:.0f}", f"1 worker {one:.0f}", two / one)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (distant, move, web, size, memory, startup, postgres)}
    print(f"{'Work':38}{'Ours':>11}{'Beside it':>27}{'Ratio':>7}  Goal")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch), Relay())
