"""An ordinary mailbox, which may be the host's everyday one, on a real Dovecot."""

from datetime import timedelta

import pytest

from ketchup_pbem.handler import receiving, sorting
from ketchup_pbem.transports.faults import Fault
from ketchup_pbem.transports.mailbox import Mailbox
from tests.support.club import SERVICE, compose
from tests.support.dovecot import Dovecot
from tests.support.machine import eventually
from tests.support.serving import Serve, in_real_time, next_mail, play_to_the_end

HANDS = ["3 3 5 6 7", "4 6 7 4 4"]


@pytest.fixture
def club(live_club, dovecot):
    live_club.now -= timedelta(days=60)  # Dovecot takes no date in the future, so there must be time to spend.
    live_club.configure(imap=dovecot.account())
    return live_club


@pytest.fixture
def downloads(monkeypatch):
    """Every message that has been looked at."""
    seen, sort = [], sorting.is_for_the_game
    monkeypatch.setattr(sorting, "is_for_the_game", lambda office, raw: seen.append(raw) or sort(office, raw))
    return seen


def everyday(subject, body="See you on Sunday.", sender="gran@family.test", **headers):
    return compose(sender, SERVICE, subject, body, **headers)


def fetch_one_message(club):
    calls = iter([False, True])
    with Mailbox(club.office, club.office.config.imap) as mailbox:
        assert not mailbox.fetch(lambda: next(calls))


def test_a_whole_game_by_tick(club, dovecot):
    ann = club.start("ann", "bot", "bot")

    def send(reply):
        dovecot.put(reply, club.now)
        club.wait("1h")
        assert club.invoke("tick").output == ""

    turns = play_to_the_end(lambda: ann.mails, send)
    assert club.show()["status"] == "finished"
    assert (dovecot.contents(), len(dovecot.contents("Ketch Up"))) == ([], turns)


def test_a_whole_game_by_serve_across_a_restart_of_the_provider(club, dovecot):
    ann = in_real_time(club).start("ann", *["bot"] * 4)
    with Serve(club) as serve:
        dovecot.put(ann.last.answer("status"))
        next_mail(ann)
        del ann.mails[1:]
        dovecot.stop()
        eventually(lambda: "no mail can be fetched" in serve.log)
        dovecot.start()
        play_to_the_end(lambda: club.collect() or ann.mails, dovecot.put)
        assert serve.stop() == 0
    assert "WARNING" not in serve.log and "ERROR" not in serve.log


def test_idle_ends_when_mail_comes_and_when_the_connection_dies(club, dovecot):
    def wait_through(event):
        steps = iter([event, *[lambda: None] * 60])
        mailbox.wait(3600, lambda: next(steps)())  # StopIteration if it goes on waiting

    with Mailbox(club.office, club.office.config.imap) as mailbox:
        wait_through(lambda: dovecot.put(everyday("Sunday")))
        mailbox.fetch()
        with pytest.raises(Fault):
            wait_through(dovecot.stop)


def test_other_mail_stays_unread_unmoved_unstored_and_unanswered(club, dovecot):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    tracking = "https://shop.test/c/eJxKu1QzMDaWNbCxtzSwMLU4sA0"  # It happens to hold a token's shape.
    others = [
        everyday("Sunday"),
        everyday("Dinner?", "yes", ann.address),
        everyday("Do we need ketchup?", "no", ann.address),
        everyday("House", "New kitchen\nhelp", ann.address),
        everyday("Ketch Up was fun", "Thanks for last night.", ann.address),
        everyday("Games", "new bot"),
        everyday("Offers", tracking, "news@shop.test", List_Id="<news.shop.test>"),
        everyday("Look", tracking, ann.address),
    ]
    for message in others:
        dovecot.put(message, club.now)
    club.tick()
    assert dovecot.contents() == [(message["Subject"], False) for message in others]
    assert (club.json("inbox"), ann.unread(), set(club.people)) == ([], [], {ann.address, bob.address})


@pytest.mark.parametrize(("subject", "body"), [("Ketch Up", "games"), ("hello", "new bot")])
def test_mail_with_no_token_can_be_for_the_game(club, dovecot, subject, body):
    ann, _ = club.start("ann", "bob")
    dovecot.put(everyday(subject, body, ann.address), club.now)
    club.tick()
    assert (len(ann.unread()), dovecot.contents("Ketch Up")) == (1, [(subject, True)])


def test_a_token_in_the_body_alone_is_enough(club, dovecot):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    dovecot.put(everyday("my move", f"3\n\n> {ann.last.token}", ann.address), club.now)
    club.tick()
    assert club.moves == 1


def test_old_mail_is_not_downloaded(club, dovecot, downloads):
    long_ago = club.now - timedelta(days=400)
    dovecot.put(everyday("Old"), long_ago)
    dovecot.put(everyday("Recent"), club.now)
    dovecot.put(everyday("Old, and taken out of the archive"), long_ago)
    club.tick()
    club.tick("1h")
    assert [b"Subject: Recent" in raw for raw in downloads] == [True]


def test_a_move_rescued_from_the_spam_folder_days_later_counts(club, dovecot):
    ann, _ = club.start("ann", "bob", hands=HANDS, options=["--deadline", "none"])
    sent = club.now
    for _ in range(2):
        dovecot.put(everyday("Sunday"), club.now)
        club.tick("5d")
    dovecot.put(ann.mails[0].answer("3"), sent)
    club.tick()
    assert club.moves == 1


def test_a_move_already_opened_counts_however_large(club, dovecot):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    reply = ann.last.answer("3")
    reply.add_attachment(bytes(600_000), maintype="image", subtype="png")
    dovecot.put(reply, club.now, flags=["\\Seen"])
    club.tick()
    assert (club.moves, dovecot.contents()) == (1, [])


def test_a_reply_to_a_mail_that_a_restore_has_voided_is_still_filed(club, dovecot):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    club.run("backup", club.folder / "copy.db")
    lost = ann.reply("status")
    club.run("restore", club.folder / "copy.db", "--yes")
    dovecot.put(lost.answer("What happened?"), club.now)
    club.tick()
    assert dovecot.contents() == []


def test_the_host_plays_from_the_same_address_without_a_loop(club, dovecot):
    hal = club.start(SERVICE, "bot", hands=HANDS)
    dovecot.put(hal.last.raw, club.now)
    dovecot.put(hal.last.answer("3"), club.now)
    club.tick()
    (turn,) = hal.unread()
    dovecot.put(turn.raw, club.now)
    club.tick()
    assert (club.moves, hal.unread()) == (2, [])
    assert [read for _, read in dovecot.contents()] == [False, False]


@pytest.mark.parametrize(
    ("quirk", "folder"),
    [
        ("imap_capability = IMAP4rev1 UIDPLUS", "Ketch Up"),
        ("namespace {\ninbox = yes\nprefix = INBOX.\n}", "INBOX.Ketch Up"),
    ],
)
def test_replies_are_filed_on_older_servers_too(live_club, quirk, folder):
    ann, _ = live_club.start("ann", "bob", hands=HANDS)
    with Dovecot(quirk) as dovecot:
        live_club.configure(imap=dovecot.account())
        dovecot.put(everyday("Marked for deletion"), flags=["\\Deleted"])
        dovecot.put(ann.last.answer("3"))
        live_club.tick()
        assert (dovecot.contents(), len(dovecot.contents(folder))) == ([("Marked for deletion", False)], 1)


def test_a_message_that_could_not_be_stored_is_fetched_again(club, dovecot, monkeypatch):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    dovecot.put(ann.last.answer("3"), club.now)
    with monkeypatch.context() as patch:
        patch.setattr(receiving, "receive", lambda *_: (club.folder / "no/room").touch())
        assert "try again" in club.error("tick")
    club.tick()
    assert club.moves == 1


@pytest.mark.parametrize("cut_short", ["never", "before", "after"])
def test_renumbering_loses_and_repeats_nothing(club, dovecot, downloads, cut_short):
    dovecot.put(everyday("Old"), club.now - timedelta(days=400))
    ann, bob = club.start("ann", "bob", hands=HANDS, options=["--deadline", "none", "--remind", "30d"])
    handled = ann.last.answer("3")
    dovecot.put(handled, club.now)
    club.tick()
    for message in (everyday("Sunday"), handled, bob.last.answer("4"), everyday("Monday")):
        dovecot.put(message, club.now)
    club.wait("10d")
    if cut_short == "before":
        fetch_one_message(club)
    dovecot.renumber()
    if cut_short == "after":
        fetch_one_message(club)
    club.tick()
    assert (club.moves, ann.kinds(), bob.kinds()) == (2, ["status", "turn"], ["turn", "status"])
    assert not any(b"Subject: Old" in raw for raw in downloads)


def test_offline_tick_is_silent_until_the_fault_has_lasted_and_judges_no_deadline(club, dovecot):
    club.start("ann", "bob", hands=HANDS)
    for _ in range(5):
        club.tick("14h")
    dovecot.stop()
    said = []
    for _ in range(10):
        club.wait("30m")
        said.append(club.invoke("tick").stderr)
    (complaint,) = filter(None, said)
    assert said.index(complaint) == 2 and "deadlines wait" in complaint
    club.tick("3d")
    assert club.moves == 0
    dovecot.start()
    club.tick()
    assert club.moves == 1


def test_a_deadline_is_not_judged_while_the_move_waits_in_the_mailbox(club, dovecot):
    ann, _ = club.start("ann", "bob", hands=HANDS)
    for _ in range(5):
        club.tick("14h")
    dovecot.put(ann.mails[0].answer("5", date=club.now), club.now)
    club.tick("2d")
    assert [(event["cards"], event["by"]) for event in club.json("log", club.game)] == [([5], "player")]


def test_a_refused_login_is_told_at_once_even_after_an_outage(small_club, dovecot):
    in_real_time(small_club).configure(imap=dovecot.account(password="wrong"))
    dovecot.stop()
    assert "cannot talk" in "".join(small_club.wait("30m") or small_club.invoke("tick").output for _ in range(4))
    dovecot.start()
    small_club.wait("5m")
    assert "refused the login" in small_club.invoke("tick").output


def test_a_reply_in_the_folder_that_replies_are_filed_into_is_fetched_once(small_club, dovecot):
    with dovecot.webmail() as client:
        client.create_folder("Ketch Up")
    in_real_time(small_club).configure(imap=dovecot.account(folder="Ketch Up"))
    ann, _ = small_club.start("ann", "bob")
    dovecot.put(ann.last.answer(ann.last.moves[0]), folder="Ketch Up")
    small_club.tick()
    small_club.tick()
    with dovecot.webmail("Ketch Up") as client:
        assert (small_club.moves, client.search()) == (1, [1])


@pytest.mark.parametrize("folder", ["Sent", "Gesendete Elemente"])
def test_our_letters_are_moved_out_of_the_sent_folder_and_no_other_mail_is(club, dovecot, folder):
    ann, bob = club.start("ann", "bob", hands=HANDS)
    with dovecot.webmail() as client:
        client.create_folder(folder)
    forwarded = everyday("Fwd: a game", ann.last.text, SERVICE)
    anothers = everyday("Another host's", sender="ketchup@elsewhere.test", X_Ketchup_Mail="turn")
    for message in (ann.last.raw, forwarded, bob.last.raw, ann.last.answer("3", SERVICE), anothers):
        dovecot.put(message, folder=folder)
    before = dovecot.contents(folder)
    club.tick()
    assert dovecot.contents(folder) == [before[1], *before[3:]]
    assert [subject for subject, _ in dovecot.contents("Ketch Up sent")] == [before[0][0], before[2][0]]
    assert club.moves == 0


@pytest.mark.parametrize(
    ("login", "reader", "stays"),
    [
        ("ann.lee@gmail.com", SERVICE, True),
        ("ann.lee@gmail.com", SERVICE.replace("@", "+Ann@").upper(), True),
        ("Ann@players.test", "ann+games@Players.test", True),
        ("ann.lee@gmail.com", "annlee@googlemail.com", True),
        ("ann.lee@players.test", "annlee@players.test", False),
        ("ann@players.test", "ann@elsewhere.test", False),
    ],
)
def test_a_letter_to_our_own_mailbox_stays_unread_in_the_sent_folder(club, dovecot, login, reader, stays):
    club.configure(imap=dovecot.account(login))
    ann, _ = club.start("ann", "bob", hands=HANDS)
    with dovecot.webmail(user=login) as client:
        client.create_folder("Sent")
        client.append("Sent", ann.last.raw.replace(ann.last.to.encode(), reader.encode(), 1))
    club.tick()
    assert [is_read for _, is_read in dovecot.contents("Sent", login)] == [False] * stays
