"""What counts as typed."""

import pytest

from ketchup_pbem.incoming import read
from ketchup_pbem.model.commands import Ask, Auto, Away, New, Play, Say
from ketchup_pbem.tokens import CLOSING, OPENING

TOKEN = "ku1" + "a" * 17
REF = f"{CLOSING} {TOKEN}"
MOVE = (Play((3, 5)),)
HEADERS = [
    "On Tue, 4 May 2027 at 09:12, Ketch Up <k@g.example> wrote:",
    "On Tue, 4 May 2027 at 09:12, Ketch Up <\nk@g.example> wrote:",
    "On Tue, 4 May 2027 at 09:12, Ketch Up <k@g.example\n> wrote:",
    "Am 04.05.27 um 09:12 schrieb Ketch Up:",
    "2027年5月4日(火) 9:12 Ketch Up <k@g.example>:",
    "2027/5/4 Ketch Up <k@g.example>",
    "Ketch Up wrote:",
    ">>> Ketch Up <k@g.example> 5/4/2027 9:12 AM >>>",
    "‐‐‐‐‐ Original Message ‐‐‐‐‐",
    "Quoting Ketch Up <k@g.example>:",
    "-----Messaggio originale-----",
    "________\nFrom: Ketch Up\nSent: Tuesday\nTo: Ann",
    "*Saatja:* Ketch Up\n\n*Saadetud:* 4. mai 2027\n\n*Teema:* Game",
    "发件人：Ketch Up\n主题：Game",
    "Ketch Up kirjutas:",
    "On Tuesday, Ketch Up said:",
    "Ketch Up (k@g.example):",
    "*** Original message ***",
    "Début du message transféré :",
]


@pytest.mark.parametrize("header", HEADERS)
def test_nothing_under_a_quote_header_is_played(raw_mail, header):
    assert read(raw_mail(f"3 5\n\n{header}\n\nTry\n4 6\nresign\n")).commands == MOVE


@pytest.mark.parametrize("header", HEADERS)
def test_a_move_may_follow_a_marked_quote_or_our_closing_line(raw_mail, header):
    assert read(raw_mail(f"{header}\n> 4 6\n\n3 5\n\n> 7")).commands == MOVE
    assert read(raw_mail(f"{header}\n{OPENING}\n4 6\n{REF}\n3 5")).commands == MOVE


@pytest.mark.parametrize(
    "body",
    [
        "CAUTION: This came from outside.\n________\n3 5",
        "----- EXTERNAL SENDER -----\n3 5",
        "Sent from my phone\n\n3 5",
        "3 5\n-- \nAnn\n4\nSay hi to mum",
        "3 5\n\nRegards,\nAnn\n456\n555 3456\n3 Mill Lane\nSay no to plastic\nUnsubscribe",
        "3 5\nplay 5 3",
        "Like I said:\n3 5",
        "Well played\n3 5",
        "--- my move ---\n3 5",
        "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA512\n\n3 5",
        "On 4 May 2027 at 9:30 I fly home, so:\n3 5",
        "3 5\nSorry Bob, I needed those\n-N",
        "Sorry, out until 5:30. My move:\n3 5",
        "3 5\nA nice game, and I am 4 points ahead.\nNo rush, see you at 6",
        "3 5-------- Original message --------From: Ketch Up\n4",
        "3 5 On Tue, 4 May 2027, Ketch Up <k@g.example> wrote: " + OPENING + " 4",
        f"{HEADERS[0]}\n3 5\n> {OPENING}\n> 4",
        "3 5\n> " + "word " * 13 + "then\n4 6\n> more",
        "3 5\n" + "word " * 13 + "when I get\nback.",
        "x" * 10_000 + "\n3 5",
        f"3 5\n\n{REF}",
        f"3 5 {REF} Ann Lee",
        f"3%205%0D%0A%0D%0A{REF.replace(' ', '%20')}",
        f"3 5\n\n{REF}".replace(" ", "+"),
    ],
    ids=lambda body: body[:40],
)
def test_the_move_is_found_and_nothing_else(raw_mail, body):
    reading = read(raw_mail(body))
    assert (reading.commands, reading.move) == (MOVE, (3, 5))


@pytest.mark.parametrize(
    ("body", "command"),
    [
        (f"say \n\n{REF}\n\nSent from my phone", Say("")),
        (f"say good luck {REF}", Say("good luck")),
        (f"auto+safe%0D%0A{REF.replace(' ', '+')}", Auto("safe")),
        ("say Bob <bob@x> wrote on 2027-05-04 at 5:30:", Say("Bob <bob@x> wrote on 2027-05-04 at 5:30:")),
        (f"say I like {OPENING}", Say(f"I like {OPENING}")),
        ("say hi\nmy secret", Say("hi")),
        ("new bob@x", New(("bob@x",))),
        ("away until 2027-01-10", Away("2027-01-10")),
    ],
)
def test_a_command_keeps_to_its_own_line(raw_mail, body, command):
    assert read(raw_mail(f"{body}\nstatus\n\n{HEADERS[0]}\n> 4\n> {REF}")).commands == (command, Ask("status"))


@pytest.mark.parametrize(
    "after", ["no wait, the 5", "3 3", "scratch that", "and a 5", "or maybe 4?", "No", "paly 4", "I meant the six"]
)
def test_a_move_that_is_taken_back_or_changed_is_not_played(raw_mail, after):
    assert read(raw_mail(f"3\n{after}")).move is None


@pytest.mark.parametrize("line", ["paly 3 5", "3 5 i think", "perhaps I should put the 3 and 5", "3 5?", "-- \n3 5"])
def test_a_near_miss_is_offered_and_outranks_the_subject(raw_mail, line):
    reading = read(raw_mail(line, Subject="4"))
    assert (reading.commands, reading.suggests) == ((), (3, 5))


@pytest.mark.parametrize("line", ["8", "3 9", "see you at 5", "back in 3 days", "3 5 points"])
def test_other_numbers_are_no_near_miss(raw_mail, line):
    reading = read(raw_mail(line))
    assert (reading.first_line, reading.commands, reading.suggests) == (line, (), None)


@pytest.mark.parametrize(
    ("subject", "body", "move"),
    [
        ("3 5", "hello", (3, 5)),
        ("[EXT] =?utf-8?q?play_3?= =?utf-8?b?IDU?=", "", (3, 5)),
        ("Re: 3 5", "Sent from my phone", (3, 5)),
        ("Re: 3 5", "thanks", None),
        ("Fwd: 3 5", "", None),
        ("3 5", "status", None),
    ],
)
def test_the_subject_is_tried_unless_it_may_be_stale(raw_mail, subject, body, move):
    assert read(raw_mail(body, Subject=subject)).move == move


@pytest.mark.parametrize(
    "html",
    [
        "<style>p {}\n4</style><p>3&nbsp;<b>5</b></p><blockquote><p>4</p><blockquote>6</blockquote>7</blockquote>",
        "<blockquote type=cite>4</blockquote><div>3\n5</div>",
        '3 5<div id="divRplyFwdMsg">Ketch Up</div><p>4</p>',
        '<div style="display: none"><div>4</div>6</div>3 <s>7</s> 5<!-- <br>4 -->',
        '<p>3 5</p><a href="mailto:k@g?body=4">4</a>',
        '3 5<div name="messageReplySection">Hello<br>4</div>',
        '3 5<div style="border-top:solid #E1E1E1 1.0pt">Ketch Up</div><p>4</p>',
        '<div style="border-left: 2px solid gray">4</div>3 5',
        '<blockquote style="margin: 0 0 0 40px; border: none">3 5</blockquote>',
        "<pre>hello\n3 5\n&gt; 4</pre>",
        "3 5<br>Ketch Up <k@g.example> wrote:<br>4",
    ],
)
def test_html_is_read_alone_or_when_the_text_is_mangled(raw_mail, html):
    assert read(raw_mail(html, Content_Type="text/html")).commands == MOVE
    assert read(raw_mail([("text/plain", "3 5AnnOn Tuesday"), ("text/html", html)])).commands == MOVE


def test_a_long_line_of_talk_is_put_together_again(raw_mail):
    start = "word " * 13 + "at"
    whole = (Say(f"{start} 5"),)
    assert read(raw_mail(f"say {start} \n5", Content_Type="text/plain; format=flowed")).commands == whole
    assert read(raw_mail([("text/plain", f"say {start}\n5"), ("text/html", f"say {start} 5")])).commands == whole


def test_talk_never_takes_in_a_quote_that_is_run_together_with_it(raw_mail):
    assert read(raw_mail(f"say hi {HEADERS[0]} Your hand: 3 4 5")).commands == (Say("hi"),)


def test_a_stray_space_joins_nothing_in_flowed_text(raw_mail):
    assert read(raw_mail("3 5 \nAnn", Content_Type="text/plain; format=flowed")).commands == MOVE


def test_attachments_are_not_read(raw_mail):
    parts = [("text/plain", "3 5"), ("text/plain; name=a.txt", "4"), ("message/rfc822", "Subject: x\n\n6")]
    assert read(raw_mail(parts)).commands == MOVE


@pytest.mark.parametrize("after", ["I mean 4", "jk", "sorry, wrong game", "ignore this please", "is that legal?", "3"])
def test_a_move_is_held_back_by_a_doubt_or_by_the_same_card_again(raw_mail, after):
    assert read(raw_mail(f"3\n{after}")).move is None


@pytest.mark.parametrize("before", ["My hand:", "Bob played:", "Yesterday I sent", "Why can’t I play", "Do not play"])
def test_cards_that_are_only_talked_about_are_not_played(raw_mail, before):
    assert read(raw_mail(f"{before}\n3 5")).move is None


def test_a_move_that_only_the_html_shows_to_be_quoted_is_not_played(raw_mail):
    text = ("text/plain", "hello\n\n3 5")
    assert read(raw_mail([text, ("text/html", "hello<blockquote>3 5</blockquote>")])).move is None
    assert read(raw_mail([text, ("text/html", "hello<p>3 5</p>")])).move == (3, 5)


def test_the_senders_full_name_starts_a_signature(raw_mail):
    signature = "\nAnn Lee\nNew Media Manager\nExtension\n456\nUnsubscribe"
    assert read(raw_mail("3 5" + signature, From="Ann Lee <ann@x.example>")).commands == MOVE
    assert read(raw_mail("hello" + signature, From="Ann Lee <ann@x.example>")).commands == ()
