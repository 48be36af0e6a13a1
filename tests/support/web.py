"""The web table of a club, served on loopback, and a browser that runs no script."""

import re
import secrets
from contextlib import contextmanager
from html import unescape
from unittest import mock
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

from ketchup_pbem.service import outages, ticking
from ketchup_pbem.web.serving import running
from tests.support.ports import free_port

_OPENER = build_opener(ProxyHandler({}))


@contextmanager
def serving_the_table(club, url=None, port=None):
    """In this process, so that it goes by the club's clock."""
    port = port or free_port()
    club.configure(web={"url": url or f"http://127.0.0.1:{port}", "port": port})
    with (
        running(club.office, club.office.config.web, lambda: None, lambda: outages.note_put_off(club.office.config)),
        mock.patch("ketchup_pbem.web.pulses._FRESH_FOR", 0),
    ):
        yield club


def links_in(mail):
    return re.findall(r'data-part="table" href="([^"]+)"', mail.html)


def fetch(url, body=None, **headers):
    try:
        return _OPENER.open(Request(url, body, {k.replace("_", "-"): v for k, v in headers.items()}), timeout=30)
    except HTTPError as refused:
        return refused


def new_browser():
    """Its cookie, as if an earlier page had set it."""
    return f"ketchup={secrets.token_hex(16)}"


class Page:
    def __init__(self, club, url, body=None, origin=None, browser=None):
        self.browser = new_browser() if browser is None else browser
        with fetch(url, body, Origin=origin or club.office.config.web.origin, Cookie=self.browser) as answer:
            self.club, self.url, self.status, self.headers = club, answer.url, answer.status, answer.headers
            self.html = answer.read().decode()
        ticking.send(club.office, patient=True)
        club.collect()

    @property
    def text(self):
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", self.html)).split())

    @property
    def hand(self):
        return " ".join(re.findall(r'name="card" value="(\d)"', self.html))

    @property
    def pulse(self):
        return [fetch(url).read() for url in re.search(r'data-pulse-urls="([^"]+)"', self.html)[1].split()]

    @property
    def buttons(self):
        return re.findall(r'<button name="do" value="([^"]+)"', self.html)

    def again(self, query=""):
        return Page(self.club, self.url + query, browser=self.browser)

    def post(self, body, origin=None):
        return Page(self.club, self.url, body, origin, self.browser)

    def send(self, mark, *fields, origin=None):
        """Post the form that holds `mark`, with its hidden fields and these."""
        (form,) = [form for form in re.findall(r"(?s)<form.*?</form>", self.html) if mark in form]
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
        return self.post(urlencode([*hidden, *fields]).encode(), origin)

    def play(self, cards, origin=None):
        return self.send('value="play"', *(("card", card) for card in cards.split()), origin=origin)

    def press(self, command, ticked=True):
        return self.send(f'value="{command}"', ("do", command), *[("me", "on")] * ticked)

    def say(self, text):
        return self.send('value="say"', ("text", text))


def visit(person, mail=None, browser=None):
    """In a new browser, unless one is given. With "" it is one that keeps no cookies."""
    mail = mail or next(each for each in reversed(person.mails) if links_in(each))
    return Page(person.club, links_in(mail)[0], browser=browser)


def stop_link(mail):
    return mail.message["List-Unsubscribe"].split(">")[0].lstrip("<")
