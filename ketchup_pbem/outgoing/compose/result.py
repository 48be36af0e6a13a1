"""A game that has ended. Only the result mail itself tells the whole story."""

from collections.abc import Iterator

from ketchup_pbem.model import story
from ketchup_pbem.model.board import Board
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Status
from ketchup_pbem.outgoing.blocks import TALK, Block, Button, Buttons, Heading, News, Paragraph, Table
from ketchup_pbem.outgoing.compose import game, news, parts
from ketchup_pbem.outgoing.compose.facts import Said, Seen


def has_won(board: Board) -> bool:
    return not board.watching and board.view.seat in board.view.winners


def winners(board: Board, reader: str) -> Note:
    names = [board.names[seat] for seat in board.view.winners]
    if has_won(board):
        return Note("you_share_the_win" if names[1:] else "you_won", {"name": reader})
    if names[1:]:
        return Note("win_is_shared", {"names": names})
    return Note("winner_is", {"name": names[0]}) if names else Note("nobody_has_won")


def cheer(board: Board) -> Note | None:
    if board.status != Status.FINISHED or not has_won(board):
        return None
    score = board.view.scores[board.view.seat]
    return Note("last_one_playing") if _all_gave_up(board) else Note("congratulations", {"score": score})


def why_it_ended(board: Board) -> Note:
    view = board.view
    if board.status == Status.CANCELLED:
        return Note("has_no_result")
    if _all_gave_up(board):
        return Note("ended_by_resigning", {"names": [seat.name for seat in board.seats if seat.resigned]})
    if out := [seat.name for seat in board.seats if not seat.cards_left]:
        return Note("ended_with_the_last_card", {"name": out[0]})
    return Note("ended_by_points", {"count": view.first_to})


def _all_gave_up(board: Board) -> bool:
    return len(board.seats) - len(board.view.resigned) <= 1


def blocks(board: Board, is_whole: bool, said: Said, seen: Seen) -> Iterator[Block]:
    view, told = board.view, story.tell(board.view)
    if is_whole and (congratulations := cheer(board)):
        yield Paragraph(congratulations, "cheer")
    earlier_talk, latest = news.in_brief(() if "history" in said.topics else seen.news)
    yield News(earlier_talk + latest)
    if board.status == Status.CANCELLED:
        yield Paragraph(Note("scores_in_a_line", {"seats": board.seats}))
    else:
        yield Heading(Note("standings_title", {"count": len(view.turns)}))
        yield Table(
            tuple(_placed(board, place, seat, is_whole) for place, seat in told.standings),
            numeric=frozenset({1}),
            marked=frozenset(at for at, (_, seat) in enumerate(told.standings) if seat in view.winners),
        )
    if seen.tally:
        yield Paragraph(Note("tally", {"wins": seen.tally}), "strong")
    if is_whole and view.first_to:
        yield Paragraph(game.house_rule(board), "small")
    if is_whole and board.was_unrated:
        yield Paragraph(Note("unrated_by_undo" if board.undone else "was_unrated"), "small")
    if board.may_rematch:
        yield Buttons((Button("rematch", Note("offer", {"command": "rematch"}), look="strong"),))
    if board.may_rematch and seen.offers_even:
        yield from parts.choices((("new bot:even", Note("try_the_even_bot")),))
    if not board.watching:
        looking_back = ("review", "stats") if is_whole and board.status == Status.FINISHED else ()
        yield parts.offers((TALK, *looking_back) if game.has_company(board) else looking_back)
    if is_whole and told.best:
        number, turn = told.best
        best = {"number": number, "name": board.names[turn.seat], "cards": turn.cards, "points": sum(turn.sets)}
        yield Heading(Note("how_it_went"))
        yield from (Paragraph(note, "item") for note in (*_leads(board, told.leads), Note("best_move", best)))


def _placed(board: Board, place: int, seat: int, is_whole: bool) -> tuple[Note, Note]:
    change = board.ratings[seat] if is_whole and board.ratings else None
    who = Note("placed", {"place": place, "seat": board.seats[seat], "change": change})
    return who, Note("points", {"count": board.view.scores[seat]})


def _leads(board: Board, leads: list[tuple[int, int]]) -> Iterator[Note]:
    if not leads:
        yield Note("nobody_led")
        return
    first, last = ({"move": move, "name": board.names[seat]} for move, seat in (leads[0], leads[-1]))
    was_kept = board.view.winners == (leads[-1][1],)
    yield Note("led_throughout" if was_kept and not leads[1:] else "led_first", first)
    if leads[2:]:
        yield Note("lead_changed", {"count": len(leads) - 1})
    if leads[1:]:
        yield Note("led_for_good" if was_kept else "led_last", last)
