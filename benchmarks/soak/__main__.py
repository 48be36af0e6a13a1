"""`python -m benchmarks.soak`. It exits with 1 if the referee complains, and then keeps log and evidence."""

import math
import pickle
import shutil
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

import click

from benchmarks.soak.referee import Referee
from benchmarks.soak.run import Soak
from benchmarks.soak.server import Server
from tests.support.machine import need
from tests.support.postgres import Postgres


@click.command()
@click.option("--database", type=click.Choice(["sqlite", "postgres"]), default="sqlite", show_default=True)
@click.option("--kills", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--minutes", default=math.inf, help="Stop killing after this long.")
def main(database, kills, seed, minutes):
    folder, began, url = Path(tempfile.mkdtemp(prefix="ketchup-soak-")), time.monotonic(), "sqlite:///ketchup.db"
    print(f"{database}, seed {seed}, in {folder}", flush=True)
    with ExitStack() as stack:
        if database == "postgres":
            postgres = Postgres(need("pg_ctl", "postgresql"))
            postgres.start(durable=True)
            stack.callback(postgres.remove)
            url = postgres.new_database()
        soak = Soak(stack.enter_context(closing(Server())), folder, url, seed)
        evidence = soak.run(kills, until=began + 60 * minutes, progress=lambda line: print(line, flush=True))
    (folder / "evidence.pickle").write_bytes(pickle.dumps(evidence))
    referee = Referee(evidence)
    for name, count in sorted(referee.counts.items()):
        print(f"{count:>8,}  {name}")
    for check, complaints in referee.complaints.items():
        print(f"FAILED, {check}: {len(complaints)}", *complaints[:10], sep="\n  ")
    print(f"{sum(map(len, referee.complaints.values()))} complaints, in {(time.monotonic() - began) / 60:.1f} minutes")
    if referee.complaints:
        sys.exit(1)
    shutil.rmtree(folder)


main()
