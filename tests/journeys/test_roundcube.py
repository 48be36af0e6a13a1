"""A player in real Roundcube, on Dovecot, in Chromium. What Roundcube sends goes to our real listener."""

from contextlib import closing
from functools import partial

import pytest
from playwright.sync_api import sync_playwright

from ketchup_pbem import tokens
from ketchup_pbem.handler import receiving
from ketchup_pbem.transports.listener import Listener
from tests.support.dovecot import Dovecot
from tests.support.looks import LOOPBACK_ONLY
from tests.support.machine import need
from tests.support.ports import free_port
from tests.support.roundcube import Roundcube, Webmail
from tests.support.serving import in_real_time
from tests.support.shortcuts import last_move

BELOW, ABOVE = 0, 1  # Roundcube's reply_mode
TEXT, HTML = 0, 1  # Its htmleditor


@pytest.mark.parametrize(("editor", "language"), [(TEXT, "en_US"), (HTML, "pl_PL")], ids=["text", "html"])
def test_replies_and_buttons_work_and_the_game_keeps_to_one_thread(small_club, editor, language):
    club = in_real_time(small_club)
    club.configure(listen={"port": free_port()})
    ann, bob = club.start("ann", "bob", hands=["7 7 6 6 7 6", "3 4 5 3 4 5"])
    arrived, in_mailbox = [], []

    def receive(raw, envelope):
        arrived.append(raw.decode())
        receiving.receive(club.office, raw, envelope)

    def open_latest():
        with dovecot.webmail(user=ann.address) as imap:
            in_mailbox.extend([imap.append("INBOX", mail.raw) for mail in ann.mails[len(in_mailbox) :]])
        webmail.open(len(in_mailbox))

    def assert_played(cards, bobs_answer):
        club.tick()
        assert last_move(club, "Ann") == cards, arrived[-1][:2000]
        bob.reply(bobs_answer)

    def reply(place, cards, bobs_answer, key=None):
        """Returns what is above the quote in the text that Roundcube sent."""
        prefer(reply_mode=place)
        open_latest()
        webmail.reply(key)
        webmail.send(cards)
        assert_played(cards, bobs_answer)
        assert ("text/html" in arrived[-1]) == (editor == HTML)
        return arrived[-1].partition("\n>")[0]

    with (
        Dovecot() as dovecot,
        closing(Listener(club.office.config)) as listener,
        listener.running(receive),
        Roundcube(dovecot, listener.port) as roundcube,
        sync_playwright() as playwright,
    ):
        prefer = partial(roundcube.prefer, htmleditor=editor, language=language)
        prefer()
        page = playwright.chromium.launch(executable_path=need("chromium", "chromium"), args=LOOPBACK_ONLY).new_page()
        webmail = Webmail(page, roundcube, ann.address)

        assert "\n7 7\r" in reply(ABOVE, "7 7", "3")
        assert "\n6 6" not in reply(BELOW, "6 6", "4", key="Control+End")
        if editor == HTML:  # This editor leaves the cursor on the attribution.
            assert "\n7W dniu " in reply(BELOW, "7", "3")

        moves = club.moves
        open_latest()
        webmail.press(tokens.TALK)
        webmail.send("Good luck with 3 5")
        club.tick()
        assert club.moves == moves

        open_latest()
        webmail.press("body=6\\")
        webmail.send()
        assert_played("6", "5")
        assert any("“Good luck with 3 5”" in mail.text for mail in bob.mails)

        open_latest()
        assert len(in_mailbox) > 3
        assert webmail.threads() == 1
