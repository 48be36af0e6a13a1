"""Erasing a player: their address, name, talk and stored mail. Their moves stay, so the others' games are whole."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from sqlmodel import col, delete, or_, select, update

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.states import UNSENT, Delivery, Handling, Kind
from ketchup_pbem.store.club import Entry, Seeker, Watcher
from ketchup_pbem.store.stored_mail import Delivered, searchable_text
from ketchup_pbem.store.tables import Alert, Alias, Arrival, Event, Letter, Player, Question, Seat, Token
from ketchup_pbem.usecases.club import entries
from ketchup_pbem.usecases.club.season import LIVE, entered_by
from ketchup_pbem.usecases.core import people
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import rewriting
from ketchup_pbem.usecases.games import presence

FORGOTTEN = "Former player"
_PERSONAL = (
    *("given_name", "mail_problem", "order", "language", "zone", "mail", "daily_at", "quiet_from", "quiet_until"),
    *("away", "planned_absence", "back_since"),
)
_FREE_TEXT: tuple[Any, ...] = (Alert.text, Letter.error, Arrival.outcome)


def forget(work: Work, player: Player) -> None:
    """Take the player out of their games and tournaments, and erase them. Waiting letters are written anew."""
    mention = _mention(work, player)
    player.name = FORGOTTEN  # First, since leaving writes to the others about them.
    for _, seat in work.seats_of(player):
        seat.invited_as = None
    presence.withdraw(work, player)
    for tournament in entered_by(work, player, *LIVE):
        entries.drop(work, tournament, player)
    for letter in _erase(work, player, mention):
        rewriting.anew(work, letter, "it named someone who was forgotten")


def take_back(work: Work, player: Player, delivered: Iterable[Delivered]) -> list[Path]:
    """Call before `forget`. Returns the files of our Maildir that are to the player or name them, to be deleted.

    Another reader who has yet to open such a letter gets a new one.
    """
    mention, games = _mention(work, player), _games_of(work, player)
    told, files = _acquaintances(work, player, games), []
    for file, token, raw, is_read in delivered:
        letter = work.session.exec(select(Letter).where(Letter.token == token)).first()
        is_named = mention.search(searchable_text(raw)) is not None
        if letter is None:  # An alert for the host, or a letter from before a restore
            files += [file] * is_named
        elif letter.player_id == player.id:
            files.append(file)
        elif (is_named or letter.game_id in games) and _means_them(letter, raw, player, told):
            files.append(file)
            if not is_read and letter.state is Delivery.SENT:
                letter.state, letter.raw = Delivery.WAITING, raw  # As if it had never left, so `forget` rewrites it.
    return files


def erase_in_a_copy(copy: Work, forgotten: Player) -> None:
    """Erase the same person in a copy of the database, and leave its games as they are."""
    player = people.same_as(copy, forgotten)
    for letter in _erase(copy, player, _mention(copy, player)) if player else ():
        letter.state, letter.done_at, letter.raw = Delivery.DROPPED, copy.now, None


def _mention(work: Work, player: Player) -> re.Pattern[str]:
    """Matches their names and addresses, as whole words: joann@x and ann@x.org are other people than ann@x."""
    aliases = work.session.exec(select(Alias.address).where(Alias.player_id == player.id))
    is_shared = len(people.at_address(work, player.address)) > 1
    addresses = [f"(?i:{re.escape(each)})" for each in (player.address, *aliases) if each and not is_shared]
    names = [r"[\s>]+".join(map(re.escape, name.split())) for name in (player.name, player.given_name) if name]
    return re.compile(rf"(?<![\w.+-])(?:{'|'.join(addresses + names)})(?![\w@-]|\.\w)")


def _erase(work: Work, player: Player, mention: re.Pattern[str]) -> list[Letter]:
    """Returns the letters to others that name the player, and have yet to leave."""
    owed = _erase_mail(work, player, mention)
    _erase_from_games(work, player, mention)
    _erase_mentions(work, mention)
    for table in (Token, Question, Alias, Seeker, Watcher, Alert):
        work.session.exec(delete(table).where(col(table.player_id) == player.id))
    player.sqlmodel_update(dict.fromkeys(_PERSONAL))
    player.address, player.name, player.stamps, player.idle_gists = "", FORGOTTEN, {}, []
    player.known = player.listed = False
    return owed


def _erase_mail(work: Work, player: Player, mention: re.Pattern[str]) -> list[Letter]:
    session, games = work.session, _games_of(work, player)
    theirs = col(Arrival.player_id) == player.id
    senders = [sender for sender in session.exec(select(Arrival.sender).distinct()) if mention.fullmatch(sender)]
    erased: dict[str, object] = {"raw": None, "sender": "", "envelope": {}, "token": None, "state": Handling.HANDLED}
    session.exec(update(Arrival).where(or_(theirs, col(Arrival.sender).in_(senders))).values(erased))
    session.exec(update(Letter).where(col(Letter.player_id) == player.id).values(raw=None, address="", error=None))
    # A parked message is a move that we have yet to play, so it stays.
    for each in _naming(work, Arrival, games, mention):
        session.exec(update(Arrival).filter_by(id=each, state=Handling.HANDLED).values(raw=None))
    letters = [session.get_one(Letter, each) for each in _naming(work, Letter, games, mention)]
    for letter in letters:
        if letter.state not in UNSENT:
            letter.raw = None
    told = _acquaintances(work, player, games)
    return [letter for letter in letters if letter.raw and _means_them(letter, letter.raw, player, told)]


def _means_them(letter: Letter, raw: bytes, player: Player, acquaintances: set[int]) -> bool:
    """Someone who could not know the name has a namesake in their letter, or a word that is spelled like it."""
    has_address = bool(player.address) and player.address in searchable_text(raw)
    return letter.kind != Kind.ANNOUNCEMENT and (player.listed or letter.player_id in acquaintances or has_address)


def _acquaintances(work: Work, player: Player, games: list[int]) -> set[int]:
    """Those who were written to about one of the player's games, or were in a tournament with them."""
    seasons = select(Entry.tournament_id).where(Entry.player_id == player.id)
    rivals = select(Entry.player_id).where(col(Entry.tournament_id).in_(seasons))
    readers = select(Letter.player_id).where(col(Letter.game_id).in_(games))
    return {*work.session.exec(rivals), *work.session.exec(readers.distinct())}


def _naming(work: Work, table: type[Arrival | Letter], games: list[int], mention: re.Pattern[str]) -> list[int]:
    """The stored mail that names the player. That of their games counts in any case, as it may have an earlier name."""
    kept = select(table.id, table.game_id, table.raw).where(col(table.raw).is_not(None))
    rows = work.session.exec(kept.execution_options(yield_per=100))
    return [id_ for id_, game_id, raw in rows if game_id in games or mention.search(searchable_text(raw or b""))]


def _games_of(work: Work, player: Player) -> list[int]:
    """Those that they sit at, once sat at, or watched."""
    queries = (select(table.game_id).where(table.player_id == player.id) for table in (Seat, Token, Event, Watcher))
    return [game_id for query in queries for game_id in work.session.exec(query.distinct()) if game_id]


def _erase_from_games(work: Work, player: Player, mention: re.Pattern[str]) -> None:
    games = _games_of(work, player)
    for seat in work.session.exec(select(Seat).where(col(Seat.game_id).in_(games))):
        seat.subject = None
        if seat.player_id == player.id:
            seat.mail_due, seat.invited_as = None, None
        elif seat.invited_as and not seat.player_id:
            seat.invited_as = mention.sub(FORGOTTEN, seat.invited_as)
    happened = select(Event).where(col(Event.game_id).in_(games), Event.kind != Happened.MOVE)
    for event in work.session.exec(happened):
        if event.details.get("spectator", event.player_id) == player.id:
            erased = {"text": "…", "name": FORGOTTEN, "called": FORGOTTEN}
            event.details = {key: erased.get(key, value) for key, value in event.details.items()}


def _erase_mentions(work: Work, mention: re.Pattern[str]) -> None:
    """Someone else's `new` line, a server's answer or an alert may name them too."""
    session = work.session
    for question in session.exec(select(Question).where(Question.topic != "allow_undo")).all():
        if mention.search(str(question.commands)):
            question.commands, question.expires_at = [], work.now
    for column in _FREE_TEXT:
        for text in session.exec(select(column).distinct()).all():
            if text and mention.search(text):
                session.exec(update(column.class_).where(column == text).values({column: mention.sub(FORGOTTEN, text)}))
