"""Whose trouble it is when a letter is refused or bounces. An address is dead only on clear evidence about it."""

import re
from enum import StrEnum

from ketchup_pbem import leaks
from ketchup_pbem.text import ADDRESS


class Blame(StrEnum):
    ADDRESS = "address"  # There is no such mailbox.
    LIMIT = "limit"  # Our account has sent too much.
    SENDER = "sender"  # Our login, address or machine is not accepted.
    POLICY = "policy"  # A rule somewhere blocks this letter.
    UNCLEAR = "unclear"


# Enhanced status codes (RFC 3463). Microsoft's 5.1.90 begins like a bad address, and is about the sender.
_LIMIT_CODES = ("5.4.5", "5.1.90", "5.7.232", "5.7.233", "5.7.236", "5.7.705")
_SENDER_CODES = ("5.1.7", "5.1.8", "5.7.8", "5.7.9", "5.7.57", "5.7.60", "5.7.139")
_ADDRESS_CODES = ("5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1")
_LIMIT_WORDS = (
    *("sending limit", "send limit", "limit for sending", "sending quota", "sending rate", "submissionquota"),
    *("relay limit", "daily limit", "hourly limit", "per hour", "per day", "rate limit", "ratelimit"),
    *("too many messages", "too many mails", "too many emails", "too many recipients", "too much mail"),
    "bad outbound sender",
)
_SENDER_WORDS = ("sender", "authenticat", "smtp auth", "starttls", "helo command", "client host", "from address")
# Relaying is denied for some recipients only, and Postfix denies it with a 4xx by default.
_POLICY_WORDS = (
    *("relay access denied", "relay denied", "relaying denied", "relay not", "relaying not", "to relay"),
    *("policy", "spam", "blocked", "blacklist", "blocklist"),
)
_CROWDED_WORDS = ("full", "quota", "storage", "at a rate", "too quickly", "temporar")  # The mailbox is alive.
_ADDRESS_WORDS = (
    *("no such user", "no such mailbox", "no such recipient", "no such address", "no mailbox here"),
    *("user unknown", "unknown user", "unknown recipient", "recipient unknown", "unknown address", "address unknown"),
    *("user not found", "mailbox not found", "recipient not found", "address not found", "domain not found"),
    *("user does not exist", "mailbox does not exist", "recipient does not exist", "address does not exist"),
    *("account that you tried to reach does not exist", "user doesn't have a", "unrouteable address"),
    *("invalid recipient", "invalid mailbox", "mailbox is disabled", "account is disabled", "domain name not found"),
    "5.5.0 requested action not taken: mailbox unavailable",  # Outlook.com. GMX says it of senders, with no code.
)
_STATUS_CODE = re.compile(r"(?<![\d.])[45]\.\d{1,3}\.\d{1,3}(?!\.?\d)")
_TEMPORARY_REPLY = re.compile(r"(?<![\w.])4\d\d[ -]")
# A lone card's digit, or a sign of our mail's source: quoted-printable, a link, markup or base64.
_MAYBE_CARDS = re.compile(r"(?<![^\W_])(?<!\d[.:])[3-7](?!\d|[.:]\d)|=[0-9A-F]{2}|%20|mailto:|[\w+/]{60}")


def judge(words: str, status: str = "") -> Blame:
    """What a server's `words` are evidence of. `status` is the enhanced code, where it comes separately."""
    # An address may hold any of our words, as alexsender@ does.
    words = ADDRESS.sub("", leaks.without_our_mail(words, hands=())).lower()
    status = status or next(iter(_STATUS_CODE.findall(words)), "")

    def says(phrases: tuple[str, ...]) -> bool:
        return any(phrase in words for phrase in phrases)

    is_permanent = not status.startswith("4") and not _TEMPORARY_REPLY.search(words)
    if status in _LIMIT_CODES or says(_LIMIT_WORDS):
        return Blame.LIMIT
    if status in _SENDER_CODES or says(_SENDER_WORDS) or words.startswith("53"):
        return Blame.SENDER
    if status.startswith("5.7.") or says(_POLICY_WORDS):
        return Blame.POLICY
    if is_permanent and not says(_CROWDED_WORDS) and (status in _ADDRESS_CODES or says(_ADDRESS_WORDS)):
        return Blame.ADDRESS
    return Blame.UNCLEAR


def harmless(words: str) -> str:
    """A server's words for the host, who often plays too. They end where a quote of our mail might begin."""
    line = leaks.without_our_mail(words)
    return _MAYBE_CARDS.split(line, maxsplit=1)[0].rstrip() or "no reason given"
