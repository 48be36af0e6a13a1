"""A whole letter: its headline, and the order of its parts."""

from collections.abc import Iterator

from ketchup_pbem.model.board import Board
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING, Kind, Status
from ketchup_pbem.outgoing.blocks import Block, Heading, Help, Languages, News, Paragraph, TableLink
from ketchup_pbem.outgoing.compose import game, lists, news, parts, result
from ketchup_pbem.outgoing.compose.facts import Said, Seen
from ketchup_pbem.outgoing.draft import Draft

_TITLED_TOPICS = ("settings", "help", "commands", "ratings", "stats", "players", "rules", "games", "review")


def letter(kind: str, name: str, said: Said, seen: Seen, is_daily: bool = False) -> Draft:
    title = _headline(kind, name, said, seen)
    if seen.awaits_reader or any(each.board for each in said.games):
        subject_lead: Note | None = Note("your_turn", {"name": name})
    else:
        subject_lead = title if kind in (Kind.ANNOUNCEMENT, Kind.INVITATION, Kind.RESULT) else None
    move = len(seen.board.view.turns) + 1 if seen.board and seen.board.status in RUNNING else None
    may_be_long = is_daily or (kind == Kind.REMINDER and not move) or any(map(news.is_a_letter, seen.news))
    return Draft(kind, name, title, tuple(_blocks(kind, name, said, seen, is_daily)), subject_lead, may_be_long, move)


def _headline(kind: str, name: str, said: Said, seen: Seen) -> Note:
    named = {"name": name}
    if said.headline:
        return said.headline
    if kind == Kind.INVITATION:
        return Note("you_are_invited", named)
    if said.asking:
        return Note("a_question", named)
    if seen.board:
        return of_the_game(seen.board, name, kind)
    if kind == Kind.REMINDER or any(each.board for each in said.games):
        return Note("games_are_waiting", named)
    if kind in _TITLED_TOPICS:
        return Note("topic_title", {"topic": kind})
    return Note("did_not_work" if kind == Kind.REFUSAL else "noted" if kind == Kind.RECEIPT else "a_word", named)


def of_the_game(board: Board, name: str, kind: str) -> Note:
    """The headline above a board."""
    if board.status == Status.FINISHED and kind == Kind.RESULT:
        return result.winners(board, name)
    if board.status != Status.PLAYING:
        return Note("game_is", {"status": board.status})
    if not board.my_turn:
        return Note("their_turn", {"name": board.names[board.view.to_move or 0]})
    return Note("still_your_turn" if kind in (Kind.REMINDER, Kind.REFUSAL) else "your_turn", {"name": name})


def _blocks(kind: str, name: str, said: Said, seen: Seen, is_daily: bool) -> Iterator[Block]:
    board = seen.board
    if board or not said.games:  # A list says of each game where it stands, and has its link.
        yield from _lead(said, seen)
    for note in said.notes:
        yield Paragraph(note, "note" if said.is_done or said.asking else "alarm")
    if said.asking:
        yield parts.question(said.asking)
    yield from parts.choices(said.choices)
    yield from parts.sections(each for each in said.sections if not each.below)
    yield from _topics(said, seen)
    if board and board.status in RUNNING:
        yield from game.blocks(board, kind, name, said, seen)
    elif board:
        yield from result.blocks(board, kind == Kind.RESULT, said, seen)
    yield from parts.sections(each for each in said.sections if each.below)
    yield from lists.games(said.games, board.game if board else None, is_daily)
    if seen.is_newcomer and board and "rules" not in said.topics:
        yield from parts.rules(in_full=False)
    if seen.is_newcomer:
        yield Languages()
    if (seen.link and not (board and board.watching)) or any(each.link for each in said.games):
        yield Paragraph(Note("why_not_to_forward" if seen.is_first_letter else "do_not_forward"), "small")


def _lead(said: Said, seen: Seen) -> Iterator[Block]:
    """One line on where the reader stands, with the link to the table beside it."""
    if seen.board:
        line = game.lead(seen.board)
    else:
        line = Note("it_is_your_turn" if said.is_done else "no_card_played") if seen.awaits_reader else seen.hindrance
    if seen.link:
        yield TableLink(
            line or "", Note("watch_live" if seen.board and seen.board.watching else "play_live"), seen.link
        )
    elif line:
        yield Paragraph(line)


def _topics(said: Said, seen: Seen) -> Iterator[Block]:
    if "history" in said.topics and seen.board:
        yield Heading(Note("story_so_far"))
        yield News(news.in_full(seen.news)) if seen.news else Paragraph(Note("nothing_played"))
    if "rules" in said.topics:
        yield from parts.rules(in_full=True)
    if "help" in said.topics:
        yield from (Help("help"), Paragraph(Note("contact"), "small"))
    if "commands" in said.topics:
        yield Help("commands")
