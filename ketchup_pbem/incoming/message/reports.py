"""Reports from mail systems: bounces, warnings of delay, receipts and complaints."""

import re
from functools import cached_property
from typing import Literal, NamedTuple

from ketchup_pbem import tokens
from ketchup_pbem.incoming.message import headers, markup, phrases
from ketchup_pbem.incoming.message.mime import Part
from ketchup_pbem.text import one_line

Robot = Literal["own", "bounce", "delay", "vacation", "receipt", "abuse", "list", "reaction", "automatic"]

_BY_PART: dict[str, Robot] = {
    "message/feedback-report": "abuse",  # RFC 5965
    "message/disposition-notification": "receipt",  # RFC 8098
    "message/global-disposition-notification": "receipt",
}
_BY_REPORT_TYPE: dict[str, Robot] = {"feedback-report": "abuse", "disposition-notification": "receipt"}
_HOTMAIL_COMPLAINT = b"X-HmXmrOriginalRecipient"  # It predates RFC 5965.
_MOST_BYTES = 100_000
_NOTICE_CHARACTERS = 4000
_DAEMON = re.compile(r"(?i)mail(?:er)?[-_. ]?daemon|mail delivery (?:(?:sub)?system|service)|\bmdaemon@")
_DELAY_SUBJECT = re.compile(r"(?i)\bdelay|^warning|verzöger|retard")
_ACTION = re.compile(r"(?m)^action ?: *(fail|delay|deliver|relay|expand)")
_DIAGNOSTIC_CODE = re.compile(r"(?im)^diagnostic-code ?:(?: *[\w-]+;)?(.*(?:\n[ \t].*)*)")
_STATUS_FIELD = re.compile(r"(?im)^status ?:.*")
_STATUS_CODE = re.compile(r"(?<![\w.])[45]\.[0-7]\.\d{1,3}(?!\.?\d)")
_ANY_REPLY_CODE = re.compile(r"(?<![\d.])(?:[45]\d\d[ -]+#?[a-zA-Z45]|[45]\.\d\.\d+ )")
_REFUSAL_CODE = re.compile(r"\b5\d\d[ -]#?5\.\d\.\d")
_RETURNED_HEADER = re.compile(r"(?im)^(?:received|return-path|message-id|x-ketchup-mail):")
_RETURNED_ID = re.compile(r"(?i)message-id:\s*+(\S{1,200})")


class Verdict(NamedTuple):
    robot: Robot
    evidence: str

    @property
    def why(self) -> str:
        return f"No person wrote it, by {self.evidence}."


_BOUNCE = Verdict("bounce", "a mail system's notice")


class Report:
    """A message, looked at as one that a mail system may have written."""

    def __init__(self, message: Part, parts: list[Part]) -> None:
        self.message, self.parts = message, parts

    def standard(self) -> Verdict | None:
        for part in self.parts:
            if kind := _BY_PART.get(part.type):
                return Verdict(kind, f"a {part.type} part")
            if part.content.startswith(_HOTMAIL_COMPLAINT):
                return Verdict("abuse", "the message that it encloses")
        if kind := _BY_REPORT_TYPE.get(self.message.parameter("report-type").lower()):
            return Verdict(kind, "its report type")
        if actions := set(_ACTION.findall(self._delivery_status.lower())):
            kind = "bounce" if "fail" in actions else "delay" if "delay" in actions else "receipt"
            return Verdict(kind, "its delivery status")
        return None

    def free_form(self, subject: str, return_path: str | None, from_office: bool) -> Verdict | None:
        """A notice that follows no standard. `from_office` is for senders such as postmaster and no-reply."""
        message = self.message
        sender, submitted = message.header("from")[:500], headers.auto_submitted(message)
        is_reply, renamed = headers.is_reply_or_forward(subject), headers.is_renamed_reply(message, subject)
        titled = not is_reply and phrases.occur("returned", subject)
        # A vacation note may speak of delay too, and have a null sender; but then it says that it is automatic.
        suspect = from_office or "@" not in sender or (return_path == "" and not submitted)
        certain = (
            _DAEMON.search(sender if submitted else f"{sender} {return_path}")
            or "x-failed-recipients" in message.fields
            or message.type == "multipart/report"
            or (titled and (suspect or submitted or (renamed and "?" not in subject)))
        )
        if is_reply and not certain and not suspect:
            # People tell us of bounces too. They have a name, or quote our mail.
            impersonal = "<" not in sender and _REFUSAL_CODE.search(self._notice) and not self._quotes_us
            return _BOUNCE if impersonal and phrases.occur("failed", self._notice) else None
        coded = _REFUSAL_CODE.search(self._notice)
        returns = any(part.type in ("message/rfc822", "text/rfc822-headers") for part in self.parts)
        if not (certain or suspect or titled or coded or returns or "\nX-Ketchup-Mail:" in self._text):
            return _BOUNCE if renamed and not submitted and phrases.occur("failed", self._notice) else None
        if (certain and _DELAY_SUBJECT.search(subject)) or phrases.occur("delayed", self._notice):
            return Verdict("delay", "a mail system's warning")
        failed = certain or coded or (returns and from_office) or phrases.occur("failed", self._notice)
        return _BOUNCE if failed else None

    def tokens(self) -> list[str]:
        return tokens.find(self._text)

    def returned_tokens(self) -> list[str]:
        """The tokens in the ids of the messages that it returns."""
        return tokens.find(" ".join(_RETURNED_ID.findall(self._text)))

    @cached_property
    def diagnosis(self) -> str:
        """Why it says that delivery failed."""
        if code := _DIAGNOSTIC_CODE.search(self._delivery_status):
            return one_line(tokens.redact(code[1]))
        lines = self._notice.splitlines()
        reasons = [
            line for pattern in (_ANY_REPLY_CODE, phrases.pattern("failed")) for line in lines if pattern.search(line)
        ]
        reasons += _STATUS_FIELD.findall(self._delivery_status)
        return one_line(tokens.redact(reasons[0] if reasons else " ".join(lines)))

    @property
    def status(self) -> str:
        """The enhanced status code. Many servers give a vague one, x.0.0, and the real one in their diagnosis."""
        fields = [*_STATUS_FIELD.findall(self._delivery_status), self.diagnosis]
        codes: list[str] = _STATUS_CODE.findall(" ".join(fields)) or _STATUS_CODE.findall(self._notice)
        return next((code for code in codes if not code.endswith(".0.0")), codes[0] if codes else "")

    @property
    def _quotes_us(self) -> bool:
        return tokens.OPENING in self._text or tokens.FORMER_OPENING in self._text

    @cached_property
    def _delivery_status(self) -> str:
        """The machine-readable part (RFC 3464)."""
        return _start_of([part for part in self.parts if part.type.endswith("delivery-status")])

    @cached_property
    def _text(self) -> str:
        return _start_of([part for part in self.parts if part.type.startswith(("text/", "message/"))])

    @cached_property
    def _notice(self) -> str:
        """The mail system's own words, without the letter that it returns."""
        part = next((part for part in self.parts if part.type in ("text/plain", "text/html")), None)
        text = part.text(_MOST_BYTES // 2) if part else ""
        text = markup.render(text).text if part and part.type == "text/html" else text
        own = text[:_NOTICE_CHARACTERS].partition(tokens.OPENING)[0].partition(tokens.FORMER_OPENING)[0]
        return _RETURNED_HEADER.split(own)[0]


def _start_of(parts: list[Part]) -> str:
    """The start of each part's text. They share one allowance."""
    return "\n".join(part.text(_MOST_BYTES // len(parts)) for part in parts)
