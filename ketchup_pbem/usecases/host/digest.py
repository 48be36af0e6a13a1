"""Whatever is new in `status` becomes alerts, so that the host is mailed of it: once, and at most once a day."""

from datetime import timedelta

from ketchup_pbem.store import memos
from ketchup_pbem.store.database import lock_people
from ketchup_pbem.store.tables import Alert, Memo
from ketchup_pbem.usecases.host import attention, health
from ketchup_pbem.usecases.office import Office

_KEY = "digest"  # Of a memo, which says how long to wait and what has been told
_LOOK_EVERY, _AFTER_A_MAIL = timedelta(hours=1), timedelta(days=1)


def gather(office: Office) -> None:
    with office.look() as look:
        last = look.session.get(Memo, _KEY)
        if last and abs(look.now - last.at) < (_AFTER_A_MAIL if last.details["had_news"] else _LOOK_EVERY):
            return
        looked_at, told = (last.at, last.details["told"]) if last else (None, [])
        present = {each.key: each for each in (*health.faults(look), *attention.matters(look)) if each.key}
    with office.edit() as work:
        lock_people(work.session)
        if memos.recall(work.session, _KEY) != looked_at:  # Another process has been quicker.
            return
        new = [matter for key, matter in present.items() if key not in told]
        # They are only mailed. Printed, they would break the silence of `tick`.
        work.session.add_all(Alert(at=work.now, text=f"{each.text} {each.remedy}", told_at=work.now) for each in new)
        memos.remember(work.session, _KEY, work.now, told=list(present), had_news=bool(new))
