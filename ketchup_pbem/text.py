"""Other people's text, made harmless."""

import math
import re
import unicodedata
from typing import NamedTuple

from ketchup_pbem import tokens
from ketchup_pbem.errors import HostError

NAME_LENGTH = 24
# The shape of a mail address among other text. Whether it is a valid one is checked elsewhere.
_IN_AN_ADDRESS = r'[^\s<>@,;:|"()\[\]\\]'
ADDRESS = re.compile(rf"(?<!{_IN_AN_ADDRESS}){_IN_AN_ADDRESS}++@{_IN_AN_ADDRESS}+")
_JOINERS = "\u200c\u200d"  # Persian and emoji need them.
# Unicode calls these printable, but a reply is read without them: they strike a letter out, or stand for a picture.
STROKES, PICTURE_PLACE = "\u0335\u0336\u0337\u0338", "\ufffc"


def one_line(text: str, limit: int = 200) -> str:
    """`text` on one line of at most `limit` characters, with nothing that a terminal or a header would obey."""
    start = text[: limit * 8]
    kept = " ".join((start if start.isascii() and start.isprintable() else "".join(filter(_is_kept, start))).split())
    return kept if len(kept) <= limit else kept[: limit - 1] + "…"


def for_others(text: str, limit: int = 200) -> str:
    """One person's words, fit to stand in another's mail.

    They hold no token. Without one, nothing in them can pass for the end of our mail when that is quoted in a reply.
    """
    return tokens.redact(one_line(text, limit))


def _is_kept(character: str) -> bool:
    if character in _JOINERS or character.isspace():
        return True
    return character not in f"{STROKES}{PICTURE_PLACE}\u034f" and unicodedata.category(character) not in (
        "Cc",
        "Cf",
        "Cs",
    )


class EncodingError(HostError):
    """The encoding of a file is none that we know."""


class Decoded(NamedTuple):
    text: str
    is_assumed: bool  # It was not Unicode, and was taken for Windows-1252.


def decode_file(data: bytes, encoding: str | None = None) -> Decoded:
    """A file that a host saved, in `encoding`, or else in UTF-8, UTF-16 or Windows' own charset."""
    from charset_normalizer import from_bytes

    if encoding:
        try:
            return Decoded(data.decode(encoding, "replace"), is_assumed=False)
        except (LookupError, ValueError):
            raise EncodingError(f"no encoding is called {one_line(encoding, 40)!r}; save it as UTF-8") from None
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=math.inf)
    # Unicode wins wherever it fits, since a single name is too short for the library to rank its readings well.
    found = min(readings, key=lambda reading: reading.encoding == "cp1252", default=None)
    if found is None:
        raise EncodingError("it is not text in Unicode or Windows-1252; save it as UTF-8")
    return Decoded(str(found), is_assumed=found.encoding == "cp1252")


def as_name(text: str) -> str | None:
    """`text` as a player's name, or None. Names go to strangers in invitations, so none can hold a link."""
    name = for_others(unicodedata.normalize("NFC", one_line(text)))
    plain = all(c in " '’-.&" + _JOINERS or unicodedata.category(c)[0] in "LMN" for c in name)
    if plain and len(name) <= NAME_LENGTH and any(map(str.isalpha, name)) and not re.search(r"\.\w\w", name):
        return name
    return None


def parted_address(word: str) -> tuple[str, str]:
    """The name and the address in `Jo <jo@x>`. A bare address has no name."""
    name, bracket, address = word.rpartition("<")
    return name.strip('" '), address.removesuffix(">") if bracket else address


def guess_name(address: str) -> str:
    """A name for someone who gave none: `ann.lee@x` is Ann."""
    word = re.search(r"[a-z]+", address.partition("@")[0].lower())
    return word[0][:NAME_LENGTH].capitalize() if word else "Player"


INVISIBLE = re.compile(
    f"[\x00-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff{PICTURE_PLACE}]"
)


def fold(line: str) -> str:
    """`line` with single plain spaces, ASCII digits and no look-alike forms."""
    if not line.isascii():
        line = unicodedata.normalize("NFKC", INVISIBLE.sub("", line).replace("´", "'"))
        line = "".join(str(unicodedata.digit(c, c)) for c in line if c not in "\ufe0f\u20e3\u200c\u200d")
        line = line.translate(str.maketrans("’‘“”„–—−×、،。", '\'\'"""---x,,.'))
    return " ".join(line.split())
