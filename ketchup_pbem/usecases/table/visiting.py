"""What a visitor can do at the web table. The commands themselves are those of mail."""

from typing import NamedTuple

from ketchup_pbem.model import commands as c
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import RUNNING, Access
from ketchup_pbem.signing import Claim
from ketchup_pbem.store.tables import Seat
from ketchup_pbem.usecases.core import caps, links, questions
from ketchup_pbem.usecases.core.actor import Actor
from ketchup_pbem.usecases.core.answers import Answer, refusal
from ketchup_pbem.usecases.core.links import Visit
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.player import acting

LINKS_A_DAY = 5  # That can be asked for, for one seat


_ASKED_FIRST = (c.Resign(), c.Auto("routine"))  # One tap must not cost a game or play a card.


class Form(NamedTuple):
    """A command, and the page on which it was chosen."""

    command: c.Command
    game: int
    version: int | None
    question: int | None


class Outcome(NamedTuple):
    refusal: tuple[Note, ...] = ()
    link: Claim | None = None  # A new table link


def submit(work: Work, visit: Visit, form: Form) -> Outcome:
    """The page shows what came of it, so nothing is answered by mail."""
    seat = visit.seat
    if seat is None or not _may_give(visit.access, form.command):
        return Outcome((Note("link_spent" if isinstance(form.command, c.Play) else "link_cannot"),))
    table_key = seat.table_key  # Any move of the player's own ends it, so after one made here it is put back.
    answers = _carry_out(work, visit, form)
    if refused := next((answer for answer in answers if not answer.is_done), None):
        return Outcome(refused.notes)
    if not any(answer.played for answer in answers):
        return Outcome()
    assert work.config.web
    seat.at_table_until, seat.mail_due = work.now + work.config.web.mail_after, None
    if visit.access is Access.TABLE:
        seat.table_key = table_key
        return Outcome()
    return Outcome(link=_new_link(work, visit, seat))


def mail_link(work: Work, visit: Visit) -> Note:
    """Send the position, and with it a link, to the player's own address."""
    match, seat = visit.match, visit.seat
    if not seat or seat.resigned or match.game.status not in RUNNING or not visit.player.gets_mail:
        return Note("link_cannot")
    if not caps.allow(work, caps.key(f"links {match.game.id} {seat.number}"), LINKS_A_DAY, caps.DAY):
        return Note("links_enough")
    work.owe(match, seat, Note("link_asked_for"))
    return Note("link_mailed")


def unsubscribe(work: Work, claim: Claim) -> None:
    if player := links.holder(work, claim, lock=True):
        acting.act(work, Actor(player, seen_at=work.now, chosen_at=work.now), [c.Stop()])


def _may_give(access: Access, command: c.Command) -> bool:
    return access is Access.TABLE or (access is Access.HAND and isinstance(command, c.Play))


def _carry_out(work: Work, visit: Visit, form: Form) -> list[Answer]:
    if not _is_current(work, visit, form):
        return [refusal("page_outdated")]
    actor = Actor(visit.player, form.game, form.version, work.now, form.question, chosen_at=work.now)
    if form.command in _ASKED_FIRST:
        return [acting.ask(work, actor, form.command, topic=questions.AT_THE_TABLE)]
    return acting.act(work, actor, [form.command])


def _is_current(work: Work, visit: Visit, form: Form) -> bool:
    """Whether the form is of this table, and is not one that only made sense at an earlier turn."""
    if form.game not in (visit.match.game.id, visit.latest.game.id):
        return False
    if form.question is not None:
        return any(question.id == form.question for question in links.open_questions(work, visit))
    is_for_one_turn = isinstance(form.command, c.Hint | c.Undo | c.Auto) and form.command != c.Auto("off")
    return not is_for_one_turn or form.version == visit.match.game.version


def _new_link(work: Work, visit: Visit, seat: Seat) -> Claim:
    """A forwarded mail can make a move, so the seat's owner is told at once."""
    game, choices = visit.match.game.id, (("revoke", Note("not_me")),)
    told = Note("table_opened", {"game": game, "cards": visit.match.position.turns[-1].cards})
    work.notify(visit.player, Answer((told,), choices=choices), game=game)
    return links.new_for_table(visit.match, seat, visit.player)
