"""Macros as plain functions, found by name and remembered."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from jinja2 import Environment

from ketchup_pbem.outgoing.sources import Sources

# A macro that takes one of these is never remembered: they are new in each letter, and slow to compare.
_ONE_LETTERS_OWN = {"mail", "board", "view", "section", "summary"}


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
        macro = getattr(self._environment.get_template(self._homes[name]).module, name)

        def render(*args: Any, **fields: Any) -> str:
            result: str = macro(*args, **fields)
            return _squeezed(result) if self._plain else result

        call = _remembering(render) if _ONE_LETTERS_OWN.isdisjoint(macro.arguments) else render
        setattr(self, name, call)
        return call


@lru_cache(maxsize=1000, typed=True)  # One bound for all macros, languages and zones, so that `serve` stays small.
def _remembered(render: Callable[..., str], /, *args: Any, **fields: Any) -> str:
    return render(*args, **fields)


def _remembering(render: Callable[..., str]) -> Callable[..., str]:
    def call(*args: Any, **fields: Any) -> str:
        try:
            return _remembered(render, *args, **fields)
        except TypeError:  # A list or a dict is no key. Any other TypeError comes again.
            return render(*args, **fields)

    return call


def _squeezed(text: str) -> str:
    """On one line, with single spaces. No-break spaces stay, for French punctuation."""
    if "\xa0" not in text:
        return " ".join(text.split())
    return "\xa0".join(map(_squeezed, text.split("\xa0")))
