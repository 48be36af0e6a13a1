"""Which columns of a table hold the addresses, names and languages. What they hold decides, and headings help."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from ketchup_pbem.cli.members.formats import MEANT_AS_AN_ADDRESS, Record, is_addresses
from ketchup_pbem.errors import HostError
from ketchup_pbem.text import ADDRESS, one_line
from ketchup_pbem.usecases.core.people import checked_language

# Parts of headings, as the languages of western Europe have them.
_MAIL = re.compile(r"(?:e[- ]?)?mail(?:[- ]?add?ress?e?)?|courriel|correo")
_NAME = re.compile(r"nam[en]|nom(?:bre|e)?\b|naam|navn|apellido|player|spieler|joueur|^(?:first|last)$")
_FIRST = re.compile(r"(?:first|given|fore?|voo?r|roep|ruf)[ _-]?na|prenom|^first$")
_LAST = re.compile(r"(?:last|sur|family|familien|nach|achter|e[ft]ter)[ _-]?na|famille|apellido|cognome|^last$")
_LANGUAGE = re.compile(r"lang|sprach|locale|idioma|lingua|taal")
_PARTICLE = re.compile(r"(?:(?:van|von|de[nr]?|te[nr]?|het|'t|zu|op|in) ?)+")  # Dutch lists keep these apart.
# How mailing tools and clubs mark someone who wants no mail. All are matched against `_words`.
_LEFT = (
    r"un ?sub(?:scribed?)?|opt(?:ed)? ?out|do not (?:e ?mail|contact)|(?:e ?mails?|delivery) disabled"
    r"|black ?list(?:ed|e)?|block ?list(?:ed|e)?|blocked|banned|bounced|bouncing|cleaned|stopped"
    r"|abgemeldet|abmeldung|abbestellt|ausgetragen|ausgetreten|gesperrt|desabonnee?|desinscrite?|non abonnee?"
)
_WANTED = r"subscribed?|newsletters?|opt(?:ed)? ?in|consent(?:ement)?|marketing|abonniert|einwilligung|abonnee?"
_HAS_LEFT = re.compile(rf"(?:e ?mail |newsletter )?(?:{_LEFT}|(?:not|non|never) subscribed)(?: on| am| le)?[\d ]*")
_ASKS_WHO_LEFT = re.compile(rf"\b(?:{_LEFT}|clean time|on hold|abmeldedatum|desinscription|desabonnement)\b")
_ASKS_WHO_WANTS_MAIL = re.compile(rf"(?:(?:is|has|accepts|to|a la|e|e?mails?|{_WANTED})\b ?)+")
_OTHER_CHANNEL = re.compile(r"sms|phone|telefon|whats ?app|fax")
_YES = re.compile(r"y|yes|true|x|j|ja|wahr|oui|vrai|(?:[a-z]+ )?0*[1-9]\d*\b.*")  # A count or a date is a yes too.
_NO = re.compile(r"n|no|false|nein|falsch|non|faux|0")
_BEFORE_A_REMARK = re.compile(rf"{ADDRESS.pattern}|[,;:(\[–—]| - ")
_TOO_CLOSE = 0.75  # Between the worths of two columns, to be sure of the better
_SAMPLE, _HEADINGS_WITHIN = 200, 30  # Rows


class Columns(NamedTuple):
    headings: Record | None
    addresses: list[int]  # A row's address is in the first of these that it fills.
    names: list[int]  # First names first
    spare_name: int | None  # For a row that fills none of those
    language: int | None
    remarks: list[str]


class _Column:
    """One column, in the rows that have an address."""

    def __init__(self, at: int, headings: Record | None, rows: Sequence[Record]) -> None:
        self.at, self.title = at, headings.cell(at) if headings else ""
        self.heading, self.cells = _plain(self.title), [row.cell(at) for row in rows]
        self.filled = list(filter(None, self.cells))
        self.unnumbered = re.sub(r"[\W\d_]|primary|secondary", "", self.heading)

    def __str__(self) -> str:
        return f'"{one_line(self.title, 40)}"' if self.title else f"column {self.at + 1}"

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(cell)) for cell in self.filled) / max(1, len(self.filled))

    def headed(self, part: re.Pattern[str]) -> int:
        """2 if the heading is just that, as "Name" is, and 1 if it says more, as "Parent's name" does."""
        return bool(part.search(self.heading)) + bool(part.fullmatch(self.heading))

    def echo_in(self, other: "_Column") -> float:
        """The share of rows in which a word of this column recurs in the other, as a name often does in an address."""
        words = (re.findall(r"\w{3,}", _plain(cell)) for cell in self.cells)
        texts = (_plain(cell).partition("@")[0] for cell in other.cells)
        rows = zip(words, texts, strict=True)
        return sum(any(word[:5] in text for word in found) for found, text in rows) / len(self.cells)

    def repeats(self, other: "_Column") -> bool:
        """Whether it names the same people, as "Display name" does beside "First name"."""
        rows = zip(self.cells, other.cells, strict=True)
        return 2 * sum(bool(theirs) and theirs.split()[0] in own for own, theirs in rows) >= len(other.filled)

    @property
    def variety(self) -> float:
        """Near 1 if each row has a value of its own, as with names and unlike with "yes" or a town."""
        return len(set(self.filled)) / len(self.cells)

    @property
    def has_full_names(self) -> bool:
        return self.share(lambda cell: " " in cell) > 0.5


def find(records: Sequence[Record], address: str | None, names: Sequence[str]) -> Columns:
    """`address` and `names` are what the host has said of the columns: headings, or numbers from 1."""
    headings = _headings(records[:_HEADINGS_WITHIN])
    below = records[records.index(headings) :] if headings else records
    rows = [record for record in below if record.has_addresses][:_SAMPLE]
    columns = [_Column(at, headings, rows) for at in range(max(len(record.cells) for record in records))]
    mail, *other_mail = [_named(columns, address)] if address else _addresses(columns)
    spoken = next(filter(_is_of_languages, columns), None)
    others = [each for each in columns if each is not spoken]
    worth = {each: _worth_as_names(each, mail) for each in others if _may_be_of_names(each)}
    ranked = sorted(worth, key=lambda column: -worth[column])
    chosen = [_named(columns, each) for each in names] or _with_particles(_names(ranked, mail), others)
    unused = [] if names else [each for each in ranked if each not in chosen]
    alike = [each for each in unused if each.headed(_NAME) and each.repeats(chosen[0])]
    rivals = [
        each
        for each in unused
        if each not in alike and each.variety > 0.5
        if each.headed(_NAME) or worth[chosen[0]] - worth[each] < _TOO_CLOSE
    ]
    remarks = [
        f"Addresses are read from {mail}, and names from {' and '.join(map(str, chosen)) or 'no column'}.",
        *(f"{each} has addresses too; --address-column {each.at + 1} chooses it." for each in other_mail[:1]),
        *(f"The names may be in {each}; --name-column {each.at + 1} chooses it." for each in rivals[:1]),
    ]
    if headings and not _known_words(headings):
        remarks.append(f"{headings.place} is taken for the headings.")
    return Columns(
        headings,
        addresses=[mail.at, *(each.at for each in other_mail if each.headed(_MAIL))],
        names=[each.at for each in chosen],
        spare_name=alike[0].at if alike else None,
        language=spoken.at if spoken else None,
        remarks=remarks,
    )


def opt_out(record: Record, table: Columns | None) -> str | None:
    """What marks this row's member as wanting no mail, if anything does. An empty cell never does."""
    for at, cell in enumerate(record.cells):
        title = table.headings.cell(at) if table and table.headings else ""
        if cell and _is_an_opt_out(_words(title), cell, is_a_person=not table or at in table.names or "@" in cell):
            return f'says "{one_line(cell, 60)}"' + (f' under "{one_line(title, 40)}"' if title else "")
    return None


def _is_an_opt_out(heading: str, cell: str, is_a_person: bool) -> bool:
    """A status opens its cell, or is a remark after a name or an address. The name itself may be Banned."""
    opening, *remarks = map(_words, _BEFORE_A_REMARK.split(cell[:200]))
    if _OTHER_CHANNEL.search(heading):
        return False
    if _ASKS_WHO_LEFT.search(heading) and _YES.fullmatch(opening):
        return True
    if re.search(_WANTED, heading) and _ASKS_WHO_WANTS_MAIL.fullmatch(heading) and _NO.fullmatch(opening):
        return True
    return any(map(_HAS_LEFT.fullmatch, remarks if is_a_person else [opening]))


def _headings(top: Sequence[Record]) -> Record | None:
    """Titles, which may hold an address, and members without one can stand above the first member's address too."""
    with_addresses = [at for at, record in enumerate(top) if record.has_addresses] or [len(top)]
    above, before_the_last = top[: with_addresses[0]], top[: with_addresses[-1]]
    wide = [row for row in before_the_last if row.width > 1 and not any(map(MEANT_AS_AN_ADDRESS.search, row.cells))]
    possible = [each for each in wide if each in above or _known_words(each) == 2]
    best = max(possible, key=lambda each: (_known_words(each), each.width), default=None)
    # A member who has no address fills fewer cells than the others do.
    is_full = best and best.width >= top[min(len(above), len(top) - 1)].width
    return best if best and (_known_words(best) or is_full) else None


def _known_words(record: Record) -> int:
    return sum(any(part.search(_plain(cell)) for cell in record.cells) for part in (_MAIL, _NAME))


def _named(columns: list[_Column], wanted: str) -> _Column:
    for column in columns:
        if _plain(wanted) in (column.heading, str(column.at + 1)):
            return column
    there = ", ".join(str(each) for each in columns if each.filled)
    raise HostError(f"it has no column {one_line(wanted, 40)!r}; give a number, or one of {there}")


def _addresses(columns: list[_Column]) -> list[_Column]:
    """The columns of addresses, the likeliest first. One that only repeats it is left out."""
    counts = {column: sum(map(is_addresses, column.cells)) for column in columns}
    full = [column for column in columns if 2 * counts[column] > max(counts.values())]
    best = max(full, key=lambda column: column.headed(_MAIL))
    if best.headed(_MAIL):  # "E-mail 1" comes before "E-mail 2", even if fewer fill it.
        best = next(each for each in columns if counts[each] and each.unnumbered == best.unnumbered)
    others = (each for each in columns if each in full or (counts[each] and each.headed(_MAIL)))
    return [best, *(each for each in others if each.cells != best.cells)]


def _is_of_languages(column: _Column) -> bool:
    """Without a heading that says so, "DE" and "FR" are likelier to be countries."""

    def is_a_language(cell: str) -> bool:
        with suppress(HostError):
            return not cell.isupper() and bool(checked_language(cell))
        return False

    return bool(column.headed(_LANGUAGE)) or column.share(is_a_language) == 1


def _may_be_of_names(column: _Column) -> bool:
    def may_be_a_name(cell: str) -> bool:
        return any(map(str.isalpha, cell)) and not re.search(r"[\d@!?]|://", cell) and len(cell.split()) <= 6

    has_marks = column.share(lambda cell: _words(cell) in ("true", "false") or _is_an_opt_out("", cell, False))
    is_of_marks = has_marks or re.search(rf"{_LEFT}|{_WANTED}", column.heading)
    is_likely = column.headed(_NAME) or (column.variety > 0.5 and not is_of_marks)
    return column.share(may_be_a_name) >= 0.5 and bool(is_likely) and "statu" not in column.heading


def _worth_as_names(column: _Column, mail: _Column) -> float:
    return column.variety + 2 * column.echo_in(mail) + 1.5 * column.headed(_NAME) + 0.5 * column.has_full_names


def _names(ranked: list[_Column], mail: _Column) -> list[_Column]:
    """The columns of first and last names, if there are two such. Otherwise the likeliest one."""
    firsts = [each for each in ranked if each.headed(_FIRST) and not each.headed(_LAST)]
    lasts = [each for each in ranked if each.headed(_LAST) and not each.headed(_FIRST)]
    plain = [each for each in ranked if each.headed(_NAME) and each not in firsts + lasts]
    # Beside "Prénom", "Nom" is the surname. Beside "Apellidos", "Nombre" is the first name.
    lasts = lasts or [each for each in plain if firsts and not each.has_full_names]
    firsts = firsts or [each for each in plain if lasts and each.headed(_NAME) == 2 and not each.repeats(lasts[0])]
    if firsts and lasts:
        whose = set(firsts[0].heading.split())  # As in "Child's first name"
        return [firsts[0], max(lasts, key=lambda last: len(whose.intersection(last.heading.split())))]
    for other in ranked[1:]:
        if _are_halves(ranked[0], other, mail):
            return sorted([ranked[0], other], key=lambda column: (column.headed(_LAST), column.at))
    return ranked[:1]


def _with_particles(names: list[_Column], columns: list[_Column]) -> list[_Column]:
    particles = [each for each in columns if each.share(_PARTICLE.fullmatch) == 1]
    return [names[0], *particles[:1], names[1]] if len(names) == 2 else names


def _are_halves(best: _Column, other: _Column, mail: _Column) -> bool:
    """Whether two neighbouring columns of single words make a name, where headings do not say so."""
    if abs(best.at - other.at) > 1 or best.has_full_names or other.has_full_names:
        return False
    is_unheaded = not (best.headed(_NAME) or other.headed(_NAME))
    return is_unheaded or bool(best.headed(_LAST) or other.headed(_LAST)) or other.echo_in(mail) > 0.5


def _words(text: str) -> str:
    """Both "HasOptedOut" and "has_opted_out" become "has opted out"."""
    return re.sub(r"[\W_]+", " ", _plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:60]))).strip()


def _plain(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c)).strip()
