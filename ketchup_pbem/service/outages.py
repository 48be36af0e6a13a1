"""What is done about failures that the database cannot record."""

import time
from datetime import UTC, datetime

from ketchup_pbem.config import Config
from ketchup_pbem.errors import HostError
from ketchup_pbem.service import host_alerts
from ketchup_pbem.service.failure_files import PUT_OFF, FailureFiles
from ketchup_pbem.store import memos
from ketchup_pbem.store.database import PASSING_FAULTS, describe, is_damage
from ketchup_pbem.store.tables import Memo
from ketchup_pbem.usecases.chores import upkeep
from ketchup_pbem.usecases.delivery.alerts import LASTING
from ketchup_pbem.usecases.office import Office

_FAILING, _HOST_KNOWS = "failing", "host-knows"
_HELD_FOR = "held for mail that was put off"  # The key of a memo


def note_put_off(config: Config) -> bool:
    """A mail or a form was answered "try again later". False if that could not be noted."""
    return _files(config).set(PUT_OFF)


def was_mail_put_off(office: Office) -> bool:
    """Since the deadlines were last held for that, however long ago: the fault may have lasted until now."""
    if (at := _files(office.config).get(PUT_OFF)) is None:
        return False
    with office.look() as look:
        held = look.session.get(Memo, _HELD_FOR)
    return held is None or held.details["file_time"] != at


def hold_for_put_off_mail(office: Office) -> None:
    """Start the grace if something has been put off, since it may be a move."""
    if was_mail_put_off(office):
        with office.work() as work:
            upkeep.start_grace(work)
            # A file that we cannot remove must not hold deadlines for ever.
            memos.remember(work.session, _HELD_FOR, work.now, file_time=_files(office.config).get(PUT_OFF))
        _files(office.config).clear(PUT_OFF)


def hold_after_own_failure(office: Office) -> None:
    """While a shared database was away from us, another machine may have put mail off."""
    config = office.config
    if not config.database.file and not config.imap and _files(config).get(_FAILING) is not None:
        with office.work() as work:
            upkeep.start_grace(work)


def failed(config: Config, command: str, error: Exception) -> None:
    """`command` has failed again. When that has gone on for an hour, the host is mailed once."""
    files, now = _files(config), time.time()
    since = files.get(_FAILING)
    if since is None or since > now + 60:
        files.set(_FAILING, now)
    elif now - since >= LASTING.total_seconds() and files.get(_HOST_KNOWS) is None:
        text = f"`ketchup {command}` has been failing for an hour or more, so the games stand still: {reason(error)}"
        if host_alerts.mail_host(config, [text], datetime.now(UTC)):
            files.set(_HOST_KNOWS)


def worked(config: Config) -> None:
    files = _files(config)
    if files.get(_FAILING) is not None:
        files.clear(_HOST_KNOWS)
        files.clear(_FAILING)


def reason(error: Exception) -> str:
    """The words of an unforeseen error are left out, since they could quote a hand."""
    is_foreseen = isinstance(error, (HostError, *PASSING_FAULTS)) or is_damage(error)
    return describe(error) if is_foreseen else type(error).__name__


def _files(config: Config) -> FailureFiles:
    return FailureFiles(config.file, config.database.file)
