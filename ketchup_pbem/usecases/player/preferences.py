"""A player's name and language, and how much mail they get."""

from dataclasses import replace

from ketchup_pbem import languages, tokens
from ketchup_pbem.incoming.commands import Language, Mail, Name
from ketchup_pbem.outgoing import Note
from ketchup_pbem.text import as_name
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.request import Answer, Refused, Request, refusal, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import places


def set_mail(work: Work, request: Request, command: Mail) -> Answer:
    places.claim(request, request.player, "mail", command)
    request.player.mail = command.which
    return tell("mail_set", which=command.which)


def set_language(work: Work, request: Request, command: Language) -> Answer:
    """The answer is in the new language already. If none of ours was named, offer each."""
    if command.code is None:
        choices = [(f"language {code}", Note("language_choice", {"code": code})) for code in languages.available()]
        return replace(refusal("which_language", typed=command.typed), choices=tuple(choices))
    places.claim(request, request.player, "language", command)
    people.set_language(work, request.player, command.code)
    return tell("language_set")


def set_name(work: Work, request: Request, command: Name) -> Answer:
    player, name = request.player, as_name(command.name)
    if not name or tokens.find(name):
        raise Refused("bad_name", typed=command.typed)
    if any(other is not player and people.is_called(other, name) for other in people.at_address(work, player.address)):
        raise Refused("name_taken", name=name)
    places.claim(request, player, "name", command)
    player.name, player.given_name = name, player.given_name or name
    return tell("name_set", name=name)
