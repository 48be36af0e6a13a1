"""The steps from bytes to a Reading, in order."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem import tokens
from ketchup_pbem.incoming import meaning
from ketchup_pbem.incoming.commands import Stop
from ketchup_pbem.incoming.grammar import parse_line
from ketchup_pbem.incoming.meaning import Meaning
from ketchup_pbem.incoming.message import headers, lines, markup, mime, quotes, robots, signatures
from ketchup_pbem.incoming.message.limits import MAX_BYTES, MAX_TOKENS, OverLimit
from ketchup_pbem.incoming.message.mime import Part
from ketchup_pbem.incoming.reading import Reading
from ketchup_pbem.text import one_line

_RECIPIENT_HEADERS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")
_RETURNED_ID = re.compile(r"(?i)message-id:\s*+(\S{1,200})")


def read(raw: bytes, recipients: Sequence[str] = (), envelope_sender: str | None = None) -> Reading:
    """Any bytes give a Reading. An `envelope_sender` of "" or "<>" is the null sender, and None is unknown."""
    reading = Reading()
    try:
        message = mime.parse(raw)
        reading = _read_headers(message, recipients)
        if len(raw) > MAX_BYTES:
            raise OverLimit("size")
        parts = mime.leaves(message)
        return _as_robot(reading, message, parts, envelope_sender) or _as_person(reading, parts)
    except OverLimit as over:
        # A robot's headers still count, so that an outsize bounce is not answered.
        reading = _as_robot(reading, message, [], envelope_sender) or reading
        return replace(reading, over_limit=over.which, why=(*reading.why, f"It is past the limit on {over.which}."))


def _read_headers(message: Part, recipients: Sequence[str]) -> Reading:
    sender, name = headers.sender(message)
    subject = one_line(headers.decoded(message.header("subject")), 400)
    addressed = [*recipients, *(value for name in _RECIPIENT_HEADERS for value in message.headers(name))]
    found = tokens.find(" ".join(addressed))
    for header in ("in-reply-to", "references"):
        found += reversed(tokens.find(headers.decoded(" ".join(message.headers(header))[-2000:])))
    return Reading(
        sender=sender,
        sender_name=name,
        subject=subject,
        date=headers.date(message),
        tokens=_distinct(found + tokens.find(subject)),
        unsubscribe=tokens.redact(subject.lower(), "").strip() == "unsubscribe",
    )


def _as_person(reading: Reading, parts: list[Part]) -> Reading:
    found, body_tokens, why = _read_body(parts, reading.sender, reading.sender_name)
    reading = replace(reading, tokens=_distinct([*reading.tokens, *body_tokens]))
    if robot := robots.by_first_line(found.first_line):
        return replace(reading, robot=robot, why=("No person wrote it, by its first line.",))
    if reading.unsubscribe:
        # Whatever the body says is the mail client's wording.
        return replace(reading, commands=(Stop(typed="unsubscribe"),), why=("The subject asks to unsubscribe.",))
    if not found.commands and not found.near_miss:
        meaning.add_subject(found, reading.subject)
        why.append(f"The subject gave {_summary(found)}.")
    if len(found.plays) > 1:
        why.append("It holds different moves, so none counts.")
    if found.doubtful:
        why.append("Another line takes back or changes the move, so it does not count.")
    return replace(
        reading,
        commands=tuple(found.commands),
        first_line=one_line(tokens.redact(found.first_line)),
        near_miss=found.near_miss,
        doubtful=found.doubtful,
        why=tuple(why),
    )


def _as_robot(reading: Reading, message: Part, parts: list[Part], envelope_sender: str | None) -> Reading | None:
    robot = robots.recognise(message, parts, reading.sender, reading.subject, null=envelope_sender in ("", "<>"))
    if not robot:
        return None
    reading = replace(reading, robot=robot[0], why=(f"No person wrote it, by {robot[1]}.",))
    text = "\n".join(part.text() for part in parts if part.type.startswith(("text/", "message/")))
    found = [*reading.tokens, *tokens.find(text)]
    if reading.robot not in ("bounce", "delay", "abuse"):
        return replace(reading, tokens=_distinct(found))
    returned = tokens.find(" ".join(_RETURNED_ID.findall(text)))
    diagnosis = "" if reading.robot == "abuse" else robots.diagnosis(parts)
    return replace(reading, tokens=_distinct(returned + found), diagnosis=diagnosis, status=robots.status(parts))


def _read_body(parts: list[Part], sender: str, sender_name: str) -> tuple[Meaning, list[str], list[str]]:
    """What was typed, the body's tokens, and the steps taken."""
    texts = [part for part in parts if part.type in ("text/plain", "text/html")]
    # Apple Mail cuts the text into several parts round a picture. Some gateways give the only part a file name.
    texts = [part for part in texts if not part.attached] or (texts if len(parts) == 1 else [])
    plain = "\n\n".join(_plain_text(part) for part in texts if part.type == "text/plain")
    pages = [part for part in texts if part.type == "text/html"]

    found = _meaning(lines.split(plain), True, sender, sender_name)
    body_tokens = tokens.find(plain)
    why = [f"Outside quotes and signatures, the text part gave {_summary(found)}."] if plain else []
    unclear = not found.commands or found.wrapped
    # Without our opening line, a move below other words may be in a quote that only the HTML marks.
    ours = tokens.OPENING in plain or tokens.FORMER_OPENING in plain
    below = set() if ours else {play.typed for play in found.plays} - {one_line(found.first_line)}
    if pages and (unclear or below or not body_tokens):
        html = "<br>".join(part.text() for part in pages)
        visible = markup.to_text(html)
        body_tokens += tokens.find(visible) + tokens.find(html)
        if unclear or below:
            shown = lines.split(visible)
            second = _meaning(shown, False, sender, sender_name)
            why.append(f"Outside quotes and signatures, the HTML part gave {_summary(second)}.")
            quoted = below.difference(play.typed for play in second.plays) & {line.lstrip("> ") for line in shown}
            clearer = second.commands or not found.first_line or (second.near_miss and not found.commands)
            if quoted or (unclear and clearer):
                found = second
    return found, body_tokens, why


def _meaning(written: list[str], wrapped: bool, sender: str, sender_name: str) -> Meaning:
    typed = list(quotes.typed(written, wrapped))
    typed = signatures.zoned(typed, sender, sender_name, lambda line: parse_line(line) is not None)
    return meaning.of_lines(typed, sender_name)


def _plain_text(part: Part) -> str:
    text = part.text()
    if re.match(r"(?i)\s*+<(?:!doctype html|html|body|div)\b", text):  # HTML under the wrong label.
        return markup.to_text(text)
    if part.parameter("format").lower() == "flowed":
        return lines.unflow(text, delete_space=part.parameter("delsp").lower() == "yes")
    return text


def _summary(found: Meaning) -> str:
    names = ", ".join(type(command).__name__.lower() for command in found.commands)
    return names or ("only a near miss" if found.near_miss else "no command")


def _distinct(found: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(found))[:MAX_TOKENS]
