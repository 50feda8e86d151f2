"""Bringing the index up to date. No run waits for this, and what fails stays in the backlog for the next time."""

import asyncio
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from datetime import datetime, tzinfo

from loguru import logger

from briefd.archive.backlog import Material, Waiting, waiting_files, waiting_runs
from briefd.core.errors import StorageError
from briefd.core.threads import start_thread
from briefd.store.database import Database
from briefd.store.errors import DatabaseError
from briefd.store.indexed_reports import Passage, add_passages, begin_report

_BATCH = 100

# Between two steps, other work may have its turn. A step that starts a thread gives its future.
_Steps = Iterator[Future[list[Passage]] | None]


class Indexing:
    """One round: over the runs made `since`, or else over every run and file."""

    def __init__(self, db: Database, zone: tzinfo, since: datetime | None = None) -> None:
        self._db = db
        self._zone = zone
        self._since = since
        self.indexed = 0
        self.has_failed = False

    def finish(self) -> None:
        for _ in self._steps():
            pass

    async def finish_in_turns(self) -> None:
        """For an event loop that has other work."""
        for thread in self._steps():
            if thread:
                await asyncio.gather(asyncio.wrap_future(thread), return_exceptions=True)
            else:
                await asyncio.sleep(0)

    def _steps(self) -> _Steps:
        try:
            for waiting in waiting_runs(self._db, self._since):
                yield from self._tried(waiting)
            for waiting in () if self._since else waiting_files(self._db, self._zone):
                yield from self._tried(waiting)
        except StorageError as error:
            self.has_failed = True
            logger.warning("Search may lack some reports until the next try. {}", error)

    def _tried(self, waiting: Waiting) -> _Steps:
        try:
            yield from self._index(waiting)
        except DatabaseError:
            raise
        except Exception as error:  # noqa: BLE001 (one report must not keep the others out)
            self.has_failed = True
            logger.debug("{}", traceback.format_exc())
            said = error.message if isinstance(error, StorageError) else f"{type(error).__name__}: {error}"
            logger.warning("{} cannot be searched, and is tried again later. {}", waiting.label, said)

    def _index(self, waiting: Waiting) -> _Steps:
        report, material = waiting.read()
        thread = start_thread(_passages_of, material)
        yield thread
        passages = thread.result()
        if (number := begin_report(self._db, report)) is None:
            return
        for start in range(0, max(len(passages), 1), _BATCH):
            end = start + _BATCH
            add_passages(self._db, number, start, passages[start:end], is_last=end >= len(passages))
            yield None
        self.indexed += 1


def _passages_of(material: Callable[[], Material]) -> list[Passage]:
    """An idle daemon has no use for the parsers."""
    from briefd.archive.passages import passages_of

    return passages_of(material())
