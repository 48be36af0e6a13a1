"""The answer to each request whose link we have signed. Each is one transaction, as a mail's handling is."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from ketchup_pbem import signing
from ketchup_pbem.config.schema import Web
from ketchup_pbem.model.notes import Note
from ketchup_pbem.signing import Claim
from ketchup_pbem.usecases.core import links, people
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.office import Office
from ketchup_pbem.usecases.table import changes, drawing, seating, unsubscribing, visiting
from ketchup_pbem.usecases.table.seating import Caller, Visit
from ketchup_pbem.web import forms

T = TypeVar("T")
log = logging.getLogger(__name__)


class Pages:
    def __init__(self, office: Office, web: Web, mail_queued: Callable[[], None]) -> None:
        self._office, self._base, self._mail_queued = office, web.path, mail_queued

    def show(self, caller: Caller, notes: Sequence[Note] = (), typed: str = "", is_still: bool = False) -> Response:
        """Without the script, a page that waits refreshes itself, unless it is to keep still for typing."""
        with self._office.look() as look:
            page = drawing.draw(look, _found(seating.follow(look, caller)))
        page.notes[:0] = notes
        refreshes = page.waits and not (is_still or typed)
        facts = {"page": page, "board": page.board, "base": self._base, "typed": typed, "refreshes": refreshes}
        return HTMLResponse(self._office.renderer.page("table", page.language, page.zone, **facts))

    def review(self, caller: Caller) -> Response:
        """Whoever may not see it gets the table."""
        with self._office.look() as look:
            visit = _found(seating.follow(look, caller))
            sections, language = drawing.review(look, visit), people.language_of(look, visit.player)
        if sections is None:
            return self.show(caller)
        return HTMLResponse(self._office.renderer.page("review", language, sections=sections, base=self._base))

    def submit(self, caller: Caller, body: bytes) -> Response:
        fields = forms.fields_of(body)
        sender = replace(caller, wanted=forms.number_in(fields, "as"), wanted_at=None)
        try:
            with self._office.work() as work:
                note = _carry_out(work, _found(seating.follow(work, sender, lock=True)), fields)
        except visiting.TurnedDown as refusal:
            log.info("web, game %d: refused", caller.claim.game)
            return self.show(sender, refusal.notes, typed=" ".join(fields.get("text", ())))
        self._mail_queued()
        log.info("web, game %d: carried out", caller.claim.game)
        if note:
            return self.show(caller, [note])
        secret = signing.sign(self._office.token_key, "table", caller.claim)
        query = f"?as={caller.wanted}&version={caller.wanted_at}" if caller.wanted else ""
        return RedirectResponse(f"{self._base}/table/{secret}{query}", 303)

    def pulses(self, games: list[int]) -> dict[int, str]:
        with self._office.look() as look:
            return changes.pulses(look, games)

    def health(self) -> Response:
        self.pulses([0])
        return PlainTextResponse("ok")

    def offer_to_stop(self, claim: Claim, notes: Sequence[Note] = ()) -> Response:
        with self._office.look() as look:
            player = _found(links.holder(look, claim, lock=False))
            language, offer = people.language_of(look, player), unsubscribing.offer(look, player)
        return HTMLResponse(self._office.renderer.page("stop", language, offer=offer, notes=notes, base=self._base))

    def stop(self, claim: Claim, body: bytes) -> Response:
        notes: Sequence[Note] = ()
        with self._office.work() as work:
            player = _found(links.holder(work, claim, lock=True))
            if b"One-Click" in body:  # RFC 8058 allows two encodings, and this stands in both.
                unsubscribing.stop(work, player)
            else:
                notes = unsubscribing.ask_for_less(work, player, forms.fields_of(body).get("List-Unsubscribe", []))
        self._mail_queued()
        return self.offer_to_stop(claim, notes)

    def trouble(self, status: int) -> Response:
        language = self._office.config.service.language
        return HTMLResponse(self._office.renderer.page("trouble", language, status=status, base=self._base), status)


def _carry_out(work: Work, visit: Visit, fields: forms.Fields) -> Note | None:
    """Returns what to say, if the page itself would not show that it worked."""
    if fields.get("do") == ["mail link"]:
        return visiting.mail_link(work, visit, forms.number_in(fields, "links") or 0)
    if fields.get("do") == ["sign out"]:
        seating.forget(work, visit.caller.browser or "")
    elif form := forms.read(fields):
        visiting.submit(work, visit, form)
    else:
        raise HTTPException(400)
    return None


def _found(value: T | None) -> T:
    if value is None:
        raise HTTPException(404)
    return value
