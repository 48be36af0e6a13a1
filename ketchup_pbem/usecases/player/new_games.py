"""Games that players ask for by mail: `new` and `rematch`, and `cancel` and `start` before the deal."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import TypeVar

from ketchup_pbem.engine import DECK
from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.model.commands import Cancel, Command, New, NewGame, Rematch, Start, Undo
from ketchup_pbem.model.states import Outcome, Status
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.text import parted_address
from ketchup_pbem.usecases.core import caps, people, questions
from ketchup_pbem.usecases.core.actor import Actor, place_if_any, seeing_the_present
from ketchup_pbem.usecases.core.answers import Answer, Refused, Where, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import dealing, invitations, undo
from ketchup_pbem.usecases.games.dealing import Entrant, Terms
from ketchup_pbem.usecases.player import guests

G = TypeVar("G", bound=NewGame)
_CLOCKS = (timedelta(hours=1), timedelta(days=365))  # Shorter ones would let a player flood the others.
_PLAYERS_AT_AN_ADDRESS = 5


def new(work: Work, actor: Actor, command: New) -> Answer:
    """Start a game with the people named. It takes the place of one that we were asking the player to confirm."""
    check_may_start(work, actor.player)
    questions.close(work, id=actor.question_id, topic="new")
    _check_terms(command)
    if question := _question_about_guests(work, actor, command):
        return question
    asker = actor.player
    named = guests.resolve(work, asker, command.players, command.typed)
    asker.known = True
    terms = Terms.of(work.config.games, command.remind, command.deadline, command.first_to, quick=command.quick)
    return Answer(where=_invite(work, asker, [guests.Guest(asker), *named], terms, command).game.id)


def checked(work: Work, actor: Actor, command: G) -> G:
    check_signup(work, actor.player)
    _check_terms(command)
    ours = work.config.service.owns
    others = [word for word in command.players if not ("@" in word and ours(parted_address(word)[1]))]
    return replace(command, players=guests.read_back(work, actor.player, others), is_read_back=True)


def _question_about_guests(work: Work, actor: Actor, command: NewGame) -> Answer | None:
    """We ask if we have had to guess whose a name is, and before a further player is added at the asker's address."""
    if command.is_read_back:
        return None
    read = guests.read_back(work, actor.player, command.players)
    named = guests.resolve(work, actor.player, read, command.typed)
    if not guests.is_a_guess(command.players, read) and not any(_is_new_at_home(actor.player, each) for each in named):
        return None
    asked = replace(command, players=read, is_read_back=True)
    return Answer(question=questions.ask(work, seeing_the_present(work, actor), [asked]), outcome=Outcome.ASKED)


def _is_new_at_home(asker: Player, guest: guests.Guest) -> bool:
    return isinstance(guest.who, Person) and guest.who.address == asker.address


def cancel(work: Work, actor: Actor, command: Cancel | Undo) -> Answer:
    invitations.decline(work, *_own_undealt_game(work, actor, command))
    return Answer()


def start(work: Work, actor: Actor, command: Start) -> Answer:
    match, _ = _own_undealt_game(work, actor, command)
    if sum(bool(seat.accepted) for seat in match.seats) < min(PLAYERS):
        raise Refused("nobody_has_accepted")
    invitations.start(work, match)
    return Answer()


def _own_undealt_game(work: Work, actor: Actor, command: Command) -> tuple[Match, Seat]:
    found = place_if_any(work, actor)
    if found is None or found[0].game.status is not Status.INVITING:
        raise Refused("no_game_to_deal", typed=command.typed)
    if found[0].game.asker_id != actor.player.id:
        raise Refused("not_yours_to_deal")
    return found


def take_back(work: Work, actor: Actor, command: Undo) -> Answer:
    """Before the deal there is only the game itself to take back. French has one word for the two."""
    found = place_if_any(work, actor)
    is_own = found and found[0].game.status is Status.INVITING and found[0].game.asker_id == actor.player.id
    return cancel(work, actor, command) if is_own else undo.ask(work, actor, command)


def rematch(work: Work, actor: Actor, command: Rematch) -> Answer:
    """Invite the same people, each a seat further on, and any who are named. If someone else has asked, accept.

    It follows on from the last game of these people's run of rematches. If someone declined that, it invites the rest.
    Whoever is not in that game can ask once it is over.
    """
    check_may_start(work, actor.player)
    _check_terms(command)
    old = work.match(actor.game_id) if actor.game_id else None
    if old is None or not old.game.ended_at or not (old.game.dealt or old.game.is_rematch):
        raise Refused("not_finished", typed=command.typed)
    # The old game is locked, so of two people who ask at once the second finds the first one's rematch.
    run = work.run_of_rematches(old, lock=True)
    old, seat = run[-1], run[-1].seat_of(actor.player)
    if not old.game.ended_at:
        if seat is None:
            raise Refused("rematch_without_you")
        if old.game.dealt:
            return tell("rematch_running", game=old.game.id)
        if command.players:
            raise Refused("rematch_asked_for", where=Where.ALONE, game=old.game.id)
        invitations.accept(work, old, seat)
        return Answer(where=old.game.id)
    if question := _question_about_guests(work, actor, command):
        return question
    game, same = old.game, _to_invite_again(old, actor.player)
    further = [
        guest
        for guest in guests.resolve(work, actor.player, command.players, command.typed)
        if isinstance(guest.who, str) or "@" in guest.typed or not any(guest.who is each for each in same)
    ]
    deadline = command.deadline or (timedelta(seconds=game.deadline) if game.deadline else "none")
    remind, first_to = command.remind or timedelta(seconds=game.remind), command.first_to or game.first_to
    terms = Terms.of(work.config.games, remind, deadline, first_to, quick=command.quick or game.quick)
    again = _invite(work, actor.player, [*map(guests.Guest, same), *further], terms, command)
    is_same_company = all(old.seat_of(player) for _, player in again.people())
    for seat, player in again.people():
        if former := old.seat_of(player):  # Whoever is at the web table is there for the rematch too.
            seat.at_table_until = former.at_table_until
            seat.shares = True if former.shares and is_same_company else None
    game.rematch_id = again.game.id
    return Answer(where=game.rematch_id)


def can_ask_for_rematch(work: Work, player: Player, last: Match) -> bool:
    """`last` is the last game of the run."""
    try:
        check_may_start(work, player)
        _to_invite_again(last, player)
    except Refused:
        return False
    return last.game.ended_at is not None


def _to_invite_again(old: Match, asker: Player) -> list[Entrant]:
    entrants = _playing_again(old, asker)
    if len(entrants) > max(PLAYERS):
        raise Refused("player_count", count=len(entrants))
    reachable = [entrant for entrant in entrants if isinstance(entrant, str) or entrant.gets_mail]
    if len(reachable) < 2:
        raise Refused("cannot_invite", word=next(one.name for _, one in old.people() if one not in reachable))
    return reachable


def _playing_again(old: Match, asker: Player) -> list[Entrant]:
    """In their new order. If all the others declined last time, they are asked afresh."""
    # A further guest who has never accepted is left out, since to name them would tell whose an address is.
    seats = [*old.seats[1:], old.seats[0]] if old.game.dealt else [seat for seat in old.seats if not seat.invited_as]
    willing = [seat for seat in seats if seat.accepted is not False or seat.player_id == asker.id]
    entrants = [old.player(seat) or str(seat.bot) for seat in (willing if len(willing) > 1 else seats)]
    return entrants if old.seat_of(asker) else [*entrants, asker]


def check_may_start(work: Work, player: Player) -> None:
    check_signup(work, player)
    if player.stopped:
        raise Refused("not_while_stopped")


def check_signup(work: Work, player: Player) -> None:
    signup = work.config.service.signup
    if signup == "off" or (signup == "known" and not player.known):
        raise Refused("signup_closed")


def _check_terms(command: NewGame) -> None:
    clocks = [clock for clock in (command.remind, command.deadline) if isinstance(clock, timedelta)]
    bad_target = command.first_to is not None and not 1 <= command.first_to <= len(DECK)
    if bad_target or not all(_CLOCKS[0] <= clock <= _CLOCKS[1] for clock in clocks):
        raise Refused("bad_terms")


def _invite(work: Work, asker: Player, named: Sequence[guests.Guest], terms: Terms, command: NewGame) -> Match:
    """Make the game and invite its people. Raises Refused if that would pass a cap."""
    if len(named) not in PLAYERS:
        raise Refused("player_count", count=len(named))
    lock_people(work.session)
    invited = [guest for guest in named if guest.who is not asker and not isinstance(guest.who, str)]
    spend_invitations(work, asker, max(1, len(invited)))
    for guest in invited:
        _check_guest(work, asker, guest)
    seated = _seating(work, asker, named, command.language)
    match = dealing.create(work, [entrant for entrant, _ in seated], terms, asker)
    match.game.is_rematch = isinstance(command, Rematch)
    for seat, (_, typed) in zip(match.seats, seated, strict=True):
        seat.invited_as = None if seat.bot else typed or None
    invitations.send(work, match)
    return match


def _seating(
    work: Work, asker: Player, named: Sequence[guests.Guest], language: str | None
) -> list[tuple[Entrant | None, str]]:
    """Each guest, with the word that named them.

    An address of someone who is named already gets a seat with nobody in it. It looks like a guest who does not answer,
    so what follows shows nobody whose address it is.
    """
    seated: list[tuple[Entrant | None, str]] = []
    for who, typed in sorted(named, key=lambda guest: "@" in guest.typed):
        entrant = _newcomer(work, asker, who) if isinstance(who, Person) else who
        if isinstance(entrant, Player) and language and (not entrant.known or isinstance(who, Person)):
            entrant.language = language
        work.session.flush()
        is_seated = isinstance(entrant, Player) and any(entrant is other for other, _ in seated)
        seated.append((None if is_seated else entrant, typed))
    return seated


def _newcomer(work: Work, asker: Player, person: Person) -> Player:
    """One at the asker's address is a player at once. Any other gets the name that was typed only by accepting."""
    if person.address != asker.address:
        return people.find_or_create(work, Person(person.address, language=asker.language))
    if len(people.at_address(work, asker.address)) >= _PLAYERS_AT_AN_ADDRESS:
        raise Refused("address_is_full", limit=_PLAYERS_AT_AN_ADDRESS)
    child = people.create(work, replace(person, language=asker.language))
    child.known, child.zone, child.fails_dmarc = True, asker.zone, asker.fails_dmarc
    return child


def spend_invitations(work: Work, asker: Player, count: int) -> None:
    sent = caps.key("invitations from", asker.address)
    if not caps.allow(work, sent, work.config.limits.invitations_sent, caps.DAY, count):
        raise Refused("invited_enough")


def _check_guest(work: Work, asker: Player, guest: guests.Guest) -> None:
    """Count this guest's invitation, or raise Refused. The refusal never depends on whose an address is.

    So an address whose owner wants no mail is invited like any other, and simply gets none.
    """
    if isinstance(guest.who, Player) and ("@" not in guest.typed or guest.who.address == asker.address):
        word, is_willing = guest.typed or guest.who.name, guest.who.gets_mail
        key = caps.key(f"invitations to player {guest.who.id}")
    else:
        word, is_willing = parted_address(guest.typed)[1], True
        key = caps.key("invitations to", people.checked_address(word))
    if not is_willing or not caps.allow(work, key, work.config.limits.invitations_received, caps.DAY):
        raise Refused("cannot_invite", word=word)
