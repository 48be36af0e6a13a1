"""Telling a person's own words from their signature, and from what their company adds."""

import re
from itertools import takewhile

from ketchup_pbem.incoming.message import phrases
from ketchup_pbem.incoming.message.lines import LONE_CARD, Clues, Line, Zone

_SHORT = 120  # How much of a line is looked at.
_WRAPPED = 50  # After a line this long, a paragraph may go on.
_SIGNATURE_MARK = ("--", "—", "- --")  # RFC 3676's "-- ", and what phones and PGP make of it.
_RULE = re.compile(r"[-_=*~—─]{3,}")
_RULED_HEADING = re.compile(r"[-=]{3,}+[^\d?]+[-=]{3}")
_WORD = re.compile(r"[^\W\d_]+")
_CONTACT_DETAIL = re.compile(
    r"\w@\w|www\.|https?://|\+\d\d|\d{3}[ ./-]?\d{3}|\b\d{5} \w|\b[A-Z]{1,2}\d\d? \d[A-Z]{2}\b"
)
_AFTER_A_NAME = re.compile(r"[,|(·/]| [-–] ")
_ONE_NUMBER = re.compile(r"\W*\d+(?:[./-]\d+)*\W*")
_DATE_OR_CARDS = re.compile(r"\d\d?[./-]\d\d?\.?")


def zoned(lines: list[Line], clues: Clues) -> list[Line]:
    """`lines`, each with its zone, and without banners and small print."""
    names = {word.lower() for word in _WORD.findall(f"{clues.sender_name} {clues.sender.partition('@')[0]}")}
    lines = _without_notices(lines, clues)
    found: list[Line] = []
    zone: Zone = "text"
    has_words = False
    for at, line in enumerate(lines):
        zone = "text" if line.after_quote else zone
        if line.text in _SIGNATURE_MARK:
            zone = "signature"
        elif zone == "text" and _is_device_line(line.text):
            zone = "footer"
        elif zone == "text" and not clues.is_command(line.text):
            closes = has_words and _is_closing(line.text, names)
            zone = "footer" if closes or _starts_footer(lines, at, names, clues.sender_name) else zone
        has_words |= zone == "text"
        # Below other words, a card in a footer is asked about. With none above it would be played.
        if zone == "footer" and (
            _is_boilerplate(lines, at, found, clues) or (not has_words and _is_by_a_name(lines, at))
        ):
            line = line._replace(zone="signature")
        elif zone != "text":
            line = line._replace(zone=zone)
        elif found and _ends_a_sentence_with_a_date(found[-1].text, line.text):
            line = line._replace(runs_on=True)
        if _ONE_NUMBER.fullmatch(line.text) and (line.zone == "footer" or _heads_an_address(lines, at, names, clues)):
            line = line._replace(runs_on=True)  # It may be a house or a phone's model, so it is asked about.
        found.append(line)
    return found


def below_device_line(lines: list[Line]) -> list[Line]:
    """`lines`, with any sentence below an opening "Sent from my phone" as text: the cursor was at the very end."""
    if not lines or not _is_device_line(lines[0].text):
        return lines
    return [
        line._replace(zone="text") if line.zone == "footer" and not _is_title(line.text) else line for line in lines[1:]
    ]


def _without_notices(lines: list[Line], clues: Clues) -> list[Line]:
    kept: list[Line] = []
    for paragraph in _paragraphs(lines, clues):
        text = " ".join(line.text for line in paragraph)
        is_heading = not kept and _RULED_HEADING.fullmatch(text[:_SHORT])
        if not (is_heading or _is_notice(text)) or clues.is_command(paragraph[0].text):
            kept += paragraph
        elif len(kept) == 1 and _RULE.fullmatch(kept[0].text):
            kept.clear()
    # A banner at the top often has a rule under it, which starts no footer.
    if kept and kept[0] is not lines[0] and _RULE.fullmatch(kept[0].text):
        del kept[0]
    return kept


def _paragraphs(lines: list[Line], clues: Clues) -> list[list[Line]]:
    """Runs of wrapped prose. A command or a short remark about a card is never part of one."""
    found: list[list[Line]] = []
    for line in lines:
        above = found[-1] if found and not line.after_gap else []
        goes_on = above and (len(above[-1].text) > _WRAPPED or (len(above) > 1 and above[-1].text[-1] not in ".!?"))
        if goes_on and not LONE_CARD.search(line.text) and not clues.is_command(line.text):
            found[-1].append(line)
        else:
            found.append([line])
    return found


def _is_notice(text: str) -> bool:
    """Whether `text` is a warning about outside mail, or a disclaimer. If it may speak of a card, it is kept."""
    if len(text) < 8 or (len(text) < 2 * _SHORT and LONE_CARD.search(text)):
        return False
    start = text[: 5 * _SHORT]
    return phrases.occur("external", start) or (len(text) > 20 and phrases.occur("small_print", start))


def _starts_footer(lines: list[Line], at: int, names: set[str], sender_name: str) -> bool:
    text = lines[at].text[:_SHORT]
    if _RULE.fullmatch(text):
        return True
    if _is_own_name(text, names) and (at > 0 or text == sender_name or _is_letterhead(lines, at)):
        return True
    return (lines[at].after_gap or not at) and _is_title(text) and _is_letterhead(lines, at)


def _is_device_line(text: str) -> bool:
    """Matches "Sent from my phone"."""
    return text[0].isalpha() and phrases.pattern("device").match(text) is not None


def _is_closing(text: str, names: set[str]) -> bool:
    """Matches "Kind regards," and "Love, Ann"."""
    closing = phrases.pattern("closing").match(text)
    rest = text[closing.end() : _SHORT].strip(" ,.!-") if closing else ""
    return closing is not None and (not rest or _is_own_name(rest, names))


def _is_own_name(text: str, names: set[str]) -> bool:
    """Matches "Ann", "- Ann x", "Dr. Ann Lee" and "Ann Lee | Sales"."""
    name = _AFTER_A_NAME.split(text.lstrip("-–—~/* "), maxsplit=1)[0]
    words = [word.lower() for word in _WORD.findall(name) if len(word) > 2 or word.lower() in names]
    return bool(words) and names.issuperset(words) and not LONE_CARD.search(text) and not text.endswith("?")


def _is_title(text: str) -> bool:
    """Whether `text` is written like a name, a job or a street: a few capitalised words, and no sentence."""
    words = _WORD.findall(text[:_SHORT])
    capitalised = all(word[0].isupper() or len(word) <= 3 for word in words)
    return 0 < len(words) <= 6 and words[0][0].isupper() and capitalised and text[-1] not in "!?:,"


def _is_contact(text: str) -> bool:
    text = text[:_SHORT]
    return bool(_CONTACT_DETAIL.search(text)) or (len(text) < 60 and phrases.occur("company", text))


def _is_letterhead(lines: list[Line], at: int) -> bool:
    """Whether the lines that follow without a gap give a firm, a place or a way to reach someone."""
    for number, line in enumerate(lines[at + 1 : at + 6]):
        if line.after_gap:
            break
        if _is_contact(line.text) or (number == 0 and _is_contact(lines[at].text)):
            return True
        if at and " " in line.text and _is_title(line.text) and not LONE_CARD.search(line.text):
            return True
        if at and number == 2 and " " in lines[at].text and all(_is_title(it.text) for it in lines[at : at + 4]):
            return True
    return False


def _is_boilerplate(lines: list[Line], at: int, before: list[Line], clues: Clues) -> bool:
    """Whether a line in a footer is certainly no typing, though it may look like cards or a command."""
    text = lines[at].text
    if _is_device_line(text):
        return len(text) < _WRAPPED and "," not in text
    in_a_block = at > 1 and all(line.zone != "text" for line in before[-2:])
    is_link = in_a_block and text.istitle() and text.isalpha() and clues.is_command(text)
    return is_link or _is_number_in_an_address(lines, at, before)


def _is_number_in_an_address(lines: list[Line], at: int, before: list[Line]) -> bool:
    """Whether a line of bare digits is part of a block, like a house or an extension, rather than typed below one."""
    if lines[at].after_gap or not at or _WORD.search(lines[at].text) or before[-1].zone == "text":
        return False
    block_above = at > 1 and not before[-1].after_gap and before[-2].zone != "text"
    below = [line.text for line in lines[at + 1 : at + 2] if not line.after_gap]
    return block_above or _is_contact(before[-1].text) or any(_is_title(text) or _is_contact(text) for text in below)


def _heads_an_address(lines: list[Line], at: int, names: set[str], clues: Clues) -> bool:
    """Whether what stands right under this line may be a street and a town, and not a greeting and the writer's name.

    When the place for typing above them was left empty, one such line is enough, or two separate paragraphs.
    """
    is_set_off = at == 0 and lines[at].after_gap
    below = [line.text for line in takewhile(lambda line: is_set_off or not line.after_gap, lines[at + 1 : at + 3])]
    signs_off = any(_is_own_name(text, names) or _is_closing(text, names) for text in below)
    if not below or signs_off or _is_device_line(below[0]) or clues.is_command(below[0]) or below[0][-1] in "!?":
        return False
    return (is_set_off and not lines[at + 1].after_gap) or (
        len(below) > 1 and (_is_title(below[1]) or _is_contact(below[1]))
    )


def _is_by_a_name(lines: list[Line], at: int) -> bool:
    """Whether bare digits in a footer are right under a name, or above something like a street."""
    if not at or _WORD.search(lines[at].text):
        return False
    under_a_name = not lines[at].after_gap and _is_title(lines[at - 1].text) and not _is_device_line(lines[at - 1].text)
    return under_a_name or any(_is_contact(line.text) for line in lines[at + 1 : at + 2])


def _ends_a_sentence_with_a_date(before: str, text: str) -> bool:
    """Matches "5/7" under "I will be back on", in any language."""
    return (
        bool(_DATE_OR_CARDS.fullmatch(text)) and before.count(" ") > 1 and (before[-1].isalpha() or before[-1] == ":")
    )
