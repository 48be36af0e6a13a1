"""The web table in Chromium. Set PICTURES to a folder to keep the pictures."""

import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from ketchup_pbem import languages
from ketchup_pbem.service import ticking
from tests.support.looks import LOOPBACK_ONLY, STICKING_OUT, TOO_FAINT
from tests.support.machine import need
from tests.support.web import links_in, visit

PHONE = {"width": 375, "height": 667}


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=need("chromium", "chromium"), args=LOOPBACK_ONLY)


def picture(page, title):
    if folder := os.environ.get("PICTURES"):
        page.screenshot(path=Path(folder, f"{title}.png"), full_page=True)


def test_two_browsers_and_one_who_only_uses_mail_play_a_whole_game(site, browser, monkeypatch):
    monkeypatch.setattr("ketchup_pbem.web.throttle.REQUESTS_A_MINUTE", 6000)  # The tabs' timers run 20 times as fast.
    ann, bob, cy = site.start("ann", "bob", "cy", options=["--seed", 5])
    tabs, complaints = [browser.new_page(viewport=PHONE) for _ in range(2)], []
    for tab, person in zip(tabs, (ann, bob), strict=True):
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error))
        tab.add_init_script("const wait = setTimeout; setTimeout = (job, length) => wait(job, length / 20)")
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
    table = mailed.play(ann.last.moves[0])
    other.reply(f"{other.last.moves[0]}\nsay: {'Donaudampfschifffahrt' * 9}")
    table.again().press("hint").press("resign")
    screens = {"spent": mailed.url, "table": table.url, "mailed": visit(other).url, "unknown": table.url + "x"}
    page = browser.new_page()
    for width, scheme in ((320, "dark"), (375, "light"), (1200, "light")):
        page.set_viewport_size({"width": width, "height": 667})
        page.emulate_media(color_scheme=scheme)
        for title, url in screens.items():
            page.goto(url)
            picture(page, f"{title} {language} {width}")
            page.evaluate("document.querySelectorAll('.unseen, .name, i:not(.laid)').forEach(e => e.remove())")
            assert page.evaluate(STICKING_OUT) == [] and page.evaluate(TOO_FAINT) == [], (title, width)


@pytest.mark.parametrize("scripted", [False, True])
def test_going_back_ticks_no_card_of_the_new_hand(site, pair, browser, scripted):
    ann, bob = pair
    table = visit(ann).play("3")
    bob.reply("5")
    tab = browser.new_page(viewport=PHONE, java_script_enabled=scripted)
    tab.goto(table.url)
    tab.locator(".card").first.click()
    tab.goto(f"{site.office.config.web.url}/health")
    table.again().play("4")
    bob.reply("6")
    tab.go_back()
    expect(tab.locator(".card")).to_have_count(3)
    expect(tab.locator(".card input:checked")).to_have_count(0)
