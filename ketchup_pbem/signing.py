"""Tokens and links that show whom they were sent to, even when a restore has removed every record of them."""

import hmac
import re
from typing import Literal, NamedTuple

from ketchup_pbem import tokens

_SIGNATURE = 5  # Characters at the token's end. Without the key they are as hard to guess as the rest.

_LINK_SIGNATURE = 26  # 130 bits
_LINK = re.compile(rf"{tokens.LINK_START}(\d{{1,9}})x([\da-f]*)x([\da-f]*)(?:h(\d{{1,9}}))?x[a-z2-7]+", re.ASCII)

Purpose = Literal["table", "pulse", "stop"]


class Claim(NamedTuple):
    """What a link says of itself. Each purpose leaves out what it does not need."""

    game: int = 0
    player_key: str = ""
    seat_key: str = ""
    hand_changes: int = 0


def sign(key: bytes, purpose: Purpose, claim: Claim) -> str:
    hand = f"h{claim.hand_changes}" if claim.hand_changes else ""
    stem = f"{tokens.LINK_START}{claim.game}x{claim.player_key}x{claim.seat_key}{hand}x"
    return stem + tokens.spelled(hmac.digest(key, f"{purpose} {stem}".encode(), "sha256")[:_LINK_SIGNATURE])


def claim_of(key: bytes, purpose: Purpose, secret: str) -> Claim | None:
    """None unless we signed it. Whatever a mail program has left hanging on its end is passed over."""
    found = _LINK.match(secret)
    if found is None:
        return None
    claim = Claim(int(found[1]), found[2], found[3], int(found[4] or 0))
    return claim if hmac.compare_digest(found[0], sign(key, purpose, claim)) else None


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
