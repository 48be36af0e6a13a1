"""Empty files that record a failure which the database could not, since the database may be what failed.

An empty file can be made on a full disk. This module needs only the standard library, for the same reason.
"""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

PUT_OFF = "put-off"  # A message was answered "try again later".


class FailureFiles:
    """Each records a name and a time. It goes into the first of several places that can be written to."""

    def __init__(self, config_file: Path, database: Path | None) -> None:
        digest = hashlib.sha256(os.fsencode(config_file.resolve())).hexdigest()[:16]
        self._stems = [*([str(database)] if database else []), str(config_file)]
        with suppress(OSError):
            self._stems.append(os.path.join(tempfile.gettempdir(), f"ketchup-{digest}"))

    def set(self, name: str, at: float | None = None) -> bool:
        """Make the file, or move it to this timestamp. False if there is no place for it."""
        for file in self._files(name):
            with suppress(OSError):
                file.unlink(missing_ok=True)
                os.close(os.open(file, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))  # Follows no planted link.
                if at is not None:
                    os.utime(file, (at, at))
                return True
        return False

    def get(self, name: str) -> float | None:
        times = []
        for file in self._files(name):
            with suppress(OSError):
                times.append(file.lstat().st_mtime)
        return max(times, default=None)

    def clear(self, name: str) -> None:
        for file in self._files(name):
            with suppress(OSError):
                file.unlink()

    def _files(self, name: str) -> list[Path]:
        return [Path(f"{stem}-{name}") for stem in self._stems]


def for_config_file(path: Path | None) -> FailureFiles:
    """Those of the service that this config describes, even if it cannot be loaded."""
    try:
        from ketchup_pbem import config

        path = path or config.default_path()
        database = config.load(path).database.file
    except Exception:
        database = None
    return FailureFiles((path or Path("config.toml")).absolute(), database)
