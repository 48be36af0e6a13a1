"""A game that is under way. All of it down to the first moves fits on a phone's first screen."""

from collections.abc import Iterator

from ketchup_pbem.model import card_counting
from ketchup_pbem.model.board import Board, BotName, Standing
from ketchup_pbem.model.card_counting import Choice
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Kind, Status
from ketchup_pbem.outgoing.blocks import (
    TALK,
    Block,
    Button,
    Buttons,
    Filler,
    Heading,
    Holdings,
    Item,
    Moves,
    News,
    Paragraph,
    Rows,
    Score,
)
from ketchup_pbem.outgoing.compose import news, parts
from ketchup_pbem.outgoing.compose.facts import Said, Seen


def lead(board: Board) -> Note | None:
    """Where the reader stands, unless the headline says it all."""
    if board.status not in (Status.PLAYING, Status.PAUSED):
        return None
    if board.watching:
        return Note("you_are_watching")
    if board.view.seat in board.view.resigned:
        return Note("you_have_resigned")
    if board.bot_plays:
        return Note("take_your_seat" if board.status == Status.PAUSED else "bot_is_playing")
    if board.status == Status.PAUSED:
        return Note("waits_for_anyone" if board.deserted else "waits_for_the_host")
    if board.my_turn:
        return Note("move_by", {"due": board.due}) if board.due else Note("no_clock")
    return None


def blocks(board: Board, kind: str, name: str, said: Said, seen: Seen) -> Iterator[Block]:
    earlier_talk, latest = news.in_brief(() if "history" in said.topics else seen.news)
    quiet = (Item(Note("nothing_new" if board.view.turns else "nothing_played"), "move"),)
    if board.bot_plays:
        yield Buttons((Button("back", Note("offer", {"command": "back"}), look="strong"),))
    if seen.is_newcomer and not said.notes:
        yield Paragraph(Note("welcome"), "note")
    if board.shared_mailbox:
        yield Paragraph(Note("shared_mailbox", {"name": name}), "note")
    if "history" not in said.topics:
        yield News(latest or quiet, "played")
    yield Rows(board.view.rows, "rows", spell_out=seen.is_learning)
    if not board.watching:
        yield Filler()
    yield Holdings(board.view.hand, tuple(map(_score, board.seats)))
    if board.queued:
        yield Paragraph(Note("queue_overruled" if board.my_turn else "queue_stands", {"cards": board.queued}), "note")
    yield from parts.sections(filter(None, [seen.hint]))
    if board.my_turn:
        yield Moves(
            moves(board, stand_out=not said.asking),
            Note("your_choices"),
            Note("tap_a_move" if seen.is_learning else "your_choices"),
        )
    yield from small_print(board, in_full="status" in said.topics)
    if earlier_talk:
        yield from (Heading(Note("said_earlier")), News(earlier_talk))
    yield parts.offers(list(_offers(board, seen)))
    for sentences in (list(_tips(board, kind, said, seen)), list(_terms(board, seen)) if seen.is_first_letter else []):
        if sentences:
            yield Paragraph(Note("sentences", {"notes": sentences}), "small")


def _score(seat: Standing) -> Score:
    name = Note("you") if seat.is_reader else seat.short_name
    return Score(name, seat.score, Note("marked_resigned") if seat.resigned else "", seat.is_reader)


def moves(board: Board, stand_out: bool = True) -> tuple[Button, ...]:
    return tuple(_move(choice, stand_out) for choice in card_counting.choices(board.view))


def effect(choice: Choice) -> Note | None:
    """What the move collects, which row it leaves one short, or how it ends the game. Advice is for `hint` to give."""
    return Note("effect", {"choice": choice}) if choice.points or choice.end or choice.made_short else None


def _move(choice: Choice, stand_out: bool) -> Button:
    label, does = Note("play", {"cards": choice.cards}), effect(choice)
    is_good = choice.end == "win" or (choice.points > 0 and choice.end != "lose")
    return Button(
        parts.typed(choice.cards), label, does or "", "strong" if is_good and stand_out else "plain" if does else "tile"
    )


def small_print(board: Board, in_full: bool) -> Iterator[Paragraph]:
    """The counts of unseen cards give the hand away, so this must come after it."""
    view, end = board.view, card_counting.near_end(board.view)
    if end:
        code = "points_from_the_end" if end.by_points else "cards_from_the_end"
        yield Paragraph(Note(code, {"seat": board.seats[end.seat], "count": end.left}), "strong")
    if end or in_full:
        yield Paragraph(Note("cards_to_go", {"seats": board.seats}), "small")
        yield Paragraph(Note("unseen", {"counts": card_counting.unseen(view)}), "small")
    for seat in board.seats:
        if seat.away_until and not seat.resigned:
            yield Paragraph(Note("is_away", {"seat": seat}), "small")
    if view.first_to:
        yield Paragraph(house_rule(board), "small")
    if board.order and in_full:
        yield Paragraph(Note("order_state", {"order": board.order}), "small")


def house_rule(board: Board) -> Note:
    return Note("house_rule", {"points": board.view.first_to, "some_are_out": bool(board.view.cannot_win)})


def has_company(board: Board) -> bool:
    return sum(not isinstance(name, BotName) for name in board.names) > 1


def has_the_even_bot(board: Board) -> bool:
    return any(isinstance(name, BotName) and name.level == "even" for name in board.names)


def _offers(board: Board, seen: Seen) -> Iterator[str]:
    """Each is offered at the moment when it helps."""
    view = board.view
    if board.watching:
        yield f"unwatch {board.game}"
    if board.watching or view.seat in view.resigned:
        return
    if has_company(board):
        yield TALK
    if board.order:
        yield "auto off"
    if board.my_turn and not board.order and card_counting.had_dull_turns(view):
        yield "auto routine"
    elif board.my_turn and view.moves[1:] and not (board.tournament or seen.hint or any(map(view.points, view.moves))):
        yield "hint"
    if seen.is_held_up:
        yield "nudge"
    if seen.gets_each_move and seen.is_learning and not board.my_turn and board.status == Status.PLAYING:
        yield "mail turns"


def _tips(board: Board, kind: str, said: Said, seen: Seen) -> Iterator[Note]:
    """For a player's first few turns, and for where they matter."""
    if board.my_turn and (seen.is_learning or not said.is_done):
        yield Note("how_to_move")
    if board.my_turn and seen.is_learning and has_company(board):
        yield Note("how_to_talk")
    if board.my_turn and board.due and not seen.is_first_letter and (seen.is_learning or kind == Kind.REMINDER):
        yield Note("after_deadline")
    if seen.is_first_letter and not board.my_turn:
        yield Note("we_will_write")


def _terms(board: Board, seen: Seen) -> Iterator[Note]:
    if board.tournament:
        yield Note("part_of_tournament", {"name": board.tournament})
    if has_the_even_bot(board):
        yield Note("even_bot_adapts")
    if board.host_deck:
        yield Note("host_set_the_deck")
    if board.deadline:
        yield Note("time_for_each_move", {"time": board.deadline})
    if board.away_allowed:
        yield Note("club_away_allowed", {"length": board.away_allowed})
    if seen.is_newcomer:
        yield from (Note("what_stop_does"), Note("hosted_by"))
    if seen.is_newcomer and not seen.link:  # With a link, every letter says so.
        yield Note("do_not_forward")
