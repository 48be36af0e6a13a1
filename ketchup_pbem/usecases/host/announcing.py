"""A word from the host to many players."""

from sqlmodel import col, select

from ketchup_pbem.errors import HostError
from ketchup_pbem.model.notes import Note, Section
from ketchup_pbem.model.states import Kind
from ketchup_pbem.store.tables import Player
from ketchup_pbem.text import for_others
from ketchup_pbem.usecases.club.season import load
from ketchup_pbem.usecases.core.answers import Notice
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.host import tournaments

# Beyond these a mail would have to be cut.
MOST_BYTES, MOST_LINES = 3000, 40


def audience(work: Work, tournament: str | None, game: int | None) -> list[Player]:
    """The players of a tournament, of a game, or else all who are known. Some may get no mail."""
    if tournament is not None:
        season = load(work, tournaments.find(work, tournament).id)
        return [player for player in season.players.values() if season.is_in(player.id)]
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
    """The text's paragraphs. A long line is taken to be wrapped by an editor, and is joined to the next."""
    if (size := len(text.encode())) > MOST_BYTES:
        raise HostError(f"the announcement has {size} bytes; shorten it to {MOST_BYTES}, or send it in parts")
    lines: list[str] = []
    wrapped = False
    for line in (for_others(line, MOST_BYTES) for line in text.splitlines()):
        if line and wrapped and line[0].isalpha():
            lines[-1] += f" {line}"
        elif line:
            lines.append(line)
        wrapped = 60 <= len(line) <= 120
    if not 0 < len(lines) <= MOST_LINES:
        raise HostError(f"the announcement has {len(lines)} paragraphs; write from 1 to {MOST_LINES}")
    return lines


def announce(work: Work, players: list[Player], lines: list[str]) -> None:
    for player in players:
        section = Section(Note("announcement_title"), [Note("verbatim", {"text": line}) for line in lines])
        section.foot = Note("announcement_foot")
        work.notices.append(Notice(player, [], Kind.ANNOUNCEMENT, Note("announcement_headline"), [section]))
