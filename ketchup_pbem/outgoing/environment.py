"""Jinja, with the options that our templates need and less work for each call and each letter."""

from collections.abc import MutableMapping
from contextlib import suppress
from functools import cache
from gettext import NullTranslations
from typing import Any

from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.compiler import CodeGenerator, Frame
from jinja2.ext import Extension
from jinja2.nodes import Call, Getattr, Name, Node, Template
from markupsafe import Markup, escape

from ketchup_pbem.outgoing.sources import BUILT_IN

_MACRO_FILES = ("words", "html", "text")
_OBJECTS = (*_MACRO_FILES, "mail", "board", "view", "brief", "seat", "choice")


def escape_text(value: object) -> Markup:
    """As `escape`, which would copy each piece of markup that a macro returns."""
    return value if type(value) is Markup else escape(value)


class _Direct(CodeGenerator):
    """Compiles `board.view` and `words.x()` in the built-in templates to plain Python.

    Jinja's own code also allows for dicts, missing fields and functions that want a context, at several times the cost.
    """

    def _is_field_of(self, node: Node, names: tuple[str, ...]) -> bool:
        owner = node.node if isinstance(node, Getattr) else None
        return isinstance(owner, Name) and owner.name in names and (self.filename or "").startswith(str(BUILT_IN))

    def visit_Template(self, node: Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape_text as escape")

    def visit_Getattr(self, node: Getattr, frame: Frame) -> None:
        if not self._is_field_of(node, _OBJECTS):
            return super().visit_Getattr(node, frame)
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: Call, frame: Frame, forward_caller: bool = False) -> None:
        if not self._is_field_of(node.node, _MACRO_FILES) or forward_caller or node.dyn_args or node.dyn_kwargs:
            return super().visit_Call(node, frame, forward_caller=forward_caller)
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")


class _LineEndsAreSpaces(Extension):
    """In `words/`, a line that ends in a tag must not run into the next, as `trim_blocks` would have it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return source.replace("\n", " \n") if "words/" in (name or "") else source


class MailEnvironment(Environment):
    """Set all globals before the first template is loaded."""

    code_generator_class = _Direct

    def __init__(self, loader: BaseLoader, messages: NullTranslations) -> None:
        super().__init__(
            loader=loader,
            autoescape=lambda name: ".html" in (name or ""),
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            extensions=[_LineEndsAreSpaces, "jinja2.ext.i18n"],
            auto_reload=False,
            bytecode_cache=_bytecode_cache(),
        )
        self.policies["ext.i18n.trimmed"] = True
        self.install_gettext_translations(messages, newstyle=True)  # type: ignore[attr-defined]

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain dict, since each rendering copies it, and Jinja's ChainMap is slow to copy."""
        return {**self.globals, **(d or {})}


class _Cache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # A full disk must not stop a letter.
            super().dump_bytecode(bucket)


@cache
def _bytecode_cache() -> _Cache | None:
    """Compiling the templates would otherwise take a fifth of each short-lived process."""
    try:
        return _Cache(pattern="ketchup-5-%s.cache")  # A change to the Environment's options needs a new number.
    except (OSError, RuntimeError):
        return None
