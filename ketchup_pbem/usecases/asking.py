"""Games that players ask for by mail: `new`, `rematch`, and the yes or no that follows."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from ketchup_pbem.engine import DECK
from ketchup_pbem.engine.position import PLAYERS
from ketchup_pbem.incoming.commands import New, Rematch, YesNo
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Player, Question
from ketchup_pbem.usecases import caps, guests, invitations, people, preferences, starting
from ketchup_pbem.usecases.match import RUNNING, Match
from ketchup_pbem.usecases.reply import Refused, Reply
from ketchup_pbem.usecases.starting import Entrant, Terms
from ketchup_pbem.usecases.work import Work

_CLOCKS = (timedelta(hours=1), timedelta(days=365))  # Shorter ones would let a player flood the others.
_CONFIRMATIONS_A_DAY = 3  # To one unknown address


def new(work: Work, reply: Reply, command: New) -> None:
    _check_signup(work, reply.player)
    _start(work, reply, _request(work, command))


def confirm_first(work: Work, reply: Reply, command: New) -> None:
    """A request without a token proves nothing, so only its supposed sender hears of it."""
    _check_signup(work, reply.player)
    request = _request(work, command)
    # To a stranger whose address was forged we repeat no free text.
    request["shown"] = [word for word in command.players if reply.player.known or guests.is_plain(word)][:12]
    expires = work.now + starting.INVITATION_OPEN_FOR
    reply.question = Question(player_id=reply.player.id, kind="start", about=request, expires_at=expires)
    work.session.add(reply.question)
    work.session.flush()


def may_confirm_stranger(work: Work, address: str) -> bool:
    lock_people(work.session)
    return (
        work.config.service.signup == "open"
        and caps.used(work, caps.key("confirmations")) < work.config.limits.confirmations
        and caps.allow(work, caps.key("confirmations to", address), _CONFIRMATIONS_A_DAY, caps.DAY)
        and caps.allow(work, caps.key("confirmations"), work.config.limits.confirmations, caps.DAY)
    )


def answer(work: Work, reply: Reply, command: YesNo) -> None:
    question, match = reply.question, reply.match
    if question:
        question.answer, reply.question = command.yes, None
        if question.kind == "alias":
            preferences.answer_alias(work, reply, question, command.yes)
        elif command.yes:
            _check_signup(work, reply.player)
            reply.player.known = True
            _start(work, reply, question.about)
        else:
            reply.tell("not_starting")
    elif match and match.game.status == "inviting":
        seat = reply.place(command)[1]
        if command.yes:
            invitations.respond(work, match, seat, yes=True)
        else:
            invitations.withdraw(work, match, seat)
            reply.match = None
            reply.tell("you_declined")
    elif not reply.token or reply.token.game_id is None or reply.token.turn is not None:
        raise Refused("no_question", typed=command.typed)
    else:
        raise Refused("seated" if match and match.game.dealt else "invitation_closed", typed=command.typed)


def rematch(work: Work, reply: Reply, command: Rematch) -> None:
    _check_signup(work, reply.player)
    old = reply.match
    if old is None or not old.game.dealt or old.game.status in RUNNING:
        raise Refused("not_finished", typed=command.typed)
    # The old game is locked, so of two people who ask at once the second finds the first one's rematch.
    asked = work.match(old.game.rematch_id) if old.game.rematch_id else None
    if asked and asked.game.status in RUNNING:
        reply.tell("rematch_running", game=asked.game.id)
    elif asked and asked.game.status == "inviting" and (seat := asked.seat_of(reply.player)):
        invitations.respond(work, asked, seat, yes=True)
        reply.match = asked
    else:
        game, rotated = old.game, [*old.seats[1:], old.seats[0]]
        entrants = [old.player(seat) or str(seat.bot) for seat in rotated]
        reachable = [entrant for entrant in entrants if isinstance(entrant, str) or entrant.gets_mail]
        if len(reachable) < 2:
            raise Refused("cannot_invite", word=next(one.name for _, one in old.people() if not one.gets_mail))
        terms = Terms(game.remind, game.deadline, game.first_to)
        game.rematch_id = _invite(work, reply, reachable, terms, keep_order=True).game.id


def _check_signup(work: Work, player: Player) -> None:
    signup = work.config.service.signup
    if signup == "off" or (signup == "known" and not player.known):
        raise Refused("signup_closed")


def _request(work: Work, command: New) -> dict[str, Any]:
    """The request as plain data, so that it can wait for its confirmation."""
    clocks = [clock for clock in (command.remind, command.deadline) if isinstance(clock, timedelta)]
    bad_target = command.first_to is not None and not 1 <= command.first_to <= len(DECK)
    if bad_target or not all(_CLOCKS[0] <= clock <= _CLOCKS[1] for clock in clocks):
        raise Refused("bad_terms")
    terms = Terms.of(work.config.games, command.remind, command.deadline, command.first_to)
    return {"players": command.players, "remind": terms.remind, "deadline": terms.deadline, "first_to": terms.first_to}


def _start(work: Work, reply: Reply, request: dict[str, Any]) -> None:
    named = guests.resolve(work, reply.player, request["players"])
    if len(named) + 1 not in PLAYERS:
        raise Refused("player_count", count=len(named) + 1)
    _invite(work, reply, [reply.player, *named], Terms(request["remind"], request["deadline"], request["first_to"]))
    reply.player.known = True


def _invite(work: Work, reply: Reply, named: Sequence[guests.Guest], terms: Terms, keep_order: bool = False) -> Match:
    """Make the game, within the caps. `named` holds players, bots' levels, and people who are new to us."""
    lock_people(work.session)
    asker, limits = reply.player, work.config.limits
    invited = [one for one in named if one is not asker and not isinstance(one, str)]
    sent, cost = caps.key("invitations from", asker.address), max(1, len(invited))
    if caps.used(work, sent) + cost > limits.invitations_sent:
        raise Refused("invited_enough")
    for guest in invited:
        unwilling = isinstance(guest, Player) and not guest.gets_mail
        if unwilling or caps.used(work, caps.key("invitations to", guest.address)) >= limits.invitations_received:
            raise Refused("cannot_invite", word=guest.name or guest.address)
    caps.spend(work, sent, caps.DAY, cost)
    for guest in invited:
        caps.spend(work, caps.key("invitations to", guest.address), caps.DAY)
    entrants: list[Entrant] = [
        people.find_or_create(work, one) if isinstance(one, people.Person) else one for one in named
    ]
    match = starting.create(work, entrants, terms, asker)
    match.game.keep_order = keep_order
    if invited:
        starting.send_invitations(work, match)
    else:
        starting.deal(work, match, draw_seats=not keep_order)
    if not reply.tried_move and not reply.notes:  # Else the answer belongs with the game that those were about.
        reply.match = match
    elif seat := match.seat_of(asker):
        match.owe(seat)
    return match
