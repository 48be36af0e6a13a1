"""Whatever changes a page changes its pulse, so that an open tab never goes stale."""

import re
from contextlib import suppress
from random import Random

import pytest

from tests.support.web import fetch, links_in, visit

MAILED = (
    *("undo", "undo", "yes", "yes", "no", "rematch", "revoke", "hint", "say Hello", "nudge", "give 1d", "back"),
    *("auto routine", "auto off", "next off", "name Jo", "language de", "language en", "timezone Tokyo", "away 2d"),
    *("away 2d bot", "stop", "spectators off", "mail daily", "mail all", "quiet 1-13"),
)
HOSTS = ("pause 1", "resume 1", "players name bob@players.test Robert", "players block Cy", "players unblock Cy")


def look_at(page):
    """What a tab shows, and the pulse that it waits on."""
    html = page.again().html
    pulse, urls = re.search(r'data-pulse="([^"]*)" data-pulse-urls="([^"]*)"', html).groups()
    return html.replace(pulse, ""), pulse, urls.split()


def do_something(club, people, tabs, rng):
    person, tab, dice = rng.choice(people), rng.choice(tabs).again(), rng.random()
    if dice < 0.25:
        mover = next((each for each in people if each.last.moves), person)
        club.deliver(mover.last.answer(rng.choice(mover.last.moves or ["status"]), date=club.now))
    elif dice < 0.55:
        club.deliver(person.last.answer(rng.choice(MAILED), date=club.now))
    elif dice < 0.8 and tab.buttons:
        with suppress(ValueError):  # Two forms have that button.
            tab.press(rng.choice(tab.buttons))
    elif dice < 0.9 and 'data-part="move"' in tab.html:
        tab.play(tab.hand)
    elif dice < 0.95:
        club.invoke(*rng.choice(HOSTS).split())
    else:
        club.tick(rng.choice(["3m", "1d"]))


@pytest.mark.parametrize("seed", range(3))
def test_whatever_changes_the_page_changes_its_pulse(site, seed):
    rng = Random(seed)
    people = site.start("ann", "bob", "cy", options=["--seed", seed, "--first-to", 5])
    tabs = [visit(people[0]).press("me"), visit(people[1]).press("me"), visit(people[2])]
    before, changes = list(map(look_at, tabs)), 0
    for step in range(40):
        do_something(site, people, tabs, rng)
        after = list(map(look_at, tabs))
        for (old, pulse, urls), (new, _, _) in zip(before, after, strict=True):
            if old != new:
                changes += 1
                assert ",".join(fetch(url).read().decode() for url in urls) != pulse, (
                    step,
                    set(old.splitlines()) ^ set(new.splitlines()),
                )
        before = after
        if step % 10 == 9 and links_in(people[2].last):
            tabs[2] = visit(people[2])
            before[2] = look_at(tabs[2])
    assert changes > 10


@pytest.mark.both_databases
def test_the_list_of_who_must_agree_and_a_revoke_are_noticed_and_a_visit_is_not(site):
    ann, bob, _ = site.start("ann", "bob", "cy", hands=["3 4 4", "5 6 7", "5 6 7"])
    page = visit(ann).play("3").press("undo")
    pulses = [page.pulse]
    assert visit(bob).pulse == pulses[0] == [look_at(page)[1].encode()]
    for person, typed in ((bob, "yes"), (ann, "revoke")):
        person.reply(typed)
        pulses.append(page.pulse)
    assert pulses[0] != pulses[1] != pulses[2]
