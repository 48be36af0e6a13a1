"""The cookie by which the table knows a browser again. It is random, and we store only its digest."""

import hashlib
import re
import secrets

from starlette.requests import Request
from starlette.responses import Response

from ketchup_pbem.config.schema import Web
from ketchup_pbem.usecases.table.seating import KNOWN_FOR

_NAME = "ketchup"


def digest_in(request: Request) -> str | None:
    return hashlib.sha256(value.encode()).hexdigest() if (value := _value_in(request)) else None


def renew(request: Request, response: Response, web: Web) -> None:
    response.set_cookie(
        _NAME,
        _value_in(request) or secrets.token_hex(16),
        max_age=int(KNOWN_FOR.total_seconds()),
        path=web.path or "/",
        secure=web.url.startswith("https:"),
        httponly=True,
        samesite="lax",  # With "strict", a tap in webmail would come without it.
    )


def _value_in(request: Request) -> str | None:
    value = request.cookies.get(_NAME, "")
    return value if re.fullmatch("[0-9a-f]{32}", value) else None
