"""Small facts that outlive a process."""

from datetime import datetime
from typing import Any

from sqlmodel import Session

from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Memo

CLOCKS_RAN = "clocks ran"
SERVE_SEEN = "serve seen"
SERVE_RETURNED = "serve returned"
MAILBOX = "mailbox"
TOKEN_KEY = "token key"
LAST_GAME = "last game"  # The highest number that a game had before a restore


def remember(session: Session, key: str, at: datetime, /, **details: Any) -> None:
    memo = session.get(Memo, key)
    if memo is None:
        lock_people(session)  # Two processes may both be first.
        memo = session.get(Memo, key) or Memo(key=key, at=at)
        session.add(memo)
    memo.at, memo.details = at, details


def recall(session: Session, key: str) -> datetime | None:
    memo = session.get(Memo, key)
    return memo.at if memo else None
