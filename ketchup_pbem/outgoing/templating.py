"""The Jinja set-up for one language and time zone, and the helpers that templates have."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime
from functools import cached_property, partial
from operator import getitem
from typing import Any
from zoneinfo import ZoneInfo

from jinja2 import Environment, Template, Undefined
from markupsafe import Markup

from ketchup_pbem import languages, tokens
from ketchup_pbem.config.schema import Service
from ketchup_pbem.engine import VALUES, Rows
from ketchup_pbem.model import story
from ketchup_pbem.model.board import BotName, Line
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing import mailto
from ketchup_pbem.outgoing.blocks import TALK, Block
from ketchup_pbem.outgoing.environment import mail_environment
from ketchup_pbem.outgoing.locale import for_language
from ketchup_pbem.outgoing.sources import Sources

_PARTS = "txt", "html"
Macro = Callable[..., str]


class Macros:
    """The macros of some files and their folders, as functions. Each is loaded when it is first used."""

    def __init__(self, environment: Environment, homes: dict[str, str], are_words: bool = False) -> None:
        self._environment, self._homes, self._are_words = environment, homes, are_words

    def __getattr__(self, name: str) -> Macro:
        if name not in self._homes:
            raise AttributeError(f"there is no macro {name}")
        bare: Macro = getattr(self._environment.get_template(self._homes[name]).module, name)
        macro = _as_a_sentence(bare) if self._are_words else bare
        setattr(self, name, macro)
        return macro


def _as_a_sentence(macro: Macro) -> Macro:
    """It gives one line of plain text. As a bare macro, its result would count as markup, and a player's text too."""
    return lambda *args, **fields: _squeezed(macro(*args, **fields))


class Templates:
    """All templates, in one language and zone."""

    def __init__(self, service: Service, sources: Sources, language: str, zone: str) -> None:
        self.service, self.language = service, language
        self._zone, self._locale = ZoneInfo(zone), for_language(language)
        self.environment = environment = mail_environment(sources.loader, self._locale.messages)
        self.words = Macros(environment, sources.homes("words/phrases.j2", "words/notes.j2"), are_words=True)
        self._news = Macros(environment, sources.homes("words/news.j2"), are_words=True)
        self._painters = [Macros(environment, sources.homes(f"blocks.{part}.j2")) for part in _PARTS]
        environment.filters.update(
            cards=lambda cards: " ".join(map(str, cards)),
            duration=self._locale.duration,
            listed=self._listed,
            moment=self._moment,
            day_and_time=lambda moment: self._day_and_time(self._local(moment)),
            date=lambda moment: self._locale.date(self._local(moment)),
            decimal=self._locale.decimal,
            player=self.player,
            each=lambda items, function: list(map(function, items)),
            each_value=lambda cards, function: [function(each, cards.count(each)) for each in dict.fromkeys(cards)],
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
            link=self._link,
            spell=partial(languages.spell, language),
            own_name=languages.own_name,
            zone_name=lambda name: self._locale.city(ZoneInfo(name)),
            rows_from=_rows_from,
            story_of=story.tell,
            other_languages=self._other_languages,
        )

    def parts(self, blocks: Iterable[Block], frame: Mapping[str, object]) -> Iterator[str]:
        """The text and the HTML of a letter. Its blocks are put into words once, for both."""
        worded = [(type(block).__name__, self._worded(block)) for block in blocks]
        for painter, layout in zip(self._painters, self._layouts, strict=True):
            body = Markup("".join([getattr(painter, name)(*pieces) for name, pieces in worded]))
            # `render` would take longer to gather the globals than to paint the layout.
            yield str(layout.make_module({**self.environment.globals, **frame, "_painted_blocks": body}, shared=True))

    @cached_property
    def _layouts(self) -> list[Template]:
        """A host's copy of an earlier layout names things that are gone, and then paints nothing for them."""
        lenient = self.environment.overlay(undefined=Undefined)
        return [lenient.get_template(f"letter.{part}.j2") for part in _PARTS]

    def _worded(self, pieces: Any) -> tuple[Any, ...]:
        """A block, or any run of pieces in one, with each Note, Line and bot's name put into words."""
        words = []
        for piece in pieces:
            if isinstance(piece, (Note, float)):
                piece = self.note(piece)
            elif isinstance(piece, tuple):
                piece = self._worded(piece)
            elif isinstance(piece, Line):
                piece = self.event(piece)
            elif isinstance(piece, BotName):
                piece = self.player(piece)
            words.append(piece)
        return tuple(words)

    def note(self, note: Note | float) -> str:
        """A note's words. A fraction is written as the reader's language has it."""
        return self._locale.decimal(note) if isinstance(note, float) else getattr(self.words, note.code)(**note.fields)

    def event(self, line: Line) -> str:
        words: str = getattr(self._news, line.kind)(self.player(line.who), line.mine, **line.details)
        words = self.words.with_the_lead(words, line.mine) if line.takes_the_lead else words
        return f"{line.number}. {words}" if line.number else words

    def player(self, name: str) -> str:
        """A name as this language's readers see it: only a bot's changes."""
        return self.words.bot_name(name.level) + name.numeral if isinstance(name, BotName) else name

    def _listed(self, items: Iterable[object]) -> str:
        return self._locale.listed([self.player(item) if isinstance(item, str) else str(item) for item in items])

    def _local(self, moment: datetime | str) -> datetime:
        return (datetime.fromisoformat(moment) if isinstance(moment, str) else moment).astimezone(self._zone)

    def _moment(self, moment: datetime | str) -> str:
        local = self._local(moment)
        has_city = "/" in self._zone.key and not self._zone.key.startswith("Etc/")
        city = self._locale.city(self._zone) if has_city else None
        return self._day_and_time(local, city, f"{local:%Z}")

    def _day_and_time(self, local: datetime, city: str | None = None, code: str = "") -> str:
        return self.words.moment(self._locale.day(local), f"{local:%H:%M}", city, code)

    def _other_languages(self) -> list[tuple[str, str]]:
        """Each other language's name, and the command that chooses it, both in that language."""
        names = {code: languages.own_name(code) for code in languages.available() if code != self.language}
        return [(name, f"{languages.spell(code, 'language')} {name}") for code, name in names.items()]

    def _link(self, command: str, token: str = "") -> str:
        """A button's target, for an English command. With no token, it answers the mail that it stands in."""
        if command == TALK:
            return mailto.to_talk(self.service)
        return mailto.to_command(self.service, languages.spell(self.language, command), token)


def _rows_from(paint: Macro, *options: object) -> Callable[[Rows], Markup]:
    """What paints the five rows from their counts. A row has only 25 looks, so each is painted just once."""
    looks = [[paint(value, cards, *options) for cards in range(value)] for value in VALUES]
    return lambda counts: Markup("".join(map(getitem, looks, counts)))


def _squeezed(text: str) -> str:
    """On one line, with single spaces. No-break spaces stay, for French punctuation."""
    if "\xa0" not in text:
        return " ".join(text.split())
    return "\xa0".join(map(_squeezed, text.split("\xa0")))
