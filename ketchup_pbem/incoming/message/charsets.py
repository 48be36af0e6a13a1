"""Bytes to text, whatever the label says."""

import codecs
import re
from contextlib import suppress

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Labels that Python lacks, or that clients put on a larger set.
_ALIASES = {
    "cp-850": "cp850",
    "gb2312": "gb18030",
    "iso-8859-1": "cp1252",
    "iso-8859-8-i": "iso-8859-8",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "windows-31j": "cp932",
    "windows-874": "cp874",
}
# Python's own codecs are no charsets (and punycode is quadratic); the others have been ruled out by then.
_UNUSABLE = re.compile(r"idna|punycode|.*escape|undefined|charmap|ascii|utf-(?:8|16|32)")
_SEVEN_BIT = re.compile(r"2022|utf-?7|^hz")


def decode(data: bytes, label: str = "") -> str:
    """The likeliest text. It never holds a lone surrogate, which no database would store."""
    for mark, codec in _MARKS:
        if data.startswith(mark):
            return data.decode(codec, "replace")
    start = data[:200]
    if start.count(0) * 4 > len(start) or (label.startswith("utf-16") and 0 in start):
        return data.decode("utf-16-be" if start[::2].count(0) > start[1::2].count(0) else "utf-16-le", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    if not label and b"\x1b$B" in data:
        label = "iso-2022-jp"
    if not _SEVEN_BIT.search(label):
        # Text in another charset is almost never valid UTF-8 by chance.
        with suppress(UnicodeError):
            return data.decode()
    with suppress(LookupError, ValueError, RuntimeError):
        codec = codecs.lookup(_ALIASES.get(label, label.removeprefix("x-"))).name
        if not _UNUSABLE.match(codec):
            return data.decode(codec, "replace").encode(errors="replace").decode()
    text = data.decode(errors="replace")
    mostly_utf8 = text.count("\ufffd") * 2 < len(data) - len(text)
    return text if mostly_utf8 else data.decode("cp1252", "replace")
