"""Writing a letter anew, when what it says must not or cannot leave."""

import re
from dataclasses import replace

from sqlmodel import col, select

from ketchup_pbem.model.events import Happened
from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Delivery, Kind, Stage
from ketchup_pbem.store.stored_mail import searchable_text
from ketchup_pbem.store.tables import Event, Letter, Player
from ketchup_pbem.usecases.club.season import LIVE, entered_by
from ketchup_pbem.usecases.core import clocks, questions
from ketchup_pbem.usecases.core.answers import Answer, Where, tell
from ketchup_pbem.usecases.core.tellings import Why
from ketchup_pbem.usecases.core.work import Work

_LINK = re.compile(r"://|\w\.\w\w")
_TALK = (Happened.TALK, Happened.WITHHELD)
_ABOUT_SEVERAL_GAMES = (Kind.DAILY, Kind.REMINDER)


def without_talk(work: Work, letter: Letter, only_links: bool = False) -> bool:
    """A server has refused the letter's text: write it anew without what players typed. False if it holds none of that.

    Talk with a link goes first, so that other talk is lost only if the letter is refused again.
    """
    text, reader = searchable_text(letter.raw or b""), work.session.get_one(Player, letter.player_id)
    said = select(Event).where(col(Event.game_id).in_(_games(work, letter, reader)), col(Event.kind).in_(_TALK))
    talk = [event for event in work.session.exec(said) if _is_quoted(event.details["text"], text)]
    suspects = [event for event in talk if event.kind == Happened.WITHHELD or _LINK.search(event.details["text"])]
    if not suspects and (only_links or not (talk or letter.kind == Kind.REFUSAL)):  # That quotes its reader's words.
        return False
    for event in suspects or talk:
        if event.kind == Happened.TALK:
            _withhold(work, event)
    anew(work, letter, "a mail server refused its text")
    return True


def _withhold(work: Work, talk: Event) -> None:
    talk.kind = Happened.WITHHELD
    talker = work.session.get_one(Player, talk.player_id)
    if not any(each.why is Why.NOTICE and each.reader is talker for each in work.owed):
        work.notify(talker, Note("talk_withheld", {"game": talk.game_id}))


def anew(work: Work, letter: Letter, why: str) -> None:
    """Drop the letter. In its place the reader gets the games or standings that it was about, as they are now."""
    reader = work.session.get_one(Player, letter.player_id)
    letter.state, letter.done_at, letter.error, letter.raw = Delivery.DROPPED, work.now, why, None
    games = _games(work, letter, reader)
    for match in map(work.match, games):
        if seat := match.seat_of(reader):
            seat.told, seat.welcomed = seat.news_from - 1, seat.welcomed and seat.replied
            work.owe(match, seat, *[Note("letter_withdrawn")] * (letter.kind == Kind.REFUSAL))
            clocks.forget_lost_letters(work, match.game)
    for question in questions.all_open(work, player_id=reader.id, game_id=letter.game_id, topic="allow_undo"):
        work.answer(reader, Answer(question=question, where=question.game_id or Where.ALONE))
    if letter.kind == Kind.STANDINGS:
        latest = tuple(each.id for each in entered_by(work, reader, *LIVE, Stage.FINISHED)[:1])
        work.answer(reader, Answer(topics=frozenset({letter.kind}), standings=latest, where=Where.ALONE))
    elif not games:
        work.answer(reader, replace(tell("letter_withdrawn"), where=Where.ALONE))


def _games(work: Work, letter: Letter, reader: Player) -> list[int]:
    if letter.game_id:
        return [letter.game_id]
    return work.games_of(reader) if letter.kind in _ABOUT_SEVERAL_GAMES else []


def _is_quoted(talk: str, text: str) -> bool:
    return all(re.search(rf"[“„«]\s?{re.escape(paragraph)}\s?[”“»]", text) for paragraph in talk.split("\n"))
