"""The tables. A change here needs a migration in `migrations/versions`."""

import secrets
from datetime import datetime, time
from typing import Any

from sqlalchemy import JSON, Index, text
from sqlmodel import Field, SQLModel

from ketchup_pbem.model.absence import Absence
from ketchup_pbem.model.states import Delivery, Handling, Mailing, Order, Outcome, Priority, Status
from ketchup_pbem.model.turn_clock import TurnClock
from ketchup_pbem.store.columns import frozen, index_where, none_or, one_of
from ketchup_pbem.store.saving import SetOnlyIfChanged

# SQLite uses a partial index only for a query that spells its condition the same way.
PARKED = text("state = 'parked'")
HAS_AN_ABSENCE = text("(away IS NOT NULL OR planned_absence IS NOT NULL)")
LED_NOWHERE = text("result IN ('not_understood', 'for_the_host', 'wants_to_join')")
ERASABLE_ARRIVAL = text("raw IS NOT NULL AND state = 'handled'")
ERASABLE_LETTER = text("raw IS NOT NULL AND state <> 'waiting' AND state <> 'failed'")


def new_key() -> str:
    return secrets.token_hex(8)


class Player(SetOnlyIfChanged, table=True):
    """A person. Several may share one address. A forgotten one keeps the row, with an empty address."""

    __table_args__ = (index_where("ix_player_absent", "id", HAS_AN_ABSENCE),)

    id: int = Field(default=None, primary_key=True)
    # The same in every copy of the database. An id is not, since a restored copy may give it to someone else.
    identity: str = Field(default_factory=new_key, index=True)
    address: str = Field(index=True)
    link_key: str = Field(default_factory=new_key, index=True)  # Names them in links. It changes with the address.
    fails_dmarc: bool = False  # Their own mail has proved to, so that mark says nothing about a mail in their name.
    name: str
    given_name: str | None = None  # The first name that a person chose for them; None while it is our guess.
    known: bool = False  # Added by the host, or has agreed to play.
    blocked: bool = False
    stopped: bool = False
    mail: Mailing | None = none_or(Mailing)  # None follows the config.
    daily_at: time | None = None  # In their zone, as are the quiet hours. Set only while `mail` is "daily".
    quiet_from: time | None = None
    quiet_until: time | None = None
    away: Absence | None = frozen(Absence)
    planned_absence: Absence | None = frozen(Absence)  # It becomes `away` once we see that it has begun.
    back_since: datetime | None = None
    order: Order | None = none_or(Order)  # With which they begin each game
    language: str | None = None  # None follows the config.
    zone: str | None = None  # Such as "Europe/Vienna". None follows the config.
    turn_mails: int = 0  # Counted only for as long as they come with tips
    idle_answers: int = 0  # Answers in a row to mails that we did not understand
    idle_gists: list[str] = Field(default_factory=list, sa_type=JSON)  # A digest of each of those mails
    listed: bool = False  # Their name may be shown to all players, and on the club's pages.
    spectators: bool = True  # Others may watch their games.
    mail_problem: str | None = None
    mu: float = 25.0
    sigma: float = 25.0 / 3
    rated_games: int = 0
    stamps: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)  # When each setting was written.

    @property
    def gets_mail(self) -> bool:
        return bool(self.address) and not self.blocked and not self.stopped


class Alias(SQLModel, table=True):
    """A further address that a player may write from. We never write to it."""

    address: str = Field(primary_key=True)
    player_id: int = Field(foreign_key="player.id", primary_key=True)


class Browser(SQLModel, table=True):
    """A browser that the web table knows as this player. A shared tablet has a row for each."""

    digest: str = Field(primary_key=True, repr=False)  # Of its cookie
    player_id: int = Field(foreign_key="player.id", primary_key=True, index=True)
    known_until: datetime


class Game(SetOnlyIfChanged, table=True):
    """A game's truth is its deck and its moves. The position is replayed from them."""

    __table_args__ = tuple(
        index_where(f"ix_game_{column}", column, text(f"{column} IS NOT NULL"))
        for column in ("wake_at", "lapses_at", "abandon_at")
    )

    id: int = Field(default=None, primary_key=True)
    status: Status = one_of(Status)
    deck: str = Field(repr=False)  # One digit a card, first dealt first.
    dealt: bool = False
    moves: str = ""  # "35 4 446"
    version: int = 0  # Rises with each move and each undo, so that unlike a turn's number it never comes again.
    undone_version: int = 0  # The version that the latest undo made. Earlier ones are of positions that are gone.
    thread: str  # Random, so that two services never share a mail thread.
    remind: int  # Seconds, as is the deadline.
    deadline: int | None = None
    away_allowed: int | None = None  # Seconds of absence for which it waits for each player. None: any.
    first_to: int | None = None
    quick: bool = False  # Everyone begins with `auto routine`, and nobody gets status mails.
    host_deck: bool = False
    host_moved: bool = False
    undo_asker: int | None = None  # The seat that is asking for an undo
    undone_to: int | None = None  # The number of moves that the latest undo left
    undone_at: datetime | None = None
    asker_id: int | None = Field(default=None, foreign_key="player.id")
    is_rematch: bool = False  # Its seats are not drawn at the deal.
    rematch_id: int | None = None
    deserted: bool = False  # Paused because no person is playing, not by the host.
    tournament_id: int | None = None
    watched: bool = False  # Spares every other game the query for spectators.
    luck: list[float] | None = Field(default=None, sa_type=JSON(none_as_null=True))  # By seat, once a review needs it
    events: int = 0
    created_at: datetime
    waiting_since: datetime  # When this turn, or the invitation, began
    ended_at: datetime | None = None
    lapses_at: datetime | None = None  # The earliest that the invitation can lapse
    abandon_at: datetime | None = None  # When a deserted game is cancelled
    clock: TurnClock | None = frozen(TurnClock)
    wake_at: datetime | None = None  # The earliest that the clock can call for anything


class Seat(SetOnlyIfChanged, table=True):
    """A place at a table, and all that belongs to whoever has it.

    A seat is made with its game, and is invited until its player answers. At the deal, the seats of those who have not
    accepted are deleted, and the rest are numbered in the order of play. From then on the row keeps what its player has
    ordered, and how far our letters have told them of the game. A substitute gets a new row with the same number, so
    that nothing of the leaver's is left to act for them. When the game ends, the seat keeps the change in rating.
    """

    __table_args__ = tuple(
        index_where(f"ix_seat_{column}", column, text(f"{column} IS NOT NULL"))
        for column in ("mail_due", "bot_from", "review_asked_at")
    )

    id: int = Field(default=None, primary_key=True)
    game_id: int = Field(foreign_key="game.id", index=True)
    number: int  # From 0, as in the engine.
    player_id: int | None = Field(default=None, foreign_key="player.id", index=True)
    bot: str | None = None  # The level, when there is no player.
    accepted: bool | None = None  # None while invited.
    invited_as: str | None = None  # As typed in `new`, such as `Oma <hk@x>`. None once they accept.
    resigned: bool = False
    misses: int = 0
    has_chosen: bool = False  # A move, themselves
    away_spent: int = 0  # Seconds of the game's allowance, not counting the present absence
    bot_from: datetime | None = None  # When the present absence will have used the allowance up
    replied: bool = False
    unreachable: bool = False
    order: Order | None = none_or(Order)
    ordered_at_table: bool = False
    queued: str | None = Field(default=None, repr=False)
    queued_for: int | None = None  # The number of moves made when that turn comes.
    shares: bool | None = None  # The chat beside their moves goes to the table. None until that has been offered.
    hinted_at: int | None = None  # The number of moves made when they last took a hint
    stamps: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    former_players: list[int] = Field(default_factory=list, sa_type=JSON)  # A bot is 0.
    subject: str | None = None  # Fixed by the first mail, since a new subject starts a new thread.
    welcomed: bool = False
    told: int = 0  # The last event that was put in a mail.
    news_from: int = 1  # The first event since this player's last turn.
    mailed_key: str = Field(default_factory=new_key)  # A link to the web table is fresh while it names this.
    hand_changes: int = 0  # A link alone shows the hand while it also names this count.
    at_table_until: datetime | None = None  # They have just moved on the web, so their mail waits.
    mail_due: datetime | None = None  # When the letter is written that was put off for that, or for the daily mail
    review_asked_at: datetime | None = None  # Until that review is written
    given_away: float = 0  # Of the chance of winning, by the moves that they chose. It is summed at the end, as is
    at_stake: float = 0  # how much those moves could matter.
    rated_id: int | None = None  # Whose rating the next two are. None means whoever has the seat.
    rating_before: int | None = None
    rating_after: int | None = None


class Event(SQLModel, table=True):
    """One line of a game's history. `kind` names its words in the templates."""

    game_id: int = Field(foreign_key="game.id", primary_key=True)
    number: int = Field(primary_key=True)
    at: datetime
    kind: str
    seat: int | None = None
    player_id: int | None = None  # Who held the seat then.
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)


class Token(SQLModel, table=True):
    """What a reply to one mail may do. Deleting the row revokes it."""

    value: str = Field(primary_key=True, repr=False)
    player_id: int = Field(foreign_key="player.id")
    game_id: int | None = Field(default=None, foreign_key="game.id")
    version: int | None = None  # The game's, when it was issued. None before the deal.
    question_id: int | None = Field(default=None, foreign_key="question.id")
    issued_at: datetime


class Question(SQLModel, table=True):
    """Something that waits for a player's yes or no."""

    id: int = Field(default=None, primary_key=True)
    player_id: int = Field(foreign_key="player.id", index=True)
    game_id: int | None = Field(default=None, index=True)
    topic: str  # The name of its command, or one of the two in `usecases/core/questions.py`
    commands: list[dict[str, Any]] = Field(sa_type=JSON)  # What a yes carries out
    context: dict[str, Any] = Field(sa_type=JSON)  # What the player had seen when they chose those: fields of an Actor
    vouches: bool = False  # A yes also says that a mail which anyone could have sent was the player's.
    expires_at: datetime
    answer: bool | None = None


class Arrival(SQLModel, table=True):
    """A message that came in. Its fingerprint outlives its text."""

    __table_args__ = (
        index_where("ix_arrival_parked", "id", PARKED),
        index_where("ix_arrival_unclear", "received_at", LED_NOWHERE),
        index_where("ix_arrival_kept", "received_at", ERASABLE_ARRIVAL),
    )

    id: int = Field(default=None, primary_key=True)
    fingerprint: str = Field(unique=True)
    received_at: datetime
    state: Handling = one_of(Handling)
    result: Outcome | None = none_or(Outcome)  # None for most mail that answers no letter of ours
    outcome: str = ""  # In words, for the host
    sender: str = ""
    token: str | None = Field(default=None, repr=False)
    player_id: int | None = None
    game_id: int | None = None
    envelope: dict[str, Any] = Field(default_factory=dict, sa_type=JSON, repr=False)
    raw: bytes | None = Field(default=None, repr=False)


class Letter(SQLModel, table=True):
    """A mail that we owe or have sent."""

    __table_args__ = (
        Index("ix_letter_state", "state", "done_at"),
        index_where("ix_letter_kept", "done_at", ERASABLE_LETTER),
    )

    id: int = Field(default=None, primary_key=True)
    token: str = Field(unique=True, repr=False)
    player_id: int = Field(foreign_key="player.id")
    game_id: int | None = Field(default=None, foreign_key="game.id")
    address: str
    kind: str
    priority: int = Priority.NEWS
    routine: bool = False  # A status that the next mail about the game makes needless.
    created_at: datetime
    state: Delivery = one_of(Delivery, default=Delivery.WAITING)
    attempts: int = 0
    retry_at: datetime | None = None
    done_at: datetime | None = None
    left_at: datetime | None = None  # When it first set out for its reader. Clocks count from this.
    error: str | None = None
    raw: bytes | None = Field(default=None, repr=False)  # All but the To header, which follows `address`.


class Alert(SQLModel, table=True):
    """Something that the host should hear of, once. It never holds a card."""

    id: int = Field(default=None, primary_key=True)
    player_id: int | None = None  # Who asked for the host, if `text` quotes a player
    at: datetime
    text: str
    told_at: datetime | None = None  # When it was printed
    mailed_at: datetime | None = None  # Or when that became needless


class Decision(SQLModel, table=True):
    """A call of a use case that a restore is to make again. It holds no name, address or text."""

    id: int = Field(default=None, primary_key=True)
    key: str = Field(default_factory=new_key)  # The same in every copy of the database
    name: str
    arguments: list[Any] = Field(default_factory=list, sa_type=JSON)


class Tally(SQLModel, table=True):
    """One use of something that is capped."""

    id: int = Field(default=None, primary_key=True)
    key: str = Field(index=True)
    expires_at: datetime = Field(index=True)


class Memo(SQLModel, table=True):
    """What the service's processes tell one another, such as how far the mailbox has been fetched."""

    key: str = Field(primary_key=True)
    at: datetime
    details: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
