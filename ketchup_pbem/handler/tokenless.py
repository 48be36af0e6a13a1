"""Mail without a token that still works. Anyone can forge a sender, so we only write to the player's own address."""

from collections.abc import Callable
from dataclasses import replace

from sqlmodel import select

from ketchup_pbem import signing
from ketchup_pbem.handler.conversation import respond
from ketchup_pbem.incoming import Reading, language_of
from ketchup_pbem.model.commands import Ask, Command, Join, New, Seek, Stop
from ketchup_pbem.model.states import Outcome
from ketchup_pbem.store.tables import Letter, Player
from ketchup_pbem.text import as_name
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.answers import Answer, refusal
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import acting, guessing, strangers
from ketchup_pbem.usecases.player.acting import apply, placed


def unsubscriber(work: Work, reading: Reading, senders: list[Player]) -> Player | None:
    """The sender, if they ask for no more mail with a token that we once sent them. It need not be valid any more."""
    if not senders or not (reading.unsubscribe or Stop() in reading.commands):
        return None
    for token in reading.tokens:
        reader = work.session.exec(select(Letter.player_id).where(Letter.token == token)).first()
        for player in senders:
            if reading.fails_dmarc and not player.fails_dmarc:
                continue
            if player.id == reader or (reader is None and signing.was_sent_to(work.token_key, player.address, token)):
                return player
    return None


def handle(work: Work, reading: Reading, senders: list[Player]) -> str:
    """Returns the outcome, as `inbox` shows it."""
    if any(player.blocked for player in senders):
        return "ignored: blocked"
    wish = next((command for command in _asked_for(reading) if command.facts.for_newcomers), None)
    heard = [player for player in senders if player.known or (work.games_of(player) and not wish)]
    if wish and not heard and (stranger := _admit(work, reading, senders, strangers.may_confirm)):
        heard = [stranger]
    if not heard:
        return _direct(work, reading, senders)
    if wish:
        actor = Actor(heard[0])
        answer = acting.ask(work, actor, replace(wish, game=None), vouches=True)
        return "no token; " + respond(work, actor, [answer], True, reading.gist, "asked to confirm")
    # At a shared address, whoever has a game going is meant.
    playing = [player for player in heard if work.games_of(player)] or heard[:1]
    return "no token; " + ", ".join({_offer_games(work, reading, player) for player in playing})


def wants_to_join(work: Work, reading: Reading, senders: list[Player]) -> bool:
    """Whether a stranger asks for something that only the host can grant."""
    asks = any(each.facts.for_newcomers for each in _asked_for(reading))
    asks |= any(guess.name in ("new", "join") for guess in reading.guesses[:1])
    is_a_stranger = not any(player.known or player.blocked or player.stopped for player in senders)
    return asks and is_a_stranger and work.config.service.signup != "open" and not reading.fails_dmarc


def _asked_for(reading: Reading) -> list[Command]:
    """The commands, a game that may have been asked for, and a guess that lacks no detail."""
    request = reading.request
    guessed = [option.command for option in request.options[:1]] if request and not request.lacks_a_detail else []
    return [*reading.commands, *([reading.doubt] if isinstance(reading.doubt, New) else []), *guessed]


def _offer_games(work: Work, reading: Reading, player: Player) -> str:
    """Change nothing, and send the player mail that they can answer."""
    games = work.games_of(player)
    actor = Actor(player, game_id=games[0] if len(games) == 1 else None)
    if reading.request and reading.request.name != "say":
        answer = guessing.follow(work, actor, [reading.request], vouches=True)
        return respond(work, actor, [answer], False, reading.gist, "answered by a guess")
    harmless = [command for command in reading.commands if command.facts.harmless]
    answers = [apply(work, actor, command) for command in harmless]
    if Stop() in reading.commands and not player.stopped:
        answers.append(replace(acting.ask(work, actor, Stop(typed="stop"), vouches=True), outcome=Outcome.ASKED))
    elif len(harmless) < len(reading.commands):
        answers.append(placed(refusal("no_token", one_game=len(games) == 1), actor))
    if not harmless:
        answers.append(placed(Answer(topics=frozenset({"status" if actor.game_id else "games"})), actor))
    return respond(work, actor, answers, bool(reading.commands), reading.gist, "sent their games")


def _direct(work: Work, reading: Reading, senders: list[Player]) -> str:
    """Tell a stranger who asks how to get in."""
    asks = any(
        isinstance(command, Join | Seek) or command in (Ask("help"), Ask("rules")) for command in reading.commands
    )
    asks |= any(guess.name in ("help", "rules", "new", "join") for guess in reading.guesses[:1])
    stranger = _admit(work, reading, senders, strangers.may_direct) if asks else None
    if stranger is None:
        return "ignored: a stranger"
    work.answer(stranger, strangers.directions(work))
    return "a stranger, who is told how to get in"


def _admit(work: Work, reading: Reading, senders: list[Player], may: Callable[[Work, str], bool]) -> Player | None:
    """A row for a stranger, if `may` allows one more mail to that address."""
    address = people.usable_address(reading.sender)
    if not address or any(player.stopped for player in senders) or not may(work, address):
        return None
    language = language_of(reading.words or reading.subject)
    player = people.find_or_create(work, people.Person(address, as_name(reading.sender_name), language))
    work.session.flush()
    return player
