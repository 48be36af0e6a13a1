"""Telling what was typed from what was quoted, by shape and by our own marks, not by language."""

from collections.abc import Iterator
from functools import cached_property

from ketchup_pbem import tokens
from ketchup_pbem.incoming.message.attributions import Header, header_at
from ketchup_pbem.incoming.message.limits import OverLimit
from ketchup_pbem.incoming.message.lines import CLOSING_MARK, LONE_CARD, Clues, Line, is_marked, runs_on, unmarked

_HEADER_LINES = 20  # The most that a quote's header and a banner put above our opening line.
_MOST_HEADERS = 100


class Reply:
    """The lines of one text. `wrapped` says that a client may have broken long ones."""

    def __init__(self, lines: list[str], wrapped: bool, clues: Clues) -> None:
        self.lines, self.wrapped, self.clues = lines, wrapped, clues
        self.ends_in_quote = False  # Known once `typed` is exhausted.

    def typed(self) -> Iterator[Line]:
        """The lines outside every quote."""
        lines = self.lines
        at, after_quote, headers = 0, False, 0
        while at < len(lines):
            line = lines[at]
            if not line:
                at += 1
            elif line[0:2] == "> " or is_marked(line):
                if tokens.CLOSING in line and self.clues.is_command(glued := _around_closing(line)[1]):
                    yield Line(glued, after_quote=True, after_gap=True)
                at, after_quote = at + 1, True
            elif (header := self._header(at)) or self._opens(line):
                if (headers := headers + 1) > _MOST_HEADERS:
                    raise OverLimit("text")
                yield from self._glued(at, header, after_quote)
                after_quote = True
                if header and tokens.OPENING not in line and self._marks_follow(header.end):
                    at = header.end
                elif self._last_closing >= at:
                    at = self._last_closing + 1
                    if self.clues.is_command(glued := _around_closing(lines[at - 1])[1]):
                        yield Line(glued, after_quote=True, after_gap=True)
                else:
                    break
            else:
                for own in self._own(at, after_quote):
                    yield own
                    after_quote = False
                at += 1
        self.ends_in_quote = after_quote

    def strays(self) -> list[Line]:
        """Cards under a mark, such as "> 3 5", above the header of the real quote. Someone typed that mark."""
        above = self.lines[: min(self._quote_start, _HEADER_LINES)]
        marked = [unmarked(line) for line in above if is_marked(line)]
        alone = len(marked) == 1 and LONE_CARD.search(marked[0]) and self.clues.is_command(marked[0])
        return [Line(marked[0])] if alone else []

    def has_header(self) -> bool:
        """Whether a client has certainly written a quote's header near the top."""
        return any(self._is_certain_header(at) for at in range(min(len(self.lines), 5 * _HEADER_LINES)))

    def _own(self, at: int, after_quote: bool) -> Iterator[Line]:
        line, before = self.lines[at], self.lines[at - 1] if at else ""
        rest = self.wrapped and runs_on(before, line) and not is_marked(before)
        text, glued = _around_closing(line)
        if text:
            yield Line(text, after_quote, rest, after_gap=after_quote or (at > 0 and not before))
        if glued:
            yield Line(glued, after_gap=True)

    def _glued(self, at: int, header: Header | None, after_quote: bool) -> Iterator[Line]:
        line, before = self.lines[at], self.lines[at - 1] if at else ""
        if header and (text := header.before.text):
            rest = self.wrapped and runs_on(before, text) and not is_marked(before)
            yield Line(text, after_quote, header.before.unsure or rest, after_gap=at > 0 and not before)
        elif not header and self.clues.is_command(text := line.partition(tokens.OPENING)[0].strip("> ")):
            yield Line(text, after_quote)
        if header and header.after:
            yield Line(header.after, after_quote=True, after_gap=True)

    def _header(self, at: int) -> Header | None:
        """The header that starts here, unless it only looks like one and the real quote starts further down."""
        header = header_at(self.lines, at, self.clues)
        if header is None or header.certain:
            return header
        if any(line.strip("_") for line in self.lines[header.end : self._quote_start]):
            return None
        below = self.lines[at : at + _HEADER_LINES]
        quotes_nothing = self._opening < 0 and self._last_closing < 0 and not any(map(is_marked, below))
        return None if quotes_nothing and not any(self.lines[:at]) and not header.before.text else header

    def _is_certain_header(self, at: int) -> bool:
        header = None if is_marked(self.lines[at]) else header_at(self.lines, at, self.clues)
        return header is not None and header.certain

    def _opens(self, line: str) -> bool:
        """Whether our own mail starts on this line, which is not so when table talk merely names it."""
        _, opening, rest = line.partition(tokens.OPENING)
        return bool(opening) and (len(rest) > 15 or not self.clues.is_command(line))

    @cached_property
    def _opening(self) -> int:
        return next((at for at, line in enumerate(self.lines) if tokens.OPENING in line), -1)

    @cached_property
    def _last_closing(self) -> int:
        closings = (at for at, line in enumerate(self.lines) if CLOSING_MARK.search(line) and not is_marked(line))
        return max(closings, default=-1)

    @cached_property
    def _quote_start(self) -> int:
        """Where the quote of our mail starts, with its header; 0 if that is not plain to see."""
        if self._opening < 0:
            return 0
        top = self._opening
        while top and is_marked(self.lines[self._opening]) and is_marked(self.lines[top - 1]):
            top -= 1
        nearby = reversed(range(max(top - _HEADER_LINES, 0), top + 1))
        return next(filter(self._is_certain_header, nearby), top if is_marked(self.lines[top]) else 0)

    def _marks_follow(self, at: int) -> bool:
        """Whether the quote under a header is a marked one, so that unmarked lines are still the sender's."""
        between = 0
        for number, line in enumerate(self.lines[at : at + _HEADER_LINES], at):
            if is_marked(line):
                near = self.lines[number : number + _HEADER_LINES]
                return (not between and line[0] == ">") or any(tokens.OPENING in it and is_marked(it) for it in near)
            if line and header_at(self.lines, number, self.clues):
                if between:
                    return False
            elif line.strip("_"):
                between += 1
        return False


def _around_closing(line: str) -> tuple[str, str]:
    """What is before and after our closing mark. A cursor at the very end of a mail is on that line."""
    before, *after = CLOSING_MARK.split(line, maxsplit=1)
    return before.strip(), after[0].strip() if after else ""
