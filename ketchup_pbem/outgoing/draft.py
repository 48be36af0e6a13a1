"""A letter before it is put into words, and how it is cut if it turns out too long."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ketchup_pbem.model.board import Line
from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing.blocks import Block, Listing, News, Paragraph, Table


class Draft(NamedTuple):
    kind: str  # The X-Ketchup-Mail header
    name: str  # The reader's
    headline: Note
    blocks: tuple[Block, ...]
    subject_lead: Note | None = None
    may_be_long: bool = False  # It holds a player's letter, or winds the clock of each game that it lists.
    move: int | None = None  # The number of the move that is awaited, if it shows a running game


class Envelope(NamedTuple):
    """For whom a draft is written, and where it stands among their mail."""

    token: str
    thread: str = ""
    subject: str = ""
    game: int | None = None
    language: str = "en"
    zone: str | None = None  # Such as "Europe/Vienna". None is the service's.
    stop_link: str | None = None
    is_answer: bool = False


def flattened(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks as they are painted, with a word on whatever was left out."""
    for block in blocks:
        if isinstance(block, Listing):
            for run in block.items:
                yield from flattened(run)
        else:
            yield block
        if isinstance(block, News | Table | Listing) and block.left_out:
            code = "earlier_lines" if isinstance(block, News) else "more_rows"
            yield Paragraph(Note(code, {"count": block.left_out}), "small")


def shortened(draft: Draft) -> Draft | None:
    """Without a little of what can be asked for again: the oldest news, or else the end of the longest list."""
    lists = [(at, block) for at, block in enumerate(draft.blocks) if isinstance(block, News | Table | Listing)]
    lists = [(at, block) for at, block in lists if block.items]
    if not lists:
        return None
    at, block = max(lists, key=lambda each: (isinstance(each[1], News), len(each[1].items)))
    count = 1 + len(block.items) // 5
    if isinstance(block, News):
        dullest = sorted(range(len(block.items)), key=lambda number: _is_vital(block, number))[:count]
        kept = tuple(item for number, item in enumerate(block.items) if number not in dullest)
        cut: Block = block._replace(items=kept, left_out=block.left_out + count)
    else:
        cut = block._replace(items=block.items[:-count], left_out=block.left_out + count)  # type: ignore[arg-type]
    return draft._replace(blocks=(*draft.blocks[:at], cut, *draft.blocks[at + 1 :]))


def _is_vital(news: News, number: int) -> bool:
    text = news.items[number].text
    return not isinstance(text, Line) or text.vital
