"""HTML as the plain text that its sender saw, with quotes marked by ">".

Tags are found with one pattern that never backs up: `html.parser` is quadratic on unclosed tags before
Python 3.13.4, and raises on some of Word's declarations.
"""

import re
from html import unescape
from typing import NamedTuple

_TAG = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(style|script|title|xml)\b(?!\s?/>).*?(?:</\1\s*+>|\Z)
      | <[!?][^<>]*+>?
      | <(/?)([a-z][a-z0-9:-]*+)(?![@.+_])  # Some clients leave <ann@x> unescaped.
        ((?>[^<>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+)>?""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_BLOCK = re.compile(r"p|div|li|[uod]l|d[dt]|h[1-6r]|tr|table|pre|blockquote|center|section|article|header|footer|body")
_VOID = ("br", "hr", "img", "meta", "link", "input", "base", "col", "wbr")
_HIDDEN = re.compile(r"display: ?none")
_STRIKING_TAGS = ("s", "del", "strike")
_TELLING_TAGS = ("blockquote", "includetail", "pre", *_STRIKING_TAGS)  # Others matter only by their attributes.
_STRIKING_TAG = re.compile(r"<(?:s|del|strike)[\s>]")
_CLASS_NAME = re.compile(r"\.([\w-]+)")
_CLASSES = re.compile(r"""class=(?:"([^"]*)|'([^']*)|(\S*))""")
_LONGEST_ATTRIBUTES = 2000
# Where clients start a quote that is no blockquote. The last is the rule that Word draws over one.
_QUOTE_START = re.compile(
    r"divrplyfwdmsg|olk_src_body|stopspelling|yahoo_quoted|name=.?quote\b|zwchr|moz-forward-container"
    r"|messagereplysection|reference-message|(?:protonmail|mailmaster)[_-]quote|zmail_extra(?!_)|original-?content"
    r"|origbody|border-top: ?solid #(?:e1e1e1|b5c4df) 1"
)
# A bar down the left is how a quote looks. A button's label is never typed.
_QUOTE = re.compile(r"type=.?cite|class=.?quote\b|border-left:[^;]{0,30}solid|href=.?mailto:[^>]{0,300}body=")
_SIGNATURE = re.compile(r"gmail_signature|moz-signature|id=.?signature")
_INDENT = re.compile(
    r"margin: ?0(?:px)? 0(?:px)? 0(?:px)? 40px; ?border: ?none"
)  # Gmail's indent button makes a blockquote.


class Rendered(NamedTuple):
    text: str
    struck: bool  # Words outside the quotes were struck out. They are not in `text`.


def may_strike(html: str) -> bool:
    """A quick test for `Rendered.struck`, which errs towards yes."""
    html = html.lower()
    return "line-through" in html or _STRIKING_TAG.search(html) is not None


def render(html: str) -> Rendered:
    page = _Page()
    at = 0
    for tag in _TAG.finditer(html):
        page.write(html[at : tag.start()])
        at = tag.end()
        if tag[1]:
            page.learn_styles(tag[0].lower())
        elif tag[2]:
            page.close(tag[3].lower())
        elif tag[3]:
            page.open(tag[3].lower(), tag[4][:_LONGEST_ATTRIBUTES].lower())
    page.write(html[at:])
    page.end_line()
    return Rendered("\n".join(page.lines), page.has_struck)


class _Span:
    """An element that we are inside, followed to its own end tag."""

    def __init__(self) -> None:
        self.name, self.depth = "", 0

    def open(self, name: str, starts: bool) -> None:
        if self.depth:
            self.depth += name == self.name
        elif starts and name not in _VOID:
            self.name, self.depth = name, 1

    def close(self, name: str) -> None:
        if self.depth and name == self.name:
            self.depth -= 1


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.marked = False
        self.quote, self.hidden, self.struck, self.preformatted = _Span(), _Span(), _Span(), _Span()
        self.spans = (self.quote, self.hidden, self.struck, self.preformatted)
        self.striking_classes: set[str] = set()
        self.has_struck = False

    def learn_styles(self, sheet: str) -> None:
        for rule in sheet.split("}") if "line-through" in sheet else ():
            selectors, _, declarations = rule.rpartition("{")
            if "line-through" in declarations:
                self.striking_classes.update(_CLASS_NAME.findall(selectors))

    def strikes(self, name: str, attributes: str) -> bool:
        if name in _STRIKING_TAGS or "line-through" in attributes:
            return True
        classes = _CLASSES.search(attributes) if self.striking_classes else None
        return classes is not None and not self.striking_classes.isdisjoint("".join(classes.groups("")).split())

    def open(self, name: str, attributes: str) -> None:
        self.separate(name)
        if name == "hr":
            self.add_line("____")
        if not attributes and name not in _TELLING_TAGS:
            for span in self.spans:
                span.depth += span.depth > 0 and name == span.name
            return
        if _QUOTE_START.search(attributes):
            self.add_line("----- Quoted message -----")
        elif _SIGNATURE.search(attributes):
            self.add_line("____")  # Not "--": people do type inside this box.
        quote = name in ("blockquote", "includetail") and not _INDENT.search(attributes)
        self.quote.open(name, quote or bool(_QUOTE.search(attributes)))
        self.hidden.open(name, bool(_HIDDEN.search(attributes)))
        self.struck.open(name, self.strikes(name, attributes))
        self.preformatted.open(name, name == "pre" or "white-space:pre" in attributes.replace(" ", ""))

    def close(self, name: str) -> None:
        self.separate(name)
        for span in self.spans:
            span.close(name)

    def separate(self, name: str) -> None:
        if name == "br" and not self.pieces:
            self.lines.append("")
        elif name == "br" or _BLOCK.fullmatch(name):
            self.end_line()
        elif name in ("td", "th"):
            self.write(" ")

    def write(self, source: str) -> None:
        if not source or self.hidden.depth:
            return
        if self.struck.depth:
            self.has_struck |= not self.quote.depth and not source.isspace()
            return
        # `unescape` raises on a number of thousands of digits.
        text = unescape(re.sub(r"&#\d{9,}", "", source)) if "&" in source else source
        for number, piece in enumerate(text.split("\n") if self.preformatted.depth else [text]):
            if number:
                self.end_line()
            if piece.strip():
                self.marked |= self.quote.depth > 0
                self.pieces.append(piece)
            elif self.pieces:
                self.pieces.append(" ")

    def add_line(self, text: str) -> None:
        self.end_line()
        self.write(text)
        self.end_line()

    def end_line(self) -> None:
        if self.pieces:
            self.lines.append("> " * self.marked + " ".join("".join(self.pieces).split()))
        self.pieces, self.marked = [], False
