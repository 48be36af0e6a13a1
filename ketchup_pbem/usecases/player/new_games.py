"""Games that players ask for by mail: `new` and `rematch`."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from ketchup_pbem.engine import DECK
from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.model.commands import New, Rematch
from ketchup_pbem.model.states import Outcome
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Player
from ketchup_pbem.usecases.core import caps, people, questions
from ketchup_pbem.usecases.core.actor import Actor, seeing_the_present
from ketchup_pbem.usecases.core.answers import Answer, Refused, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.people import Person
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import dealing, invitations
from ketchup_pbem.usecases.games.dealing import Entrant, Terms
from ketchup_pbem.usecases.player import guests

_CLOCKS = (timedelta(hours=1), timedelta(days=365))  # Shorter ones would let a player flood the others.
_CONFIRMATIONS_A_DAY = 3  # To one unknown address


def new(work: Work, actor: Actor, command: New) -> Answer:
    """Start a game with the people named. It takes the place of one that we were asking the player to confirm."""
    check_may_start(work, actor.player)
    questions.close(work, id=actor.question_id, topic="new")
    _check_terms(command)
    asker = actor.player
    if (plain := guests.without_labels(work, asker, command.players)) != command.players:
        question = questions.ask(work, seeing_the_present(work, actor), [replace(command, players=plain)])
        return Answer(question=question, outcome=Outcome.ASKED)
    named = guests.resolve(work, asker, command.players, command.typed)
    if len(named) + 1 not in PLAYERS:
        raise Refused("player_count", count=len(named) + 1)
    asker.known = True
    terms = Terms.of(work.config.games, command.remind, command.deadline, command.first_to, quick=command.quick)
    return Answer(where=_invite(work, asker, [guests.Guest(asker), *named], terms).game.id)


def checked(work: Work, actor: Actor, command: New) -> New:
    check_signup(work, actor.player)
    _check_terms(command)
    others = [word for word in command.players if not ("@" in word and work.config.service.owns(word))]
    return replace(command, players=guests.without_labels(work, actor.player, others))


def may_confirm_stranger(work: Work, address: str) -> bool:
    lock_people(work.session)
    return (
        work.config.service.signup == "open"
        and caps.used(work, caps.key("confirmations")) < work.config.limits.confirmations
        and caps.allow(work, caps.key("confirmations to", address), _CONFIRMATIONS_A_DAY, caps.DAY)
        and caps.allow(work, caps.key("confirmations"), work.config.limits.confirmations, caps.DAY)
    )


def rematch(work: Work, actor: Actor, command: Rematch) -> Answer:
    """Invite the same people, each a seat further on. If someone else has asked, accept.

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
        invitations.accept(work, old, seat)
        return Answer(where=old.game.id)
    game, reachable = old.game, _to_invite_again(old, actor.player)
    deadline = command.deadline or (timedelta(seconds=game.deadline) if game.deadline else "none")
    remind, first_to = command.remind or timedelta(seconds=game.remind), command.first_to or game.first_to
    terms = Terms.of(work.config.games, remind, deadline, first_to, quick=command.quick or game.quick)
    again = _invite(work, actor.player, list(map(guests.Guest, reachable)), terms, is_rematch=True)
    for seat, player in again.people():  # Whoever is at the web table is there for the rematch too.
        seat.at_table_until = former.at_table_until if (former := old.seat_of(player)) else None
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
    seats = [*old.seats[1:], old.seats[0]] if old.game.dealt else old.seats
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


def _check_terms(command: New | Rematch) -> None:
    clocks = [clock for clock in (command.remind, command.deadline) if isinstance(clock, timedelta)]
    bad_target = command.first_to is not None and not 1 <= command.first_to <= len(DECK)
    if bad_target or not all(_CLOCKS[0] <= clock <= _CLOCKS[1] for clock in clocks):
        raise Refused("bad_terms")


def _invite(work: Work, asker: Player, named: Sequence[guests.Guest], terms: Terms, is_rematch: bool = False) -> Match:
    """Make the game and invite its people. Raises Refused if that would pass a cap."""
    lock_people(work.session)
    invited = [guest for guest in named if guest.who is not asker and not isinstance(guest.who, str)]
    sent, cost = caps.key("invitations from", asker.address), max(1, len(invited))
    if caps.used(work, sent) + cost > work.config.limits.invitations_sent:
        raise Refused("invited_enough")
    caps.spend(work, sent, caps.DAY, cost)
    for guest in invited:
        _spend_invitation(work, guest)
    seated = _seating(work, asker, named)
    match = dealing.create(work, [entrant for entrant, _ in seated], terms, asker)
    match.game.is_rematch = is_rematch
    for seat, (_, typed) in zip(match.seats, seated, strict=True):
        seat.invited_as = None if seat.bot else typed or None
    if invited:
        invitations.send(work, match)
    else:
        dealing.deal(work, match, draw_seats=not is_rematch)
    return match


def _seating(work: Work, asker: Player, named: Sequence[guests.Guest]) -> list[tuple[Entrant | None, str]]:
    """Each guest, with the word that named them.

    An address of someone who is named already gets a seat with nobody in it. It looks like a guest who does not answer,
    so what follows shows nobody whose address it is.
    """
    seated: list[tuple[Entrant | None, str]] = []
    for who, typed in sorted(named, key=lambda guest: "@" in guest.typed):
        entrant = people.find_or_create(work, replace(who, language=asker.language)) if isinstance(who, Person) else who
        work.session.flush()
        is_seated = isinstance(entrant, Player) and any(entrant is other for other, _ in seated)
        seated.append((None if is_seated else entrant, typed))
    return seated


def _spend_invitation(work: Work, guest: guests.Guest) -> None:
    """Raises Refused if this guest cannot be invited. The refusal never depends on whose an address is.

    So an address whose owner wants no mail is invited like any other, and simply gets none.
    """
    if isinstance(guest.who, Player) and "@" not in guest.typed:
        word, is_willing = guest.typed or guest.who.name, guest.who.gets_mail
        key = caps.key(f"invitations to player {guest.who.id}")
    else:
        word, is_willing = guest.typed, True
        key = caps.key("invitations to", people.checked_address(guest.typed))
    if not is_willing or not caps.allow(work, key, work.config.limits.invitations_received, caps.DAY):
        raise Refused("cannot_invite", word=word)
