"""The routes, and what every request must pass."""

import logging
from collections.abc import Awaitable, Callable
from functools import cache, partial

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ketchup_pbem import signing
from ketchup_pbem.config.schema import Web
from ketchup_pbem.errors import trace
from ketchup_pbem.outgoing.sources import BUILT_IN
from ketchup_pbem.signing import Claim, Purpose
from ketchup_pbem.store.database import PASSING_FAULTS, describe
from ketchup_pbem.usecases.table.seating import Caller
from ketchup_pbem.web import cookies, forms
from ketchup_pbem.web.pages import Pages
from ketchup_pbem.web.pulses import Pulses
from ketchup_pbem.web.throttle import Limits, body_of

Endpoint = Callable[[Request], Awaitable[Response]]
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "strict-origin",  # With "no-referrer", Chromium would post "Origin: null".
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}
_FILES = {"table.css": "text/css", "table.js": "text/javascript", "icon.svg": "image/svg+xml"}
log = logging.getLogger(__name__)


def create(web: Web, key: bytes, pages: Pages, limits: Limits, turned_away: Callable[[], None]) -> Starlette:
    pulses = Pulses(lambda games: limits.run(partial(pages.pulses, games)))

    def claim_of(request: Request, purpose: Purpose) -> Claim:
        claim = signing.claim_of(key, purpose, request.path_params["secret"])
        limits.count(request, claim, is_poll=purpose == "pulse" and claim is not None)
        if claim is None:
            raise HTTPException(404)
        return claim

    async def carry_out(job: Callable[[], Response]) -> Response:
        """It may be a move, so if we fail it through our own fault, the deadlines wait."""
        try:
            return await limits.run(job)
        except Exception as error:
            if not isinstance(error, HTTPException) or error.status_code >= 500:
                turned_away()
            raise

    async def table(request: Request) -> Response:
        query = forms.fields_of(request.scope["query_string"])
        wanted = (forms.number_in(query, name) for name in ("as", "version"))
        caller = Caller(claim_of(request, "table"), cookies.digest_in(request), *wanted)
        if request.method == "POST":
            if not _is_from_our_page(request, web):
                raise HTTPException(403)
            return await carry_out(partial(pages.submit, caller, await body_of(request)))
        if "review" in request.query_params:
            return await limits.run(partial(pages.review, caller), is_slow=True)
        response = await limits.run(partial(pages.show, caller, is_still="still" in request.query_params))
        cookies.renew(request, response, web)
        return response

    async def pulse(request: Request) -> Response:
        return PlainTextResponse(await pulses.of(claim_of(request, "pulse").game))

    async def stop(request: Request) -> Response:
        claim = claim_of(request, "stop")
        if request.method != "POST":
            return await limits.run(partial(pages.offer_to_stop, claim))
        return await carry_out(partial(pages.stop, claim, await body_of(request)))

    async def health(request: Request) -> Response:
        limits.count(request, "health")
        return await limits.run(pages.health)

    async def file(request: Request) -> Response:
        name = request.url.path.rpartition("/")[2]
        return Response(_content(name), media_type=_FILES[name])

    async def refuse(request: Request, error: Exception) -> Response:
        response = pages.trouble(error.status_code if isinstance(error, HTTPException) else 500)
        response.headers.update(_HEADERS)
        return response

    endpoints: list[tuple[str, Endpoint, list[str]]] = [
        ("pulse/{secret}", pulse, ["GET"]),
        ("table/{secret:path}", table, ["GET", "POST"]),
        ("stop/{secret:path}", stop, ["GET", "POST"]),
        ("health", health, ["GET"]),
        *((name, file, ["GET"]) for name in _FILES),
    ]
    # Some proxies pass the path of `web.url` on, and some take it off.
    routes = [
        Route(f"{base}/{path}", _guarded(endpoint), methods=methods)
        for base in {web.path, ""}
        for path, endpoint, methods in endpoints
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: refuse})


def _is_from_our_page(request: Request, web: Web) -> bool:
    """Behind a proxy that sets `no-referrer`, a browser withholds the origin but still says that it is the same."""
    origin, site = request.headers.get("origin", "null"), request.headers.get("sec-fetch-site")
    return origin == web.origin or (origin, site) == ("null", "same-origin")


def _guarded(endpoint: Endpoint) -> Endpoint:
    """An error's own words could hold a link or a hand, so they reach neither the log nor the visitor."""

    async def answer(request: Request) -> Response:
        try:
            response = await endpoint(request)
        except HTTPException:
            raise
        except PASSING_FAULTS as fault:
            log.warning("the web table cannot answer: %s", describe(fault))
            raise HTTPException(503) from None
        except Exception as error:
            for line in trace(error):
                log.error("the web table failed: %s", line)
            raise HTTPException(500) from None
        response.headers.update(_HEADERS)
        return response

    return answer


@cache
def _content(name: str) -> bytes:
    return (BUILT_IN / "web" / name).read_bytes()
