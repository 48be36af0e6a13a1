"""Which file supplies each template and macro: the host's or the built-in one."""

import re
from functools import cached_property
from pathlib import Path

from jinja2 import ChoiceLoader, FileSystemLoader, PrefixLoader

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the folder inside the package; a checkout has it beside.
BUILT_IN = _PACKAGE / "templates" if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent / "templates"
_OURS = "built-in"  # With this before its name, a template is never the host's.
_MACRO = re.compile(r"{%[-+]?\s*macro\s+(\w+)")


class Sources:
    """The host's folder of templates, if there is one, laid over the built-in one."""

    def __init__(self, overrides: Path | None = None) -> None:
        self._overrides = overrides
        either = FileSystemLoader([overrides, BUILT_IN] if overrides else BUILT_IN, encoding="utf-8-sig")
        self.loader = ChoiceLoader([PrefixLoader({_OURS: FileSystemLoader(BUILT_IN)}), either])

    @cached_property
    def ours(self) -> dict[str, str]:
        """The text of each built-in template, by name."""
        return _read(BUILT_IN)

    @cached_property
    def theirs(self) -> dict[str, str]:
        return _read(self._overrides) if self._overrides else {}

    def homes(self, *files: str) -> dict[str, str]:
        """The template that supplies each macro of these files, and of those in the folders of the same names."""
        return {
            macro: prefix + name
            for prefix, templates in ((f"{_OURS}/", self.ours), ("", self.theirs))
            for name, source in templates.items()
            if name in files or name.startswith(tuple(file.removesuffix(".j2") + "/" for file in files))
            for macro in _MACRO.findall(source)
        }


def _read(folder: Path) -> dict[str, str]:
    files = (file for file in sorted(folder.rglob("[!.]*.j2")) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text("utf-8-sig", "replace") for file in files}
