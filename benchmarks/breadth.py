"""The CPU time of each command, mail command and page, in a small and a large club: python -m benchmarks.breadth

It runs in process, so Python's start-up is left out. The slowest in the large club comes first.
"""

import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks.scale import scaled
from tests.support.club import Club
from tests.support.web import Page, links_in, serving_the_table, stop_link

SMALL, LARGE = (12, 8), scaled((5000, 300), (20, 8))  # Members, and how many of them play a season
BY_THE_HOST = (
    "players", "players --csv", "games", "show 1", "log 1", "status", "ratings", "inbox", "outbox", "tick",
    "tournament list", "tournament show Cup", "resend 1", "players rename m9@club.test Nina", "site {folder}/site",
    "backup {folder}/copy.db", "players forget m7@club.test --yes", "restore {folder}/copy.db --yes",
)  # fmt: skip
BY_MAIL = (
    "status", "history", "games", "rules", "help", "ratings", "settings", "stats", "tally", "players", "standings",
    "say Hello", "name Anna", "away 2d", "back", "new m5@club.test", "new Nobody", "seek", "watch 2",
    "I'd like to play with the hard bot",
)  # fmt: skip


def cpu_ms(job):
    began = time.process_time()
    job()
    return 1000 * (time.process_time() - began)


def measure(members, entrants):
    with tempfile.TemporaryDirectory() as folder, closing(Club(Path(folder))) as club, serving_the_table(club):
        rows = [f"Member {number},m{number}@club.test\n" for number in range(members)]
        for name, count in (("all.csv", members), ("cup.csv", entrants)):
            Path(folder, name).write_text("Name,Email\n" + "".join(rows[:count]))

        def run(line):
            return f"ketchup {line.split(' {')[0]}", cpu_ms(partial(club.run, *line.format(folder=folder).split()))

        setting_up = "players add --file {folder}/all.csv", "tournament new Cup --players {folder}/cup.csv"
        times = dict(map(run, (*setting_up, "tournament start Cup")))
        ann = club.person("m0@club.test")
        mail = ann.last
        for line in BY_MAIL:
            club.wait("10m")  # So that the cap on answers is not reached.
            times[f"mail: {line}"] = cpu_ms(partial(club.deliver, mail.answer(line, date=club.now)))
        for name, url in (("table", links_in(mail)[0]), ("unsubscribe", stop_link(mail))):
            times[f"page: {name}"] = cpu_ms(partial(Page, club, url))
        return times | dict(map(run, BY_THE_HOST))


if __name__ == "__main__":
    measure(*SMALL)  # So that nothing is imported or compiled while it is timed.
    small, large = measure(*SMALL), measure(*LARGE)
    for name in sorted(large, key=lambda name: -large[name]):
        print(f"{name:48}{small[name]:8.0f} ms{large[name]:8.0f} ms")
