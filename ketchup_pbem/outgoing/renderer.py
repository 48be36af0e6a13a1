"""Drafts in, finished letters out."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, partial
from typing import Any, TypeVar

from ketchup_pbem.config.schema import Service
from ketchup_pbem.model.board import Line
from ketchup_pbem.outgoing import brief, links, mime
from ketchup_pbem.outgoing.draft import Draft
from ketchup_pbem.outgoing.sources import Sources
from ketchup_pbem.outgoing.templating import Templates

MAX_BYTES = 29_000  # With room for the headers that relays add, under 30 kB.
MAX_BYTES_DAILY = 95_000  # It holds a table for each game. Gmail clips a mail at 102 kB.
T = TypeVar("T")
log = logging.getLogger(__name__)


class Renderer:
    """Renders and encodes letters, with the host's templates where there are any and they work."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.built_in = Sources(None)
        self.overridden = Sources(service.templates) if service.templates else None
        self._templates = lru_cache(maxsize=12)(partial(Templates, service))

    def letter(self, draft: Draft, now: datetime) -> bytes:
        """The letter's bytes. A draft that is too long is shortened in place."""
        while True:
            raw = self._use(lambda templates: self._write(templates, draft, now), draft.language, draft.zone)
            if len(raw) <= (MAX_BYTES_DAILY if draft.daily else MAX_BYTES) or not draft.shorten():
                return raw

    def subject(self, name: str, others: list[str], game: int | None, language: str = "en") -> str:
        return self._use(lambda templates: templates.words.subject(name, tuple(others), game), language)

    def event(self, line: Line) -> str:
        """An event in English, for the host."""
        return self._use(lambda templates: templates.event(line))

    def page(self, name: str, language: str, zone: str | None = None, **facts: object) -> str:
        """A page of the web table."""
        file = f"web/{name}.html.j2"
        return self._use(lambda templates: templates.environment.get_template(file).render(facts), language, zone)

    def templates(self, sources: Sources, language: str = "en", zone: str | None = None) -> Templates:
        return self._templates(sources, language, zone or self.service.timezone)

    def _write(self, templates: Templates, draft: Draft, now: datetime) -> bytes:
        subject = " | ".join(filter(None, (templates.words.subject_lead(draft), draft.subject)))
        return mime.assemble(draft, subject, *render(templates, draft), self.service, now)

    def _use(self, job: Callable[[Templates], T], language: str = "en", zone: str | None = None) -> T:
        if self.overridden:
            try:
                return job(self.templates(self.overridden, language, zone))
            except Exception as error:
                # A host's slip in a template must not hold up a game. The error's text could hold a hand.
                log.warning(
                    "a template in %s failed (%s), so the built-in ones were used; `ketchup doctor` says more",
                    self.service.templates,
                    type(error).__name__,
                )
        return job(self.templates(self.built_in, language, zone))


def render(templates: Templates, draft: Draft) -> tuple[str, str]:
    """The text part and the HTML part."""
    words, board = templates.words, draft.board
    shared: dict[str, Any] = {  # Worked out once for both parts.
        "board": board,
        "place": words.place(draft),
        "headline": templates.note(draft.headline) if draft.headline else words.headline(draft),
    }
    rows = brief.ROWS - 2 if draft.welcome and "rules" in draft.topics else brief.ROWS
    shared["brief"] = brief.tell(() if "history" in draft.topics else draft.news, templates, rows)
    if draft.template == "game":
        lead = words.lead(board)
        shared["lead"] = "" if draft.kind == "refusal" and lead == words.waiting() else lead
    return _part(templates, draft, "txt", shared), _part(templates, draft, "html", shared)


def _part(templates: Templates, draft: Draft, part: str, shared: dict[str, Any]) -> str:
    template = templates.environment.get_template(f"{draft.template}.{part}.j2")
    return links.fill_in(template.render(shared, mail=draft), draft.token, draft.subject) + "\n"
