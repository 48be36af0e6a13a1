"""Several games in one letter."""

from collections.abc import Iterator, Sequence

from ketchup_pbem.model.notes import Note
from ketchup_pbem.outgoing.blocks import Block, Filler, Listing, Moves, News, Paragraph, Rows, TableLink
from ketchup_pbem.outgoing.compose import game, news
from ketchup_pbem.outgoing.compose.facts import Summary

_IN_FULL = 2  # Waiting games with a table and buttons. More would not fit, but in the daily mail, in which all have.


def games(listed: Sequence[Summary], shown: int | None, is_daily: bool) -> Iterator[Block]:
    """`shown` is the game that the letter shows anyway."""
    waiting = [each.game for each in listed if each.board and each.game != shown]
    in_full = waiting if is_daily else waiting[:_IN_FULL]
    if listed:
        yield Paragraph(Note("several_games", {"game": listed[0].game}), "small")
        if waiting and not shown:
            yield Filler()
        yield Listing(tuple(tuple(_game(each, each.game == shown, each.game in in_full)) for each in listed))


def _game(listed: Summary, is_shown: bool, in_full: bool) -> Iterator[Block]:
    board, about = listed.board, {"number": listed.game, "others": listed.others}
    if listed.status == "playing":
        due = board.due if board else listed.due
        yield Paragraph(Note("game_waits", about | {"name": listed.awaited, "due": due}), "title")
    else:
        yield Paragraph(Note("game_rests", about | {"status": listed.status}), "title")
    if is_shown:
        return
    seats = board.seats if board else listed.seats
    scores = Note("scores_in_a_line", {"seats": seats})
    if listed.link:
        yield TableLink(scores, Note("open_game", {"game": listed.game}), listed.link)
    elif seats:
        yield Paragraph(scores)
    earlier_talk, latest = news.in_brief(listed.news)
    if items := earlier_talk + latest:
        yield News(items)
    if board:
        rows = board.view.rows
        yield Rows(rows) if in_full else Paragraph(Note("rows_in_brief", {"counts": rows}), "item")
        yield Paragraph(Note("you_hold", {"cards": board.view.hand}), "strong")
    if board and in_full:
        own = (
            each._replace(typed=f"game {listed.game}: {each.command}", token=listed.token) for each in game.moves(board)
        )
        yield Moves(tuple(own))
