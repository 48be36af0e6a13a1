"""Writing a config file from the commented example, and finding out who else uses its database."""

import json
import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from ketchup_pbem import config
from ketchup_pbem.errors import HostError
from ketchup_pbem.outgoing.sources import BUILT_IN

EXAMPLE = BUILT_IN.parent / "config.example.toml"
Settings = dict[str, dict[str, Any]]
_SECTION_HEADER = re.compile(r"#?\[(\w+)\]")
_UNSET_KEY = re.compile(r"#(\w+) = ")


def write(file: Path, settings: Settings) -> config.Config:
    """Write the example with these keys set. It is checked first, so that a wrong answer leaves nothing behind."""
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
    lines, section = [], ""
    for line in EXAMPLE.read_text(encoding="utf-8").splitlines():
        if header := _SECTION_HEADER.fullmatch(line):
            section = header[1]
            line = f"[{section}]" if section in settings else line
        elif key := _UNSET_KEY.match(line):
            value = settings.get(section, {}).get(key[1])
            if value not in (None, ""):
                line = f"{key[1]} = {json.dumps(value, ensure_ascii=False)}"  # A JSON value is a TOML value too.
        lines.append(line)
    return "\n".join(lines) + "\n"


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
