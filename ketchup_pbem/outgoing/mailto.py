"""The targets of buttons (RFC 6068).

A button that answers the mail it stands in is written with blanks for that mail's token and subject, so that no
template needs to know them. `fill_in` completes them all at the end.
"""

from urllib.parse import quote

from ketchup_pbem import tokens
from ketchup_pbem.config.schema import Service
from ketchup_pbem.outgoing.draft import Envelope

TOKEN_BLANK, SUBJECT_BLANK = "\x01", "\x02"  # No text from outside keeps its control characters.
_PLAIN_SUBJECT = quote("Re: Ketch Up")
_CLOSING = quote(f"\r\n\r\n{tokens.CLOSING} ")
_TALK_BODY = quote(f"\r\n{tokens.TALK} ") + TOKEN_BLANK + quote("\r\n\r\n")


def to_command(service: Service, command: str, token: str = "") -> str:
    """Opens a mail that holds `command`. It is no reply, so the token goes in the body too."""
    subject, token = _PLAIN_SUBJECT if token else SUBJECT_BLANK, token or TOKEN_BLANK
    return _mailto(service, token, subject, quote(command) + _CLOSING + token)


def to_talk(service: Service) -> str:
    """Opens a mail in which whatever is typed is talk, whether the cursor lands at its start or at its end."""
    return _mailto(service, TOKEN_BLANK, SUBJECT_BLANK, _TALK_BODY)


def fill_in(part: str, envelope: Envelope) -> str:
    if TOKEN_BLANK not in part:
        return part
    subject = quote(f"Re: {envelope.subject}")
    if len(subject) > 150:  # It is repeated in every button.
        subject = _PLAIN_SUBJECT
    return part.replace(TOKEN_BLANK, envelope.token).replace(SUBJECT_BLANK, subject)


def _mailto(service: Service, token: str, quoted_subject: str, quoted_body: str) -> str:
    address = service.reply_address(token).replace("+", "%2B")
    return f"mailto:{address}?subject={quoted_subject}&body={quoted_body}"
