"""Mail whose text is packed inside one part: opaque S/MIME, and Outlook's winmail.dat."""

import struct
from collections.abc import Iterator

from ketchup_pbem.incoming.message import mime
from ketchup_pbem.incoming.message.limits import MAX_SIGNED_BYTES, OverLimit, Reach
from ketchup_pbem.incoming.message.mime import Part

_SMIME = ("application/pkcs7-mime", "application/x-pkcs7-mime")
_TNEF = ("application/ms-tnef", "application/vnd.ms-tnef")
_ENCRYPTED = ("application/pgp-encrypted", "application/x-microsoft-rpmsg-message")
_PGP_ARMOUR = b"-----BEGIN PGP MESSAGE-----"

# From Microsoft's MS-OXTNEF and MS-OXPROPS.
_TNEF_SIGNATURE = b"\x78\x9f\x3e\x22"
_BODY_ATTRIBUTE, _PROPERTIES_ATTRIBUTE = 0x800C, 0x9003
_BODY_PROPERTIES = {0x1000: "text/plain", 0x1013: "text/html"}
_FIXED_SIZES = {2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 0xA: 4, 0xB: 4, 0x14: 8, 0x40: 8, 0x48: 16}
_UNICODE, _MANY_VALUED, _FIRST_NAMED = 0x1F, 0x1000, 0x8000
_TNEF_BYTES = 1_000_000  # The text comes before any attachment.
_MOST_TNEF_ITEMS = 1000


def unwrap(parts: list[Part], reach: Reach) -> list[Part]:
    """`parts`, or the parts packed in one of them if no other has any text. No signature is checked.

    Raises OverLimit("sealed") if the text is encrypted, or packed in a way that we cannot read.
    """
    texts = [part for part in parts if part.type in ("text/plain", "text/html") and not part.attached]
    start = next(filter(None, (part.content[:400].strip() for part in texts)), b"")
    if start.startswith(_PGP_ARMOUR) or any(part.type in _ENCRYPTED for part in parts):
        raise OverLimit("sealed")
    for part in [] if start else parts:
        name = part.filename.lower()
        signed = part.type in _SMIME or "smime.p7m" in name
        if signed or part.type in _TNEF or "winmail.dat" in name:
            if reach.is_brief and len(part.content) > reach.body_bytes:
                raise OverLimit("text")
            return _signed_parts(part) if signed else _tnef_parts(part)
    return parts


def _signed_parts(part: Part) -> list[Part]:
    from asn1crypto import cms

    if len(part.content) > MAX_SIGNED_BYTES:
        raise OverLimit("sealed")
    try:
        content = cms.ContentInfo.load(part.content)["content"]["encap_content_info"]["content"].native
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):  # Encrypted data has no such field.
        content = None
    parts = mime.leaves(content) if isinstance(content, bytes) else []
    if not parts or parts[0].type in _SMIME + _TNEF:
        raise OverLimit("sealed")
    return parts


def _tnef_parts(part: Part) -> list[Part]:
    """The text and HTML of a winmail.dat. We read it ourselves, because a false count makes `tnefparse` hang."""
    data = part.content[:_TNEF_BYTES]
    bodies: dict[str, bytes] = {}
    try:
        for name, value in _attributes(data) if data.startswith(_TNEF_SIGNATURE) else ():
            if name == _BODY_ATTRIBUTE:
                bodies["text/plain"] = value.rstrip(b"\0")
            elif name == _PROPERTIES_ATTRIBUTE:
                bodies.update(_body_properties(value))
                break
    except struct.error:
        pass  # It is damaged from here on.
    if not bodies:
        raise OverLimit("sealed")
    return [Part.of(kind, content) for kind, content in bodies.items()]


def _attributes(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 6
    for _ in range(_MOST_TNEF_ITEMS):
        _level, name, _kind, size = struct.unpack_from("<BHHI", data, at)
        struct.unpack_from("<H", data, at + 9 + size)  # Raises unless all is there, as far as the checksum.
        yield name, data[at + 9 : at + 9 + size]
        at += 11 + size


def _body_properties(data: bytes) -> Iterator[tuple[str, bytes]]:
    at = 4

    def number() -> int:
        nonlocal at
        at += 4
        return int(struct.unpack_from("<I", data, at - 4)[0])

    def padded(size: int) -> bytes:
        nonlocal at
        start, at = at, at + size + -size % 4
        return bytes(struct.unpack_from(f"{size}s", data, start)[0])

    while at < len(data):
        name, kind = divmod(number(), 0x10000)
        if name >= _FIRST_NAMED:
            padded(16)
            padded(number() if number() else 4)
        fixed_size = _FIXED_SIZES.get(kind & ~_MANY_VALUED)
        for _ in range(number() if kind & _MANY_VALUED or not fixed_size else 1):
            value = padded(fixed_size or number())
            if name in _BODY_PROPERTIES:
                text = value.decode("utf-16-le", "replace").encode() if kind == _UNICODE else value
                yield _BODY_PROPERTIES[name], text.rstrip(b"\0")
