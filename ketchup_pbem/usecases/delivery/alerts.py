"""When a fault becomes an alert for the host: once it has lasted or needs them, and only once."""

from datetime import timedelta

from sqlmodel import col, delete, select, update

from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import Alert, Memo
from ketchup_pbem.usecases.core.work import Work

PREFIX = "fault: "  # Of the memos' keys
CLOCK = "clock of "  # Begins the name of a fault in one game's or player's clock
LASTING = timedelta(hours=1)
_ONE_GAP = timedelta(minutes=30)  # A laptop that slept between two failures has not been failing all night.
_FORGOTTEN_AFTER = timedelta(days=3)
_REPEAT_AFTER = timedelta(days=1)


def note_fault(work: Work, what: str, text: str, at_once: bool = False) -> bool:
    """Note that `what` has failed again. True if `text` became an alert. A daily repeat is printed, but not mailed."""
    memo = work.session.get(Memo, PREFIX + what)
    state = {"lasted": 0.0, "told": 0.0, "alert": 0, "passing": False}
    if memo and (gap := abs(work.now - memo.at)) < _FORGOTTEN_AFTER:
        state |= memo.details | {"lasted": memo.details["lasted"] + min(gap, _ONE_GAP).total_seconds()}
    if at_once and state["passing"]:  # It needs the host now, which the earlier alert did not say.
        clear_fault(work, what)
        state |= {"told": 0.0, "alert": 0}
    is_due = abs(work.now.timestamp() - state["told"]) >= _REPEAT_AFTER.total_seconds()
    tell = is_due and (at_once or state["lasted"] >= LASTING.total_seconds())
    if tell:
        alert = Alert(at=work.now, text=text, mailed_at=work.now if state["alert"] else None)
        work.session.add(alert)
        work.session.flush()
        state |= {"told": work.now.timestamp(), "alert": state["alert"] or alert.id, "passing": not at_once}
    memos.remember(work.session, PREFIX + what, work.now, **state | {"text": text})
    return tell


def present(work: Work, what: str) -> list[str]:
    """The words for each fault whose name begins so, and that has not passed."""
    found = work.session.exec(select(Memo).where(col(Memo.key).startswith(PREFIX + what)))
    return [
        memo.details["text"] for memo in found if "text" in memo.details and abs(work.now - memo.at) < _FORGOTTEN_AFTER
    ]


def clear_fault(work: Work, what: str) -> None:
    """`what` works again. If that needed nobody's help, an alert that could not be mailed meanwhile is not sent."""
    if memo := work.session.get(Memo, PREFIX + what):
        if memo.details.get("passing"):
            work.session.exec(update(Alert).where(col(Alert.id) == memo.details["alert"]).values(mailed_at=work.now))
        work.session.connection().execute(delete(Memo).where(col(Memo.key) == memo.key))
        work.session.expunge(memo)
