"""A time for which a player has said that they are away."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Absence:
    since: datetime
    until: datetime
    bot: bool = False  # A bot plays meanwhile. Otherwise the games wait.
