"""The answer to each request whose link we have signed. Each is one transaction, as a mail's handling is."""

import logging
from collections.abc import Callable, Sequence

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from ketchup_pbem import signing
from ketchup_pbem.config.schema import Web
from ketchup_pbem.model.notes import Note
from ketchup_pbem.signing import Claim
from ketchup_pbem.usecases.core import links, people
from ketchup_pbem.usecases.core.links import Visit
from ketchup_pbem.usecases.office import Office
from ketchup_pbem.usecases.table import drawing, visiting
from ketchup_pbem.web import forms

log = logging.getLogger(__name__)


class Pages:
    def __init__(self, office: Office, web: Web, mail_queued: Callable[[], None]) -> None:
        self._office, self._base, self._mail_queued = office, web.path, mail_queued

    def show(self, claim: Claim, notes: Sequence[Note] = ()) -> Response:
        with self._office.look() as look:
            page = drawing.draw(look, _found(links.follow(look, claim)))
        page.notes += notes
        facts = {"page": page, "board": page.board, "base": self._base}
        return HTMLResponse(self._office.renderer.page("table", page.language, page.zone, **facts))

    def submit(self, claim: Claim, body: bytes) -> Response:
        fields = forms.fields_of(body)
        if fields.get("do") == ["mail link"]:
            return self._mail_link(claim)
        if (form := forms.read(fields)) is None:
            raise HTTPException(400)
        with self._office.work() as work:
            outcome = visiting.submit(work, _found(links.follow(work, claim, lock=True)), form)
        self._mail_queued()
        log.info("web, game %d: %s", claim.game, "refused" if outcome.refusal else "carried out")
        if outcome.refusal:
            return self.show(claim, outcome.refusal)
        secret = signing.sign(self._office.token_key, "table", outcome.link or claim)
        return RedirectResponse(f"{self._base}/table/{secret}", 303)

    def pulses(self, games: list[int]) -> dict[int, str]:
        with self._office.look() as look:
            return drawing.pulses(look, games)

    def health(self) -> Response:
        self.pulses([0])
        return PlainTextResponse("ok")

    def offer_to_stop(self, claim: Claim) -> Response:
        with self._office.look() as look:
            if (player := links.holder(look, claim, lock=False)) is None:
                raise HTTPException(404)
            language, facts = people.language_of(look, player), {"stopped": player.stopped, "base": self._base}
        return HTMLResponse(self._office.renderer.page("stop", language, None, **facts))

    def stop(self, claim: Claim, body: bytes) -> Response:
        if b"One-Click" in body:  # RFC 8058 allows two encodings, and this stands in both.
            with self._office.work() as work:
                visiting.unsubscribe(work, claim)
            self._mail_queued()
        return self.offer_to_stop(claim)

    def trouble(self, status: int) -> Response:
        language = self._office.config.service.language
        return HTMLResponse(self._office.renderer.page("trouble", language, status=status, base=self._base), status)

    def _mail_link(self, claim: Claim) -> Response:
        with self._office.work() as work:
            note = visiting.mail_link(work, _found(links.follow(work, claim, lock=True)))
        self._mail_queued()
        return self.show(claim, [note])


def _found(visit: Visit | None) -> Visit:
    if visit is None:
        raise HTTPException(404)
    return visit
