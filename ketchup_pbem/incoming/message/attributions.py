"""The header that a client writes above a quote, and any typing that is glued to it.

Headers come in every language, so they are known by their shape: a date, a time, an address, our name.
"""

import re
from typing import NamedTuple

from ketchup_pbem import tokens
from ketchup_pbem.incoming.message import glue, phrases
from ketchup_pbem.incoming.message.lines import Clues, is_marked, is_wrapped_from

_LONGEST = 400
_TITLED_RULE = re.compile(r"\W?[-_=—‐─*]{2,}+ ?([^\W\d_].{2,}?) ?[-_=—‐─*]{2,}+\W?")  # ----- Original Message -----
_REPLY_ABOVE = re.compile(r"(?i).{0,40}reply above this line\W*")
_FIRST_PERSON = re.compile(r"\bI(?:'m|'ll)? [a-z]|(?:^M| m)y [a-z]")
_FIELD = re.compile(r"\*{0,2}([^\W\d][^\d\s:：*,.!?]{0,19}(?: [^\d\s:：*]{1,12})?)\s*\*{0,2}[:：](?!//)")
_ANY_SIGN = re.compile(r"[\d@:：]")
_ADDRESS = re.compile(r"\w@\w")
_YEAR_OR_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)|20\d\d[-/.年년]|[./]20\d\d")
_TIME = re.compile(r"\d[:h.][0-5]\d(?![\d.])")
_QUOTING_OR_SAID = re.compile(r" ?(?:Quoting |On .{3,80} said:)")


class Header(NamedTuple):
    end: int  # The number of the line after it.
    certain: bool  # Otherwise a person could have typed it, or a company have added it.
    before: glue.Glued = glue.NOTHING
    after: str = ""  # A command typed straight after its colon.


def header_at(lines: list[str], at: int, clues: Clues) -> Header | None:
    line = lines[at].partition(tokens.OPENING)[0].rstrip()
    if len(line) < 3:
        return None
    if len(line) <= _LONGEST:
        rule = _TITLED_RULE.fullmatch(line)
        title = rule[1] if rule else line.strip("-=_*: ")
        if phrases.pattern("forwarded").fullmatch(title) or _REPLY_ABOVE.fullmatch(line):
            return Header(at + 1, certain=True)
        if rule and not phrases.pattern("own_heading").fullmatch(title) and not phrases.occur("external", title):
            return None if clues.is_command(title) else Header(at + 1, certain=False)
    return _fields(lines, at, clues) or _attribution(lines, at, line, clues)


def _label(line: str, clues: Clues) -> str:
    field = _FIELD.match(line[:_LONGEST])
    if not field or phrases.pattern("contact_label").fullmatch(field[1]) or clues.is_command(line):
        return ""
    return field[1]


def _fields(lines: list[str], at: int, clues: Clues) -> Header | None:
    """Outlook's block of "From:", "Sent:" and "Subject:"."""
    first = _label(lines[at], clues)
    if not first:
        return None
    says_from = bool(phrases.pattern("from_label").fullmatch(first))
    if not says_from and phrases.occur("external", lines[at][:_LONGEST]):
        return None
    fields, end = [lines[at][:_LONGEST]], at + 1
    for number in range(at + 1, min(at + 12, len(lines))):
        if _label(lines[number], clues):
            fields.append(lines[number][:_LONGEST])
            end = number + 1
        elif number == end and "Ketch Up" in fields[-1] and _ends_our_subject(lines[number - 1], lines[number]):
            end = number + 1
        elif number > end or clues.is_command(lines[number]):  # One blank or wrapped line may come between fields.
            break
    block = " ".join(fields)
    facts = bool(_ADDRESS.search(block)) + bool(_YEAR_OR_DATE.search(block))
    if len(fields) + says_from + facts < 3 or not (len(fields) > 1 or says_from):
        return None
    names_us = clues.name_us(block)
    return Header(end, certain=facts + says_from + names_us >= 2 and (says_from or names_us))


def _ends_our_subject(above: str, line: str) -> bool:
    """Whether `line` is the rest of a wrapped "Subject:". It holds players' names, which may read as commands."""
    return is_wrapped_from(above, line) and not is_marked(line) and tokens.OPENING not in line and above[-1] != ")"


def _attribution(lines: list[str], at: int, line: str, clues: Clues) -> Header | None:
    """The likes of "On DATE, NAME <ADDRESS> wrote:", however they are wrapped."""
    signs = _signs(line[-_LONGEST:], clues)
    if not signs:
        return None
    end, signs = _wrapped_end(lines, at, line, signs, clues)
    above_marks = is_marked(next(filter(None, lines[end or at + 1 : (end or at) + 4]), ""))
    if not end and not _stands_without_colon(line, signs, above_marks):
        return None
    before = glue.typed_before(line, clues)
    ours = "us" in signs or above_marks
    if not (ours and (before.text or glue.starts_attribution(line))) and clues.is_command(line):
        return None
    if not ours and "wrote" not in signs and "<" not in line and _FIRST_PERSON.search(line):
        return None
    facts = signs - {"time"}
    certain = len(facts) > 1 and (
        "wrote" in facts or ("address" in facts and (bool(end) or line[-1] == ">" or "us" in facts))
    )
    after = glue.typed_after(line, clues) if above_marks else ""
    return Header(end or at + 1, certain, before=before, after=after)


def _wrapped_end(lines: list[str], at: int, line: str, signs: set[str], clues: Clues) -> tuple[int, set[str]]:
    """The line after the colon that ends an attribution, or 0; and the signs as far as there."""
    joined = line[-_LONGEST:]
    # A typed line may have a date too, and must not be taken for the first half of the attribution below it.
    begins_one = bool(signs - {"date", "time"}) or glue.has_lead_in(joined)
    wraps = begins_one or not clues.is_command(line)
    for end in range(at + 1, at + (7 if len(signs) > 1 else 4)):
        if joined.rstrip("* ").endswith((":", "：")):
            found = signs if end == at + 1 else _signs(joined, clues)
            bracketed = "address" in found and (">" in joined or joined.endswith(("):", "]:")))
            if len(found - {"us"}) > 1 or ("wrote" in found and (len(joined) < 60 or "us" in found)) or bracketed:
                return end, found
            break
        more = lines[end] if end < len(lines) else ">"
        # Gmail may wrap just before the address's ">", which then looks like a quote mark.
        quoted = is_marked(more) and joined.count("<") <= joined.count(">")
        if quoted or not wraps or len(more) > _LONGEST or glue.starts_attribution(more):
            break
        if clues.is_command(more) if more else not begins_one:
            break
        joined += " " + more
    return 0, signs


def _stands_without_colon(line: str, signs: set[str], above_marks: bool) -> bool:
    stamped = {"date", "time"} <= signs and (line[0].isdigit() or "wrote" in signs or "GMT" in line or above_marks)
    signed = "address" in signs and len(signs - {"us"}) > 1 and ("<" in line or "wrote" in signs or len(signs) > 2)
    return stamped or signed or {"us", "wrote", "date"} <= signs


def _signs(text: str, clues: Clues) -> set[str]:
    if not _ANY_SIGN.search(text):
        return set()
    signs = {
        "address": _ADDRESS.search(text),
        "date": _YEAR_OR_DATE.search(text),
        "time": _TIME.search(text),
        "wrote": phrases.occur("wrote", text) or _QUOTING_OR_SAID.match(text),
        "us": clues.name_us(text),
    }
    return {name for name, found in signs.items() if found}
