"""The web table in Chromium. Set PICTURES to a folder to keep the pictures."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from ketchup_pbem import languages
from ketchup_pbem.service import ticking
from tests.support.looks import LOOPBACK_ONLY, STICKING_OUT, TOO_FAINT
from tests.support.machine import need
from tests.support.web import links_in, stop_link, visit

PHONE = {"width": 375, "height": 667}
HURRY = "const wait = setTimeout; setTimeout = (job, length) => wait(job, length === 6000 ? 3000 : length / 10)"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium", "chromium"), args=LOOPBACK_ONLY)


def opened(browser, page, **options):
    """A tab in a browser that has the page's cookie."""
    tab = browser.new_page(viewport=PHONE, **options)
    tab.context.add_cookies(
        [{"name": "ketchup", "value": page.browser.partition("=")[2], "url": page.url.partition("/table")[0]}]
    )
    tab.add_init_script(HURRY)
    tab.goto(page.url)
    return tab


def picture(page, title):
    if folder := os.environ.get("PICTURES"):
        page.screenshot(path=Path(folder, f"{title}.png"), full_page=True)


def test_two_browsers_and_one_who_only_uses_mail_play_a_whole_game(site, browser):
    ann, bob, cy = site.start("ann", "bob", "cy", options=["--seed", 5])
    tabs, complaints = [browser.new_page(viewport=PHONE) for _ in range(2)], []
    for tab, person in zip(tabs, (ann, bob), strict=True):
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error))
        tab.add_init_script(HURRY)
        tab.goto(links_in(person.last)[0])
        tab.evaluate("window.wasNeverReloaded = true")
    while (game := site.show())["to_move"]:
        if game["to_move"] == 3:
            ticking.send(site.office, patient=True)
            site.collect()
            cy.reply(max(cy.last.moves, key=len))
            continue
        tab = tabs[game["to_move"] - 1]
        expect(tab.locator("main")).to_have_attribute("data-moves", str(game["moves"]))
        assert tab.title().startswith("▶ Your turn") and tab.locator("#play").is_disabled()
        assert tab.locator("#scores b").all_inner_texts() == [str(seat["score"]) for seat in game["seats"]]
        assert tab.locator(".laid").count() == sum(game["table"].values())
        for card in tab.locator(".card").all():
            card.click()
        box = tab.locator("#play").bounding_box()
        assert "→" in tab.locator("#effects .chosen").inner_text() and box["y"] + box["height"] <= PHONE["height"]
        if game["moves"] == 3:
            tab.fill("#text", "Hello Bob")
            tab.press("#text", "Enter")
            expect(tabs[1].locator("#talk")).to_contain_text("Hello Bob")
            assert tab.locator(".card input:checked").count() == 3
        tab.click("#play")
        expect(tab.locator("main")).not_to_have_attribute("data-moves", str(game["moves"]))
    for tab in tabs:
        expect(tab.locator(".standings")).to_be_visible()
        assert tab.evaluate("window.wasNeverReloaded")
    picture(tabs[0], "result")
    site.tick("2m")
    assert complaints == [] and [mail.kind for mail in ann.mails] == ["turn", "notice", "result"]
    assert cy.last.kind == "result" and any("Hello Bob" in mail.text for mail in cy.mails)


def test_it_plays_by_keyboard_and_without_the_script(site, pair, browser):
    page = browser.new_page(viewport=PHONE, java_script_enabled=False)
    page.goto(links_in(pair[0].last)[0])
    heard = page.locator("main").aria_snapshot()
    assert 'checkbox "3"' in heard and "3s: has 0, needs 3" in " ".join(heard.split())
    with page.expect_navigation():
        for key in ("Tab", "Space", "Tab", "Tab", "Tab", "Enter"):
            page.keyboard.press(key)
    assert site.moves == 1 and page.title().startswith("It is Bob’s turn")


@pytest.mark.parametrize("language", languages.available())
def test_each_screen_fits_and_can_be_read(site, browser, language):
    names = ["ann", "Wolfeschlegelsteinhausen <w@players.test>", "bot", "bot:hard", "bot:easy"]
    site.run("new", "ann@players.test", *names[1:], "--language", language, "--seed", 2)
    ann, other = site.person("ann"), site.person("w")
    mailed = visit(ann)
    table = visit(ann).play(ann.last.moves[0])
    other.reply(f"{other.last.moves[0]}\nsay: {'Donaudampfschifffahrt' * 9}")
    table.again().press("hint").press("auto routine")
    screens = {"spent": mailed.url, "table": table.url, "mailed": visit(other).url, "unknown": table.url + "x"}
    screens["unsubscribe"] = stop_link(ann.last)
    known, unknown = opened(browser, table), browser.new_page()
    for width, scheme in ((320, "dark"), (375, "light"), (1200, "light")):
        for title, url in screens.items():
            page = known if title == "table" else unknown
            page.set_viewport_size({"width": width, "height": 667})
            page.emulate_media(color_scheme=scheme)
            page.goto(url)
            picture(page, f"{title} {language} {width}")
            page.evaluate("document.querySelectorAll('.unseen, i:not(.laid)').forEach(e => e.remove())")
            assert page.evaluate(STICKING_OUT) == [] and page.evaluate(TOO_FAINT) == [], (title, width)


@pytest.mark.parametrize("scripted", [False, True])
def test_going_back_ticks_no_card_of_the_new_hand(site, pair, browser, scripted):
    ann, bob = pair
    table = visit(ann).play("3")
    bob.reply("5")
    tab = opened(browser, table, java_script_enabled=scripted)
    tab.locator(".card").first.click()
    tab.goto(f"{site.office.config.web.url}/health")
    table.again().play("4")
    bob.reply("6")
    tab.go_back()
    expect(tab.locator(".card")).to_have_count(3)
    expect(tab.locator(".card input:checked")).to_have_count(0)


@pytest.mark.parametrize("lost", ["the form", "its answer"])
def test_a_move_is_sent_until_it_is_answered_and_the_page_says_so_meanwhile(site, pair, browser, lost):
    tab, is_down = opened(browser, visit(pair[0])), True

    def network(route):
        if not is_down:
            route.continue_()
        elif route.request.method == "POST" and lost == "its answer":
            route.fetch()  # It arrives, and is never answered.

    tab.route("**/*", network)
    tab.locator(".card").first.click()
    tab.click("#play")
    expect(tab.get_by_role("alert")).to_contain_text("may not have been played", timeout=15_000)
    expect(tab.get_by_role("alert")).to_be_in_viewport()
    expect(tab.locator("#card3")).to_be_disabled()
    assert tab.locator(".sent").count() == 0 and site.moves == (lost == "its answer")
    is_down = False
    expect(tab.locator(".card b")).to_have_text(["4", "4", "7"], timeout=15_000)
    expect(tab.locator("#warning")).to_be_hidden()
    assert site.moves == 1 and "Nothing was played" not in tab.inner_text("main")


def test_what_is_typed_and_the_open_rules_outlast_a_line_a_move_and_a_rematch(site, browser):
    ann, bob = site.start("ann", "bob", hands=["4 5 6", "3 3 3"], options=["--first-to", 3])
    table = visit(ann).play("4")
    tab, held = opened(browser, table), []
    tab.click("#rules summary")
    tab.route("**/table/*", lambda route: held.append(route), times=1)
    tab.fill("#text", "Hello")
    tab.press("#text", "Enter")
    tab.keyboard.type(" and more")
    held[0].continue_()
    expect(tab.locator("#talk")).to_contain_text("Hello")
    bob.reply("3 3 3")
    bob.reply("rematch")
    table.again().press("yes")
    expect(tab.locator("main")).to_have_attribute("data-game", "2")
    assert tab.input_value("#text") == "and more" and tab.locator("#rules[open]").count() == 1
    tab.keyboard.press("Enter")
    expect(tab.locator("#talk")).to_contain_text("and more")


def test_a_shared_tablet_shows_a_hand_only_at_its_owners_tap(site, pair, browser):
    ann, bob = pair
    tablet = visit(bob, browser=visit(ann).press("me").browser).press("me")
    tab = opened(browser, tablet)
    for name, hand in (("Ann", "344"), ("Bob", "567"), ("Ann", "447")):
        expect(tab.locator(".cover summary")).to_contain_text(name)
        expect(tab.locator(".card").first).to_be_hidden()
        picture(tab, "covered")
        tab.click(".cover summary")
        assert "".join(tab.locator(".card b").all_inner_texts()) == hand
        tab.locator(".card").first.click()
        tab.click("#play")
    expect(tab.locator("main")).to_have_attribute("data-moves", "3")


def test_on_a_shared_tablet_a_line_stays_its_writers_and_a_double_tap_answers_for_one(site, browser):
    ann, bob, cy = site.start("ann", "bob", "cy", hands=["3 4 4", "5 6 7", "5 6 7"])
    tablet = visit(bob, browser=visit(ann).press("me").browser).press("me")
    tab = opened(browser, tablet)
    tab.fill("#text", "Mine")
    tablet.play("3")
    expect(tab.locator(".cover summary")).to_contain_text("Bob")
    tab.press("#text", "Enter")
    expect(tab.locator("#talk")).to_have_text("Ann Mine")
    expect(tab.locator("#text")).to_have_attribute("placeholder", "Say something as Bob")
    tablet.again().play("5")
    cy.reply("5")
    cy.reply("undo")
    tab.reload()
    tab.evaluate("Date.now = () => 5000")
    tab.click("#do-yes")
    expect(tab.locator("#notes")).to_contain_text("For Bob")
    tab.click("#do-yes")
    assert tab.locator("[aria-busy]").count() == 0 and site.moves == 3


def test_an_older_browser_gets_plain_forms_and_a_waiting_page_refreshes_itself(site, pair, browser):
    ann, bob = pair
    tab = browser.new_page(viewport=PHONE)
    tab.add_init_script(f"delete Array.prototype.at; {HURRY}")
    tab.goto(links_in(bob.last)[0])
    assert tab.locator(".scripted").count() == 0 and tab.locator("#text").is_hidden()
    ann.reply("3")
    expect(tab.locator("h1")).to_have_text("Your turn, Bob")
    waiting = visit(ann)
    assert "http-equiv" in waiting.html and "http-equiv" not in waiting.again("?still").html + visit(bob).html
