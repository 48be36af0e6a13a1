"""Robots that no header gives away for certain. When the signs are weak we ask, so that no person is ignored."""

import re
from dataclasses import replace

from ketchup_pbem.incoming.commands.grammar import parse_line
from ketchup_pbem.incoming.message import headers, robots
from ketchup_pbem.incoming.message.mime import Part
from ketchup_pbem.incoming.reading import Reading
from ketchup_pbem.incoming.versions import Version
from ketchup_pbem.model.commands import Away, Command, Stop

_JOINED_DIGITS = re.compile(r"\d[./-]?\d")  # As in a date or a ticket's number.


def as_automatic(message: Part, reading: Reading, version: Version) -> Reading | None:
    """`reading` as a robot's, or with its command turned into a question. None if a person seems to have written."""
    words, found = version.typed.own_words, version.meaning
    first = parse_line(words[0]) if words else None
    # Only a person starts with a command; but an absence note may start with `away`, and a newsletter with `stop`.
    if version.typed.is_talk or (first and not isinstance(first, Away | Stop)):
        return None
    verdict = robots.by_bulk_headers(message, answers_us=bool(reading.tokens))
    verdict = verdict or robots.by_words(words, reading.subject, reading.sender_name, version.has_our_opening)
    if verdict and not (verdict.robot == "reaction" and found.commands):
        move = next((play for play in found.plays if not _JOINED_DIGITS.search(play.typed)), None)
        if move and verdict.robot != "list":
            return _asking(reading, move, verdict.evidence)
        return replace(reading, robot=verdict.robot, why=(verdict.why,))
    if found.commands and not version.tokens and headers.is_renamed_reply(message, reading.subject):
        return _asking(reading, (found.plays or found.commands)[0], "its subject")
    away = next((command for command in found.commands if isinstance(command, Away)), None)
    if away and len(found.commands) == 1 and robots.has_a_stock_phrase(words):
        return _asking(reading, away, "a stock phrase")
    return None


def with_absence_in_doubt(reading: Reading, version: Version) -> Reading:
    """An absence that neither quotes us nor comes from a button is asked about: vacation replies look just so."""
    away = next((command for command in reading.commands if isinstance(command, Away)), None)
    if away is None or version.holds_our_text:
        return reading
    others = tuple(command for command in reading.commands if not isinstance(command, Away))
    why = "Its absence may be an automatic reply, since it quotes nothing of ours."
    return replace(reading, commands=others, doubt=reading.doubt or away, why=(*reading.why, why))


def _asking(reading: Reading, command: Command, evidence: str) -> Reading:
    why = f"It holds a command, but may be automatic, by {evidence}."
    return replace(reading, doubt=command, first_line=command.typed, why=(why,))
