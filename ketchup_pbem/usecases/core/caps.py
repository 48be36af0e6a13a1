"""Limits on how much mail anyone can make us send."""

import hashlib
from datetime import timedelta

from sqlmodel import func, select

from ketchup_pbem.store.tables import Player, Tally
from ketchup_pbem.usecases.core.people import at_address
from ketchup_pbem.usecases.core.work import Work

HOUR, DAY = timedelta(hours=1), timedelta(days=1)


def key(what: str, address: str = "") -> str:
    """The name of a cap. `ann+1@x` and `ann+2@x` share one. It is hashed, so a forgotten address leaves no trace."""
    local, _, domain = address.partition("@")
    return hashlib.sha256(f"{what} {local.partition('+')[0]}@{domain}".encode()).hexdigest()[:32]


def used(work: Work, key: str) -> int:
    return work.session.exec(select(func.count()).where(Tally.key == key, Tally.expires_at > work.now)).one()


def spend(work: Work, key: str, window: timedelta, times: int = 1) -> None:
    work.session.add_all(Tally(key=key, expires_at=work.now + window) for _ in range(times))


def allow(work: Work, key: str, limit: int, window: timedelta, times: int = 1) -> bool:
    """Spend so many uses, if they are left."""
    allowed = used(work, key) + times <= limit
    if allowed:
        spend(work, key, window, times)
    return allowed


def answer_again(work: Work, player: Player) -> None:
    """Forget the mails from this mailbox that we did not understand."""
    if player.idle_answers:
        for each in at_address(work, player.address):
            each.idle_answers, each.idle_gists = 0, []
