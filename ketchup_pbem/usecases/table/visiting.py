"""What a visitor can do at the web table. The commands themselves are those of mail."""

from typing import NamedTuple

from ketchup_pbem.model import commands as c
from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core import caps, history, questions
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.answers import Answer, tell
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import acting, talk
from ketchup_pbem.usecases.table import seating
from ketchup_pbem.usecases.table.seating import Visit

LINKS_A_DAY = 5  # That can be asked for, for one seat
BROWSERS_A_DAY = 10  # Each is announced by mail.
_NOT_ME = Answer(choices=(("revoke", Note("not_me")),))


class Form(NamedTuple):
    """A command, and the page on which it was chosen."""

    command: c.Command | None  # None for "It's me"
    game: int
    version: int | None
    question: int | None
    events: int | None  # How many the game had had
    is_ticked: bool  # A scanner that presses every button ticks no box.


class TurnedDown(Exception):
    """It ends the transaction, so that a form which is refused leaves nothing behind."""

    def __init__(self, *notes: Note) -> None:
        self.notes = notes


def submit(work: Work, visit: Visit, form: Form) -> None:
    """The page shows what came of it. A form may come again, since its answer can be lost."""
    if _has_been_played(visit, form):
        raise TurnedDown(Note("played_once"))
    if why_not := _why_not(work, visit, form):
        raise TurnedDown(Note(why_not))
    match, seat, browser = visit.match, visit.seat, visit.caller.browser
    if form.command and not _has_been_said(work, visit, form):
        for answer in _carry_out(work, visit, form, form.command):
            if not answer.is_done:
                raise TurnedDown(*answer.notes)
    if not visit.is_known:
        told = tell("browser_known") if browser else tell("played_without_cookie", game=match.game.id)
        work.notify(visit.player, told + _NOT_ME, game=match.game.id)
    if browser:
        seating.remember(work, browser, visit.player)
        if isinstance(form.command, c.Play) and seat and work.config.web:
            seat.at_table_until, seat.mail_due = work.now + work.config.web.mail_after, None


def may_mail_link(work: Work, visit: Visit) -> bool:
    seat, is_running = visit.seat, visit.match.game.status in RUNNING
    if seat is None or seat.resigned or not is_running:
        return False
    return visit.player.gets_mail and len(links_mailed(work, seat)) < LINKS_A_DAY


def links_mailed(work: Work, seat: Seat) -> list[float]:
    """When, in the last day. They are kept on the seat, so that the pulse tells of them."""
    return [at for at in seat.stamps.get("link", ()) if at > (work.now - caps.DAY).timestamp()]


def mail_link(work: Work, visit: Visit, mailed_before: int) -> Note:
    """Send the position, and with it a fresh link, to the player's own address."""
    seat = visit.seat
    if seat and len(links_mailed(work, seat)) > mailed_before:  # The same form again
        return Note("link_mailed")
    if not (seat and may_mail_link(work, visit)):
        return Note("page_outdated")
    seat.stamps = {**seat.stamps, "link": [*links_mailed(work, seat), work.now.timestamp()]}
    work.owe(visit.match, seat, Note("link_asked_for"))
    return Note("link_mailed")


def is_asked_to_resign(work: Work, visit: Visit) -> bool:
    """By mail."""
    return bool(questions.all_open(work, player_id=visit.player.id, game_id=visit.match.game.id, topic="resign"))


def _why_not(work: Work, visit: Visit, form: Form) -> str | None:
    is_a_move = isinstance(form.command, c.Play)
    if visit.seat and visit.is_known and visit.caller.wanted in (None, visit.player.id):
        return None
    if visit.is_known or not visit.is_fresh or (is_a_move and not visit.sees_hand):
        return "link_cannot"
    if is_a_move:
        return None
    if not visit.caller.browser:
        return "needs_cookie"
    if not (isinstance(form.command, c.Say) or (form.is_ticked and isinstance(form.command, c.YesNo | None))):
        return "tick_the_box"
    has_room = caps.allow(work, caps.key(f"browsers {visit.player.id}"), BROWSERS_A_DAY, caps.DAY)
    return None if has_room else "browsers_enough"


def _has_been_played(visit: Visit, form: Form) -> bool:
    """Cards that have been played are public, so anyone may be told this."""
    match = next((each for each in visit.games if each.game.id == form.game), None)
    seat = match.seat_of(visit.player) if match else None
    if not (match and seat and isinstance(form.command, c.Play) and form.version is not None):
        return False
    if not match.game.undone_version <= form.version < match.game.version:
        return False
    turn = match.position.turns[form.version - match.game.version]
    return (turn.seat, turn.cards) == (seat.number, form.command.cards)


def _has_been_said(work: Work, visit: Visit, form: Form) -> bool:
    """Whether this line has reached the table since the form was drawn."""
    if not isinstance(form.command, c.Say) or form.events is None:
        return False
    line = Happened.TALK, visit.player.id, talk.in_paragraphs(form.command.text)
    return any(
        (event.kind, event.player_id, event.details.get("text")) == line
        for match in visit.games
        for event in history.events(work, match)
        if (match.game.id, event.number) > (form.game, form.events)
    )


def _carry_out(work: Work, visit: Visit, form: Form, command: c.Command) -> list[Answer]:
    game = visit.match.game.id if isinstance(command, c.Say) else form.game  # Talk follows on to a rematch.
    actor = Actor(visit.player, game, form.version, work.now, form.question, chosen_at=work.now, at_table=True)
    if not _is_current(work, visit, form, actor):
        raise TurnedDown(Note("page_outdated"))
    # Against a person the game counts, so resigning takes more than a link that may have been forwarded.
    if command == c.Resign() and len(visit.match.people()) > 1:
        questions.close_at_the_table(work, actor)
        return [] if is_asked_to_resign(work, visit) else [_ask_by_mail(work, actor, command)]
    if command in (c.Resign(), c.Auto("routine")):  # One tap must not cost a game or play a card.
        return [acting.ask(work, actor, command, topic=questions.AT_THE_TABLE)]
    return acting.act(work, actor, [command])


def _ask_by_mail(work: Work, actor: Actor, command: c.Command) -> Answer:
    asked = acting.ask(work, actor, command)
    work.answer(actor.player, asked + tell("asked_at_the_table") + _NOT_ME)
    return asked


def _is_current(work: Work, visit: Visit, form: Form, actor: Actor) -> bool:
    """Whether the form is of this table, and is not one that only made sense at an earlier turn."""
    if actor.game_id not in (visit.match.game.id, visit.latest.game.id):
        return False
    if form.question is not None:
        return any(question.id == form.question for question in seating.open_questions(work, visit))
    is_for_one_turn = isinstance(form.command, c.Hint | c.Undo | c.Auto) and form.command != c.Auto("off")
    return not is_for_one_turn or form.version == visit.match.game.version
