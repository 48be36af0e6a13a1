"""Every kind of mail, drawn by Chromium. Set PICTURES to a folder to keep the pictures."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from ketchup_pbem import languages
from ketchup_pbem.model.board import Line
from tests.support.letters import draft_of, turn, write
from tests.support.looks import STICKING_OUT, TOO_FAINT
from tests.support.machine import need


@pytest.fixture(scope="module")
def page():
    chromium = need("chromium", "chromium")
    offline = ["--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=offline).new_page()


def without_style(html):
    """As GMX and web.de show it."""
    return re.sub(r'(?s)<style.*?</style>|<meta name="color-scheme[^>]*>', "", html)


def show(page, html, width, scheme="light"):
    page.set_viewport_size({"width": width, "height": 667})
    page.emulate_media(color_scheme=scheme)
    page.set_content(html)


@pytest.mark.parametrize(
    ("width", "scheme", "styled"), [(320, "dark", True), (375, "light", False), (800, "light", True)]
)
def test_every_mail_fits_its_width_and_can_be_read(gallery, all_mail, page, width, scheme, styled):
    for title, mail in (all_mail if width == 320 else gallery).items():
        show(page, mail.html if styled else without_style(mail.html), width, scheme)
        if folder := os.environ.get("PICTURES"):
            page.screenshot(path=Path(folder, f"{title} {width}.png"), full_page=True)
        assert page.evaluate(STICKING_OUT) == [] and page.evaluate(TOO_FAINT) == [], title
    page.set_content(f"<p style='white-space:nowrap;color:#aaa;background:#fff'>{'wide ' * 99}</p>")
    assert page.evaluate(STICKING_OUT) and page.evaluate(TOO_FAINT), "the checks must be able to fail"


def first_mail(players):
    return turn(players, 0, 0)._replace(is_first_letter=True, is_newcomer=True, is_learning=True)


def with_talk(seen):
    talk = Line("talk", "Grandma Theresia", False, {"text": "What a lovely game this is, my dears! " * 5}, vital=True)
    return seen._replace(news=(*seen.news, talk))


@pytest.mark.parametrize("language", languages.available())
@pytest.mark.parametrize("players", [2, 5])
def test_the_first_screen_holds_all_that_a_move_needs(page, drafts, players, language):
    mails = {
        "first": first_mail(players),
        "a round": turn(players, 2 * players, players),
        "long news, near the end": turn(players, 30, 25),
        "talk": with_talk(turn(players, 2 * players, players)),
    }
    for title, draft in {**{title: draft_of(seen) for title, seen in mails.items()}, "quick": drafts["quick"]}.items():
        show(page, write(draft, language).html, 375)
        parts = [
            page.locator(f'[data-part="{name}"]').bounding_box()
            for name in ("table", "played", "rows", "hand", "scores")
        ]
        choices = [link.bounding_box() for link in page.locator('a[href^="mailto"]').all()[:2]]
        tops = [box["y"] for box in (*parts, *choices)]
        assert tops == sorted(tops), title
        assert min(box["height"] for box in parts) > 10, title
        assert max(box["y"] + box["height"] for box in (*parts, choices[0])) <= 667, title
        assert choices[1]["y"] + 30 <= 667, f"{title}: the second choice's cards must show too"


def test_a_screen_reader_hears_the_table_in_words(gallery, page):
    show(page, gallery["turn"].html, 375)
    heard = " ".join(page.locator("body").aria_snapshot().split())
    assert re.search(r"3s.*needs 1.*4s.*needs 3", heard) and 'heading "Your hand"' in heard
    assert not re.search("[▲■★✱●○✉]", heard)
