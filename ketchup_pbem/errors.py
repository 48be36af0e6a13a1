"""Errors, as the host is shown them."""


class HostError(Exception):
    """Something that the host can put right. The message is one line: the cause, then the remedy."""


def trace(error: BaseException) -> list[str]:
    """The whole traceback, a line for each frame, innermost last. It has no message or value, which could be a hand."""
    from traceback import extract_tb

    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    frames = [f"{frame.filename}, line {frame.lineno}, in {frame.name}" for frame in extract_tb(error.__traceback__)]
    return [*(trace(cause) if cause else ()), *frames, f"raised {type(error).__name__}"]
