"""Mail made by the table-talk button. Clients put the cursor at its very start or end, so all typing is talk."""

from ketchup_pbem import languages, tokens
from ketchup_pbem.incoming.message.lines import CLOSING_MARK, TALK_MARK, Clues, Line, is_marked
from ketchup_pbem.incoming.message.quotes import Reply


def typed_around_button(lines: list[str], clues: Clues) -> list[Line] | None:
    """`lines` without what a talk button wrote, or None if the mail is not such a button's but perhaps quotes one."""
    if any(tokens.OPENING in line for line in lines):
        return None
    text = "\n".join(line for line in lines if not is_marked(line) and "body=" not in line)
    pieces = TALK_MARK.split(text)
    if len(pieces) == 1:
        pieces = CLOSING_MARK.split(text)
        above = _without_say(pieces[0].strip(), clues) if len(pieces) == 2 else None
        if above is None:
            return None
        pieces[0] = above
    typed = [line for piece in pieces for line in _lines_of(piece)]
    return None if Reply([line.text for line in typed], False, clues).has_header() else typed


def _without_say(above: str, clues: Clues) -> str | None:
    """What was typed above the closing mark by the button of version 0.1, which wrote "say " there.

    None if another button made the mail: then `say` is an ordinary command beside that button's own.
    """
    if not any(map(str.isalpha, above)):  # A move button's mail need not load the word lists.
        return None
    lines = above.split("\n")
    for say in {languages.spell(code, "say") for code in languages.available()}:
        for at, line in enumerate(lines):
            others = [*lines[:at], *lines[at + 1 :]]
            if line.lower() == say:
                return "\n".join(others)
            if line.lower().startswith(say + " "):
                typed = line[len(say) :]
            elif line.endswith(say) and not others[at:]:
                typed = line.removesuffix(say)
            else:
                continue
            if any(map(clues.is_command, filter(None, others))):
                return None
            return "\n".join([*others[:at], typed, *others[at:]])
    return None


def _lines_of(piece: str) -> list[Line]:
    """The first is marked as after a quote, so that a signature above the button's line ends there."""
    texts = [text.strip() for text in piece.strip().split("\n")]
    return [Line(text, not at, after_gap=not at or not texts[at - 1]) for at, text in enumerate(texts) if text]
