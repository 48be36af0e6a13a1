"""Which time zone a player means by a zone, a city or a country, in any of our languages."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from difflib import get_close_matches
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

MOST_OFFERED = 5
_FOLDER = Path(__file__).parent
_OFFSET = re.compile(r"(?i)(?:utc|gmt)? ?([+−-]) ?(\d\d?)(?::?(\d\d))?")
_WORD_FOR_TIME = re.compile(r"(?: standard| summer| daylight)? (?:time|zeit)$|^heure de ")
_BETWEEN_PLACES = re.compile(r"[,/()]")
_SAINT = re.compile(r"^(?:saint|sankt) ")
_WORD_OR_NUMBER = re.compile(r"[+-]?\d+|[^\W\d_]+")  # A sign stays, as in Etc/GMT-2.
_REGIONS = ("africa", "america", "asia", "europe", "europa")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_STROKED = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "ı": "i"})  # These have no accent that could be taken off.


class Found(NamedTuple):
    zones: list[str]  # The likeliest first
    sure: bool = False  # Then there is just one.


def find(place: str, now: datetime) -> Found:
    """The zone that `place` names, or else the nearest matches."""
    if "/" in place and (key := _keys().get(_plain(place))):
        return Found([key], True)
    if offset := _OFFSET.fullmatch(place.strip()):  # It does not tell when the clocks change.
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * (1 if offset[1] == "+" else -1)
        return Found(
            _distinct((zone for zone, _ in _cities() if now.astimezone(ZoneInfo(zone)).utcoffset() == ahead), now)
        )
    parts = [_WORD_FOR_TIME.sub("", _plain(part)) for part in _BETWEEN_PLACES.split(place)]
    parts = [part for part in parts if part and part not in _REGIONS]
    name = " ".join(parts)
    known = [zones for part in parts if (zones := _zones_called(part))]
    if fitting := _distinct((zone for zone in known[0] if all(zone in other for other in known)) if known else (), now):
        return Found(fitting, len(fitting) == 1 and len(known) == len(parts))  # "Paris, Texas" is asked about.
    every_name = (each for _, names in _index() for each in names.split("\t") if each)
    alike = [*get_close_matches(name, every_name, MOST_OFFERED, 0.8), *name.split()]
    return Found(_distinct((zone for each in alike for zone in _zones_called(each)), now))


def called(name: str) -> list[str]:
    """The zones of the places that have this very name, the likeliest first."""
    return _zones_called(_plain(name))


@cache
def _keys() -> dict[str, str]:
    return {_plain(key): key for key in available_timezones()}


def _cities() -> Iterator[tuple[str, list[str]]]:
    """Zones with names of places in them, the likeliest first."""
    rows = (line.split("\t") for line in (_FOLDER / "cities.tsv").read_text(encoding="utf-8").splitlines())
    return ((zone, names) for zone, *names in rows if _plain(zone) in _keys())


def _zones_called(name: str) -> list[str]:
    return [zone for zone, names in _index() if f"\t{name}\t" in names]


@cache
def _index() -> list[tuple[str, str]]:
    """Zones with their plain names between tabs, which takes far less memory than a dict by name."""
    others = tomllib.loads((_FOLDER / "other_names.toml").read_text(encoding="utf-8"))
    index = []
    for zone, names in chain(_cities(), ((zone, names.split(",")) for zone, names in others.items())):
        spellings = {each for name in names for each in (name.lower(), name.lower().translate(_UMLAUTS))}
        index.append((zone, "\t".join(["", *sorted(set(map(_plain, spellings)) - {""}), ""])))
    return index


def _distinct(zones: Iterable[str], now: datetime) -> list[str]:
    """The first few zones whose clocks differ at some time of the coming year."""
    by_clock: dict[tuple[timedelta | None, ...], str] = {}
    for zone in zones:
        year = (now + timedelta(weeks=week) for week in range(52))
        by_clock.setdefault(tuple(moment.astimezone(ZoneInfo(zone)).utcoffset() for moment in year), zone)
    return list(by_clock.values())[:MOST_OFFERED]


def _plain(name: str) -> str:
    """Lower case, with no accent and no punctuation."""
    name = name.casefold()
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", name.translate(_STROKED))
        name = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return _SAINT.sub("st ", " ".join(_WORD_OR_NUMBER.findall(name)))
