"""The web table of a club, served on loopback, and a browser that runs no script."""

import re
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
        return _OPENER.open(Request(url, body, headers), timeout=30)
    except HTTPError as refused:
        return refused


class Page:
    def __init__(self, club, url, body=None, origin=None):
        with fetch(url, body, Origin=origin or club.office.config.web.origin) as answer:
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

    def again(self):
        return Page(self.club, self.url)

    def send(self, mark, *fields, origin=None):
        """Post the form that holds `mark`, with its hidden fields and these."""
        (form,) = [form for form in re.findall(r"(?s)<form.*?</form>", self.html) if mark in form]
        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
        return Page(self.club, self.url, urlencode([*hidden, *fields]).encode(), origin)

    def play(self, cards, origin=None):
        return self.send('value="play"', *(("card", card) for card in cards.split()), origin=origin)

    def press(self, command):
        return self.send(f'value="{command}"', ("do", command))

    def say(self, text):
        return self.send('value="say"', ("text", text))


def visit(person, mail=None):
    return Page(person.club, links_in(mail or next(each for each in reversed(person.mails) if links_in(each)))[0])
