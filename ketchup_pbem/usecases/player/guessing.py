"""Answering a mail that held no command, by what it may be asking for. Nothing is changed without a yes."""

from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem.model import card_words
from ketchup_pbem.model import commands as c
from ketchup_pbem.model.commands import Command, Guess, Option
from ketchup_pbem.model.notes import Choices, Note
from ketchup_pbem.model.states import Outcome
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.actor import Actor, place_if_any
from ketchup_pbem.usecases.core.answers import Answer, not_understood, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import acting

_MOST_BUTTONS = 2


def follow(work: Work, actor: Actor, guess: Guess, vouches: bool) -> Answer:
    """For a request that we are sure of: show what was asked for, or ask whether to do it."""
    options = _worthwhile(work, actor, guess)
    example = tell("for_example", line=guess.example) if guess.example else Answer()
    if not options:
        lacking = example if guess.example else tell("nothing_to_change" if guess.options else "talk_with_a_card")
        return acting.placed(replace(lacking, outcome=Outcome.ASKED), actor)
    if options[0].command.facts.harmless:
        return acting.apply(work, actor, options[0].command)
    asked = acting.ask(work, actor, options[0].command, vouches)
    if asked.question:
        asked += example + Answer(choices=_buttons(options[1:]), outcome=Outcome.ASKED)
    return asked


def offer(work: Work, actor: Actor, guesses: Sequence[Guess], words: str, vouches: bool) -> Answer:
    """For chat, and for a mail that we could not make out: ask about the likeliest guess, and offer ways on."""
    answer = not_understood("unreadable", typed=one_line(words, 100))
    likely = {option.line: option for guess in guesses for option in _worthwhile(work, actor, guess)[:1]}
    possible = [option for option in likely.values() if acting.is_possible(work, actor, option.command)]
    offered = {type(option.command) for option in possible}
    if possible and guesses[0].name != "move" and not possible[0].command.facts.grave:
        answer += acting.ask(work, actor, possible.pop(0).command, vouches)
    is_chat = bool(guesses) and guesses[0].name == "chat" and guesses[0].sure
    if answer.question:
        answer = replace(answer, notes=() if is_chat else answer.notes, shows_game=card_words.masked(words) != words)
    ways_on = [Option(f"host: {one_line(words)}", c.TellHost(words))] if words else []
    if (found := place_if_any(work, actor)) and found[0].expects(found[1]):
        ways_on.append(Option("away 3d", c.Away("3d")))
    ways_on = [option for option in ways_on if type(option.command) not in offered]
    return acting.placed(answer + Answer(choices=_buttons(possible) + _buttons(ways_on)), actor)


def _worthwhile(work: Work, actor: Actor, guess: Guess) -> list[Option]:
    return [option for option in guess.options if not _is_pointless(work, actor, option.command)]


def _is_pointless(work: Work, actor: Actor, command: Command) -> bool:
    player, found = actor.player, place_if_any(work, actor)
    match command:
        case c.Language(code):
            return code == people.language_of(work, player)
        case c.Timezone(zone):
            return zone == people.zone_of(work, player).key
        case c.Name(name):
            return name == player.name
        case c.Mail(which, None):
            now = people.mailing_of(work, player)
            return which == now or (which == "turns" and (now == "daily" or bool(found and found[0].game.quick)))
        case c.Say():
            return found is None or len(found[0].people()) < 2
    return False


def _buttons(options: Sequence[Option]) -> Choices:
    return tuple((line, Note("wish", {"name": c.wish_of(command)})) for line, command in options[:_MOST_BUTTONS])
