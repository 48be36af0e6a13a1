"""The last step of all work: each person who is owed a letter gets one, and only one for each game."""

from collections.abc import Iterator
from datetime import datetime

from ketchup_pbem.model.states import Kind, Priority
from ketchup_pbem.outgoing import Renderer
from ketchup_pbem.outgoing.compose import Seen, letter
from ketchup_pbem.store.tables import Player, Seat
from ketchup_pbem.usecases.core import caps, clocks, history, links, people
from ketchup_pbem.usecases.core.answers import Answer, tell
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.letters import drafting, kinds, posting, seats, spectators, timing
from ketchup_pbem.usecases.letters.posting import Post
from ketchup_pbem.usecases.letters.routing import Routes
from ketchup_pbem.usecases.letters.timing import Reader, Timing

_NEWS_A_DAY = 3  # Mails that one player can cause to another, other than by moving


def write_all(work: Work, renderer: Renderer) -> None:
    """Call once, after every game has been advanced."""
    posting.send(work, renderer, _posts(work))


def _posts(work: Work) -> Iterator[Post]:
    routes = Routes(work)
    for match in list(work.matches.values()):
        yield from (_to_table if match.game.dealt else _to_invited)(work, match, routes)
        if match.game.watched:
            yield from spectators.posts(work, match, routes)
    for player in routes.answered_alone():
        answer = (routes.owed(player, None).answer or Answer()) + (tell("stopped") if player.stopped else Answer())
        yield _alone(work, player, kinds.of_answer(answer), answer)._replace(priority=Priority.ANSWER, is_answer=True)
    for notice in work.owed:
        if notice.why is Why.NOTICE and notice.reader:
            thread = work.match(notice.game) if notice.game else None
            yield _alone(work, notice.reader, notice.kind, notice.says, thread)


def _alone(work: Work, player: Player, kind: str, words: Answer, match: Match | None = None) -> Post:
    """A letter that shows no game. One that stands in a game's thread all the same is about that game's link."""
    said, references = drafting.said(work, player, words)
    draft = letter(kind, player.name, said, Seen(link=links.for_mail(work, match, player) if match else None))
    priority = Priority.TURN if match else Priority.ANNOUNCEMENT if kind == Kind.ANNOUNCEMENT else Priority.NEWS
    own = posting.reference(work, player, match, words.question)
    return Post(player, draft, [own, *references], match, priority, language=words.language)


def _to_table(work: Work, match: Match, routes: Routes) -> Iterator[Post]:
    due = []
    for seat, player in match.people():
        owed, reader = routes.owed(player, match.game.id), _reader(work, match, seat, player)
        if owed.answer and owed.answer.played:  # The daily mail need not ask for this move again.
            seat.mail_due = None
        moment = timing.when(owed, reader)
        if isinstance(moment, datetime):
            seat.mail_due = (reader.daily_mail and seat.mail_due) or moment
        elif moment is Timing.NOW or (moment is Timing.NOW_UNLESS_CAPPED and _may_disturb(work, player)):
            due.append((seat, owed, reader))
    if due:
        whole = any(owed.answer and "history" in owed.answer.topics for _, owed, _ in due)
        happened = history.events(work, match, 1 if whole else min(seat.news_from for seat, _, _ in due))
        for seat, owed, reader in due:
            yield seats.of_the_game(work, match, seat, owed, reader, happened)


def _to_invited(work: Work, match: Match, routes: Routes) -> Iterator[Post]:
    for seat, player in match.people():
        owed = routes.owed(player, match.game.id)
        is_owed = Why.POSITION in owed.whys and (seat.accepted is None or _may_disturb(work, player))
        if not (owed.answer or is_owed or (Why.END in owed.whys and seat.accepted)):
            continue
        if not owed.answer and (later := timing.put_off_until(owed, _reader(work, match, seat, player))):
            seat.mail_due = later
        else:
            yield seats.before_the_deal(work, match, seat, owed, is_owed)


def _reader(work: Work, match: Match, seat: Seat, player: Player) -> Reader:
    is_over = match.game.ended_at is not None
    return Reader(
        is_listening=player.gets_mail and (is_over or not seat.resigned),
        wants_each_move=match.is_to_move(seat) or drafting.wants_all_mail(work, match, player),
        needs_turn_mail=clocks.needs_turn_mail(match, seat),
        is_over=is_over,
        is_welcomed=seat.welcomed,
        has_an_order=seat.order is not None,
        daily_mail=people.next_daily(work, player),
        turn_can_wait_for_it=clocks.waits_for_daily(work, match, seat, player),
        at_table_until=seat.at_table_until if links.is_still_to_come(work, seat.at_table_until) else None,
    )


def _may_disturb(work: Work, reader: Player) -> bool:
    """Whether news of what another player did gets a letter of its own. If not, it is told in the next."""
    if work.caused_by is None or work.caused_by is reader:
        return True
    return caps.allow(work, caps.key(f"news for {reader.id} from", work.caused_by.address), _NEWS_A_DAY, caps.DAY)
