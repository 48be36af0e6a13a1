"""A message's text and its HTML may tell different stories. This picks the one nearer to what its sender saw."""

from typing import NamedTuple

from ketchup_pbem import tokens
from ketchup_pbem.incoming.commands import meaning
from ketchup_pbem.incoming.commands.meaning import Meaning
from ketchup_pbem.incoming.message import body, lines, markup, typed
from ketchup_pbem.incoming.message.body import Excerpt
from ketchup_pbem.incoming.message.limits import Reach
from ketchup_pbem.incoming.message.lines import Clues
from ketchup_pbem.incoming.message.mime import Part
from ketchup_pbem.incoming.message.typed import Typed
from ketchup_pbem.model.commands import Say
from ketchup_pbem.text import one_line


class Version(NamedTuple):
    typed: Typed
    meaning: Meaning
    tokens: list[str]  # Those in the body.
    why: list[str]
    has_our_opening: bool

    @property
    def holds_our_text(self) -> bool:
        """Whether it quotes a mail of ours, or a button made it."""
        return self.has_our_opening or bool(self.tokens)


def best_version(parts: list[Part], clues: Clues, reach: Reach) -> Version:
    """The text's version, unless the HTML's is better. HTML is slow to read, so it is read only if it might be."""
    plain, source = body.plain(parts, reach), body.html(parts, reach)
    text = _version("text", plain, clues, reach)
    if not source.text:
        return text
    if not _may_mislead(text, plain.text) and not markup.may_strike(source.text):
        better = text._replace(tokens=text.tokens or tokens.find(source.text))
    else:
        page = markup.render(source.text)
        html = _version("HTML", Excerpt(page.text, source.cut), clues, reach)
        better = html if page.struck or _is_better(html, text, page.text) else text
        why = text.why + html.why + ["Words that are struck out were left out."] * page.struck
        better = better._replace(tokens=text.tokens + html.tokens + tokens.find(source.text), why=why)
    # What a brief reading did not reach may be struck out, or hold the token.
    return better._replace(typed=better.typed._replace(cut=True)) if source.cut and reach.is_brief else better


def summary(found: Meaning) -> str:
    names = ", ".join(type(command).__name__.lower() for command in found.commands)
    return names or ("only something to ask about" if found.doubt else "no command")


def _version(name: str, excerpt: Excerpt, clues: Clues, reach: Reach) -> Version:
    found = typed.read(excerpt, name == "text", clues, reach)
    if found.is_talk:
        words = tokens.redact(" ".join(found.own_words))
        line = one_line(f"say {words}")
        meant, why = Meaning([Say(words, typed=line)], first_line=line), "The talk button made it, so it is all talk."
    else:
        meant = meaning.of_lines([] if found.cut and not reach.is_brief else found.lines, clues.sender_name)
        why = f"Outside quotes and signatures, the {name} part gave {summary(meant)}."
    opens = tokens.OPENING in excerpt.text or tokens.FORMER_OPENING in excerpt.text
    return Version(found, meant, tokens.find(excerpt.text), [why] if excerpt.text else [], opens)


def _may_mislead(text: Version, plain: str) -> bool:
    """Whether wrapping, lost line breaks or lost quote marks may have changed what the text part seems to say."""
    found = text.meaning
    if not found.commands or found.wrapped or any(isinstance(command, Say) for command in found.commands):
        return True
    # Without our opening line, a move below other words may be in a quote that only the HTML marks.
    return lines.has_lost_breaks(plain) or (not text.has_our_opening and bool(_moves_below_words(text)))


def _is_better(html: Version, text: Version, page: str) -> bool:
    ours, theirs = text.meaning, html.meaning
    if not text.typed.lines and not text.typed.cut:
        return True
    if html.typed.cut:
        return False
    quoted = {line.lstrip("> ") for line in page.splitlines()} - {play.typed for play in theirs.plays}
    if quoted & _moves_below_words(text):
        return True
    if len(html.typed.lines) > len(text.typed.lines) and _letters(html) == _letters(text):
        return True  # The text has lost line breaks.
    if ours.commands and not ours.wrapped:
        return False
    return bool(theirs.commands or not ours.first_line or (theirs.doubt and not ours.commands))


def _moves_below_words(version: Version) -> set[str]:
    return {play.typed for play in version.meaning.plays} - {one_line(version.meaning.first_line)}


def _letters(version: Version) -> str:
    return "".join(filter(str.isalnum, "".join(line.text for line in version.typed.lines)))
