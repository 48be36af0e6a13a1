"""All that we make of one message."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from ketchup_pbem.incoming.message.limits import Limit
from ketchup_pbem.incoming.message.reports import Robot
from ketchup_pbem.model.commands import Command, Play
from ketchup_pbem.model.wishes import Guess


@dataclass(frozen=True)
class Reading:
    sender: str = ""  # The one From address, lower case, its domain in ASCII; empty if there is none or several.
    sender_name: str = ""
    subject: str = ""  # Of our own subject, only "Ketch Up" is left.
    copied: tuple[str, ...] = ()  # The addresses in To and Cc, when there are several. Ours may be among them.
    fails_dmarc: bool = False  # The host's provider says that the sender may be forged.
    date: datetime | None = None  # Aware.
    tokens: tuple[str, ...] = ()  # Most trusted first. A bounce has those of the letter that it returns.
    robot: Robot | None = None
    diagnosis: str = ""  # Why a bounce says that delivery failed.
    status: str = ""  # A bounce's enhanced status code (RFC 3463), such as "5.1.1"; empty if it gives none.
    unsubscribe: bool = False  # The subject is the one that our List-Unsubscribe link asks for.
    over_limit: Limit | None = None
    commands: tuple[Command, ...] = ()  # In the order typed, each once. None from a robot or past a limit.
    first_line: str = ""  # The first line that the sender typed, to quote when it was no command.
    doubt: Command | None = None  # What may have been meant, to ask about. It is not among `commands`.
    guesses: tuple[Guess, ...] = ()  # If there is no command and no doubt
    agrees: bool = False  # It starts with a yes, and goes on in words that we do not know.
    words: str = ""  # The start of what was typed, on one line, without a signature
    rest: str = ""  # The part of those words that is no command, and no opening yes or no
    lines: tuple[str, ...] = ()  # All that was typed, for the host
    gist: str = ""  # A digest of the typed text with its numbers left out. A robot's stays the same.
    why: tuple[str, ...] = ()  # The steps taken, for `explain`. Never a token or a quoted line.
    read_on: Callable[[], "Reading"] | None = field(default=None, compare=False)  # Set if `skim` left some unread.

    def whole(self) -> "Reading":
        """The reading of the whole message. For all but long mail, that is this one."""
        return self.read_on() if self.read_on else self

    @property
    def plays(self) -> list[Play]:
        return [command for command in self.commands if isinstance(command, Play)]

    @property
    def move(self) -> tuple[int, ...] | None:
        """The one move in the message; None if there is none, or one for each of several games."""
        return self.plays[0].cards if len(self.plays) == 1 else None

    @property
    def request(self) -> Guess | None:
        """What the sender is very likely asking for, in words of their own."""
        return next((each for each in self.guesses if each.is_a_request), None)

    @property
    def suggests(self) -> tuple[int, ...] | None:
        """The move that the sender would be asked about."""
        return self.doubt.cards if isinstance(self.doubt, Play) else None
