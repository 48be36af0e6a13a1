"""Answering a mail that held no command, by what it may be asking for. Nothing is changed without a yes."""

from collections.abc import Sequence
from dataclasses import replace

from ketchup_pbem.model import card_words
from ketchup_pbem.model import commands as c
from ketchup_pbem.model.commands import Command
from ketchup_pbem.model.notes import Choices, Note
from ketchup_pbem.model.states import Outcome, Status
from ketchup_pbem.model.wishes import Guess, Moment, Option, Situation
from ketchup_pbem.text import one_line
from ketchup_pbem.usecases.core import people, questions
from ketchup_pbem.usecases.core.actor import Actor, place_if_any
from ketchup_pbem.usecases.core.answers import Answer, not_understood, refusal, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import acting, guests

_MOST_BUTTONS = 2


def situation(work: Work, actor: Actor) -> Situation:
    player, found = actor.player, place_if_any(work, actor)
    friends = tuple(one.name for one in guests.friends(work, player) if one is not player)
    if player.stopped or found is None:
        return Situation(Moment.STOPPED if player.stopped else Moment.UNKNOWN, friends)
    match, seat = found
    if match.game.status is not Status.INVITING:
        moment = Moment.OVER if match.game.ended_at else Moment.PLAYING
    else:
        moment = Moment.ASKING if match.game.asker_id == player.id else Moment.INVITED
    others = (each for each in match.seats if each is not seat and not each.invited_as)
    table = tuple(one.name if (one := match.player(each)) else f"bot:{each.bot}" for each in others)
    names = (*friends, *(name for name in table if not people.bot_level(name)))
    return Situation(moment, names, table, bool(player.away or player.planned_absence or match.bot_plays_for(seat)))


def follow(work: Work, actor: Actor, wishes: Sequence[Guess], vouches: bool) -> Answer:
    """Show what was asked for, and ask about all the changes together. Of any other wish, say why it is not served."""
    answer, changes, alternatives = Answer(), list[Command](), list[Option]()
    for wish in wishes:
        options = _worthwhile(work, actor, wish)
        if not wish.sure:
            answer += tell("part_not_understood", typed=one_line(wish.words, 100))
        elif wish.name in ("unoffered", "others"):
            answer += refusal(wish.name, choices=_buttons([_for_the_host(wish.words)]))
        elif wish.lacks_a_detail or not options:
            answer += _incomplete(work, actor, wish, options)
        elif options[0].command.facts.harmless:
            shown = acting.apply(work, actor, options[0].command)
            answer = shown + answer
        else:
            changes.append(options[0].command)
            alternatives = options[1:]
    if changes:
        asked = acting.ask_together(work, actor, changes, vouches)
        others = _buttons(alternatives) if asked.question and len(wishes) == 1 else ()
        answer = asked + Answer(outcome=Outcome.ASKED) + answer + Answer(choices=others)
    return acting.placed(answer, actor)


def offer(work: Work, actor: Actor, guesses: Sequence[Guess], words: str, vouches: bool) -> Answer:
    """For chat, ask whether to pass it on. For a mail that we could not make out, say so, and offer buttons."""
    answer = not_understood("unreadable", typed=one_line(words, 100))
    likely = {option.line: option for guess in guesses for option in _worthwhile(work, actor, guess)[:1]}
    possible = [
        option
        for option in likely.values()
        if not option.command.facts.grave and acting.is_possible(work, actor, option.command)
    ]
    offered = {type(option.command) for option in possible}
    if possible and guesses[0].name in ("chat", "say") and isinstance(possible[0].command, c.Say):
        answer += acting.ask(work, actor, possible.pop(0).command, vouches)
        notes = () if guesses[0].sure else answer.notes
        answer = replace(answer, notes=notes, shows_game=card_words.holds_one(words))
    ways_on = [_for_the_host(words)] if words else []
    if (found := place_if_any(work, actor)) and found[0].expects(found[1]):
        ways_on.append(Option("away 3d", c.Away("3d")))
    ways_on = [option for option in ways_on if type(option.command) not in offered]
    return acting.placed(answer + Answer(choices=_buttons(possible) + _buttons(ways_on)), actor)


def in_language(work: Work, actor: Actor, answer: Answer, code: str | None) -> Answer:
    """The answer to someone who has written in another of our languages: it is in that, and offers it for good."""
    if code in (None, people.language_of(work, actor.player)):
        return answer
    asked = questions.commands_of(answer.question) if answer.question else []
    is_asked = any(isinstance(command, c.Language) for command in asked)
    for_good = () if is_asked else _buttons([Option(f"language {code}", c.Language(code))])
    return replace(answer, language=code, choices=tuple({**dict(answer.choices), **dict(for_good)}.items()))


def _incomplete(work: Work, actor: Actor, wish: Guess, options: Sequence[Option]) -> Answer:
    """No yes could serve it, so the usual ways to put it are offered as buttons."""
    possible = [option for option in options if acting.is_possible(work, actor, option.command)]
    if wish.example:
        words = tell("for_example", line=wish.example)
    elif options and not possible:
        return acting.ask(work, actor, options[0].command)  # It is refused, with the reason.
    elif wish.lacks_a_detail and options:
        words = tell("which_of_these")
    else:
        words = tell("nothing_to_change" if wish.options else "talk_with_a_card")
    return words + Answer(choices=_buttons(possible, most=3), outcome=Outcome.ASKED)


def _for_the_host(words: str) -> Option:
    return Option(f"host: {one_line(words)}", c.TellHost(words))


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


def _buttons(options: Sequence[Option], most: int = _MOST_BUTTONS) -> Choices:
    return tuple((line, Note("wish", {"name": _label(line, command)})) for line, command in options[:most])


def _label(line: str, command: Command) -> str:
    """Where commands of one name do different things, each has a label of its own."""
    if isinstance(command, c.Away) and command.bot:
        return "away bot"
    has_own = isinstance(command, c.Mail | c.Auto | c.Share | c.YesNo)
    return " ".join(line.rpartition(": ")[2].split()[:2]) if has_own else c.wish_of(command)
