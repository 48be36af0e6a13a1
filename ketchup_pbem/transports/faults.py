"""The ways in which a mail server can fail us."""


class Fault(Exception):
    """A server could not be used. With `needs_host` it will not pass by itself."""

    def __init__(self, reason: str, needs_host: bool = False) -> None:
        super().__init__(reason)
        self.needs_host = needs_host
        self.may_be_the_text = False  # What the letter says could be the cause.


class Deferred(Fault):
    """This letter was not taken, though others may be. With `is_personal`, the reason is about its recipient."""

    def __init__(self, reason: str, needs_host: bool = False, is_personal: bool = False) -> None:
        super().__init__(reason, needs_host)
        self.is_personal = is_personal


class Barred(Fault):
    """The account may send nothing for now."""


class Rejected(Fault):
    """There is clear evidence that this address is dead."""


class Unreadable(Fault):
    """The mailbox will not give this one message, though it gives others."""
