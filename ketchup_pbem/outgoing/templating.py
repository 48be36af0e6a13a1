"""The Jinja set-up for one language and time zone, and the helpers that templates have."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache, partial
from urllib.parse import quote
from zoneinfo import ZoneInfo

from jinja2 import Environment, FileSystemBytecodeCache, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.ext import Extension

from ketchup_pbem import languages, tokens
from ketchup_pbem.config.schema import Service
from ketchup_pbem.engine import VALUES
from ketchup_pbem.outgoing import brief, outlook, story
from ketchup_pbem.outgoing.draft import Line, Note
from ketchup_pbem.outgoing.macros import Link, Macros
from ketchup_pbem.outgoing.sources import BUILT_IN, Sources
from ketchup_pbem.outgoing.tongue import tongue

__all__ = ["BUILT_IN", "Templates"]

_BOT_NAME = re.compile(r"(Easy Bot|Hard Bot|Bot)( \d)?")
_quoted = lru_cache(maxsize=512)(quote)


class Templates:
    """All templates, in one language and zone. Nothing that is remembered here serves another."""

    def __init__(self, service: Service, sources: Sources, language: str, zone: str) -> None:
        self.service, self.sources, self._zone, self._tongue = service, sources, ZoneInfo(zone), tongue(language)
        self.environment = environment = Environment(
            loader=sources,
            autoescape=lambda name: ".html" in (name or ""),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=[_LineEndsAreSpaces, "jinja2.ext.i18n"],
            auto_reload=False,
            bytecode_cache=_bytecode_cache(),
        )
        environment.policies["ext.i18n.trimmed"] = True
        environment.install_gettext_translations(self._tongue.messages, newstyle=True)  # type: ignore[attr-defined]
        self.words, self.notes, self.news = (
            Macros(environment, sources, f"words/{file}.j2") for file in ("phrases", "notes", "news")
        )
        self.text, self.html = (Macros(environment, sources, f"parts.{part}.j2", False) for part in ("txt", "html"))
        self.language = language
        environment.filters.update(
            cards=lambda cards: " ".join(map(str, cards)),
            count=lambda number, noun: f"{number} {noun}{'' if number == 1 else 's'}",  # For English overrides.
            duration=self._tongue.duration,
            listed=self._listed,
            moment=lru_cache(maxsize=64)(self._moment),
            day=lambda moment: self._tongue.day(self._local(moment)),
            date=lambda moment: self._tongue.date(self._local(moment)),
            decimal=self._tongue.decimal,
            player=self.player,
            each=lambda items, function: list(map(function, items)),
            in_order=self.in_order,
            in_brief=lambda news: brief.split(self.in_order(news)),
            note=self.note,
            event=self.event,
        )
        environment.globals.update(
            OPENING=tokens.OPENING,
            CLOSING=tokens.CLOSING,
            VALUES=VALUES,
            MARKS=dict(zip(VALUES, "▲■★✱●", strict=True)),
            language=language,
            service=service,
            words=self.words,
            text=self.text,
            html=self.html,
            link=self._link,
            spell=partial(languages.spell, language),
            own_name=languages.own_name,
            zone_name=lambda name: self._tongue.city(ZoneInfo(name)),
            story_of=story.tell,
            choices_of=outlook.choices,
            talk_link=self._talk_link,
            other_languages=self._other_languages,
            # A host's colours from before there was a dark mode would be unreadable in it.
            LIGHT_ONLY=any(sources.lacks(f"{name}.html.j2", 'class="') for name in ("parts", "result")),
        )

    def note(self, note: Note | str | float) -> str:
        """A note's words, or a table's name or number. A fraction is written as the reader's language has it."""
        if isinstance(note, float):
            return self._tongue.decimal(note)
        return str(getattr(self.notes, note.code)(**note.fields) if isinstance(note, Note) else note)

    def event(self, line: Line) -> str:
        words: str = getattr(self.news, line.kind)(self.player(line.who), line.mine, **line.details)
        return f"{line.number}. {words}" if line.number else words

    def in_order(self, news: list[Line]) -> list[brief.News]:
        return [(self.event(line), line.kind == "move") for line in news]

    def player(self, name: str) -> str:
        """A name as this language's readers see it: only a bot's changes."""
        bot = "Bot" in name and _BOT_NAME.fullmatch(name)
        return self.words.bot(bot[1]) + (bot[2] or "") if bot else name

    def _listed(self, items: Iterable[object]) -> str:
        return self._tongue.listed([self.player(str(item)) for item in items])

    def _local(self, moment: datetime | str) -> datetime:
        return (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(self._zone)

    def _moment(self, moment: datetime | str) -> str:
        local = self._local(moment)
        has_city = "/" in self._zone.key and not self._zone.key.startswith("Etc/")
        city = self._tongue.city(self._zone) if has_city else None
        return self.words.moment(self._tongue.day(local), f"{local:%H:%M}", city, f"{local:%Z}")

    def _other_languages(self) -> list[tuple[str, str]]:
        """Each other language's name, and the command that chooses it, both in that language."""
        names = {code: languages.own_name(code) for code in languages.available() if code != self.language}
        return [(name, f"{languages.spell(code, 'language')} {name}") for code, name in names.items()]

    def _link(self, command: str, token: str, subject: str) -> str:
        """A button's target. Its mail is no reply, so the token goes in the body too."""
        body = _quoted(f"{languages.spell(self.language, command)}\r\n\r\n{tokens.CLOSING} ") + token
        return self._mailto(token, subject, body)

    def _talk_link(self, token: str, subject: str) -> str:
        """Whatever is typed into this button's mail is talk, whether the cursor lands at the start or at the end."""
        return self._mailto(token, subject, _quoted(f"\r\n{tokens.TALK} ") + token + _quoted("\r\n\r\n"))

    def _mailto(self, token: str, subject: str, quoted_body: str) -> str:
        """RFC 6068."""
        subject = _quoted(f"Re: {subject}")
        if len(subject) > 150:  # It is repeated in every button.
            subject = _quoted("Re: Ketch Up")
        address = self.service.reply_address(token).replace("+", "%2B")
        return Link(f"mailto:{address}?subject={subject}&body={quoted_body}")


class _LineEndsAreSpaces(Extension):
    """In `words/`, a line that ends in a tag must not run into the next, as `trim_blocks` would have it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return source.replace("\n", " \n") if "words/" in (name or "") else source


class _Cache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # A full disk must not stop a letter.
            super().dump_bytecode(bucket)


@cache
def _bytecode_cache() -> _Cache | None:
    """Compiling the templates would otherwise take a fifth of each short-lived process."""
    try:
        return _Cache(pattern="ketchup-2-%s.cache")  # A change to the Environment's options needs a new number.
    except (OSError, RuntimeError):
        return None
