"""Finding and reading the config file, with the environment laid over it."""

import os
import re
import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ketchup_pbem.config import schema
from ketchup_pbem.config.schema import Config
from ketchup_pbem.errors import HostError
from ketchup_pbem.text import decode_file

SECTIONS: dict[str, type[schema.Section]] = {
    name: getattr(schema, name.capitalize()) for name in Config.model_fields if name != "file"
}


def default_path() -> Path:
    import platformdirs

    return platformdirs.user_config_path("ketchup", appauthor=False) / "config.toml"


def load(path: Path | None = None, environ: Mapping[str, str] = os.environ) -> Config:
    """The config in `path`. Without one, that in the user's config folder, or the defaults if there is none."""
    file = (path or default_path()).absolute()
    settings = _read(file) if path or file.exists() else {}
    for name in settings:
        if name not in SECTIONS:
            raise HostError(f"{file}: {_unknown((name,))}")
    sources = {}
    for variable, value in environ.items():
        section, nested, key = variable.lower().removeprefix("ketchup_").partition("__")
        if variable.startswith("KETCHUP_") and nested and isinstance(settings.setdefault(section, {}), dict):
            settings[section][key] = value
            sources[section, key] = variable
    try:
        return Config.model_validate({**settings, "file": file}, context={"folder": file.parent})
    except ValidationError as invalid:
        error = invalid.errors()[0]
        where = tuple(map(str, error["loc"][:2]))
        # Never the input itself: it may be a password.
        fault = f"{'.'.join(where)}: {error['msg'].removeprefix('Value error, ')}"
        if error["type"] == "extra_forbidden":
            fault = _unknown(where)
        elif error["type"] == "model_type":
            fault = f"{where[0]} should be a section; write [{where[0]}] above its keys"
        raise HostError(f"{sources.get((where[0], where[-1]), file)}: {fault}") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        text = re.sub("\r\n?", "\n", decode_file(file.read_bytes()).text)
        return tomllib.loads(text)
    except FileNotFoundError:
        raise HostError(f"{file} does not exist; check the path, or write it with `ketchup init`") from None
    except OSError as error:
        raise HostError(f"cannot read {file}: {error.strerror}") from None
    except HostError as error:
        raise HostError(f"cannot read {file}: {error}") from None
    except tomllib.TOMLDecodeError as error:
        raise HostError(f"{file} is not valid TOML: {error}; {_remedy(text, str(error))}") from None


def _remedy(text: str, error: str) -> str:
    """Most faults come from pasting, and the parser only says where."""
    number = re.search(r"at line (\d+)", error)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    if "\xa0" in line:
        return "that line has a no-break space, so type it again"
    if "\\" in line:
        return "a value with backslashes goes in 'single quotes'"
    return 'each line is a [section], a # comment, or key = value, with text in straight "quotes"'


def _unknown(where: tuple[str, ...]) -> str:
    name = ".".join(where)
    keys = [f"{section}.{key}" for section, model in SECTIONS.items() for key in model.model_fields]
    near = [key for key in keys if key.endswith(f".{where[-1]}")] or get_close_matches(name, [*SECTIONS, *keys], 1)
    return f"unknown key {name}; " + (f"did you mean {near[0]}?" if near else "see config.example.toml")
