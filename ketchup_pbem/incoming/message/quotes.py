"""Telling what was typed from what was quoted, by shape and not by language."""

import re
from collections.abc import Iterator

from ketchup_pbem import tokens
from ketchup_pbem.incoming.grammar import parse_line
from ketchup_pbem.incoming.message.lines import Line, runs_on

_LONGEST_HEADER = 400
# Emacs marks with "Ann> ". GroupWise's ">>> ADDRESS DATE >>>" is a header, over a quote with no marks.
_MARK = re.compile(r"(?!>>> .{1,200}@.{9,99} >>>$)[>|│＞»]|&gt;|[^\W\d]{1,12}> ")
_RULE = re.compile(r"\W?[-_=—‐─]{2,}+ ?[^\W\d_].{2,}[-_=—‐─]{2}\W?")  # ----- Original Message -----
_HEADING = re.compile(r"(?i)\W*(?:begin pgp signed message|(?:my )?(?:move|play|turn))\W*")  # Typed text follows these.
_FIRST_PERSON = re.compile(r"\bI(?:'m|'ll)? [a-z]|(?:^M| m)y [a-z]")
_FIELD = re.compile(r"\*{0,2}([^\W\d][^\d\s:：*,.!?]{0,19}(?: [^\d\s:：*]{1,12})?)\s*\*{0,2}[:：](?!//)")
_FROM = re.compile(r"(?i)from|von|de|da|van|från|fra|od|от|від|lähettäjä|feladó|kimden|από|发件人|寄件者|差出人")
_CONTACT = re.compile(r"(?i)tel\w*|\w*phone|mob\w*|cell|fax|e?-?mail|web\w*|office|skype|address|p\.?s|[temfwp]")
_ANY_SIGN = re.compile(r"[\d@:：]")
_ADDRESS = re.compile(r"\w@\w")
_DATE = re.compile(r"(?<!\d)(?:(?:19|20)\d\d|\d\d?[./-]\d\d?[./-]\d\d)(?!\d)")
_TIME = re.compile(r"\d[:h.][0-5]\d(?![\d.])")
_WROTE = re.compile(
    r"\b(?:wrote|writes|schrieb|écrit|escribió|escreveu|scritto|schreef|skrev|kirjoitti|napisał|napsal|írta|yazdı"
    r"|geschreven|geschrieben|pisze|scris|писал|написа|пише|έγραψε|viết|menulis|כתב|كتب"
    r"|napísal|napisa[ol]|rašė|rakstīja|kirjutas|skrifaði|escriure|نوشت|लिखा)|เขียนว่า"
    r"|^ ?Quoting |^ ?On .{3,80} said:|写道|寫道|작성|書きました"
)
_FORWARD = re.compile(
    r"(?i)\W*+(?:(?:begin )?(?:forwarded|original) message(?:\W*|-++from:.*)|.{0,30}reply above this line\W*"
    r"|(?:début du message|anfang der weitergeleiteten|inicio del mensaje|inizio messaggio|begin doorgestuurd) \w+ ?:)"
)
_GLUED_ATTRIBUTION = re.compile(r"(?:On|Am|Le|El|Op|Il|Em|Den) (?:\w+\.?,? ){0,2}\d")
BANNER = re.compile(
    r"(?i)\W*(?:caution|warning|achtung|attention|\[?extern|this (?:e-?mail|message) (?:originated|is from|came from)"
    r"|you don.t often get)"
)


def typed(lines: list[str], wrapped: bool) -> Iterator[Line]:
    """The lines outside every quote. `wrapped` says that a client may have broken long lines."""
    closings = (at for at in reversed(range(len(lines))) if tokens.CLOSING in lines[at] and not _marked(lines[at]))
    last_closing = next(closings, -1)
    at, after_quote = 0, False
    while at < len(lines):
        line = lines[at]
        if not line:
            at += 1
        elif line[:2] in (">", "> ") or _marked(line):
            at, after_quote = at + 1, True
        elif (end := _header_end(lines, at)) or _opens(line):
            if command := _command_before_header(line):
                yield Line(command, after_quote)
            after_quote = True
            if end and tokens.OPENING not in line and _marks_follow(lines, end):
                at = end
            else:
                at = last_closing + 1 if last_closing >= at else len(lines)
        else:
            before = lines[at - 1] if at else ""
            rest = wrapped and runs_on(before, line)
            if _marked(before):  # Wrapping a quoted line can leave its end unmarked, between marked ones.
                rest = rest and at + 1 < len(lines) and _marked(lines[at + 1])
            text = line.partition(tokens.CLOSING)[0].strip()
            if text and not (rest and _marked(before)):
                yield Line(text, after_quote, rest, after_gap=after_quote or (at > 0 and not before))
                after_quote = False
            at += 1


def _marked(line: str) -> bool:
    return _MARK.match(line) is not None


def _opens(line: str) -> bool:
    """Whether our own mail starts on this line, which is not so when table talk merely names it."""
    _, opening, rest = line.partition(tokens.OPENING)
    return bool(opening) and (line[:4].lower() != "say " or len(rest) > 15)


def _command_before_header(line: str) -> str:
    """The command in "3 5 On Monday ... wrote:", where a client has lost the line break."""
    glued = _GLUED_ATTRIBUTION.search(line[:_LONGEST_HEADER])
    start = line[: glued.start()].strip() if glued else ""
    return start if parse_line(start) else ""


def _marks_follow(lines: list[str], at: int) -> bool:
    """Whether the quote under a header is a marked one, so that unmarked lines are still the sender's."""
    between = 0
    for number in range(at, min(at + 20, len(lines))):
        line = lines[number]
        if _marked(line):
            ours = any(tokens.OPENING in later and _marked(later) for later in lines[number : number + 20])
            return ours or (not between and line[0] == ">")
        if _header_end(lines, number):
            if between:
                return False
        elif line.strip("_"):
            between += 1
    return False


def _header_end(lines: list[str], at: int) -> int:
    """The line after the quote header that starts here, or 0."""
    line = lines[at]
    if len(line) < 3 or len(line) > _LONGEST_HEADER:
        return 0
    if (_RULE.fullmatch(line) and not BANNER.match(line) and not _HEADING.fullmatch(line)) or _FORWARD.fullmatch(line):
        return at + 1
    return _fields_end(lines, at) or _attribution_end(lines, at)


def _label(line: str) -> str:
    field = _FIELD.match(line[:_LONGEST_HEADER])
    return field[1] if field and not _CONTACT.fullmatch(field[1]) and not parse_line(line) else ""


def _fields_end(lines: list[str], at: int) -> int:
    """Outlook's block of "From:", "Sent:" and "Subject:", in any language."""
    first = _label(lines[at])
    if not first or BANNER.match(first):
        return 0
    fields, end = [lines[at]], at + 1
    for number in range(at + 1, min(at + 12, len(lines))):
        if _label(lines[number]):
            fields.append(lines[number][:_LONGEST_HEADER])
            end = number + 1
        elif number > end or parse_line(lines[number]):  # One blank or wrapped line may come between fields.
            break
    block = " ".join(fields)
    evidence = bool(_FROM.fullmatch(first)) + bool(_ADDRESS.search(block)) + bool(_DATE.search(block))
    return end if len(fields) + evidence >= 3 and (len(fields) > 1 or _FROM.fullmatch(first)) else 0


def _attribution_end(lines: list[str], at: int) -> int:
    """The likes of "On DATE, NAME <ADDRESS> wrote:", however they are wrapped."""
    line = lines[at]
    signs = _signs(line)
    if not signs or ("wrote" not in signs and "<" not in line and _FIRST_PERSON.search(line)):
        return 0
    if parse_line(line) and not ("address" in signs and len(signs) > 2 and _command_before_header(line)):
        return 0
    joined = ""
    for end, more in enumerate(lines[at : at + (6 if len(signs) > 1 else 3)], at + 1):
        # Gmail may wrap just before the address's ">", which then looks like a quote mark.
        quoted = _marked(more) and joined.count("<") <= joined.count(">")
        if quoted or len(more) > _LONGEST_HEADER or (joined and parse_line(more)):
            break
        joined += " " + more
        if more.rstrip("*").endswith((":", "：")):
            found = _signs(joined)
            if len(found) > 1 or ("wrote" in found and len(joined) < 60) or _bracketed(joined):
                return end
            break
    stamp = {"date", "time"} <= signs and (line[0].isdigit() or "wrote" in signs or "GMT" in line)
    signed = "address" in signs and len(signs) > 1 and ("<" in line or "wrote" in signs or len(signs) > 2)
    return at + 1 if stamp or signed else 0


def _bracketed(text: str) -> bool:
    """Whether `text` has an address in brackets, as a client writes it."""
    return bool(_ADDRESS.search(text)) and (">" in text or text.endswith(("):", "]:")))


def _signs(text: str) -> set[str]:
    if not _ANY_SIGN.search(text):
        return set()
    patterns = (("address", _ADDRESS), ("date", _DATE), ("time", _TIME), ("wrote", _WROTE))
    return {name for name, pattern in patterns if pattern.search(text)}
