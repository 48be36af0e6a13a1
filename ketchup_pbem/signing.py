"""Tokens that show whom they were sent to, even when a restore has removed every record of them."""

import hmac

from ketchup_pbem import tokens

_SIGNATURE = 5  # Characters at the token's end. Without the key they are as hard to guess as the rest.


def mint(key: bytes, address: str) -> str:
    """It ends in a letter, since spam filters mark a free mailbox's Reply-To that ends in a digit."""
    while (token := _signed(key, address, tokens.mint()))[-1].isdigit():
        pass
    return token


def was_sent_to(key: bytes, address: str, token: str) -> bool:
    return hmac.compare_digest(token, _signed(key, address, token))


def _signed(key: bytes, address: str, token: str) -> str:
    stem = token[:-_SIGNATURE]
    return stem + tokens.spelled(hmac.digest(key, f"{stem} {address}".encode(), "sha256")[:_SIGNATURE])
