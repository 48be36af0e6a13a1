"""One language's messages, dates, durations and lists. English needs no catalogue and no Babel."""

import gettext
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from io import BytesIO
from pathlib import Path
from zoneinfo import ZoneInfo

from ketchup_pbem import languages
from ketchup_pbem.config import spell_duration


class English:
    """The language in which the templates are written."""

    def __init__(self) -> None:
        self.messages = gettext.NullTranslations()

    def day(self, moment: datetime) -> str:
        return f"{moment:%A} {moment.day} {moment:%B}"

    def date(self, moment: datetime) -> str:
        return f"{moment.day} {moment:%B %Y}"

    def decimal(self, number: float) -> str:
        return f"{round(number, 2):g}"

    def city(self, zone: ZoneInfo) -> str:
        return zone.key.rpartition("/")[2].replace("_", " ")

    def duration(self, length: timedelta) -> str:
        return spell_duration(length)

    def listed(self, items: Sequence[str]) -> str:
        return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


class Translated(English):
    """A language with a catalogue. A message that the catalogue lacks stays English."""

    def __init__(self, code: str, catalogue: Path) -> None:
        from babel import Locale
        from babel.messages import mofile, pofile

        self._locale, compiled = Locale.parse(code.replace("-", "_")), BytesIO()
        with catalogue.open("rb") as source:
            mofile.write_mo(compiled, pofile.read_po(source))
        self.messages = gettext.GNUTranslations(BytesIO(compiled.getvalue()))

    def day(self, moment: datetime) -> str:
        from babel.dates import format_date

        # CLDR has no yearless form with both names in full, so the abbreviations are widened.
        pattern = str(self._locale.datetime_skeletons["MMMEd"]).replace("E", "EEEE").replace("MMM", "MMMM")
        return format_date(moment, pattern, self._locale)

    def date(self, moment: datetime) -> str:
        from babel.dates import format_date

        return format_date(moment, "long", self._locale)

    def decimal(self, number: float) -> str:
        from babel.numbers import format_decimal

        return format_decimal(number, "0.##", self._locale)

    def city(self, zone: ZoneInfo) -> str:
        from babel.dates import get_timezone_location

        return get_timezone_location(zone, self._locale, return_city=True)

    def duration(self, length: timedelta) -> str:
        from babel.units import format_unit

        count, unit = spell_duration(length).split()
        return format_unit(int(count), f"duration-{unit.removesuffix('s')}", locale=self._locale)

    def listed(self, items: Sequence[str]) -> str:
        from babel.lists import format_list

        return format_list(items, locale=self._locale)


@cache
def for_language(code: str) -> English:
    """The language with this code; English if it has no catalogue."""
    catalogue = languages.FOLDER / code / "messages.po"
    return Translated(code, catalogue) if catalogue.is_file() else English()
