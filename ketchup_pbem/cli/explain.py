"""`explain`: the reader's view of saved messages."""

from pathlib import Path

import click

from ketchup_pbem import incoming, tokens
from ketchup_pbem.cli.screen import json_option, print_json
from ketchup_pbem.errors import HostError
from ketchup_pbem.model.commands import Play, YesNo, wish_of
from ketchup_pbem.model.wishes import NO_REQUEST
from ketchup_pbem.text import one_line


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@json_option
def explain(files: tuple[str, ...], as_json: bool) -> None:
    """Say how saved messages would be read, and why. Needs no game, and changes nothing.

    Example: ketchup explain reply.eml
    """
    for file in files:
        try:
            reading = incoming.read(Path(file).read_bytes())
        except OSError as error:
            raise HostError(f"cannot read {file}: {error.strerror}") from None
        typed = [tokens.redact(command.typed) for command in reading.commands]
        asked = type(reading.doubt).__name__.lower() if reading.doubt else None
        guesses = _guesses(reading)
        if as_json:
            found = {"file": file, "automated": reading.robot is not None, "move": reading.move}
            found |= {"suggests": reading.suggests, "asks": asked, "guesses": guesses}
            print_json(
                found | {"robot": reading.robot, "commands": typed, "tokens": len(reading.tokens), "why": reading.why}
            )
            continue
        facts = [
            ("From", reading.sender or "no single sender"),
            ("Written by", f"a program ({reading.robot})" if reading.robot else "a person"),
            ("Token", "found" if reading.tokens else "none, so nothing would be played"),
            ("Move", " ".join(map(str, reading.move or ())) or ("several" if reading.plays else "none")),
            *(("Command", line) for line in typed),
            *([("Asks about", " ".join([asked, *map(str, reading.suggests or ())]))] if asked else []),
            *([("Guesses", ", ".join(guesses))] if reading.guesses and guesses else []),
            *(("Why", line) for line in reading.why),
        ]
        click.echo(one_line(file, 500))
        for label, fact in facts:
            click.echo(f"  {label + ':':12}{one_line(tokens.redact(fact))}")


def _guesses(reading: incoming.Reading) -> list[str]:
    """What the writer may be asking for, whether the grammar understood it or not. Nothing for a move or for chat."""
    meant = [each for each in (*reading.commands, reading.doubt) if each and not isinstance(each, Play | YesNo)]
    names = [wish_of(each).replace("commands", "help") for each in meant]
    if reading.guesses and reading.guesses[0].name not in NO_REQUEST:
        names += [each.name for each in reading.guesses]
    return [] if reading.move else list(dict.fromkeys(names))[:3]
