"""Drafts in, finished letters out."""

import logging
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache, partial
from typing import TypeVar

from ketchup_pbem.config.schema import Service
from ketchup_pbem.model.board import Line
from ketchup_pbem.outgoing import assembly, mailto
from ketchup_pbem.outgoing.draft import Draft, Envelope, flattened, shortened
from ketchup_pbem.outgoing.sources import Sources
from ketchup_pbem.outgoing.templating import Templates

MAX_BYTES = 29_000  # With room for the headers that relays add, under 30 kB.
MAX_BYTES_LONG = 95_000  # Gmail clips a mail at 102 kB.
T = TypeVar("T")
log = logging.getLogger(__name__)


class Renderer:
    """Renders and encodes letters, with the host's templates where there are any and they work."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.built_in = Sources(None)
        self.overridden = Sources(service.templates) if service.templates else None
        self._templates = lru_cache(maxsize=12)(partial(Templates, service))

    def letter(self, draft: Draft, envelope: Envelope, now: datetime) -> bytes:
        """The letter's bytes. One that is too long is shortened until it fits."""
        while True:
            raw = self._use(partial(self._write, draft, envelope, now), envelope.language, envelope.zone)
            if len(raw) <= (MAX_BYTES_LONG if draft.may_be_long else MAX_BYTES) or not (shorter := shortened(draft)):
                return raw
            draft = shorter

    def subject(self, name: str, others: list[str], game: int | None, language: str = "en") -> str:
        return self._use(lambda templates: templates.words.subject(name, others, game), language)

    def event(self, line: Line) -> str:
        """An event in English, for the host."""
        return self._use(lambda templates: templates.event(line))

    def page(self, name: str, language: str, zone: str | None = None, **facts: object) -> str:
        """A page of the web table."""
        file = f"web/{name}.html.j2"
        return self._use(lambda templates: templates.environment.get_template(file).render(facts), language, zone)

    def templates(self, sources: Sources, language: str = "en", zone: str | None = None) -> Templates:
        return self._templates(sources, language, zone or self.service.timezone)

    def _write(self, draft: Draft, envelope: Envelope, now: datetime, templates: Templates) -> bytes:
        lead = draft.subject_lead and templates.note(draft.subject_lead)
        subject = f"{lead} | {envelope.subject}" if lead else envelope.subject
        return assembly.assemble(draft.kind, envelope, subject, *render(templates, draft, envelope), self.service, now)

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


def render(templates: Templates, draft: Draft, envelope: Envelope) -> tuple[str, str]:
    """The text part and the HTML part."""
    # Several people may share the mailbox, so each answer says whose it is.
    needs_name = envelope.is_answer and draft.headline.fields.get("name") != draft.name
    frame = {
        "place": templates.words.where(draft.name, envelope.game, draft.move, needs_name),
        "headline": templates.note(draft.headline),
        "footer": templates.words.footer(),
        "mail": {"kind": draft.kind, "name": draft.name, "game": envelope.game, "token": envelope.token},
    }
    text, html = (mailto.fill_in(part, envelope) + "\n" for part in templates.parts(flattened(draft.blocks), frame))
    return text, html
