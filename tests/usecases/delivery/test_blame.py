"""Servers' answers, and what they are evidence of."""

import pytest

from ketchup_pbem.usecases.delivery.blame import Blame, harmless, judge, may_be_the_text

ANSWERS = {
    Blame.ADDRESS: [
        "550 5.1.1 <alexsender@players.test>: Recipient address rejected: User unknown in virtual mailbox table",
        "550 5.1.10 RESOLVER.ADR.RecipientNotFound; Recipient not found by SMTP address lookup",
        "550 5.5.0 Requested action not taken: mailbox unavailable (S2017062302)",
        "550 No such user here",
        "550 5.4.1 Recipient address rejected: Access denied. AS(201806281)",
        "554 delivery error: dd This user doesn't have a yahoo.com account",
    ],
    Blame.LIMIT: [
        "550 5.4.5 Daily user sending limit exceeded",
        "550 5.1.1 <ann@players.test>: you have written to too many recipients",
        "550 5.1.90 Your message can't be sent",
        "550 User ketchup@game.test has exceeded its 24-hour sending limit.",
        "450 Requested mail action not taken: mailbox unavailable Mail send limit exceeded.",
        "550 Domain game.test has exceeded the max emails per hour (100/100) allowed",
        "554 5.2.2 Submission quota exceeded",
        "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException; Actual verdict is RefuseQuota, ShowTierUpgrade",
        "550 5.4.6 Unusual sending activity detected. Please try after sometime.",
        "552 Message would take you over your relay quota of 500",
    ],
    Blame.ACCOUNT: [
        "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException",
        "432 4.3.2 Concurrent connections limit exceeded",
        "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException; Actual verdict is Suspend",
        "552 Your account has been suspended. Please contact us to reactivate",
        '550 Outgoing mail from "ketchup@game.test" has been suspended.',
        "554 Message rejected: Sending paused for this account",
    ],
    Blame.SENDER: [
        "550 SMTP AUTH is required for message submission on port 587",
        "550 5.1.1 <ketchup@game.test>: Sender address rejected: User unknown in virtual mailbox table",
        "550 Sender verify failed: Unrouteable address",
        "530 5.7.0 Must issue a STARTTLS command first",
    ],
    Blame.POLICY: ["550 5.7.1 No such user!", "454 4.7.1 Relay access denied", "554 Your IP is blocked"],
    Blame.UNCLEAR: [
        "554 Transaction failed",
        "550 5.2.121 Recipient's per hour message receive limit from specific sender exceeded",
        "550 5.4.1 Access denied",
        "450 4.1.2 lookup of players.test gave NXDOMAIN",
        "554 Not taken: http://ratelimit.example/sender",
        "550 Requested action not taken: mailbox unavailable",
        "552 5.2.2 Mailbox full",
        "550 5.2.1 The user you are trying to contact is receiving mail at a rate that prevents delivery",
        "450 4.1.1 <ann@players.test>: Recipient address rejected: User unknown",
        "host mx.players.test said: 450 No such user",
        "554 Not taken: Ketch Up by email · Bob said: no such user",
        "",
    ],
}


@pytest.mark.parametrize(("words", "verdict"), [(words, key) for key, found in ANSWERS.items() for words in found])
def test_an_answer_is_judged(words, verdict):
    assert judge(words) is verdict


@pytest.mark.parametrize(
    ("status", "words", "verdict"),
    [
        ("4.0.0", "DNS type 'mx' lookup of spam-sender.test responded with code NXDOMAIN", Blame.ADDRESS),
        ("4.0.0", "DNS Error: players.test doesn't receive email: returned Null MX", Blame.ADDRESS),
        ("5.7.25", "Reverse DNS lookup of your address failed (NXDOMAIN)", Blame.POLICY),
        ("5.0.0", "SPF lookup of game.test gave NXDOMAIN", Blame.UNCLEAR),
        ("5.4.310", "DNS domain players.test does not exist", Blame.ADDRESS),
        ("5.0.0", "Sender address rejected: NXDOMAIN", Blame.SENDER),
        ("4.7.650", "451 4.7.650 The mail server has been temporarily rate limited", Blame.UNCLEAR),
        ("5.0.0", "550 Too many messages per hour from you", Blame.UNCLEAR),
        ("5.0.0", "You have reached a limit for sending mail", Blame.LIMIT),
    ],
)
def test_a_bounce_is_judged(status, words, verdict):
    assert judge(words, status, in_a_bounce=True) is verdict


@pytest.mark.parametrize("in_a_bounce", [False, True])
@pytest.mark.parametrize(
    "words",
    [
        *ANSWERS[Blame.LIMIT],
        *ANSWERS[Blame.ACCOUNT],
        "550 5.7.1 [CSR] Our system has detected an unusual amount of unsolicited email originating from your address",
        "550 5.7.1 [SB01] Your email address has been blocked due to complaints",
        "554 5.7.1 <DATA>: Data command rejected: limit of 400 rcpts per 24 hours reached",
        "554 5.7.1 <DATA>: Data command rejected: only 10 messages per day",
        "554 5.7.1 Rejected by policy: quota exceeded",
        "550 5.7.1 Ihr Konto wurde wegen Spam gesperrt",
        "550 5.7.1 Rejected per DMARC policy",
        "554 Your IP is blocked",
    ],
)
def test_a_refusal_of_the_sender_is_never_put_down_to_the_text(words, in_a_bounce):
    assert not may_be_the_text(words, in_a_bounce=in_a_bounce)


@pytest.mark.parametrize("in_a_bounce", [False, True])
@pytest.mark.parametrize(
    "words",
    [
        "554 5.7.1 Message rejected under suspicion of SPAM",
        "550 5.7.1 The message holds a URL of poor reputation",
        "550 5.7.1 Mail for accounts@players.test holds the blocked http://quota.example/limit",
    ],
)
def test_a_filters_refusal_may_be_about_the_text(words, in_a_bounce):
    assert may_be_the_text(words, in_a_bounce=in_a_bounce)


def test_a_reports_own_status_counts():
    assert [judge("Sorry", status) for status in ("5.1.1", "5.0.0")] == [Blame.ADDRESS, Blame.UNCLEAR]
    assert judge("No such user", "4.4.7") is Blame.UNCLEAR


@pytest.mark.parametrize(
    ("quote", "shown"),
    [
        ("main=C2=A0:=C2=A03 5 7", "main"),
        ("<td>6</td><td>7</td>", "<td>"),
        ("mailto:k@game.test?body=3%205", ""),
        ("Karten (4-4-6)", "Karten ("),
        ("WW91ciBoYW5kOiAzIDUgNwo" * 4, ""),
    ],
)
def test_a_quote_of_our_mail_is_cut_in_any_form(quote, shown):
    assert harmless(f"554 5.7.1 {quote}") == f"554 5.7.1 {shown}".rstrip()


def test_an_ordinary_answer_is_shown_whole():
    words = "host mx3.players.test[192.0.2.5] said: 550-5.7.1 Blocked for 24 hours at 3:45 (in reply to RCPT TO)"
    assert harmless(words) == words
