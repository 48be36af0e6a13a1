"""The open service: its config, database, templates and clock. Every transaction starts here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

from sqlmodel import Session

from ketchup_pbem.config import Config
from ketchup_pbem.store import memos
from ketchup_pbem.store.database import Database
from ketchup_pbem.store.saving import save_and_release
from ketchup_pbem.store.tables import Game, Memo, Seat
from ketchup_pbem.usecases.club import fixtures
from ketchup_pbem.usecases.core import clocks
from ketchup_pbem.usecases.core.work import Work
from ketchup_pbem.usecases.games import presence, turns
from ketchup_pbem.usecases.letters import posting, writing


class Office:
    def __init__(self, config: Config, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.config, self.clock = config, clock
        self.database = Database(config.database.url, config.database.file)
        self.renderer = posting.renderer_for(config)
        with self.database.read() as session:
            self.token_key = bytes.fromhex(session.get_one(Memo, memos.TOKEN_KEY).details["key"])

    @contextmanager
    def work(self) -> Iterator[Work]:
        """One transaction. At its end every locked game is advanced, every letter is written, and all is committed."""
        with self.database.write() as session:
            work = self._work(session)
            yield work
            for match in list(work.matches.values()):
                presence.see_who_has_left(work, match)
            for match in list(work.matches.values()):
                turns.advance(work, match)
                clocks.stop_unless_expected(work, match)
            fixtures.go_on(work)
            writing.write_all(work, self.renderer)
            save_and_release(session, Game, Seat)

    @contextmanager
    def edit(self) -> Iterator[Work]:
        """A transaction in which no game goes on and no letter is written."""
        with self.database.write() as session:
            yield self._work(session)

    @contextmanager
    def rehearse(self) -> Iterator[Work]:
        """A transaction that is rolled back."""
        with self.database.write() as session:
            yield self._work(session)
            session.rollback()

    @contextmanager
    def look(self) -> Iterator[Work]:
        """For reading only. It takes no lock."""
        with self.database.read() as session:
            yield self._work(session)

    def _work(self, session: Session) -> Work:
        return Work(session, self.config, self.token_key, self.clock())
