"""The runs that this process is working on."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from briefd.audit.ledger import LeaseLost
from briefd.audit.runs import Run, startable
from briefd.audit.transitions import take_run
from briefd.config.settings import Settings
from briefd.core.errors import ConfigError, Failure
from briefd.core.memory import give_back_memory
from briefd.core.outcomes import Status
from briefd.daemon.libraries import Libraries
from briefd.daemon.live_config import LiveConfig
from briefd.delivery.alerts import AlertKind, Subject, raise_alert
from briefd.delivery.direct import send_now
from briefd.run.job import Job
from briefd.run.outcome import end_unheld, fail, leave_unfinished
from briefd.run.waiting import drop_turned_off
from briefd.store.database import Database
from briefd.store.errors import StateReplaced
from briefd.store.task_state import paused_tasks

# Seconds. By then a report has been sent and indexed.
_REST_AFTER = 20


class Workers:
    def __init__(self, db: Database, config: LiveConfig, on_change: Callable[[], None]) -> None:
        self.db = db
        self.config = config
        self._on_change = on_change
        self._working: dict[str, asyncio.Task[None]] = {}
        # Failures that the ledger would not take, and whether the user has been told another way.
        self._unsaved: list[tuple[Job, Failure, bool]] = []
        self._is_open = True
        self.libraries = Libraries(config)
        # When the last run ended, until its memory has been given back.
        self._last_end: float | None = None

    @property
    def are_idle(self) -> bool:
        return not self._working

    async def dispatch(self) -> None:
        if (free := self.config.settings.max_concurrent_runs - len(self._working)) > 0:
            for run in startable(self.db, free):
                self.start(run)

    def start(self, run: Run) -> asyncio.Task[None] | None:
        config = self.config
        # After an outage, a run may be queued again before its old task here has noticed.
        if not self._is_open or run.id in self._working:
            return None
        if not (task := config.tasks.get(run.task)):
            gone = ConfigError(
                f"{self.db.home.task_file(run.task)} is gone or does not load, so the run cannot start."
            )
            end_unheld(self.db, run, Status.FAILED, gone, None, config.settings)
            self._on_change()
            return None
        is_a_slot_waiting = run.not_before or (run.scheduled_for and not run.started_at)
        if is_a_slot_waiting and (not task.enabled or task.name in paused_tasks(self.db)):
            drop_turned_off(self.db, run, task, config.settings)
            self._on_change()
            return None
        if not (taken := take_run(self.db, run)):
            return None
        work = asyncio.create_task(self._work(Job(self.db, taken, task, config.settings, config.cards)))
        self._working[run.id] = work
        work.add_done_callback(partial(self._finished, run.id))
        return work

    def rest(self) -> None:
        """Call this while no run is at work."""
        if self._last_end and time.monotonic() - self._last_end > _REST_AFTER:
            self._last_end = None
            self.db.drop_cache()
            give_back_memory()

    def save_failures(self) -> None:
        while self._unsaved:
            job, failure, was_told = self._unsaved[0]
            with suppress(LeaseLost), self.db.write(durable=True):
                if was_told:  # noted with no channel, so that the same alert does not go out again
                    subject, title = Subject(AlertKind.TASK, job.task.name), _title(job, failure)
                    raise_alert(self.db, subject, title, failure.message, None, Settings())
                fail(job, failure)
            del self._unsaved[0]

    async def stop(self) -> None:
        """Hand every run back, to be resumed by the next start."""
        self._is_open = False
        for work in self._working.values():
            work.cancel()
        if self._working:
            await asyncio.wait(self._working.values(), timeout=5)

    async def _work(self, job: Job) -> None:
        try:
            await self.libraries.load([job.task])
        except asyncio.CancelledError:
            leave_unfinished(job)
            raise
        from briefd.run.execution import execute

        failure = await execute(job)
        # Where the database was replaced, the run is handed over to the new one.
        if failure and not isinstance(failure, StateReplaced):
            # In a cluster the run goes on once the database is back, so only the outage is reported.
            was_told = not self.db.shared and await send_now(
                _title(job, failure), failure.message, job.task, job.settings
            )
            self._unsaved.append((job, failure, was_told))

    def _finished(self, run_id: str, work: asyncio.Task[None]) -> None:
        del self._working[run_id]
        self._last_end = time.monotonic()
        self._on_change()
        if not work.cancelled():
            work.result()


def _title(job: Job, failure: Failure) -> str:
    return f"{job.task.name} failed: {failure.cause}"
