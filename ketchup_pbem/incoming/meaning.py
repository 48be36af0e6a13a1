"""What the typed lines and the subject ask for, once signatures and banners are set aside."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from ketchup_pbem.engine import Cards
from ketchup_pbem.incoming import moves
from ketchup_pbem.incoming.commands import Command, Play, YesNo
from ketchup_pbem.incoming.grammar import is_ours, parse_line
from ketchup_pbem.incoming.message.limits import MAX_COMMANDS, OverLimit
from ketchup_pbem.incoming.message.lines import Line, fold

_SHORT = 120  # A longer line is prose, whatever numbers it holds.
_SIGNATURE = re.compile(r"--|—|- --")  # RFC 3676's "-- ", and what phones and PGP make of it.
_FOOTER = re.compile(
    r"(?i)[-_=*~]{3,}$|sent (?:from|with|via|using) |get outlook|von meinem |gesendet (?:mit|von) "
    r"|envoyé d|enviado d|inviato da|verzonden "
    r"|(?:(?:best|kind|warm) )?(?:regards|wishes)\W*$|(?:best|cheers|thanks|love|yours|sincerely),$"
    r"|[\w ]{0,20}grü(?:ß|ss)en?\W*$|cordialement|saludos"
)
_REPLY = re.compile(r"(?i)\s*(?:\[[^\]]{0,30}\]|(re|aw|sv|antw|odp|res|r|vs|ynt|回复|答复)(?:\[\d+\])? ?[:：])\s*")

_Zone = Literal["text", "footer", "signature"]


@dataclass
class Meaning:
    commands: list[Command] = field(default_factory=list)
    first_line: str = ""
    near_miss: Cards | None = None
    doubtful: bool = False
    wrapped: bool = False  # A command may have been cut, or made, by wrapping.
    remarks: list[str] = field(default_factory=list)  # The short lines since the move that were no command, folded.

    @property
    def plays(self) -> list[Play]:
        return [command for command in self.commands if isinstance(command, Play)]


def of_lines(lines: Iterable[Line], sender_name: str) -> Meaning:
    meaning = Meaning()
    before, previous = "", None
    for line, zone in _zoned(lines, sender_name):
        command = parse_line(line.text)
        if line.runs_on and (command or previous):
            meaning.wrapped = True
        discussed = False
        if isinstance(command, Play) and before and not line.after_quote:
            discussed = moves.leads_in(fold(before[-_SHORT:]).lower())
            # One card to a line may be a pair.
            meaning.doubtful |= command == previous and len(command.cards) == 1
        before, previous = line.text, command
        if command and not line.runs_on and not discussed and _counts(command, zone, meaning):
            if command not in meaning.commands:
                meaning.commands.append(command)
            if len(meaning.commands) > MAX_COMMANDS:
                raise OverLimit("commands")
            if isinstance(command, Play):
                meaning.remarks.clear()
            elif command == YesNo(False):
                meaning.remarks.append("no")
        elif isinstance(command, Play):
            meaning.near_miss = meaning.near_miss or command.cards
        elif zone != "signature" and len(line.text) <= _SHORT and not is_ours(line.text):
            meaning.remarks.append(remark := fold(line.text).lower())
            if zone == "text" or not meaning.first_line:
                meaning.near_miss = meaning.near_miss or moves.near_miss(remark)
        if not meaning.first_line and (zone == "text" or meaning.commands):
            meaning.first_line = line.text
    _weigh(meaning)
    return meaning


def add_subject(meaning: Meaning, subject: str) -> None:
    """Try the subject of a message whose body held neither a command nor a near miss."""
    reply = False
    while prefix := _REPLY.match(subject):
        reply, subject = reply or bool(prefix[1]), subject[prefix.end() :]
    command = parse_line(subject)
    # Under "Re:" it may be left over from an earlier mail, so it counts only if there is nothing else to mean.
    if command and not (reply and meaning.first_line):
        meaning.commands.append(command)
        _weigh(meaning)
    elif isinstance(command, Play):
        meaning.near_miss = command.cards


def _weigh(meaning: Meaning) -> None:
    if plays := meaning.plays:
        meaning.near_miss = None
        withdrawn = any(moves.takes_back(text, plays[0].cards) for text in meaning.remarks)
        meaning.doubtful = len(plays) == 1 and (meaning.doubtful or withdrawn)
    else:
        meaning.doubtful = False


def _zoned(lines: Iterable[Line], sender_name: str) -> Iterator[tuple[Line, _Zone]]:
    zone: _Zone = "text"
    for line in lines:
        if line.after_quote:
            zone = "text"
        if _SIGNATURE.fullmatch(line.text):
            zone = "signature"
        elif _FOOTER.match(line.text[:_SHORT]):
            zone = "footer" if zone == "text" else zone
        else:
            yield line, line.zone if zone == "text" else zone
            if zone == "text" and line.text == sender_name and " " in sender_name:
                zone = "footer"


def _counts(command: Command, zone: _Zone, meaning: Meaning) -> bool:
    """People do type below "Sent from my phone"; but there "Help" is a link, and "456" an extension."""
    if isinstance(command, YesNo) and meaning.first_line and len(command.typed.strip("-. ")) == 1:
        return False  # Nina signs her mail "N".
    if zone != "footer":
        return zone == "text"
    if isinstance(command, Play):
        return not (meaning.first_line and re.search(r"\d\d", command.typed))
    return not meaning.first_line or command.typed[:1].islower() or command.typed.startswith(("PS", "P.S"))
