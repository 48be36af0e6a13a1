"""The sender, subject and date. The standard library's address parser raises on real mail, or picks a name."""

import re
import unicodedata
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.utils import parsedate_to_datetime

from ketchup_pbem import tokens
from ketchup_pbem.incoming.message.mime import Part, decode
from ketchup_pbem.text import ADDRESS, one_line

_LONGEST = 2000
_WORD = re.compile(r"=\?([^?\s]*)\?([bq])\?([^?]*)\?=(?: (?==\?))?", re.IGNORECASE)
_QUOTED_OR_COMMENT = re.compile(r'"(?>[^"\\]|\\.)*+"|\((?>[^()]|\([^()]*+\))*+\)')
_REPLY_OR_FORWARD = re.compile(r"(?i)(?:\[[^\]]{0,30}\] ?)?(?:[^\W\d]{1,3}|antw)\.? ?[:：]")
# No name holds a bracket or a colon, so our subject ends with the game's number, or else before any of those.
# It may begin with a few words and a bar, as in "Your turn, Ann | Ketch Up".
_OUR_SUBJECT = re.compile(r"(?:\b(?:(?! - )[^()\[\]:|]){1,60}\| )?Ketch Up(?: ?:)?[^()\[\]:]*(?:\(\w+ \d+\))?")
_COMMENT = re.compile(r"\([^()]*\)")
_DMARC_FAIL = re.compile(r"(?i)(?:^|[; ])dmarc ?= ?fail\b")


def decoded(value: str) -> str:
    """`value` with its encoded words (RFC 2047) spelt out."""

    def spell(word: re.Match[str]) -> str:
        try:
            ((data, charset),) = decode_header(word[0].strip())
        except (HeaderParseError, ValueError):
            return word[0]
        return decode(data, (charset or "").partition("*")[0])

    return _WORD.sub(spell, value[:_LONGEST])


def sender(message: Part) -> tuple[str, str]:
    """The one From address and its name; empty if there is none or several."""
    values = set(message.headers("from"))
    if len(values) != 1 or len(value := values.pop()) > _LONGEST:
        return "", ""
    addresses = set()
    # A name may look like an address, or hold a comma that nobody quoted.
    for mailbox in re.split("[,;]", _QUOTED_OR_COMMENT.sub(" ", value)):
        for candidate in re.findall(r"<([^<>]*)>", mailbox) or mailbox.replace(":", " ").split():
            if ADDRESS.fullmatch(candidate.strip()):
                addresses.add(candidate.strip().lower())
    if len(addresses) != 1 or not (address := addresses.pop()).isprintable():
        return "", ""
    local, _, domain = address.partition("@")
    labels = unicodedata.normalize("NFC", domain).rstrip(".").split(".")
    domain = ".".join(label if label.isascii() else "xn--" + label.encode("punycode").decode() for label in labels)
    name = value.rpartition("<")[0] if "<" in value else value.partition("(")[2].rpartition(")")[0]
    return f"{local}@{domain}", one_line(decoded(name).replace("\\", "").strip(" \"'"))


def date(message: Part) -> datetime | None:
    try:
        moment = parsedate_to_datetime(message.header("date")[:200])
        moment = moment if moment.tzinfo else moment.replace(tzinfo=UTC)  # RFC 5322's "-0000".
        return moment.astimezone(UTC)
    except (ValueError, OverflowError, IndexError, TypeError):
        return None


def auto_submitted(message: Part) -> str:
    """The keyword of Auto-Submitted (RFC 3834); empty for a person."""
    keyword = re.split(r"[ ;(]", message.header("auto-submitted").lower(), maxsplit=1)[0]
    return "" if keyword == "no" else keyword


def fails_dmarc(message: Part) -> bool:
    """Whether a server on the way found the sender forged (RFC 8601). A forger gains nothing by adding such a mark."""
    return any(_DMARC_FAIL.search(_COMMENT.sub(" ", value)) for value in message.headers("authentication-results"))


def without_our_subject(subject: str) -> str:
    """What the sender made of our subject. The players' names in it are no evidence about the sender."""
    return _OUR_SUBJECT.sub("Ketch Up ", subject).rstrip()


def is_reply_or_forward(subject: str) -> bool:
    return _REPLY_OR_FORWARD.match(subject) is not None


def is_renamed_reply(message: Part, subject: str) -> bool:
    """Whether it answers a mail under a subject of its own, as robots do and people's clients do not."""
    return "in-reply-to" in message.fields and not is_reply_or_forward(subject) and not subject.startswith("Ketch Up")


def copied(message: Part) -> tuple[str, ...]:
    """The addresses in To and Cc, if there are several, without the sender's own and any that has a token."""
    listed = _QUOTED_OR_COMMENT.sub(" ", " ".join([*message.headers("to"), *message.headers("cc")])[:_LONGEST])
    found = [each for each in dict.fromkeys(ADDRESS.findall(listed.lower())) if each != sender(message)[0]]
    return tuple(each for each in found[:6] if not tokens.find(each)) if len(found) > 1 else ()


def first_recipient(message: Part) -> str:
    """The address that the sender wrote to; empty if there is none."""
    found = ADDRESS.search(message.header("to")[:300])
    return found[0] if found else ""
