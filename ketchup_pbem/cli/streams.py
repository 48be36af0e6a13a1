"""Standard output and error that work anywhere: in an ASCII locale, and under `pythonw`, which has neither."""

import io
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

_LOG_BYTES = 1_000_000


def print_what_can_be_shown() -> None:
    """Make a character that the terminal lacks print as a question mark."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def log_file(config: Path) -> Path:
    return config.absolute().with_name("ketchup.log")


def replace_missing(config: Path | None) -> None:
    """Send what would have gone to a missing stream to the log beside the config, or else to the user's log folder."""
    if sys.stdout is not None and sys.stderr is not None:
        return
    import platformdirs

    from ketchup_pbem.config import default_path

    spare = platformdirs.user_log_path("ketchup", appauthor=False) / "ketchup.log"
    log = _open_log(log_file(config or default_path())) or _open_log(spare) or io.StringIO()
    sys.stdout, sys.stderr = sys.stdout or log, sys.stderr or log


def _open_log(file: Path) -> TextIO | None:
    with suppress(OSError):
        if file.stat().st_size > _LOG_BYTES:
            file.replace(f"{file}.old")
    try:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        descriptor = os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o600)
    except OSError:
        return None
    return open(descriptor, "a", buffering=1, encoding="utf-8", errors="replace")
