"""What needs the host. Nothing here repeats what a player has typed."""

import shlex
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import col, func, select

from ketchup_pbem.config import spell_duration
from ketchup_pbem.model.states import CURRENT, RUNNING, UNSENT, Delivery, Outcome, Status
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import LED_NOWHERE, PARKED, Alert, Arrival, Game, Letter, Player, Seat
from ketchup_pbem.usecases.chores import upkeep
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import alerts, outbox
from ketchup_pbem.usecases.host import riddles

CLOCKS_STALE = timedelta(hours=2)
_LETTER_LATE = timedelta(minutes=15)
_CALL_IS_NEWS_FOR = timedelta(days=3)
_TURN_LONG = timedelta(days=7)
_NAMED = 5  # Addresses in one matter


class Matter(NamedTuple):
    text: str
    remedy: str


class Latest(NamedTuple):
    received_at: datetime | None
    sent_at: datetime | None
    ticked_at: datetime | None  # Or when `serve` last kept the clocks


def latest(look: Work) -> Latest:
    received = look.session.exec(select(Arrival.received_at).order_by(col(Arrival.id).desc()).limit(1)).first()
    sent = look.session.exec(select(func.max(Letter.done_at)).where(Letter.state == Delivery.SENT)).one()
    return Latest(received, sent, memos.recall(look.session, memos.CLOCKS_RAN))


def matters(look: Work) -> list[Matter]:
    """The service's own troubles first, since they may be the cause of the others."""
    games = look.session.exec(select(Game.id).where(col(Game.status).in_(CURRENT)).order_by(col(Game.id)))
    matches = [look.peek(each) for each in games.all()]
    held_up = (matter for match in matches if (matter := _held_up(look, match)))
    return [*_service(look, matches), *_mail(look), *_calls(look), *_riddles(look), *_silent(look, matches), *held_up]


def _service(look: Work, matches: list[Match]) -> Iterator[Matter]:
    ran = memos.recall(look.session, memos.CLOCKS_RAN)
    since = ran or min((match.game.created_at for match in matches), default=look.now)
    if look.now - since > CLOCKS_STALE:
        text = f"`tick` has not run for {spell_duration(look.now - since)}, so no reminder or deadline has come."
        yield Matter(text, "Check cron (`ketchup init --scheduler cron` prints its line), or start `ketchup serve`.")
    elif upkeep.listener_is_down(look):
        yield Matter("`serve` has stopped, so no deadline is judged.", "Start `ketchup serve` again.")
    if matches and not look.config.send.reaches_players:
        yield Matter("Letters only go into a folder, and reach nobody.", "Run `ketchup init`, or set send.host.")
    for what in ("mailbox", "skipped", "relay"):
        if fault := alerts.lasting(look, what):
            yield Matter(f"{fault[0].upper()}{fault[1:]}.", "`ketchup doctor` tries it again.")
    if paused := outbox.pause(look):
        yield Matter(
            f"Sending is paused until {_when(look, paused[0])}: {paused[1]}.", "Wait, or `ketchup outbox retry`."
        )


def _mail(look: Work) -> Iterator[Matter]:
    for number, sender in look.session.exec(select(Arrival.id, Arrival.sender).where(PARKED).order_by(col(Arrival.id))):
        text = f"Message {number} from {sender or 'an unknown sender'} is parked, and their deadline waits."
        yield Matter(text, f"`ketchup inbox retry {number}` after an upgrade, or `ketchup inbox drop {number}`.")
    is_late = col(Letter.error).is_not(None) | (col(Letter.created_at) < look.now - _LETTER_LATE)
    if stuck := look.session.exec(select(Letter.address).where(col(Letter.state).in_(UNSENT), is_late)).all():
        addresses = list(dict.fromkeys(stuck))
        named = ", ".join(addresses[:_NAMED]) + (" and others" if addresses[_NAMED:] else "")
        yield Matter(
            f"Letters that wait: {len(stuck)}, to {named}.", "`ketchup outbox` says why; `ketchup outbox retry` sends."
        )
    for player in look.session.exec(select(Player).where(col(Player.mail_problem).is_not(None))):
        if player.gets_mail:
            remedy = f"`ketchup players address {player.address} NEW`, or `ketchup players forget` if they have left."
            yield Matter(f"Mail to {_who(player)} fails.", remedy)


def _calls(look: Work) -> Iterator[Matter]:
    calls = select(Player, Alert.at).join(Alert, col(Alert.player_id) == Player.id)
    with_words = select(func.max(Arrival.id)).where(LED_NOWHERE, Arrival.result == Outcome.FOR_THE_HOST)
    for player, at in look.session.exec(calls.where(Alert.at > look.now - _CALL_IS_NEWS_FOR).order_by(col(Alert.id))):
        number = look.session.exec(with_words.where(Arrival.player_id == player.id, Arrival.received_at <= at)).one()
        yield Matter(f"{_who(player)} asked for you on {_when(look, at)}.", _read_and_write(number))


def _riddles(look: Work) -> Iterator[Matter]:
    for number, writer in riddles.unsolved(look).items():
        player = look.session.get_one(Player, writer)
        if player.gets_mail:
            yield Matter(f"{_who(player)} wrote, and was not understood.", _read_and_write(number))


def _silent(look: Work, matches: list[Match]) -> Iterator[Matter]:
    reminded = {
        player.id: (match, seat, player)
        for match in matches
        for seat, player in match.people()
        if seat.misses or (match.awaited is seat and match.game.clock and match.game.clock.reminder)
    }
    for match, seat, player in reminded.values():
        if player.gets_mail and not player.mail_problem and not _has_ever_answered(look, player):
            remedy = f"Ask them to look in their spam folder, or {_replacing(match, seat, player)}."
            yield Matter(f"{_who(player)} has never answered, even after a reminder.", remedy)


def _has_ever_answered(look: Work, player: Player) -> bool:
    has_played = look.session.exec(
        select(Seat.id).where(Seat.player_id == player.id, col(Seat.replied)).limit(1)
    ).first()
    return bool(has_played or player.idle_answers or player.stamps)


def _replacing(match: Match, seat: Seat, player: Player) -> str:
    if match.tournament:  # After `replace`, the newcomer would earn nothing.
        return f"`ketchup tournament substitute {shlex.quote(match.tournament)} {player.address} NEW`"
    return f"`ketchup replace {match.game.id} {seat.number + 1} NEW`"


def _read_and_write(number: int | None) -> str:
    return f"Read it with `ketchup inbox show {number}`, and write to them." if number else "Write to them."


def _held_up(look: Work, match: Match) -> Matter | None:
    game, seat = match.game, match.awaited
    if game.status not in RUNNING or seat is None:
        return None
    name = f"Game {game.id} of {match.tournament}" if match.tournament else f"Game {game.id}"
    if game.deserted:
        return Matter(
            f"{name} is paused, since nobody is left playing.", f"`ketchup replace`, or `ketchup cancel {game.id}`"
        )
    if game.status is Status.PAUSED:
        return Matter(f"{name} is paused.", f"`ketchup resume {game.id}`")
    if (player := match.player(seat)) is None:
        return None
    give_the_seat = f"Wait, or {_replacing(match, seat, player)}."
    if player.away:
        text = f"{name} waits for {_who(player)}, who is away until {_when(look, player.away.until)}."
        if seat.bot_from and seat.bot_from < player.away.until:
            text += f" A bot plays from {_when(look, seat.bot_from)}."
        return Matter(text, give_the_seat)
    if not game.deadline and look.now - game.waiting_since > _TURN_LONG:
        waited = spell_duration(look.now - game.waiting_since)
        return Matter(f"{name} has no deadline, and has waited {waited} for {_who(player)}.", give_the_seat)
    return None


def _who(player: Player) -> str:
    return f"{player.name} <{player.address}>"


def _when(look: Work, moment: datetime) -> str:
    return f"{moment.astimezone(look.config.service.zone):%Y-%m-%d %H:%M}"
