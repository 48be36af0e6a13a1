"""Jinja, with the options that our templates need."""

from contextlib import suppress
from functools import cache
from gettext import NullTranslations

from jinja2 import BaseLoader, Environment, FileSystemBytecodeCache, StrictUndefined
from jinja2.bccache import Bucket
from jinja2.ext import Extension


def mail_environment(loader: BaseLoader, messages: NullTranslations) -> Environment:
    environment = Environment(
        loader=loader,
        autoescape=lambda name: ".html" in (name or ""),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        extensions=[_LineEndsAreSpaces, "jinja2.ext.i18n"],
        auto_reload=False,
        bytecode_cache=_bytecode_cache(),
    )
    environment.policies["ext.i18n.trimmed"] = True
    environment.install_gettext_translations(messages)  # type: ignore[attr-defined]
    environment.globals["_"] = messages.gettext  # Jinja's own goes by way of the context, at twice the cost.
    return environment


class _LineEndsAreSpaces(Extension):
    """In `words/`, a line that ends in a tag must not run into the next, as `trim_blocks` would have it."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return source.replace("\n", " \n") if "words/" in (name or "") else source


class _Cache(FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # A full disk must not stop a letter.
            super().dump_bytecode(bucket)


@cache
def _bytecode_cache() -> _Cache | None:
    """Compiling the templates would otherwise take a fifth of each short-lived process."""
    try:
        return _Cache(pattern="ketchup-7-%s.cache")  # A change to the Environment's options needs a new number.
    except (OSError, RuntimeError):
        return None
