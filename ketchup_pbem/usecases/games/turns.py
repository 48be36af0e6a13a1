"""Making moves. This is the one place where a card is played."""

from datetime import datetime, timedelta
from random import SystemRandom

from ketchup_pbem import bots, engine
from ketchup_pbem.bots.orders import by_order, still_best
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING, By, Status
from ketchup_pbem.store.tables import Seat, new_key
from ketchup_pbem.usecases.core import clocks, questions
from ketchup_pbem.usecases.core.match import MISSES_ALLOWED, Match, cards_of, digits_of
from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import status, undo

_AFTER_A_TURN_MAIL = (By.PLAYER, By.HOST, By.DEADLINE)


def make_move(work: Work, match: Match, seat: Seat, cards: engine.Cards, by: By) -> None:
    """Play `cards` for `seat`. Raises the engine's Refusal if the rules forbid it."""
    match.position = engine.play(match.position, seat.number, cards)
    turn, game = match.position.turns[-1], match.game
    game.moves = f"{game.moves} {digits_of(turn.cards)}".lstrip()
    game.version, game.waiting_since = game.version + 1, work.now
    work.record(match, Happened.MOVE, seat, cards=turn.cards, points=sum(turn.sets), by=by.value)
    if seat.queued and (seat.queued_for or 0) < match.turn:
        seat.queued = seat.queued_for = None
    if by in _AFTER_A_TURN_MAIL:
        seat.news_from = seat.told + 1
    if by in (*_AFTER_A_TURN_MAIL, By.QUEUE):
        questions.close_after_a_move(work, game.id, seat.player_id)
    seat.has_chosen |= by in (By.PLAYER, By.QUEUE)
    match.note_who_can_win()
    seat.hand_changes += 1
    if by is By.PLAYER:
        seat.mailed_key, seat.at_table_until = new_key(), None
    undo.lapse(work, match)
    work.owe_everyone(match, Why.MOVE)
    clocks.reset(game)
    status.finish_if_over(work, match)


def miss_turn(work: Work, match: Match, seat: Seat) -> None:
    """Let a bot make this one move, since the deadline has passed."""
    make_move(work, match, seat, _bot_move(match, seat, "normal"), By.DEADLINE)
    seat.misses += 1
    work.owe(match, seat)
    if seat.misses == MISSES_ALLOWED and match.game.status is Status.PLAYING:
        work.record(match, Happened.MISSED, seat)


def advance(work: Work, match: Match) -> None:
    """Let bots and standing orders move until a person must be asked."""
    _pause_while_deserted(work, match)
    for each in match.seats:
        count_absence(match, each, work.now)
    while match.game.status is Status.PLAYING and (seat := match.awaited):
        if seat.bot:
            make_move(work, match, seat, _bot_move(match, seat, seat.bot), By.BOT)
        elif standing := _standing_move(match, seat):  # What the player chose comes before any stand-in.
            make_move(work, match, seat, *standing)
        elif match.bot_plays_for(seat):
            make_move(work, match, seat, _bot_move(match, seat, "normal"), By.STAND_IN)
        else:
            return


def _bot_move(match: Match, seat: Seat, level: str) -> engine.Cards:
    return bots.choose(level, match.view(seat), SystemRandom())


def _standing_move(match: Match, seat: Seat) -> tuple[engine.Cards, By] | None:
    if seat.queued and seat.queued_for == match.turn:
        # If it is no longer the best, the player is asked: not even an order moves in its place.
        queued = cards_of(seat.queued)
        return (queued, By.QUEUE) if still_best(match.view(seat), queued) else None
    # After an undo the player wants to choose, so no order makes that move.
    if seat.order and match.turn != match.game.undone_to and (cards := by_order(seat.order, match.view(seat))):
        return cards, By(seat.order)
    return None


def use_up_allowance(work: Work, match: Match, seat: Seat) -> None:
    """The seat's player has been away for as long as the game waits. From now on a bot plays in their absence."""
    seat.away_spent, seat.bot_from = match.game.away_allowed or 0, None
    work.owe(match, seat, Note("club_away_spent"))


def count_absence(match: Match, seat: Seat, at: datetime) -> None:
    """From `at`, count the absence of the seat's player against the game's allowance, or cease to if it is over."""
    player, allowed, at = match.player(seat), match.game.away_allowed, max(at, match.game.created_at)
    if allowed is None:
        return
    is_awaited = player and player.away and not player.away.bot and match.game.status in RUNNING and not seat.resigned
    if is_awaited and not seat.bot_from and seat.away_spent < allowed:
        seat.bot_from = at + timedelta(seconds=allowed - seat.away_spent)
    elif seat.bot_from and not is_awaited:
        seat.away_spent, seat.bot_from = allowed - max(0, int((seat.bot_from - at).total_seconds())), None


def _pause_while_deserted(work: Work, match: Match) -> None:
    """Pause while every person who could come back is gone. If none could, the bots just play on."""
    could_return = [seat for seat, _ in match.people() if not seat.resigned]
    deserted = bool(could_return) and not any(map(match.present, could_return))
    if deserted and match.game.status is Status.PLAYING:
        status.desert(work, match)
    elif match.game.deserted and not deserted:
        status.resume(work, match)
