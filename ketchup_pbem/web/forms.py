"""From the fields of a posted form to a command."""

from urllib.parse import parse_qs

from ketchup_pbem.model import commands as c
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.table.visiting import Form

Fields = dict[str, list[str]]
_BUTTONS: dict[str, c.Command | None] = {
    "me": None,
    "back": c.Back(typed="back"),
    "hint": c.Hint(typed="hint"),
    "undo": c.Undo(typed="undo"),
    "resign": c.Resign(typed="resign"),
    "rematch": c.Rematch(typed="rematch"),
    "yes": c.YesNo(True, typed="yes"),
    "no": c.YesNo(False, typed="no"),
    "auto routine": c.Auto("routine", typed="auto routine"),
    "auto off": c.Auto("off", typed="auto off"),
}


def fields_of(body: bytes) -> Fields:
    return parse_qs(body.decode(errors="replace"))


def read(fields: Fields) -> Form | None:
    """None if it is no form of ours."""
    try:
        (game,) = map(int, fields["game"])
        version, question, events = (number_in(fields, name) for name in ("version", "question", "events"))
        return Form(_command(fields), game, version, question, events, is_ticked="me" in fields)
    except (KeyError, ValueError):
        return None


def number_in(fields: Fields, name: str) -> int | None:
    text = fields.get(name, [""])[0]
    return int(text) if text.isdecimal() and len(text) < 10 else None


def _command(fields: Fields) -> c.Command | None:
    (wanted,) = fields["do"]
    if wanted == "play":
        cards = tuple(sorted(map(int, fields.get("card", ()))))
        return c.Play(cards, typed=one_line(" ".join(map(str, cards)), 20))
    if wanted == "say":
        return c.Say(" ".join(fields.get("text", ())), typed="say")
    return _BUTTONS[wanted]
