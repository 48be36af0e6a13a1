"""Writing a config file, and finding out who else uses its database."""

import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ketchup_pbem import config
from ketchup_pbem.errors import HostError

Settings = dict[str, dict[str, Any]]
_HEADING = "# The settings of Ketch Up by email. The project's config.example.toml shows all that you can add.\n"


def write(file: Path, settings: Settings) -> config.Config:
    """Write these keys. They are checked first, so that a wrong answer leaves nothing behind."""
    file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    descriptor, name = tempfile.mkstemp(dir=file.parent)  # Readable by its owner only.
    try:
        with open(descriptor, "w", encoding="utf-8") as draft:
            draft.write(_fill(settings))
        written = config.load(Path(name), environ={})
        os.replace(name, file)
    except HostError as error:
        raise HostError(f"{str(error).removeprefix(name + ': ')}; nothing was written") from None
    finally:
        Path(name).unlink(missing_ok=True)
    if database := written.database.file:
        with suppress(OSError):  # The list only serves a warning.
            database.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            _list_of_configs(database).write_text(json.dumps(sorted({*_configs(database), str(file)})))
    return written


def other_user(database: Path, file: Path) -> str | None:
    """Words for whatever uses `database` besides the config in `file`; None if nothing does."""
    usual = config.default_path().absolute()
    for other in (usual, *map(Path, _configs(database))):
        if other != file and _database_of(other) == database:
            return str(other)
    # With no config at all, the games are those of the usual one.
    if database.exists() and file != usual and _database_of(file) != database:
        return "an earlier set-up"
    return None


def _fill(settings: Settings) -> str:
    lines = [_HEADING]
    for section, keys in settings.items():
        # A JSON value is a TOML value too.
        given = [
            f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in keys.items() if value not in (None, "")
        ]
        lines += [f"[{section}]", *given, ""]
    return "\n".join(lines)


def _list_of_configs(database: Path) -> Path:
    return Path(f"{database}-configs")


def _configs(database: Path) -> list[str]:
    """The configs that `init` has written for this database."""
    try:
        return list(map(str, json.loads(_list_of_configs(database).read_bytes())))
    except (OSError, ValueError, TypeError):
        return []


def _database_of(file: Path) -> Path | None:
    try:
        return config.load(file, environ={}).database.file
    except HostError:
        return None
