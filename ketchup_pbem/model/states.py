"""The fixed sets of values in the tables. The values are stored, and appear in JSON and headers: never change one."""

from enum import IntEnum, StrEnum


class Status(StrEnum):
    """Of a game. Only `usecases/games/status.py` changes it."""

    INVITING = "inviting"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"
    CANCELLED = "cancelled"


RUNNING = (Status.PLAYING, Status.PAUSED)
CURRENT = (Status.INVITING, *RUNNING)


class Stage(StrEnum):
    """Of a tournament."""

    OPEN = "open"
    PLAYING = "playing"
    FINISHED = "finished"
    CANCELLED = "cancelled"


class By(StrEnum):
    """Who or what chose the cards of a move."""

    PLAYER = "player"
    HOST = "host"
    DEADLINE = "deadline"
    BOT = "bot"
    STAND_IN = "stand_in"  # A bot, for a person who is away or gone
    QUEUE = "queue"
    ROUTINE = "routine"
    TAKE = "take"
    SAFE = "safe"


class Kind(StrEnum):
    """Of a letter. The answer to a request such as `help` has that topic as its kind."""

    TURN = "turn"
    STATUS = "status"
    RESULT = "result"
    REFUSAL = "refusal"
    REMINDER = "reminder"
    INVITATION = "invitation"
    CONFIRMATION = "confirmation"
    NOTICE = "notice"
    RECEIPT = "receipt"
    TOURNAMENT = "tournament"
    STANDINGS = "standings"
    ANNOUNCEMENT = "announcement"
    WATCH = "watch"
    DAILY = "daily"  # Several games at once, for a player who gets one mail a day


class Delivery(StrEnum):
    """How far a letter has come."""

    WAITING = "waiting"
    SENT = "sent"
    REFUSED = "refused"  # By the relay
    BOUNCED = "bounced"  # After the relay took it
    FAILED = "failed"  # We have stopped trying, and the host decides.
    DROPPED = "dropped"


UNSENT = (Delivery.WAITING, Delivery.FAILED)  # Still owed


class Handling(StrEnum):
    """What became of a message that came in."""

    HANDLED = "handled"
    PARKED = "parked"  # It crashed the handler, and is kept to be tried again.


class Outcome(StrEnum):
    """What came of a command, or of a player's whole message."""

    DONE = "done"
    REFUSED = "refused"
    ASKED = "asked"  # We may have understood it, and ask.
    NOT_UNDERSTOOD = "not_understood"
    FOR_THE_HOST = "for_the_host"  # We ask whether to pass its words to the host.
    WANTS_TO_JOIN = "wants_to_join"  # A stranger does, and only the host can let them in.


class Order(StrEnum):
    """A standing order."""

    ROUTINE = "routine"
    TAKE = "take"
    SAFE = "safe"


class Mailing(StrEnum):
    """How much mail a player gets."""

    ALL = "all"
    TURNS = "turns"
    DAILY = "daily"


class Priority(IntEnum):
    """Letters leave in this order."""

    TURN = 0  # A game waits for its reader.
    ANSWER = 1
    NEWS = 2
    ANNOUNCEMENT = 3
