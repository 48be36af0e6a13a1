"""Tokens that show whom they were sent to, even when a restore has removed every record of them."""

import hmac
from functools import lru_cache

from ketchup_pbem import tokens

_SIGNATURE = 5  # Characters at the token's end. Without the key they are as hard to guess as the rest.


def mint(key: bytes, address: str) -> str:
    return _signed(key, address, tokens.mint())


def was_sent_to(key: bytes, address: str, token: str) -> bool:
    return hmac.compare_digest(token, _signed(key, address, token))


def _signed(key: bytes, address: str, token: str) -> str:
    stem = token[:-_SIGNATURE]
    signer = _keyed(key).copy()
    signer.update(f"{stem} {address}".encode())
    return stem + tokens.spelled(signer.digest()[:_SIGNATURE])


@lru_cache(maxsize=1)
def _keyed(key: bytes) -> hmac.HMAC:
    return hmac.new(key, digestmod="sha256")  # Setting one up takes several times as long as using it.
