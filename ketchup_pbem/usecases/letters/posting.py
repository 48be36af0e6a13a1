"""Putting a letter in the outbox, and all that its sending changes: its tokens, the clocks and the cursors."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sqlmodel import col, insert, update

from ketchup_pbem import signing
from ketchup_pbem.config import Config
from ketchup_pbem.model.states import Delivery, Priority
from ketchup_pbem.outgoing import Draft, Envelope, Renderer
from ketchup_pbem.store.club import Watcher
from ketchup_pbem.store.tables import Letter, Player, Question, Seat, Token
from ketchup_pbem.usecases.core import caps, clocks, links, people
from ketchup_pbem.usecases.core.clocks import Wound
from ketchup_pbem.usecases.core.match import Match
from ketchup_pbem.usecases.core.work import Work

TURNS_WITH_TIPS = 3
_ADD_TOKENS, _ADD_LETTERS = insert(Token), insert(Letter)


class Reference(NamedTuple):
    """A token that is yet to be stored. It lets a reply act in this version of the game, and answer the question."""

    value: str
    game_id: int | None
    version: int | None
    question_id: int | None


class Post(NamedTuple):
    """A letter that has been composed. Nothing has changed for it yet."""

    player: Player
    draft: Draft
    references: Sequence[Reference]  # The letter's own, and then those of any games that it lists
    match: Match | None = None  # In whose thread it stands
    priority: Priority = Priority.NEWS
    is_answer: bool = False
    is_routine: bool = False  # A status that the next mail about that game makes needless
    clocks: Sequence[Wound] = ()
    starts_turn: bool = False
    news_of: Sequence[tuple[Match, Seat | Watcher]] = ()  # It tells all that is new at these places.
    language: str | None = None  # If it is not the player's own


def renderer_for(config: Config) -> Renderer:
    return Renderer(config.service)


def reference(work: Work, player: Player, match: Match | None = None, question: Question | None = None) -> Reference:
    game = match.game if match else None
    version = game.version if game and game.dealt else None
    return Reference(
        signing.mint(work.token_key, player.address),
        game.id if game else None,
        version,
        question.id if question else None,
    )


def send(work: Work, renderer: Renderer, posts: Iterable[Post]) -> None:
    """Render the letters and queue them. Only an answer reaches someone who has said `stop`."""
    letters, tokens = [], []
    for post in posts:
        player = post.player
        if player.gets_mail or (post.is_answer and player.address and not player.blocked):
            letters.append(_letter(work, renderer, post))
            tokens += [each._asdict() | {"player_id": player.id, "issued_at": work.now} for each in post.references]
            _sent(work, post)
    if letters:  # As plain rows, which take a tenth less of a move's time than objects do.
        work.session.connection().execute(_ADD_TOKENS, tokens)
        work.session.connection().execute(_ADD_LETTERS, letters)


def _sent(work: Work, post: Post) -> None:
    player = post.player
    for wound in post.clocks:
        clocks.wind(wound)
    if post.starts_turn:
        caps.answer_again(work, player)
        if player.turn_mails < TURNS_WITH_TIPS:
            player.turn_mails += 1
    for match, place in post.news_of:
        place.told = match.game.events
        if isinstance(place, Seat):
            is_to_be_asked_again = player.daily_at and match.expects(place)
            place.mail_due = (place.mail_due or people.next_daily(work, player)) if is_to_be_asked_again else None
            place.welcomed = True
        if work.config.send.daily_cap:
            _drop_overtaken(work, player, match)


def _letter(work: Work, renderer: Renderer, post: Post) -> dict[str, object]:
    player, match, language = post.player, post.match, people.language_of(work, post.player)
    envelope = Envelope(
        post.references[0].value,
        f"{match.game.thread if match else 'player'}.{player.id}",
        _subject(renderer, player, match, language),
        match.game.id if match else None,
        post.language or language,
        player.zone,
        links.to_stop(work, player),
        post.is_answer,
    )
    return {
        "token": envelope.token,
        "player_id": player.id,
        "game_id": envelope.game,
        "address": player.address,
        "kind": post.draft.kind,
        "priority": post.priority,
        "routine": post.is_routine,
        "created_at": work.now,
        "raw": renderer.letter(post.draft, envelope, work.now),
    }


def _subject(renderer: Renderer, player: Player, match: Match | None, language: str) -> str:
    if match is None:
        return renderer.subject(player.name, [], None, language)
    if (seat := match.seat_of(player)) is None:  # A spectator
        first, *others = match.names()
        return renderer.subject(first, others, match.game.id, language)
    if seat.subject is None:
        seat.subject = renderer.subject(match.greeting(seat), match.company(seat), match.game.id, language)
    return seat.subject


def _drop_overtaken(work: Work, player: Player, match: Match) -> None:
    work.session.exec(
        update(Letter)
        .where(col(Letter.state) == Delivery.WAITING, col(Letter.routine).is_(True))
        .where(col(Letter.player_id) == player.id, col(Letter.game_id) == match.game.id)
        .values(state=Delivery.DROPPED, done_at=work.now, error="overtaken by a newer letter")
    )
