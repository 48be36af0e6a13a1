"""The Jinja set-up for one language and time zone, and the helpers that templates have."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import datetime
from functools import lru_cache, partial
from typing import Any
from zoneinfo import ZoneInfo

from markupsafe import Markup

from ketchup_pbem import languages, tokens
from ketchup_pbem.config.schema import Service
from ketchup_pbem.engine import VALUES
from ketchup_pbem.model import card_counting, story
from ketchup_pbem.model.board import Line
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing import brief, links
from ketchup_pbem.outgoing.environment import mail_environment
from ketchup_pbem.outgoing.locale import for_language
from ketchup_pbem.outgoing.macros import Macros
from ketchup_pbem.outgoing.sources import Sources

_BOT_NAME = re.compile(r"(Easy Bot|Hard Bot|Bot)( \d)?")


class Templates:
    """All templates, in one language and zone. Nothing that is remembered here serves another."""

    def __init__(self, service: Service, sources: Sources, language: str, zone: str) -> None:
        self.service, self.sources, self._zone, self._locale = service, sources, ZoneInfo(zone), for_language(language)
        self.environment = environment = mail_environment(sources.loader, self._locale.messages)
        self.words, self.notes, self.news = (
            Macros(environment, sources, f"words/{file}.j2") for file in ("phrases", "notes", "news")
        )
        self.text, self.html = (Macros(environment, sources, f"parts.{part}.j2", False) for part in ("txt", "html"))
        self.language = language
        environment.filters.update(
            cards=lambda cards: " ".join(map(str, cards)),
            duration=self._locale.duration,
            listed=self._listed,
            moment=lru_cache(maxsize=64)(self._moment),
            day=lambda moment: self._locale.day(self._local(moment)),
            date=lambda moment: self._locale.date(self._local(moment)),
            decimal=self._locale.decimal,
            player=self.player,
            each=lambda items, function: list(map(function, items)),
            in_order=lambda lines: brief.in_full(lines, self),
            in_brief=lambda lines: brief.tell(lines, self),
            tuple=tuple,
            glued=_glued,
            note=self.note,
            event=self.event,
            unnumbered=lambda line: replace(line, number=None),
        )
        environment.globals.update(
            OPENING=tokens.OPENING,
            CLOSING=tokens.CLOSING,
            VALUES=VALUES,
            MARKS=dict(zip(VALUES, "▲■★✱●", strict=True)),
            language=language,
            service=service,
            words=self.words,
            notes=self.notes,
            text=self.text,
            html=self.html,
            link=self._link,
            spell=partial(languages.spell, language),
            own_name=languages.own_name,
            zone_name=lambda name: self._locale.city(ZoneInfo(name)),
            story_of=story.tell,
            standing_out=card_counting.standing_out,
            TALK_LINK=links.to_talk(service),
            other_languages=self._other_languages,
            LIGHT_ONLY=False,  # Hosts' copies of the HTML layout of version 0.2 ask for it.
        )

    def note(self, note: Note | str | float) -> str:
        """A note's words, or a table's name or number. A fraction is written as the reader's language has it."""
        if isinstance(note, float):
            return self._locale.decimal(note)
        return str(getattr(self.notes, note.code)(**note.fields) if isinstance(note, Note) else note)

    def event(self, line: Line) -> str:
        words: str = getattr(self.news, line.kind)(self.player(line.who), line.mine, **line.details)
        words = self.words.with_the_lead(words, line.mine) if line.takes_the_lead else words
        return f"{line.number}. {words}" if line.number else words

    def player(self, name: str) -> str:
        """A name as this language's readers see it: only a bot's changes."""
        bot = "Bot" in name and _BOT_NAME.fullmatch(name)
        return self.words.bot(bot[1]) + (bot[2] or "") if bot else name

    def _listed(self, items: Iterable[object]) -> str:
        return self._locale.listed([self.player(str(item)) for item in items])

    def _local(self, moment: datetime | str) -> datetime:
        return (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(self._zone)

    def _moment(self, moment: datetime | str) -> str:
        local = self._local(moment)
        has_city = "/" in self._zone.key and not self._zone.key.startswith("Etc/")
        city = self._locale.city(self._zone) if has_city else None
        return self.words.moment(self._locale.day(local), f"{local:%H:%M}", city, f"{local:%Z}")

    def _other_languages(self) -> list[tuple[str, str]]:
        """Each other language's name, and the command that chooses it, both in that language."""
        names = {code: languages.own_name(code) for code in languages.available() if code != self.language}
        return [(name, f"{languages.spell(code, 'language')} {name}") for code, name in names.items()]

    def _link(self, command: str, token: str = links.TOKEN_BLANK, subject: str | None = None) -> str:
        """A button's target, for an English command. With no token and subject, it answers the mail it stands in."""
        return links.to_command(self.service, languages.spell(self.language, command), token, subject)


def _glued(items: Iterable[Any], macro: Callable[..., str], *more: Iterable[Any]) -> str:
    """The macro's result for each item, a line each: a loop that costs little more than its remembered results."""
    pieces = list(map(macro, items, *more))
    lines = "\n".join(pieces)
    return Markup(lines) if pieces and isinstance(pieces[0], Markup) else lines
