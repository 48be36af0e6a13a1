"""Which file supplies each template and macro: the host's or the built-in one.

Hosts copy whole files in order to change a line. What they left as an earlier release had it is no override, so
it gives way to today's version, with its translations.
"""

import json
import re
import zlib
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it beside.
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
OURS = "built-in/"  # With this before its name, a template is never the host's.

_MACRO = re.compile(r"{%[-+]?\s*macro\s+(\w+).*?endmacro\s*[-+]?%}", re.DOTALL)
_ASSIGNMENT = re.compile(r"{%[-+]?\s*set\s+(\w+).*?%}", re.DOTALL)


class Sources(FileSystemLoader):
    """Loads templates from the host's folder, if there is one, and from the built-in one."""

    def __init__(self, overrides: Path | None) -> None:
        super().__init__([overrides, BUILT_IN] if overrides else BUILT_IN, encoding="utf-8-sig")
        self._overrides, self._ours = overrides, FileSystemLoader(BUILT_IN)

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        if template in self.theirs and not _is_released(template, fingerprint(self.theirs[template])):
            return super().get_source(environment, template)
        return self._ours.get_source(environment, template.removeprefix(OURS))

    @cached_property
    def theirs(self) -> dict[str, str]:
        """The text of each of the host's templates, by name."""
        return _read(self._overrides) if self._overrides else {}

    def homes(self, file: str) -> dict[str, str]:
        """The template that supplies each macro of `file`, and of the files in the folder of the same name."""
        folder = file.removesuffix(".j2") + "/"
        found = {}
        for name, source in _built_in().items():
            if name == file or name.startswith(folder):
                found.update(dict.fromkeys(_MACRO.findall(source), OURS + name))
        for name, source in self.theirs.items():
            if name == file or name.startswith(folder):
                marks = fingerprints(source).items()
                found.update({macro: name for macro, mark in marks if not _is_released(f"{name} {macro}", mark)})
        return found

    def lacks(self, name: str, text: str) -> bool:
        """Whether the host has a changed template of this name that never mentions `text`."""
        source = self.theirs.get(name)
        return source is not None and text not in source and not _is_released(name, fingerprint(source))


def fingerprint(source: str) -> int:
    return zlib.crc32(" ".join(source.split()).encode())


def fingerprints(source: str) -> dict[str, int]:
    """A number for each macro, which changes with its text and with the file's constants that it names."""
    constants = list(_ASSIGNMENT.finditer(_MACRO.sub("", source)))
    return {
        macro[1]: fingerprint(macro[0] + "".join(each[0] for each in constants if each[1] in macro[0]))
        for macro in _MACRO.finditer(source)
    }


def _read(folder: Path) -> dict[str, str]:
    files = (file for file in sorted(folder.rglob("[!.]*.j2")) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8-sig", "replace") for file in files}


@cache
def _built_in() -> dict[str, str]:
    return _read(BUILT_IN)


@cache
def _released() -> dict[str, int]:
    marks: dict[str, int] = json.loads(Path(__file__).with_name("released.json").read_text())
    return marks


def _is_released(name: str, mark: int) -> bool:
    return _released().get(name) == mark
