"""The little mail that someone gets who does not play here."""

from datetime import timedelta

from ketchup_pbem.model.notes import Note
from ketchup_pbem.model.states import Stage
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.usecases.club.season import in_stage
from ketchup_pbem.usecases.core import caps
from ketchup_pbem.usecases.core.answers import Answer, Where
from ketchup_pbem.usecases.core.work import Work

_DIRECTIONS_ONCE_IN, _CONFIRMATIONS_A_DAY = 7 * caps.DAY, 3  # To one address


def may_direct(work: Work, address: str) -> bool:
    return _may_write(work, caps.key("directions to", address), 1, _DIRECTIONS_ONCE_IN)


def may_confirm(work: Work, address: str) -> bool:
    to_them = caps.key("confirmations to", address)
    return work.config.service.signup == "open" and _may_write(work, to_them, _CONFIRMATIONS_A_DAY, caps.DAY)


def _may_write(work: Work, to_them: str, most: int, window: timedelta) -> bool:
    """Spend one mail to an address, within the day's limit on mail to strangers. The address may be forged."""
    lock_people(work.session)
    to_all, limit = caps.key("confirmations"), work.config.limits.confirmations
    return (
        caps.used(work, to_all) < limit
        and caps.allow(work, to_them, most, window)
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
