"""How much of the news fits at the top of a mail, where it must leave room for the table."""

from typing import NamedTuple

_ROWS = 6
_LETTERS_A_ROW = 46  # On a phone.

News = tuple[str, bool]  # A line's words, and whether it is a move.


class Brief(NamedTuple):
    top: tuple[News, ...]
    rest: tuple[News, ...]


def split(news: tuple[News, ...], crowded: bool) -> Brief:
    """The latest lines that fit, and the rest, each in order. A long line that is no move makes way for moves.

    On a `crowded` screen, which welcomes the player too, fewer fit.
    """
    rows = _ROWS - 2 if crowded else _ROWS
    heights = [1 + len(words) // _LETTERS_A_ROW for words, _ in news]
    if sum(heights) <= rows:
        return Brief(news, ())
    room, chosen = rows - 1, set()  # One row says that there is more.
    for index in reversed(range(len(news))):
        is_move = news[index][1]
        if heights[index] <= (room if is_move else min(room, 3)):
            room -= heights[index]
            chosen.add(index)
        elif is_move:
            break
    top = tuple(line for index, line in enumerate(news) if index in chosen)
    return Brief(top, tuple(line for index, line in enumerate(news) if index not in chosen))
