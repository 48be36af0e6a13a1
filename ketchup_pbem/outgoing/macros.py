"""Macros as plain functions, found by name and remembered."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from jinja2 import Environment
from markupsafe import Markup, escape

from ketchup_pbem.outgoing.draft import Standing
from ketchup_pbem.outgoing.outlook import Choice
from ketchup_pbem.outgoing.sources import OURS, Sources

_SIMPLE = {str, Markup, int, bool, tuple, type(None), Standing, Choice}
_ANY_LINK = "mailto:\0"


class Link(str):
    """A button's target. It is new in every mail, so a button is remembered without it."""


class Macros:
    """The macros of one file and its folder, as functions that remember their results for plain arguments.

    With `plain`, each gives one line of text. Called straight from an HTML template, its result would count as
    markup, and a player's text with it.
    """

    def __init__(self, environment: Environment, sources: Sources, file: str, plain: bool = True) -> None:
        self._environment, self._sources, self._file, self._plain = environment, sources, file, plain

    @cached_property
    def _homes(self) -> dict[str, str]:
        return self._sources.homes(self._file)

    def __getattr__(self, name: str) -> Callable[..., str]:
        if name not in self._homes:
            raise AttributeError(f"{self._file} has no macro {name}")
        home = self._homes[name]
        macro = getattr(self._environment.get_template(home).module, name)
        # A host's macro may be older than some of the fields that it is given.
        known = None if home.startswith(OURS) or macro.catch_kwargs else macro.arguments

        def render(*args: Any, **fields: Any) -> str:
            if known is not None:
                fields = {key: value for key, value in fields.items() if key in known}
            result: str = macro(*args, **fields)
            return _squeezed(result) if self._plain else result

        remembered = lru_cache(maxsize=400, typed=True)(render)

        def call(*args: Any, **fields: Any) -> str:
            if args and type(args[0]) is Link and self._file.endswith(".html.j2"):
                return Markup(str.replace(call(_ANY_LINK, *args[1:], **fields), _ANY_LINK, escape(args[0])))
            simple = _SIMPLE.issuperset(map(type, (*args, *fields.values())))
            return (remembered if simple else render)(*args, **fields)

        setattr(self, name, call)
        return call


def _squeezed(text: str) -> str:
    """On one line, with single spaces. No-break spaces stay, for French punctuation."""
    return " ".join(filter(None, text.replace("\n", " ").replace("\t", " ").replace("\r", " ").split(" ")))
