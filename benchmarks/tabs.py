"""Browsers at the web table, as light as they can be."""

import multiprocessing
import re
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import cycle

from benchmarks.rig import cookie_of, play_on_the_web
from ketchup_pbem.signing import Claim
from ketchup_pbem.usecases.core import links
from ketchup_pbem.usecases.games.dealing import Terms
from ketchup_pbem.usecases.host import starting

_POLL = 1.2  # Seconds, as in the table's script


def _get(connection, url):
    connection.request("GET", url, headers=cookie_of("tab"))
    answer = connection.getresponse()
    assert answer.status == 200, answer.status
    return answer.read().decode()


def deal(service, number):
    """A game against three bots. Returns its number and its link."""
    with service.office.work() as work:
        entrants = starting.parse_entrants([f"tab{number}@players.test", "bot", "bot", "bot:hard"])
        match = starting.start_for_host(work, entrants, Terms.of(work.config.games))
        return match.game.id, links.for_mail(work, match, match.people()[0][1])


def times_of_a_game(service, game, link):
    """For each move, the seconds from pressing Play until the new page has come."""
    with closing(HTTPConnection("127.0.0.1", service.web_port)) as connection:
        page = _get(connection, "/" + link.split("/", 3)[3])
        while card := re.search(r'name="card" value="(\d)"', page):
            began, version = time.perf_counter(), re.search(r'name="version" value="(\d+)"', page)[1]
            page = _get(connection, play_on_the_web(link, "tab", game, version, [card[1]]))
            yield time.perf_counter() - began


@contextmanager
def polling(service, games):
    """One open tab for each game, in a process of their own. They poll while the event that is yielded is set."""
    with service.office.look() as look:
        paths = ["/" + links.url(look, "pulse", Claim(game)).split("/", 3)[3] for game in games]
    context = multiprocessing.get_context("spawn")
    are_open = context.Event()
    process = context.Process(target=_poll, args=(service.web_port, paths, are_open))
    process.start()
    try:
        yield are_open
        assert process.is_alive()
    finally:
        process.terminate()


def _poll(port, paths, are_open):
    due = 0.0
    for connection, path in cycle([(HTTPConnection("127.0.0.1", port), path) for path in paths]):
        are_open.wait()
        due = max(due + _POLL / len(paths), time.monotonic() - 0.1)
        time.sleep(max(0, due - time.monotonic()))
        try:
            _get(connection, path)
        except ConnectionError:  # The server closes one that has been idle.
            connection.close()
