"""The junk folder, and messages that the server will not give."""

from datetime import timedelta

import pytest

from tests.support.club import SERVICE, compose
from tests.support.dovecot import Dovecot
from tests.support.imap_proxy import ImapProxy
from tests.support.machine import eventually
from tests.support.serving import Serve, in_real_time

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]
UNCONVERTED = "NO The requested message could not be converted to an RFC-822 compatible format."
FIRST_BODY, ALL_OF_THE_FIRST = r"FETCH 1 \(BODY.PEEK\[\]", "FETCH 1 "


@pytest.fixture
def club(live_club):
    live_club.now -= timedelta(days=60)  # Dovecot takes no date in the future, so there must be time to spend.
    return live_club


@pytest.fixture
def proxy(club, dovecot):
    with ImapProxy(dovecot) as server:
        club.configure(imap=server.account)
        yield server


def with_folder(name, *lines):
    return Dovecot("\n".join(["namespace {", "inbox = yes", f'mailbox "{name}" {{', "auto = create", *lines, "}", "}"]))


def wait_until_the_deadline_is_near(club):
    for _ in range(5):
        club.tick("14h")


@pytest.mark.parametrize(
    ("name", "flag"), [("Rubbish", "special_use = \\Junk"), ("Junk Email", ""), ("Bulk", ""), ("Spamverdacht", "")]
)
def test_only_replies_to_our_mail_are_taken_from_the_junk_folder(club, name, flag):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    others = [
        compose("offers@shop.test", SERVICE, "Offer", "3"),
        compose("offers@shop.test", ann.last.reply_to, "To a harvested address", "3"),
        compose(ann.address, SERVICE, "Ketch Up", "new bot"),
    ]
    with with_folder(name, flag) as dovecot:
        club.configure(imap=dovecot.account())
        for message in (*others, ann.last.answer("3")):
            dovecot.put(message, club.now, folder=name)
        club.tick()
        dovecot.put(compose(bob.address, *bob.last.buttons["4"]), club.now, folder=name)
        club.tick()
        assert dovecot.contents(name) == [(message["Subject"], False) for message in others]
        assert club.moves == len(club.json("inbox")) == len(dovecot.contents("Ketch Up")) == 2


def test_serve_looks_in_the_junk_folder_and_goes_on_watching_the_inbox(club):
    ann, bob = in_real_time(club).start("ann", "bob", hands=HANDS)
    with with_folder("Junk") as dovecot:
        club.configure(imap=dovecot.account())
        dovecot.put(ann.last.answer("3"), folder="Junk")
        with Serve(club):
            eventually(lambda: club.collect() or bob.last.kind == "turn")
            dovecot.put(bob.last.answer("4"))
            eventually(lambda: club.moves == 2)


def test_a_junk_folder_that_cannot_be_opened_holds_nothing_up(club):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    with with_folder("Junk") as dovecot, ImapProxy(dovecot) as proxy:
        club.configure(imap=proxy.account)
        proxy.answers['SELECT "Junk"'] = "NO Not now"
        dovecot.put(ann.last.answer("3"), club.now)
        assert (club.invoke("tick").output, club.moves) == ("", 1)


def test_a_withheld_move_blocks_no_other_holds_its_own_deadline_and_is_played_later(club, dovecot, proxy):
    club.start("dee", "eve")
    cy, _ = club.start("cy", "fay", hands=HANDS)
    ann, _ = club.start("ann", "bob", hands=HANDS)
    wait_until_the_deadline_is_near(club)
    proxy.answers[FIRST_BODY] = UNCONVERTED
    for player in (ann, cy):
        dovecot.put(player.mails[0].answer("5"), club.now)
    (said,) = club.invoke("tick").stderr.splitlines()
    assert "could not be converted" in said and ann.address in said
    assert "FAIL  fetching" in club.invoke("doctor").stdout
    club.wait("7h")
    assert club.invoke("tick").output == ""
    assert [club.show(game)["moves"] for game in (1, 2, 3)] == [1, 1, 0]  # By a bot, by Cy, and held for Ann
    proxy.answers.clear()
    club.tick()
    assert [(event["cards"], event["by"]) for event in club.json("log", 3)] == [([5], "player")]
    assert club.invoke("doctor").exit_code == 0


def test_a_message_of_which_nothing_can_be_read_holds_all_deadlines_for_a_day(club, dovecot, proxy):
    club.start("ann", "bob")
    wait_until_the_deadline_is_near(club)
    proxy.answers[ALL_OF_THE_FIRST] = UNCONVERTED
    dovecot.put(compose("gran@family.test", SERVICE, "Sunday", "See you."), club.now)
    assert "deadlines wait for a day" in club.invoke("tick").stderr
    club.tick("23h")
    assert club.moves == 0
    club.tick("2h")
    assert club.moves == 1


def test_deleting_a_withheld_message_ends_the_hold(club, dovecot, proxy):
    ann, _ = club.start("ann", "bob")
    wait_until_the_deadline_is_near(club)
    proxy.answers[FIRST_BODY] = UNCONVERTED
    dovecot.put(ann.last.answer("status"), club.now)
    club.tick("7h")
    club.run("inbox", "retry")
    club.tick()
    assert club.moves == 0
    with dovecot.webmail() as client:
        client.delete_messages([1])
        client.expunge()
    club.tick()
    assert (club.moves, club.invoke("doctor").exit_code) == (1, 0)


def test_a_message_over_which_dovecot_hangs_up_is_skipped_too(club, dovecot):
    club.configure(imap=dovecot.account())
    ann, _ = club.start("ann", "bob", hands=HANDS)
    dovecot.put(compose("gran@family.test", SERVICE, "Sunday", "See you."), club.now)
    (file,) = (dovecot.folder / "mail" / SERVICE).glob("[cn][ue][rw]/*")
    file.chmod(0)
    dovecot.put(ann.last.answer("3"), club.now)
    assert "will not give message 1 in INBOX" in club.invoke("tick").stderr
    assert club.moves == 1


@pytest.mark.parametrize("command", ["LOGIN", "LIST", "SELECT"])
def test_authenticated_but_not_connected_does_not_ask_for_a_new_password(club, proxy, command):
    proxy.answers[f" {command} "] = "BAD User is authenticated but not connected."
    said = club.invoke("tick").stderr
    assert "switch IMAP on" in said and "password" not in said
