"""Whether the service itself is at fault. Nothing here is any player's doing."""

import shutil
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlmodel import col, func, select

from ketchup_pbem.config import spell_duration
from ketchup_pbem.model.states import CURRENT, Delivery
from ketchup_pbem.store import memos
from ketchup_pbem.store.tables import PARKED, Arrival, Game, Letter
from ketchup_pbem.usecases.chores import upkeep
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.delivery import alerts, outbox

CLOCKS_STALE = timedelta(hours=2)
LETTER_LATE = timedelta(minutes=15)
_NEARLY_FULL = 20 * 2**20  # Bytes left


class Matter(NamedTuple):
    text: str
    remedy: str
    key: str = ""  # The same for as long as the matter lasts. Without one, it is left out of the host's daily mail.


class Latest(NamedTuple):
    received_at: datetime | None
    sent_at: datetime | None
    ticked_at: datetime | None  # Or when `serve` last kept the clocks


def latest(look: Work) -> Latest:
    received = look.session.exec(select(Arrival.received_at).order_by(col(Arrival.id).desc()).limit(1)).first()
    sent = look.session.exec(select(func.max(Letter.done_at)).where(Letter.state == Delivery.SENT)).one()
    return Latest(received, sent, memos.recall(look.session, memos.CLOCKS_RAN))


def faults(look: Work) -> list[Matter]:
    return [*_running(look), *_disk(look), *_mail(look)]


def when(look: Work, moment: datetime) -> str:
    return f"{moment.astimezone(look.config.service.zone):%Y-%m-%d %H:%M}"


def _running(look: Work) -> Iterator[Matter]:
    first_game = look.session.exec(select(func.min(Game.created_at)).where(col(Game.status).in_(CURRENT))).one()
    since = memos.recall(look.session, memos.CLOCKS_RAN) or first_game or look.now
    if look.now - since > CLOCKS_STALE:
        text = f"`tick` has not run for {spell_duration(look.now - since)}, so no reminder or deadline has come."
        yield Matter(text, "Check cron (`ketchup init --scheduler cron` prints its line), or start `ketchup serve`.")
    elif upkeep.listener_is_down(look):
        yield Matter("`serve` has stopped, so no deadline is judged.", "Start `ketchup serve` again.")
    for fault in alerts.present(look, alerts.CLOCK):
        yield Matter(_sentence(fault), "`ketchup tick` prints where. Meanwhile `ketchup play` or `cancel` may help.")
    if upkeep.table_is_down(look):
        remedy = "Start `ketchup serve`; `ketchup init --scheduler systemd` prints what keeps it running."
        yield Matter("Our mails link to a web table that nobody serves.", remedy)
    if first_game and not look.config.send.reaches_players:
        yield Matter("Letters only go into a folder, and reach nobody.", "Run `ketchup init`, or set send.host.")


def _disk(look: Work) -> Iterator[Matter]:
    if (file := look.config.database.file) and (free := shutil.disk_usage(file.parent).free) < _NEARLY_FULL:
        yield Matter(f"The disk that holds {file} has {free >> 20} MB left.", "Make room on it.", "disk")


def _mail(look: Work) -> Iterator[Matter]:
    for fault in (*alerts.present(look, "mailbox"), *alerts.present(look, "skipped")):
        yield Matter(_sentence(fault), "`ketchup doctor` tries the login, and the next `tick` the rest.")
    if paused := outbox.pause(look):
        text = f"Sending is paused until {when(look, paused[0])}: {paused[1]}."
        yield Matter(text, "Wait, or mend it and run `ketchup outbox retry`.")
    elif refusals := alerts.present(look, "relay"):
        yield Matter(_sentence(refusals[0]), "`ketchup doctor` tries the relay, and `ketchup outbox retry` sends.")
    elif since := _stuck_since(look):
        yield Matter(f"No letter has left since {when(look, since)}.", "`ketchup outbox` says why.")
    for number, sender in look.session.exec(select(Arrival.id, Arrival.sender).where(PARKED).order_by(col(Arrival.id))):
        text = f"Message {number} from {sender or 'an unknown sender'} is parked, and their deadline waits."
        yield Matter(text, f"`ketchup inbox retry {number}` after an upgrade, or `ketchup inbox drop {number}`.")


def _stuck_since(look: Work) -> datetime | None:
    """When a letter was written that is late, if none has left after it. To wait under the daily cap is no fault."""
    sent = latest(look).sent_at
    waiting = select(func.min(Letter.created_at)).where(Letter.state == Delivery.WAITING, col(Letter.left_at).is_(None))
    first = look.session.exec(waiting.where(Letter.created_at > sent) if sent else waiting).one()
    return first if first and look.now - first > LETTER_LATE and not outbox.is_capped(look) else None


def _sentence(fault: str) -> str:
    return f"{fault[0].upper()}{fault[1:]}."
