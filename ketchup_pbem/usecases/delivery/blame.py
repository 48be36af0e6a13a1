"""Whose trouble it is when a letter is refused or bounces. An address is dead only on clear evidence about it."""

import re
from enum import StrEnum

from ketchup_pbem import leaks
from ketchup_pbem.text import ADDRESS


class Blame(StrEnum):
    ADDRESS = "address"  # There is no such mailbox.
    LIMIT = "limit"  # Our account has sent too much.
    ACCOUNT = "account"  # Our account is suspended, its mailbox is full, or it has too many connections.
    SENDER = "sender"  # Our login, address or machine is not accepted.
    POLICY = "policy"  # A rule somewhere blocks this letter.
    UNCLEAR = "unclear"


# Enhanced status codes (RFC 3463). Microsoft's 5.1.90 begins like a bad address, and is about the sender.
_LIMIT_CODES = ("5.4.5", "5.1.90", "5.7.232", "5.7.233", "5.7.236", "5.7.705")
_SENDER_CODES = ("5.1.7", "5.1.8", "5.7.8", "5.7.9", "5.7.57", "5.7.60", "5.7.139")
_ADDRESS_CODES = ("5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1", "5.4.310")
_RECIPIENTS_LIMIT_CODES = ("5.2.121", "5.2.122")  # Microsoft's, on what one mailbox may receive
_LIMIT_WORDS = (
    *("sending limit", "send limit", "limit for sending", "sending quota", "submissionquota", "submission quota"),
    *("relay limit", "relay quota", "refusequota", "bad outbound sender", "exceeded the max emails per"),
    *("exceeded the max defers", "unusual sending activity"),
)
# From our relay these mean our account's limit. In a bounce, the recipient's server is as likely to have said them.
_RATE_WORDS = (
    *("sending rate", "daily limit", "hourly limit", "per hour", "per day", "rate limit", "ratelimit"),
    *("too many messages", "too many mails", "too many emails", "too many recipients", "too much mail"),
)
_ACCOUNT_WORDS = re.compile(
    r"mailbox full.*storedrv\.submission|4\.3\.2 .*concurrent ?connections|outboundspamexception|wascl"  # Microsoft's
    r"|(?:your account|outgoing mail from|sending) +(?:\S+ +)?(?:is |ha[sd] been |was )?(?:suspended|locked|paused)"
)
# A refusal that speaks of who sends, or of how much, is not about what one letter says.
_NOT_THE_TEXT = re.compile(
    r"account|konto|\bcompte\b|quota|limit|too many|suspend|activity|complaints|\b(?:locked|rate|ip|spf|dkim|dmarc)\b"
    r"|your (?:e-?mail )?(?:address|domain|mailbox)|client host|send(?:er|ing) (?:address|blocked|rejected|reputation)"
)
_NO_SUCH_DOMAIN = re.compile(r"nxdomain|null ?mx")  # Gmail gives up on these with a status of 4.0.0.
_OF_OUR_DOMAIN = re.compile(r"(?<![\w.-])(?:[45]\.7\.\d+|sender|helo|client|spf|dkim|dmarc|ptr|reverse)(?![\w-]|\.\w)")
_MICROSOFT_UNKNOWN_USER = "recipient address rejected: access denied"  # Only with 5.4.1
_LINK = re.compile(r"\w+://\S+")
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


def judge(words: str, status: str = "", in_a_bounce: bool = False) -> Blame:
    """What a server's `words` are evidence of. `status` is the enhanced code, where it comes separately."""
    words = _own_words(words)
    status = status or next(iter(_STATUS_CODE.findall(words)), "")
    reply = f"{status} {words}"

    def says(phrases: tuple[str, ...]) -> bool:
        return any(phrase in words for phrase in phrases)

    is_permanent = not status.startswith("4") and not _TEMPORARY_REPLY.search(words)
    if status in _RECIPIENTS_LIMIT_CODES:
        return Blame.UNCLEAR
    if status in _LIMIT_CODES or says(_LIMIT_WORDS) or (says(_RATE_WORDS) and not in_a_bounce):
        return Blame.LIMIT
    if _ACCOUNT_WORDS.search(reply):
        return Blame.ACCOUNT
    if status == "5.4.1" and _MICROSOFT_UNKNOWN_USER in words:
        return Blame.ADDRESS
    if (in_a_bounce or is_permanent) and _NO_SUCH_DOMAIN.search(words) and not _OF_OUR_DOMAIN.search(reply):
        return Blame.ADDRESS
    if status in _SENDER_CODES or says(_SENDER_WORDS) or words.startswith("53"):
        return Blame.SENDER
    if status.startswith("5.7.") or says(_POLICY_WORDS):
        return Blame.POLICY
    if is_permanent and not says(_CROWDED_WORDS) and (status in _ADDRESS_CODES or says(_ADDRESS_WORDS)):
        return Blame.ADDRESS
    return Blame.UNCLEAR


def may_be_the_text(words: str, status: str = "", in_a_bounce: bool = False) -> bool:
    """Whether what a letter says could be why it was refused at its end, as when a filter dislikes a link."""
    verdict, words = judge(words, status, in_a_bounce), _own_words(words)
    if _NOT_THE_TEXT.search(words) or any(phrase in words for phrase in _RATE_WORDS):
        return False
    if verdict in (Blame.UNCLEAR, Blame.SENDER) and not in_a_bounce:
        return words.startswith("5") and not any(other in words for other in (*_SENDER_CODES, *_CROWDED_WORDS))
    return verdict is Blame.POLICY


def _own_words(words: str) -> str:
    """An address, a link or a quote of our mail may hold any of our words, as alexsender@ does."""
    return _LINK.sub("", ADDRESS.sub("", leaks.without_our_mail(words, hands=()))).lower()


def harmless(words: str) -> str:
    """A server's words for the host, who often plays too. They end where a quote of our mail might begin."""
    line = leaks.without_our_mail(words)
    return _MAYBE_CARDS.split(line, maxsplit=1)[0].rstrip() or "no reason given"
