"""Tokens and links that show whom they were sent to, even when a restore has removed every record of them."""

import hmac
import re
from typing import Literal, NamedTuple

from ketchup_pbem import tokens

_SIGNATURE = 5  # Characters at the token's end. Without the key they are as hard to guess as the rest.

_LINK_SIGNATURE = 26  # 130 bits
_LINK = re.compile(rf"{tokens.LINK_START}(\d{{1,9}})x([\da-f]*)x([\da-f]*)x[a-z2-7]+", re.ASCII)

Purpose = Literal["table", "pulse", "stop"]


class Claim(NamedTuple):
    """What a link says of itself. Each purpose leaves out what it does not need."""

    game: int = 0
    player_key: str = ""
    seat_key: str = ""


def sign(key: bytes, purpose: Purpose, claim: Claim) -> str:
    stem = f"{tokens.LINK_START}{claim.game}x{claim.player_key}x{claim.seat_key}x"
    return stem + tokens.spelled(hmac.digest(key, f"{purpose} {stem}".encode(), "sha256")[:_LINK_SIGNATURE])


def claim_of(key: bytes, purpose: Purpose, secret: str) -> Claim | None:
    """None unless we signed it."""
    found = _LINK.fullmatch(secret)
    claim = Claim(int(found[1]), found[2], found[3]) if found else None
    return claim if claim and hmac.compare_digest(secret, sign(key, purpose, claim)) else None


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
