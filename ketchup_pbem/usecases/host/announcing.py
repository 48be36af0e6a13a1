"""A word from the host to many players."""

from sqlmodel import col, select

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Kind
from ketchup_pbem.store.tables import Game, Player, Seat
from ketchup_pbem.text import for_others
from ketchup_pbem.usecases.club.season import load
from ketchup_pbem.usecases.core.answers import Answer
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.host import tournaments

# Beyond these a mail would have to be cut.
MOST_BYTES, MOST_LINES, _LONGEST_SUBJECT = 3000, 100, 60


def audience(work: Work, tournament: str | None, game: int | None) -> list[Player]:
    """The players of a tournament with their substitutes, of a game, or else all. Some may get no mail."""
    if tournament is not None:
        season = load(work, tournaments.find(work, tournament).id)
        seated = select(Seat.player_id).join(Game).where(Game.tournament_id == season.tournament.id)
        substitutes = select(Player).where(col(Player.id).in_(seated), col(Player.id).not_in(season.entries))
        return [*(one for one in season.players.values() if season.is_in(one.id)), *work.session.exec(substitutes)]
    if game is not None:
        return [player for seat, player in work.peek(game).people() if seat.accepted]
    return list(work.session.exec(select(Player).where(col(Player.known)).order_by(col(Player.id))))


def readers(players: list[Player]) -> list[Player]:
    """One player for each mailbox that takes our mail."""
    first: dict[str, Player] = {}
    for player in players:
        if player.gets_mail:
            first.setdefault(player.address, player)
    return list(first.values())


def lines_of(text: str) -> list[str]:
    """The text's lines as they are written, with their indents and the empty lines between them."""
    if (size := len(text.encode())) > MOST_BYTES:
        raise HostError(f"the announcement has {size} bytes; shorten it to {MOST_BYTES}, or send it in parts")
    written = text.expandtabs(4).strip("\r\n").rstrip().splitlines()
    lines = [" ".join(for_others(word, MOST_BYTES) for word in line.split(" ")).rstrip() for line in written]
    if not any(lines) or len(lines) > MOST_LINES:
        raise HostError(f"the announcement has {len(lines) * any(lines)} lines; write from 1 to {MOST_LINES}")
    return lines


def checked_subject(text: str) -> str:
    if len(subject := for_others(text)) > _LONGEST_SUBJECT:
        raise HostError(f"the subject has over {_LONGEST_SUBJECT} letters; shorten it")
    return subject


def announce(work: Work, players: list[Player], subject: str, lines: list[str]) -> None:
    headline = Note("verbatim", {"text": subject}) if subject else Note("announcement_headline")
    for player in players:
        section = Section(Note("announcement_title"), as_written=tuple(lines), foot=Note("announcement_foot"))
        work.notify(player, Answer(sections=(section,), headline=headline), Kind.ANNOUNCEMENT)
