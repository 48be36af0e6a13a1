"""The one short answer that someone gets who does not play here."""

from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Stage
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.usecases.club.season import in_stage
from ketchup_pbem.usecases.core import caps
from ketchup_pbem.usecases.core.answers import Answer, Where
from ketchup_pbem.usecases.core.work import Work

_ONCE_IN = 7 * caps.DAY


def may_answer(work: Work, address: str) -> bool:
    """Spend the address's one answer of the week, within the day's limit on mail to strangers. It may be forged."""
    lock_people(work.session)
    to_all, limit = caps.key("confirmations"), work.config.limits.confirmations
    return (
        caps.used(work, to_all) < limit
        and caps.allow(work, caps.key("directions to", address), 1, _ONCE_IN)
        and caps.allow(work, to_all, limit, caps.DAY)
    )


def directions(work: Work) -> Answer:
    """How to get in. It repeats nothing of the stranger's text."""
    signup = work.config.service.signup
    choices: list[tuple[str, Note]] = []
    if signup == "open":
        way_in = Note("stranger_open")
        choices += [
            (f"join {each.name}", Note("club_join", {"name": each.name})) for each in in_stage(work, Stage.OPEN)[:3]
        ]
        choices += [("new bot", Note("seek_play_bots")), ("seek", Note("stranger_seek"))]
    else:
        way_in = Note("stranger_closed") if signup == "known" else Note("stranger_host_only")
    notes, headline = (Note("stranger_what"), way_in, Note("stranger_once")), Note("stranger_headline")
    return Answer(notes, frozenset({"directions"}), tuple(choices), where=Where.ALONE, headline=headline)
