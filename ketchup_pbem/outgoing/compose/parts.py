"""Runs of blocks that any letter may have."""

from collections.abc import Iterable, Iterator, Sequence

from ketchup_pbem.engine import Cards
from ketchup_pbem.model.notes import Choices, Note, Section
from ketchup_pbem.outgoing.blocks import (
    Block,
    Button,
    Buttons,
    Heading,
    Listing,
    Paragraph,
    Question,
    Rows,
    Table,
    Verbatim,
)
from ketchup_pbem.outgoing.compose.facts import Asking

_RULES, _EXAMPLE = ("turn", "sets", "collecting", "end"), ("turn", "sets", "collecting", "example", "end")


def typed(cards: Cards) -> str:
    return " ".join(map(str, cards))


def question(asking: Asking) -> Question:
    """The button for a yes to a move sends the cards themselves."""
    buttons = Button(typed(asking.cards) or "yes", Note("yes"), look="strong"), Button("no", Note("no"))
    return Question(asking.question, buttons, Note("tap_and_send"), Note("type_yes_or_no"))


def choices(offered: Choices) -> Iterator[Block]:
    if offered:
        yield Buttons(tuple(Button(line, label, Note("as_typed", {"line": line})) for line, label in offered))


def offers(commands: Sequence[str]) -> Buttons:
    return Buttons(
        tuple(Button(each, Note("offer", {"command": each.removesuffix(" …")}), look="chip") for each in commands)
    )


def sections(titled: Iterable[Section]) -> Iterator[Block]:
    for section in titled:
        if section.verdict:
            yield Paragraph(section.verdict, "title")
        if section.curve:
            yield section.curve
        if section.title:
            yield Heading(section.title)
        if section.position:
            yield Rows(section.position)
        yield Listing(tuple((Paragraph(line),) for line in section.lines))
        if section.as_written:
            yield Verbatim(section.as_written)
        if section.rows:
            marked = frozenset(() if section.marked is None else (section.marked,))
            yield Table(
                tuple(map(tuple, section.rows)), tuple(section.head), _numeric(section), marked, section.left_out
            )
        elif section.left_out:
            yield Listing((), section.left_out)
        yield from choices(tuple(section.choices))
        if section.foot:
            yield Paragraph(section.foot, "small")


def _numeric(section: Section) -> frozenset[int]:
    """The columns that hold numbers alone. The first is never one: it names the row."""
    columns = enumerate(zip(*section.rows, strict=True))
    return frozenset(at for at, cells in columns if at and all(isinstance(cell, int | float) for cell in cells))


def rules(in_full: bool) -> Iterator[Block]:
    yield Heading(Note("how_the_game_goes"))
    yield from (Paragraph(Note("rule", {"name": name}), "item") for name in (_EXAMPLE if in_full else _RULES))
    if in_full:
        yield Paragraph(Note("credit"), "small")
