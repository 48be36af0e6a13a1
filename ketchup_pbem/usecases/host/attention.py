"""The people and games that need the host. Nothing here repeats what a player has typed."""

import shlex
from collections.abc import Iterator
from datetime import timedelta

from sqlmodel import col, func, or_, select

from ketchup_pbem.config import spell_duration
from ketchup_pbem.model.states import RUNNING, UNSENT, Outcome, Stage, Status
from ketchup_pbem.store.tables import HAS_AN_ABSENCE, LED_NOWHERE, Alert, Arrival, Game, Letter, Player, Seat
from ketchup_pbem.usecases.club.season import LIVE, Season, entered_by, in_stage, load
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.host import health, riddles
from ketchup_pbem.usecases.host.health import Matter, when

_CALL_IS_NEWS_FOR = _IDLE_FOR = timedelta(days=3)
_TURN_LONG = _JOINING_IS_NEWS_FOR = timedelta(days=7)
_NAMED = 5  # People in one matter


def matters(look: Work) -> list[Matter]:
    kinds = (_letters, _dead_addresses, _calls, _riddles, _joining, _silent, _idle, _held_up)
    return [matter for kind in kinds for matter in kind(look)]


def _letters(look: Work) -> Iterator[Matter]:
    is_late = col(Letter.error).is_not(None) | (col(Letter.created_at) < look.now - health.LETTER_LATE)
    if stuck := look.session.exec(select(Letter.address).where(col(Letter.state).in_(UNSENT), is_late)).all():
        text = f"Letters that wait: {len(stuck)}, to {_some(list(dict.fromkeys(stuck)))}."
        yield Matter(text, "`ketchup outbox` says why; `ketchup outbox retry` sends.")


def _dead_addresses(look: Work) -> Iterator[Matter]:
    for player in look.session.exec(select(Player).where(col(Player.mail_problem).is_not(None))).all():
        if _has_games_to_come(look, player):
            remedy = (
                f"`ketchup players address {_typed(look, player)} NEW`, or `ketchup players forget` if they have left."
            )
            yield Matter(f"Mail to {_who(player)} fails.", remedy)


def _calls(look: Work) -> Iterator[Matter]:
    calls = select(Player, Alert.at).join(Alert, col(Alert.player_id) == Player.id)
    with_words = select(func.max(Arrival.id)).where(LED_NOWHERE, Arrival.result == Outcome.FOR_THE_HOST)
    for player, at in look.session.exec(calls.where(Alert.at > look.now - _CALL_IS_NEWS_FOR).order_by(col(Alert.id))):
        number = look.session.exec(with_words.where(Arrival.player_id == player.id, Arrival.received_at <= at)).one()
        yield Matter(f"{_who(player)} asked for you on {when(look, at)}.", _read_and_write(number))


def _riddles(look: Work) -> Iterator[Matter]:
    for number, writer in riddles.unsolved(look).items():
        player = look.session.get_one(Player, writer)
        if not player.gets_mail:
            continue
        if look.session.get_one(Arrival, number).result is Outcome.FOR_THE_HOST:  # Their yes makes it an alert.
            yield Matter(f"{_who(player)} has words for you, but has yet to confirm them.", _read_and_write(number))
        else:
            yield Matter(f"{_who(player)} wrote, and was not understood.", _read_and_write(number), f"riddle {writer}")


def _joining(look: Work) -> Iterator[Matter]:
    asked = select(Arrival.sender).where(LED_NOWHERE, Arrival.result == Outcome.WANTS_TO_JOIN)
    lately = asked.where(Arrival.received_at > look.now - _JOINING_IS_NEWS_FOR).group_by(col(Arrival.sender))
    for address in look.session.exec(lately.order_by(func.min(Arrival.id))).all():
        there = people.at_address(look, address)
        if people.usable_address(address) and not any(one.known or one.blocked for one in there):
            remedy = f"If you know them, `ketchup players add {shlex.quote(address)}`, and tell them to ask again."
            yield Matter(f"{address} wants to join.", remedy, f"joining {address}")


def _silent(look: Work) -> Iterator[Matter]:
    """Those who have missed a turn or been reminded of one, in any game, and have not answered in any."""
    answered = select(Seat.player_id).where(col(Seat.replied), col(Seat.player_id).is_not(None))
    may_be_reminded = col(Game.status).in_(RUNNING) & col(Game.clock).is_not(None)
    seats = select(Seat.game_id, Seat.number).join(Game).where(col(Seat.player_id).not_in(answered))
    seats = seats.where(or_(Seat.misses > 0, may_be_reminded)).order_by(col(Game.id).desc())
    named: set[int] = set()
    for game, number in look.session.exec(seats).all():
        match = look.peek(game)
        seat, player = match.seats[number], match.player(match.seats[number])
        was_reminded = seat.misses or (match.awaited is seat and match.game.clock and match.game.clock.reminder)
        if not was_reminded or not player or player.id in named or player.mail_problem or _has_written(player):
            continue
        named.add(player.id)
        if _has_games_to_come(look, player):
            can_be_replaced = match.tournament or not match.game.ended_at
            replacing = f", or {_replacing(look, match, seat, player)}" if can_be_replaced else ""
            remedy = f"Ask them to look in their spam folder{replacing}."
            yield Matter(f"{_who(player)} has never answered, even after a reminder.", remedy, f"silent {player.id}")


def _has_written(player: Player) -> bool:
    """Outside any game: something that we did not understand, or a setting."""
    return bool(player.idle_answers or player.stamps)


def _idle(look: Work) -> Iterator[Matter]:
    for tournament in in_stage(look, Stage.PLAYING):
        for player, waited in _without_a_game(look, load(look, tournament.id)):
            text = f"{_who(player)} has had no game of {tournament.name} for {spell_duration(waited)}."
            remedy = f"`ketchup tournament show {shlex.quote(tournament.name)}` names the slow tables."
            yield Matter(text, remedy, f"idle {tournament.id} {player.id}")


def _without_a_game(look: Work, season: Season) -> Iterator[tuple[Player, timedelta]]:
    """Those whose next table waits for players who are still at other tables."""
    times = select(Game.id, func.coalesce(Game.ended_at, Game.created_at)).filter_by(tournament_id=season.tournament.id)
    moments, busy = dict(look.session.exec(times).all()), season.games_running()
    undealt = {player for each in season.fixtures if not (each.game_id or each.done) for player in each.players}
    for player in season.active():
        if player.id in undealt and not busy[player.id] and moments:
            theirs = [moments[each.game_id] for each in season.fixtures if each.game_id and player.id in each.players]
            if (waited := look.now - max(theirs, default=min(moments.values()))) > _IDLE_FOR:
                yield player, waited


def _held_up(look: Work) -> Iterator[Matter]:
    has_an_absentee = col(Game.id).in_(
        select(Seat.game_id).join(Player, col(Player.id) == Seat.player_id).where(HAS_AN_ABSENCE)
    )
    is_slow = col(Game.deadline).is_(None) & (col(Game.waiting_since) < look.now - _TURN_LONG)
    games = select(Game.id).where(
        col(Game.status).in_(RUNNING), or_(Game.status == Status.PAUSED, has_an_absentee, is_slow)
    )
    for game in look.session.exec(games.order_by(col(Game.id))).all():
        if matter := _why_held_up(look, look.peek(game)):
            yield matter


def _why_held_up(look: Work, match: Match) -> Matter | None:
    game, seat = match.game, match.awaited
    name = f"Game {game.id} of {match.tournament}" if match.tournament else f"Game {game.id}"
    if game.deserted:
        remedy = f"`ketchup replace {game.id} SEAT NEW`, or `ketchup cancel {game.id}`"
        return Matter(f"{name} is paused, since nobody is left playing.", remedy, f"deserted {game.id}")
    if game.status is Status.PAUSED:  # By the host, who knows.
        return Matter(f"{name} is paused.", f"`ketchup resume {game.id}`")
    if seat is None or (player := match.player(seat)) is None:
        return None
    give_the_seat, key = f"Wait, or {_replacing(look, match, seat, player)}.", f"waiting {game.id} {player.id}"
    if player.away:
        text = f"{name} waits for {_who(player)}, who is away until {when(look, player.away.until)}."
        if seat.bot_from and seat.bot_from < player.away.until:
            text += f" A bot plays from {when(look, seat.bot_from)}."
        return Matter(text, give_the_seat, key)
    if not game.deadline and look.now - game.waiting_since > _TURN_LONG:
        waited = spell_duration(look.now - game.waiting_since)
        return Matter(f"{name} has no deadline, and has waited {waited} for {_who(player)}.", give_the_seat, key)
    return None


def _has_games_to_come(look: Work, player: Player) -> bool:
    return player.gets_mail and bool(look.games_of(player) or entered_by(look, player, *LIVE))


def _replacing(look: Work, match: Match, seat: Seat, player: Player) -> str:
    if match.tournament:  # After `replace`, the newcomer would earn nothing.
        return f"`ketchup tournament substitute {shlex.quote(match.tournament)} {_typed(look, player)} NEW`"
    return f"`ketchup replace {match.game.id} {seat.number + 1} NEW`"


def _read_and_write(number: int | None) -> str:
    return f"Read it with `ketchup inbox show {number}`, and write to them." if number else "Write to them."


def _who(player: Player) -> str:
    return f"{player.name} <{player.address}>"


def _typed(look: Work, player: Player) -> str:
    """The player, as a command of the host's would take them."""
    return shlex.quote(_who(player) if people.at_address(look, player.address)[1:] else player.address)


def _some(names: list[str]) -> str:
    return ", ".join(names[:_NAMED]) + (" and others" if names[_NAMED:] else "")
