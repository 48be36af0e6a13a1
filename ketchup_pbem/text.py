"""Other people's text, made harmless."""

import re
import unicodedata

NAME_LENGTH = 24
# The shape of a mail address among other text. Whether it is a valid one is checked elsewhere.
_IN_AN_ADDRESS = r'[^\s<>@,;:|"()\[\]\\]'
ADDRESS = re.compile(rf"(?<!{_IN_AN_ADDRESS}){_IN_AN_ADDRESS}++@{_IN_AN_ADDRESS}+")
_JOINERS = "\u200c\u200d"  # Persian and emoji need them.


def one_line(text: str, limit: int = 200) -> str:
    """`text` on one line of at most `limit` characters, with nothing that a terminal or a header would obey."""
    words = " ".join(text[: limit * 8].split())
    kept = words if words.isprintable() else "".join(filter(_is_harmless, words))
    return kept if len(kept) <= limit else kept[: limit - 1] + "…"


def _is_harmless(character: str) -> bool:
    return character in _JOINERS or unicodedata.category(character) not in ("Cc", "Cf", "Cs")


def decode_file(data: bytes, errors: str = "strict") -> str:
    """A file that a host saved. Windows editors add a byte-order mark, and PowerShell writes UTF-16."""
    return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors)


def as_name(text: str) -> str | None:
    """`text` as a player's name, or None. Names go to strangers in invitations, so none can hold a link."""
    name = unicodedata.normalize("NFC", one_line(text))
    plain = all(c in " '’-.&" + _JOINERS or unicodedata.category(c)[0] in "LMN" for c in name)
    if plain and len(name) <= NAME_LENGTH and any(map(str.isalpha, name)) and not re.search(r"\.\w\w", name):
        return name
    return None


def guess_name(address: str) -> str:
    """A name for someone who gave none: `ann.lee@x` is Ann."""
    word = re.search(r"[a-z]+", address.partition("@")[0].lower())
    return word[0][:NAME_LENGTH].capitalize() if word else "Player"
